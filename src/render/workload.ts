import type { FramePlan } from "./plan.js";
import type { Slice } from "./view/lens.js";

/** In milliseconds. A shorter frame gains too little from threads to pay for waking them. */
const LEAST_FRAME = 4;
/** Starting a worker costs about this much, so none is started until heavy frames have added up to it. */
const START_UP = 50;

/** Judges when frames need more than one thread. */
export class Workload {
  #heavyWork = 0;

  isWorthThreads({ cost }: FramePlan, { width, rows, aa }: Slice): boolean {
    const work = cost.fixedMs - cost.serialMs + width * rows * aa * aa * cost.msPerSample;
    if (work < LEAST_FRAME) return false;
    this.#heavyWork += work;
    return this.#heavyWork > START_UP;
  }
}
