// Which solids clash, and how close the others come.
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { UnknownVolume } from "../../mesh/topology/shells.js";
import type { Budget } from "../volume/budget.js";
import { type Overlap, overlapOf } from "./clash.js";
import { facetGap, type Gap, squaredGap, trueGap } from "./gap.js";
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
/** As a fraction of how far true surfaces are from their facets: a narrower gap counts as touching. */
const BULGE_DOUBT = 0.03;

/** Unless it `wantsGap`, only clashes are looked for. */
export function findClearance(solids: readonly Solid[], budget: Budget, wantsGap: boolean): Clearance {
  if (solids.length < 2) return { clashes: [], doubt: 0 };
  const { origin } = solids[0].surface;
  const bvh = Bvh.ofBoxes(solids, ({ box }) => box);
  const slack = 2 * solids.reduce((most, { curves, surface }) => Math.max(most, curves.mostBulge + surface.gap), 0);
  const clashes: Clash[] = [];
  let closest: Clearance["closest"];
  let doubt = 0;
  /** A gap matters if it is less than this. */
  const limit = (): number =>
    wantsGap && clashes.length === 0 ? Math.max(0, (closest?.distance ?? Infinity) - doubt) : 0;

  const compare = (one: Solid, other: Solid): void => {
    const [gap, bulge] = [Math.max(one.surface.gap, other.surface.gap), one.curves.mostBulge + other.curves.mostBulge];
    const parts = [one.name, other.name] as const;
    const [smaller, larger] = [one, other].sort((a, b) => a.bvh.order.length - b.bvh.order.length);
    const least = larger.clearanceFrom(smaller);
    budget.spend(smaller.bvh.order.length / 4);
    if (least > -gap && (limit() === 0 || least >= Math.max(gap, limit() + bulge))) return;
    const flat = facetGap(one, other, Math.max(gap, limit() && limit() + bulge), gap, budget);
    const overlap = least <= -gap && overlapOf(one, other, flat !== undefined && flat.distance <= gap, gap, budget);
    if (overlap) {
      const [center, min, max] = [overlap.center, overlap.box.min, overlap.box.max].map((at) => vec3.add(origin, at));
      clashes.push({ parts, volume: overlap.volume, center, box: { min, max } });
    }
    const found = flat && limit() > 0 && trueGap(one, other, flat, budget);
    if (!found || found.distance >= limit()) return;
    doubt = gap + BULGE_DOUBT * bulge;
    const ends = [vec3.add(origin, found.ends[0]), vec3.add(origin, found.ends[1])] as const;
    closest = { distance: found.distance > doubt ? found.distance : 0, ends, parts };
  };
  const gapTo = (at: number, node: number): number => Math.sqrt(squaredGap(bvh.triangles.points, at, bvh.boxes, node));
  const descend = (at: number, node: number): void => {
    if (gapTo(at, node) > limit() + slack) return;
    const link = bvh.links[node];
    if (bvh.sizes[node] > 0) {
      budget.spend(PAIR_STEPS);
      if (bvh.order[link] > at) compare(solids[at], solids[bvh.order[link]]);
      return;
    }
    for (const child of gapTo(at, node + 1) <= gapTo(at, link) ? [node + 1, link] : [link, node + 1])
      descend(at, child);
  };

  let whyIncomplete: string | undefined;
  try {
    for (const at of solids.keys()) descend(at, 0);
  } catch (error) {
    if (!(error instanceof UnknownVolume)) throw error;
    whyIncomplete = "its parts come close in too many places to work out";
  }
  clashes.sort((a, b) => (b.volume ?? 0) - (a.volume ?? 0));
  if (clashes.length === 0) return { clashes, closest: whyIncomplete ? undefined : closest, doubt, whyIncomplete };
  const [{ center, parts }] = clashes;
  return { clashes, closest: { distance: 0, ends: [center, center], parts }, doubt, whyIncomplete };
}
