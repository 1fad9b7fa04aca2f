// Which solids clash, and how close the others come.
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { UnknownVolume } from "../../mesh/topology/shells.js";
import type { Budget } from "../volume/budget.js";
import { type Overlap, overlapOf } from "./clash.js";
import { type Gap, squaredGap, trueGap } from "./gap.js";
import type { Solid } from "./solid.js";

type Names = readonly [string, string];

export interface Clash extends Overlap {
  readonly parts: Names;
}

/** Plain data, with places in the world. */
export interface Clearance {
  /** The largest first. */
  readonly clashes: readonly Clash[];
  /** Its distance is 0 where two parts touch or clash. */
  readonly closest?: Gap & { readonly parts: Names };
  /** Lengths that differ by less than this are equal. */
  readonly doubt: number;
  /** Given if the search was given up, so that there may be more clashes, and the closest parts are not known. */
  readonly whyIncomplete?: string;
}

/** What looking at a pair of solids costs at least, in the budget's steps. */
const PAIR_STEPS = 100;
/** The true surface is known to this fraction of its distance from the facets. */
const BULGE_DOUBT = 0.03;

export function findClearance(solids: readonly Solid[], budget: Budget, { wantsGap = true } = {}): Clearance {
  if (solids.length < 2) return { clashes: [], doubt: 0 };
  const { origin } = solids[0].surface;
  const bvh = Bvh.ofBoxes(solids.map(({ box }) => box));
  const slack = 2 * solids.reduce((most, { curves }) => Math.max(most, curves.mostBulge), 0);
  /** Visits each pair whose boxes are within `reach()`, once. */
  const forEachPair = (reach: () => number, visit: (one: Solid, other: Solid, gap: number) => void): void => {
    const descend = (at: number, node: number): void => {
      if (!(squaredGap(bvh.triangles.points, at, bvh.boxes, node) < reach() ** 2)) return;
      if (bvh.sizes[node] === 0) {
        const children = [node + 1, bvh.links[node]];
        const [near, far] = children.map((child) => squaredGap(bvh.triangles.points, at, bvh.boxes, child));
        for (const child of near <= far ? children : children.reverse()) descend(at, child);
        return;
      }
      const other = bvh.order[bvh.links[node]];
      budget.spend(PAIR_STEPS);
      if (other > at) visit(solids[at], solids[other], Math.max(solids[at].surface.gap, solids[other].surface.gap));
    };
    for (const at of solids.keys()) descend(at, 0);
  };

  const clashes: Clash[] = [];
  let closest: Clearance["closest"];
  let [doubt, whyIncomplete] = [0, undefined as string | undefined];
  try {
    forEachPair(
      () => 1e-9 * bvh.girthOf(0),
      (one, other, gap) => {
        const overlap = overlapOf(one, other, gap, budget);
        if (!overlap) return;
        const [center, min, max] = [overlap.center, overlap.box.min, overlap.box.max].map((at) => vec3.add(origin, at));
        clashes.push({ parts: [one.name, other.name], volume: overlap.volume, center, box: { min, max } });
      },
    );
    clashes.sort((a, b) => (b.volume ?? 0) - (a.volume ?? 0));
    const [worst] = clashes;
    if (worst) closest = { distance: 0, ends: [worst.center, worst.center], parts: worst.parts };
    const limit = (): number => (wantsGap ? (closest?.distance ?? Infinity) - doubt : 0);
    forEachPair(
      () => (limit() > 0 ? limit() + slack : 0),
      (one, other, gap) => {
        const found = trueGap(one, other, limit(), gap, budget);
        if (!found) return;
        doubt = gap + BULGE_DOUBT * (one.curves.mostBulge + other.curves.mostBulge);
        const ends = [vec3.add(origin, found.ends[0]), vec3.add(origin, found.ends[1])] as const;
        closest = { distance: found.distance > doubt ? found.distance : 0, ends, parts: [one.name, other.name] };
      },
    );
  } catch (error) {
    if (!(error instanceof UnknownVolume)) throw error;
    whyIncomplete = "its parts come close in too many places to work out";
    if (clashes.length === 0) closest = undefined;
  }
  return { clashes, closest, doubt, whyIncomplete };
}
