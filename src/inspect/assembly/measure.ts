// What `rastty measure` finds: each part's sizes and mass, its holes and bosses, and how the parts fit together.
import { availableParallelism } from "node:os";
import * as mat4 from "../../math/mat4.js";
import { Job, TRIANGLES_WORTH_A_THREAD } from "../../threads/job.js";
import { findRounding } from "../diff/rounding.js";
import { findRoundFeatures, type RoundFeature } from "../holes/index.js";
import { type Measures, measureBodies } from "../info/measures.js";
import { whyUnfit } from "../limits.js";
import { labelOfPart, type Model } from "../shapes.js";
import { Budget } from "../volume/budget.js";
import type { Distribution } from "../volume/distribution.js";
import { type Clearance, findClearance, joinedClearance } from "./clearance.js";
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
export function measureAssembly(shapes: Model): AssemblyMeasures | string {
  return whyUnfit(trianglesIn(shapes)) ?? joined(shapes, [measureShare(shapes, 0, 1)]);
}

const trianglesIn = (shapes: Model): number => shapes.reduce((sum, { triangles }) => sum + triangles, 0);

/** Each thread needs every part's surface, so a further one would cost more memory than it is worth. */
const THREADS = 2;
const WORTH_SHARING = 5 * TRIANGLES_WORTH_A_THREAD;
const sharing = new Job("measureShare", { here: measureShare, lingerMs: 0 });

/** The same, on two threads where that saves time. */
export async function measureInParallel(shapes: Model): Promise<AssemblyMeasures | string> {
  const triangles = trianglesIn(shapes);
  if (triangles < WORTH_SHARING || availableParallelism() < THREADS || whyUnfit(triangles))
    return measureAssembly(shapes);
  const shares = Array.from({ length: THREADS }, (_, share) =>
    sharing.run([shapes, share, THREADS], { progress() {} }),
  );
  return joined(shapes, await Promise.all(shares));
}

/** Of the parts' sizes, their holes, and the solids to compare, it takes those whose turn is `share` out of `shares`. */
export function measureShare(shapes: Model, share: number, shares: number) {
  const [{ place, mesh }] = shapes[0].pieces;
  const origin = mat4.transformPoint(place, mesh.origin);
  const found = shapes.map((shape) => partSurfaceOf(shape, origin));
  const isOwn = (turn: number): boolean => turn % shares === share;
  const budget = new Budget(found.reduce((sum, { surface }) => sum + surface.shellOf.length, 0));
  return {
    sizes: found.map(({ instances, bodies }, at) => isOwn(at) && measureBodies(instances, bodies)),
    features: found.map(({ surface, instances }, at) =>
      isOwn(at + 1)
        ? findRoundFeatures(surface, undefined, findRounding(instances)).map(({ triangles, ...rest }) => rest)
        : [],
    ),
    clearance: findClearance(solidsOf(found), budget, { isOwn }),
  };
}

function joined(shapes: Model, shares: readonly ReturnType<typeof measureShare>[]): AssemblyMeasures {
  const parts = shapes.map((shape, at) => {
    const [sizes] = shares.flatMap((share) => share.sizes[at] || []);
    return {
      index: shape.index,
      name: labelOfPart(shape, shape.index),
      ...sizes,
      features: shares.flatMap((share) => share.features[at]),
    };
  });
  return { parts, ...joinedClearance(shares.map(({ clearance }) => clearance)) };
}
