// What `rastty measure` finds: each part's sizes and mass, its holes and bosses, and how the parts fit together.
import { availableParallelism } from "node:os";
import * as mat4 from "../../math/mat4.js";
import { Job, TRIANGLES_WORTH_A_THREAD } from "../../threads/job.js";
import { findRoundFeatures, type RoundFeature } from "../holes/index.js";
import { type Measures, measureBodies } from "../info/measures.js";
import { whyUnfit } from "../limits.js";
import { labelOfPart, type Model } from "../shapes.js";
import { Budget } from "../volume/budget.js";
import type { Distribution } from "../volume/distribution.js";
import { type Clearance, findClearance } from "./clearance.js";
import { partSurfaceOf, solidsOf } from "./solid.js";

export interface PartMeasures extends Measures {
  readonly index: number;
  readonly name: string;
  readonly distribution?: Distribution;
  readonly features: readonly Omit<RoundFeature, "triangles">[];
}

/** Plain data, so it can be sent to another thread. */
export interface AssemblyMeasures extends Clearance {
  readonly parts: readonly PartMeasures[];
}

/** The measures, or why there are none. */
export function measureAssembly(model: Model): AssemblyMeasures | string {
  return whyUnfit(trianglesIn(model)) ?? joined(model, [measureShare(model, new Int32Array(1), true)]);
}

const trianglesIn = (model: Model): number => model.reduce((sum, { triangles }) => sum + triangles, 0);

const WORTH_SHARING = 5 * TRIANGLES_WORTH_A_THREAD;
const sharing = new Job("measureShare", { here: measureShare, lingerMs: 0 });

/** The same, on two threads where that saves time. Each needs the parts' surfaces, so more would cost too much memory. */
export async function measureInParallel(model: Model): Promise<AssemblyMeasures | string> {
  const triangles = trianglesIn(model);
  if (triangles < WORTH_SHARING || availableParallelism() < 2 || whyUnfit(triangles)) return measureAssembly(model);
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const shares = [true, false].map((findsClashes) => sharing.run([model, taken, findsClashes], { progress() {} }));
  return joined(model, await Promise.all(shares));
}

/**
 * The tasks are each part's sizes, and then each one's holes. It does those that no other thread has `taken`. Threads
 * mostly do different kinds of work this way, so that the same code need not be compiled on both.
 */
export function measureShare(model: Model, taken: Int32Array, findsClashes: boolean) {
  const [{ place, mesh }] = model[0].pieces;
  const origin = mat4.transformPoint(place, mesh.origin);
  const parts = model.map((shape) => partSurfaceOf(shape, origin));
  const clearance = findsClashes ? findClearance(solidsOf(parts), new Budget(trianglesIn(model)), true) : undefined;
  const [sizes, features]: [ReturnType<typeof measureBodies>[], PartMeasures["features"][]] = [[], []];
  for (let task = Atomics.add(taken, 0, 1); task < 2 * parts.length; task = Atomics.add(taken, 0, 1)) {
    const at = task % parts.length;
    const { instances, bodies, surface } = parts[at];
    if (task === at) sizes[at] = measureBodies(instances, bodies);
    else features[at] = findRoundFeatures(surface).map(({ triangles, ...rest }) => rest);
  }
  return { sizes, features, clearance };
}

function joined(model: Model, [first, second = first]: readonly ReturnType<typeof measureShare>[]): AssemblyMeasures {
  const parts = model.map((shape, at) => ({
    index: shape.index,
    name: labelOfPart(shape, shape.index),
    ...(first.sizes[at] ?? second.sizes[at]),
    features: first.features[at] ?? second.features[at],
  }));
  return { parts, ...(first.clearance as Clearance) };
}
