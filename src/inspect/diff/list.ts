// Joins the changed regions of the two versions into one list of changes.
import { type Box, centerOf, sizeOf, union } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { DisjointSets } from "../../mesh/topology/disjoint-sets.js";
import { rounded, toDigits } from "../../scene/digits.js";
import type { Likeness } from "./congruence.js";
import type { Pair } from "./moved.js";
import { encircle } from "./polygon.js";
import type { Footing } from "./regions.js";
import type { GroupSide } from "./side.js";
import { describeFeatures, type SideFeature } from "./words.js";

/** A connected region in which the versions differ. */
export interface ListedChange extends Box {
  /** Its index among the parts of both versions. */
  readonly part: number;
  readonly kind: "added" | "removed" | "reshaped" | Likeness;
  /** The farthest that either version is from the other there. */
  readonly distance: number;
  /** In words: its kind, or more where it is a known feature. */
  readonly description: string;
}

/** `ofOld` gives the index among all parts of each of the old version's. */
export function listChanges(
  old: GroupSide,
  current: GroupSide,
  pairs: readonly Pair[],
  ofOld: readonly number[],
  span: number,
): ListedChange[] {
  const membersOf = (side: GroupSide, isOld: boolean) => {
    const pairOfBody = new Map(pairs.map((pair) => [isOld ? pair.old : pair.current, pair]));
    const features = featuresByRegion(side);
    return side.regions.map((region, index) => {
      const [pair, part] = [pairOfBody.get(side.shellOf[region.triangle]), side.partOf[region.triangle]];
      return { region, isOld, pair, features: features.get(index) ?? [], part: isOld ? ofOld[part] : part };
    });
  };
  const members = [...membersOf(current, false), ...membersOf(old, true)];
  const joined = new DisjointSets(members.length);
  const firstOfPair = new Map<Pair, number>();
  const [onOld, onCurrent] = [old, current].map(regionFinder);
  for (const [index, { region, isOld, pair }] of members.entries()) {
    if (pair) {
      joined.unite(firstOfPair.get(pair) ?? index, index);
      firstOfPair.set(pair, index);
      continue;
    }
    for (const footing of region.footings) {
      const found = (isOld ? onCurrent : onOld)(footing);
      const partner = isOld ? found : found + current.regions.length;
      if (found >= 0 && !members[partner]?.pair) joined.unite(index, partner);
    }
  }
  return joined.group(members.keys()).map((indices): ListedChange => {
    const all = indices.map((index) => members[index]);
    const [{ part, pair }] = all;
    const adds = all.some(({ region, isOld }) => (isOld ? region.hasInside : region.hasOutside));
    const removes = all.some(({ region, isOld }) => (isOld ? region.hasOutside : region.hasInside));
    const kind = pair?.likeness ?? (adds && removes ? "reshaped" : adds ? "added" : "removed");
    const regions = all.map(({ region }) => region);
    const { min, max } = regions.reduce<Box>(union, regions[0]);
    const touchedIn = (side: GroupSide, isOld: boolean) => ({
      touched: [...new Set(all.flatMap((each) => (each.isOld === isOld ? each.features : [])))],
      all: side.features,
    });
    const words = pair ? undefined : describeFeatures({ min, max }, touchedIn(old, true), touchedIn(current, false));
    const tidy = (corner: Vec3): Vec3 => vec3.map(corner, (value) => rounded(value, span, 7));
    const distance = toDigits(
      regions.reduce((most, region) => Math.max(most, region.distance), 0),
      7,
    );
    return {
      part,
      kind,
      description: words ?? kind,
      min: tidy(min),
      max: tidy(max),
      distance,
    };
  });
}

function featuresByRegion({ features }: GroupSide): Map<number, SideFeature[]> {
  const found = new Map<number, SideFeature[]>();
  for (const feature of features) {
    for (const region of feature.regions) if (!found.get(region)?.push(feature)) found.set(region, [feature]);
  }
  return found;
}

/** Gives the region of a side that a footing stands in, or -1. */
function regionFinder({ regionOf, containment, pieces, finest }: GroupSide): (footing: Footing) => number {
  const center = new Float64Array(3);
  const changedIn = new Map<number, { center: Vec3; radius: number; region: number }[]>();
  for (const [at, { triangle, polygon }] of pieces.entries()) {
    const region = regionOf[containment.length + at];
    if (region < 0) continue;
    const piece = { radius: encircle(polygon, center), center: vec3.at(center, 0), region };
    if (!changedIn.get(triangle)?.push(piece)) changedIn.set(triangle, [piece]);
  }
  return ({ triangle, point }) => {
    if (containment.length === 0) return -1;
    const piece = changedIn.get(triangle)?.find((each) => vec3.distance(each.center, point) <= each.radius + finest);
    return piece?.region ?? regionOf[triangle];
  };
}

/** Largest first, and like ones in order of place. */
export function byImportance(a: ListedChange, b: ListedChange): number {
  const keyOf = (change: ListedChange): number[] => [
    -toDigits(change.distance, 3),
    -toDigits(vec3.length(sizeOf(change)), 2),
    ...centerOf(change).map((value) => toDigits(value, 4)),
  ];
  const other = keyOf(b);
  return keyOf(a).reduce((order, value, at) => order || value - other[at], 0);
}
