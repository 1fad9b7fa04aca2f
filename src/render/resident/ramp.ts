// The colours of a legend, as the kernel looks them up.
import type { Color } from "../../image/color.js";
import { RAMP_STEPS } from "../../kernel/layout.js";
import { writeFrame } from "../../kernel/write.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Memos } from "../../memo/memo.js";
import { type Legend, NO_VALUE } from "../../scene/color-by.js";
import type { Placement } from "../../scene/node.js";
import type { Heap } from "../heap.js";

const ramps = new Memos<Legend["colorAt"], readonly Color[]>();

export function rampOf({ colorAt }: Legend): readonly Color[] {
  const colorOfStep = (_: unknown, step: number): Color => colorAt(step / (RAMP_STEPS - 1));
  return ramps.of(colorAt, [], () => [...Array.from({ length: RAMP_STEPS }, colorOfStep), NO_VALUE]);
}

/** `space` places render space in the world. */
export function writeRamp(heap: Heap, legend: Legend, space: Placement): void {
  const { axis = "y", min, max, classes, encode } = legend;
  const scale = max > min ? 1 / (max - min) : 0;
  const rampPlane = mat4.pullBackPlane(space.matrix, [...vec3.scale(vec3.AXES[axis], scale), -min * scale]);
  const [first, last] = classes ? [min, max] : [encode(min), encode(max)];
  const rampScale = last > first ? 1 / (last - first) : 0;
  const [rampOffset, rampHasClasses] = [-first * rampScale, classes ? 1 : 0];
  writeFrame(heap, { ramp: rampOf(legend), rampPlane, rampScale, rampOffset, rampHasClasses });
}
