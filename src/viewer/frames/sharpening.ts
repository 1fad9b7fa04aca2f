// A still shot, drawn again at a finer size. Nothing here knows what kind of screen will show it.

import { Framebuffer, type SharpPicture, stretchInto } from "../../image/framebuffer.js";
import type { FramePlan } from "../../render/plan.js";
import { sweep } from "../../render/refinement.js";
import type { View } from "../view/view.js";
import type { Refinement } from "./paths.js";

/** A size at which a screen can show a still picture. It covers the same area as the screen's viewport. */
export interface SharpSize {
  readonly width: number;
  readonly height: number;
  /** A shot whose planned cost is more than this many milliseconds is not drawn again. */
  readonly mostMs?: number;
}

/** In milliseconds: about how long a step takes, and how often a picture that is being path-traced is handed over. */
const STEP_MS = 8;
const TRACED_EVERY_MS = 1000;
/** At this size, more samples along a pixel's side do not show. */
const MOST_AA = 2;
/** Each step copies the film of a huge cloud, so it has no more samples than this. */
const MOST_CLOUD_SAMPLES = 2 ** 20;

export class Sharpening {
  /** Missing until it is at least as good as the coarse picture. */
  result: SharpPicture | undefined;
  readonly #size: SharpSize;

  constructor(size: SharpSize) {
    this.#size = size;
  }

  /** There are no steps if they would cost too much. `coarse` is the shot as it is shown until there is a result. */
  async steps(view: View, plan: FramePlan, coarse: Framebuffer): Promise<Refinement | undefined> {
    const { width, height, mostMs = Infinity } = this.#size;
    if (view.mode === "pathtrace" && view.samples !== 0) {
      return mostMs < Infinity ? undefined : this.#trace(coarse, (await import("./paths.js")).tracePaths, view.samples);
    }
    const { fixedMs, msPerSample } = plan.cost;
    for (const aa of [Math.min(view.aa ?? plan.aa, MOST_AA), 1]) {
      const rowMs = msPerSample * width * aa ** 2;
      // Each band repeats the frame's fixed cost.
      const bandRows = Math.ceil(Math.max(STEP_MS, fixedMs) / rowMs);
      const cloudRows = plan.thinsClouds ? Math.ceil(MOST_CLOUD_SAMPLES / (width * aa ** 2)) : undefined;
      const cost = height * rowMs + Math.ceil(height / bandRows) * fixedMs;
      if (cost <= mostMs && !(cloudRows && mostMs < Infinity)) return this.#draw(aa, bandRows, cloudRows);
    }
    return undefined;
  }

  *#draw(aa: number, bandRows: number, cloudRows: number | undefined): Refinement {
    const picture = new Framebuffer(this.#size.width, this.#size.height);
    for (const { rows, cloudFilm } of sweep(picture.height, bandRows, cloudRows))
      yield [{ rows, cloudFilm, aa }, picture];
    this.result = { picture, still: this };
  }

  /** The traced picture fades in over the coarse one, which has its light already. */
  *#trace(coarse: Framebuffer, tracePaths: typeof import("./paths.js").tracePaths, samples?: number): Refinement {
    const { width, height } = this.#size;
    const picture = new Framebuffer(width, height);
    stretchInto(coarse, picture);
    const steps = tracePaths(picture, samples);
    let handedAt = performance.now();
    for (let next = steps.next(); !next.done; ) {
      const [step, target] = next.value;
      next = steps.next(yield [step, target ?? picture]);
      if (!next.done && performance.now() - handedAt < TRACED_EVERY_MS) continue;
      const copy = new Framebuffer(width, height);
      copy.pixels.set(picture.pixels);
      [this.result, handedAt] = [{ picture: copy, still: this }, performance.now()];
    }
  }
}
