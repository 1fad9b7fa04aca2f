// What `rastty measure` finds: each part's sizes and mass, its holes and bosses, and how the parts fit together.
import { findRoundFeatures, type RoundFeature } from "../holes/index.js";
import { type Measures, measureBodies } from "../info/measures.js";
import { whyUnfit } from "../limits.js";
import { Budget } from "../volume/budget.js";
import type { Distribution } from "../volume/distribution.js";
import { type Clearance, findClearance } from "./clearance.js";
import { instancesOfShape, originOf, type PartShape } from "./shapes.js";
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
  const why = whyUnfit(shapes.flatMap(instancesOfShape));
  if (why) return why;
  const origin = originOf(shapes);
  const found = shapes.map((shape) => partSurfaceOf(shape, origin));
  const parts = found.map(({ name, instances, bodies, surface }, at) => {
    const features = findRoundFeatures(surface).map(({ triangles, ...feature }) => feature);
    return { index: shapes[at].index, name, ...measureBodies(instances, bodies), features };
  });
  const budget = new Budget(found.reduce((sum, { surface }) => sum + surface.shellOf.length, 0));
  return { parts, ...findClearance(solidsOf(found), budget) };
}
