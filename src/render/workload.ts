import { Effect, Finish } from "../kernel/layout.js";
import type { Slice } from "./lens.js";
import type { ResidentScene } from "./resident/scene.js";
import type { Style } from "./style.js";

/** Rough costs on one core, in milliseconds. */
const PER_TRIANGLE = 4e-6;
const PER_SAMPLE = 8e-6;
const PER_SAMPLE_WITH_RAYS = 1e-4;

/** A shorter frame gains too little from threads to pay for waking them. */
const LEAST_FRAME = 4;
/** Starting a worker costs about this much, so none is started until heavy frames have added up to it. */
const START_UP = 50;

/** Judges when frames need more than one thread. */
export class Workload {
  #heavyWork = 0;

  isWorthThreads({ instances }: ResidentScene, { width, rows, aa }: Slice, style: Style): boolean {
    const triangles = instances.reduce((sum, { mesh }) => sum + mesh.mesh.count, 0);
    const castsRays =
      style.visibility === "rays" ||
      (style.effects & Effect.shadows) !== 0 ||
      instances.some(({ finish }) => finish & style.finishes & (Finish.reflective | Finish.seeThrough));
    const work = triangles * PER_TRIANGLE + width * rows * aa * aa * (castsRays ? PER_SAMPLE_WITH_RAYS : PER_SAMPLE);
    if (work < LEAST_FRAME) return false;
    this.#heavyWork += work;
    return this.#heavyWork > START_UP;
  }
}
