import { RAMP_STEPS } from "../../kernel/layout.js";
import { writeFrame } from "../../kernel/write.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { type Legend, NO_VALUE } from "../../scene/color-by.js";
import type { Placement } from "../../scene/node.js";
import type { Heap } from "../heap.js";

/** The colours of a legend, in the kernel's memory. */
export class ResidentRamp {
  readonly #heap: Heap;
  #address = 0;
  #colorAt: Legend["colorAt"] | undefined;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** `space` places render space in the world. */
  use({ axis = "y", min, max, classes, encode, colorAt }: Legend, space: Placement): void {
    this.#address ||= this.#heap.allocate(16 * (RAMP_STEPS + 1));
    this.#heap.setFloats(this.#address + 16 * RAMP_STEPS, NO_VALUE);
    for (let step = 0; colorAt !== this.#colorAt && step < RAMP_STEPS; step++) {
      this.#heap.setFloats(this.#address + 16 * step, colorAt(step / (RAMP_STEPS - 1)));
    }
    this.#colorAt = colorAt;
    const scale = max > min ? 1 / (max - min) : 0;
    const rampPlane = mat4.pullBackPlane(space.matrix, [...vec3.scale(vec3.AXES[axis], scale), -min * scale]);
    const [first, last] = classes ? [min, max] : [encode(min), encode(max)];
    const rampScale = last > first ? 1 / (last - first) : 0;
    const [rampOffset, rampHasClasses] = [-first * rampScale, classes ? 1 : 0];
    writeFrame(this.#heap, { ramp: this.#address, rampPlane, rampScale, rampOffset, rampHasClasses });
  }

  free(): void {
    this.#heap.free(this.#address);
  }
}
