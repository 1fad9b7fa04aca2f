// What `rastty measure` finds: each part's sizes and mass, its holes and bosses, and how the parts fit together.
import { availableParallelism } from "node:os";
import { Job, TRIANGLES_WORTH_A_THREAD } from "../../threads/job.js";
import { findRounding } from "../diff/rounding.js";
import { findRoundFeatures, type RoundFeature } from "../holes/index.js";
import { type Measures, measureBodies } from "../info/measures.js";
import { whyUnfit } from "../limits.js";
import { Budget } from "../volume/budget.js";
import type { Distribution } from "../volume/distribution.js";
import { type Clearance, findClearance, joinedClearance } from "./clearance.js";
import { originOf, type PartShape } from "./shapes.js";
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
export function measureAssembly(shapes: readonly PartShape[]): AssemblyMeasures | string {
  return whyUnfit(trianglesIn(shapes)) ?? joined(shapes, [measureShare({ shapes, share: 0, shares: 1 })]);
}

const trianglesIn = (shapes: readonly PartShape[]): number => shapes.reduce((sum, { triangles }) => sum + triangles, 0);

/** Each thread needs every part's surface, so a further one would cost more memory than it is worth. */
const THREADS = 2;
const WORTH_SHARING = 5 * TRIANGLES_WORTH_A_THREAD;
const sharing = new Job("measureShare", { here: measureShare, lingerMs: 0 });

/** The same, on two threads where that saves time. */
export async function measureInParallel(shapes: readonly PartShape[]): Promise<AssemblyMeasures | string> {
  const triangles = trianglesIn(shapes);
  if (triangles < WORTH_SHARING || availableParallelism() < THREADS || whyUnfit(triangles))
    return measureAssembly(shapes);
  const shares = Array.from({ length: THREADS }, (_, share) =>
    sharing.run([{ shapes, share, shares: THREADS }], { progress() {} }),
  );
  return joined(shapes, await Promise.all(shares));
}

/**
 * Of the parts' sizes, their holes, and the solids to compare, it takes those whose turn is `share` out of `shares`.
 * They are one argument, since a long list is sent in pieces, and each piece would bring its own copy of a mesh.
 */
export function measureShare({
  shapes,
  share,
  shares,
}: {
  shapes: readonly PartShape[];
  share: number;
  shares: number;
}) {
  const origin = originOf(shapes);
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

function joined(shapes: readonly PartShape[], shares: readonly ReturnType<typeof measureShare>[]): AssemblyMeasures {
  const parts = shapes.map(({ index, name }, at) => {
    const [sizes] = shares.flatMap((share) => share.sizes[at] || []);
    return { index, name, ...sizes, features: shares.flatMap((share) => share.features[at]) };
  });
  return { parts, ...joinedClearance(shares.map(({ clearance }) => clearance)) };
}
