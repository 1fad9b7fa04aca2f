import type { Pacer } from "./pacer.js";

/**
 * The link is given this many milliseconds for a frame, which is less than they are apart. A terminal that has to skip
 * one is sent nearly as much to catch up.
 */
const FRAME_TIME = 30;
/** Each budget is this many times the one below. */
const STEP = 1.3;
/** Changing to another feed costs a large frame, so the link must have had room for this many before its budget grows. */
const PATIENCE = 60;

/** A terminal's budget for a broadcast's frames. It is one of a few, so that many share a feed, and seldom changes. */
export class SharedBudget {
  #bytes = Number.POSITIVE_INFINITY;
  #roomyFrames = 0;

  /** Call once for each frame. */
  next(pacer: Pacer): number {
    const affordable = Math.round(STEP ** Math.floor(Math.log(pacer.bytesIn(FRAME_TIME)) / Math.log(STEP)));
    this.#roomyFrames = affordable > this.#bytes && !pacer.isCongested ? this.#roomyFrames + 1 : 0;
    if (pacer.isNarrow && pacer.isCongested) {
      this.#bytes = Math.min(this.#bytes, affordable);
    } else if (this.#roomyFrames > PATIENCE) {
      this.#bytes = affordable > 3 * this.#bytes ? Number.POSITIVE_INFINITY : affordable;
    }
    return this.#bytes;
  }
}
