// Says in words what a change did to a hole or a boss.
import { type Box, EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import { triangleOf } from "../../mesh/edges.js";
import { toDigits } from "../../scene/digits.js";
import { findRoundFeatures, type RoundFeature } from "../holes/index.js";
import { featureKindOf, widthInWords } from "../holes/words.js";
import type { Surface } from "../surface/surface.js";
import type { Changes } from "./changes.js";
import type { ChangedRegions } from "./regions.js";

export interface SideFeature extends Omit<RoundFeature, "triangles"> {
  /** The changed regions that its wall reaches into. */
  readonly regions: readonly number[];
}

/** A surface with more triangles is searched only round its changes, and not round a change that has a tenth as many. */
const MOST_SEARCHED = 200_000;

/** Those that have changed, and those that share a vertex with one. */
function trianglesNear(
  { corners, points }: Surface,
  regionOf: Int32Array,
  ofMixed: ReadonlyMap<number, number[]>,
): number[] {
  const sizes: number[] = [];
  for (const region of regionOf) if (region >= 0) sizes[region] = (sizes[region] ?? 0) + 1;
  const isSmall = (region: number): boolean => region >= 0 && sizes[region] <= MOST_SEARCHED / 10;
  if (!sizes.some((_, region) => isSmall(region))) return [];
  const isTouched = new Uint8Array(points.length / 3);
  for (let at = 0; at < corners.length; at++) {
    if (isSmall(regionOf[triangleOf(at)]) || ofMixed.get(triangleOf(at))?.some(isSmall)) isTouched[corners[at]] = 1;
  }
  const near: number[] = [];
  for (let at = 0; at < corners.length; at += 3) {
    if (isTouched[corners[at]] | isTouched[corners[at + 1]] | isTouched[corners[at + 2]]) near.push(at / 3);
  }
  return near;
}

export function featuresOf(
  surface: Surface,
  { containment, pieces }: Changes,
  { regionOf }: ChangedRegions,
): SideFeature[] {
  const ofMixed = new Map<number, number[]>();
  for (const [at, { triangle }] of pieces.entries()) {
    const region = regionOf[containment.length + at];
    if (!ofMixed.get(triangle)?.push(region)) ofMixed.set(triangle, [region]);
  }
  const regionsAt = (triangle: number): number[] =>
    (ofMixed.get(triangle) ?? [regionOf[triangle]]).filter((region) => region >= 0);
  const seeds = containment.length > MOST_SEARCHED ? trianglesNear(surface, regionOf, ofMixed) : undefined;
  if (seeds?.length === 0) return [];
  const withNeighbors = (triangle: number): number[] =>
    [0, 1, 2].map((edge) => surface.neighborAt(3 * triangle + edge) ?? triangle).concat(triangle);
  return findRoundFeatures(surface, seeds).map(({ triangles, ...feature }) => {
    // A countersink's triangles are not the wall's, but border on them.
    const reached = feature.countersinks.length > 0 ? triangles.flatMap(withNeighbors) : triangles;
    return { ...feature, regions: [...new Set(reached.flatMap(regionsAt))] };
  });
}

/** A change may reach past its features by this fraction of their size, as a chamfer or a drill's point does. */
const OVERREACH = 0.25;
/** More are not named one by one. */
const MOST_NAMED = 3;

/** The features that a change touches in one version, and all that the version has. */
interface Touched {
  readonly touched: readonly SideFeature[];
  readonly all: readonly SideFeature[];
}

/** Undefined unless the features account for the whole change, as the holes of a plate that is thicker do not. */
export function describeFeatures(change: Box, old: Touched, current: Touched): string | undefined {
  if (old.touched.length + current.touched.length > 2 * MOST_NAMED) return undefined;
  const pairs: [SideFeature | undefined, SideFeature | undefined][] = [];
  for (const now of current.touched) {
    const moved = old.touched.find((was) => was.isHole === now.isHole && text(was.diameter) === text(now.diameter));
    pairs.push([counterpartOf(now, old.all) ?? moved, now]);
  }
  for (const was of old.touched)
    if (!pairs.some(([each]) => each === was)) pairs.push([was, counterpartOf(was, current.all)]);
  const reach = pairs.flat().reduce((box, feature) => (feature ? union(box, boxOf(feature)) : box), EMPTY_BOX);
  const slack =
    OVERREACH *
    Math.min(
      ...sizeOf(reach)
        .toSorted((a, b) => b - a)
        .slice(0, 2),
    );
  const isWithin = change.min.every(
    (low, at) => low >= reach.min[at] - slack && change.max[at] <= reach.max[at] + slack,
  );
  const phrases = isWithin ? pairs.map(([was, now]) => phraseOf(was, now)).filter(Boolean) : [];
  return phrases.length > 0 ? phrases.join(", ") : undefined;
}

const text = (length: number): string => String(toDigits(length, 4));

function boxOf({ center, axis, depth, diameter, wideDiameter = diameter, countersinks }: SideFeature): Box {
  const radius = Math.max(wideDiameter, ...countersinks.map((each) => each.diameter)) / 2;
  const length = depth / 2 + Math.max(0, ...countersinks.map((each) => each.depth));
  const half = vec3.map(axis, (along) => Math.abs(along) * length + radius * Math.sqrt(Math.max(0, 1 - along ** 2)));
  return { min: vec3.subtract(center, half), max: vec3.add(center, half) };
}

/** The one on the same axis that shares most of its length. */
function counterpartOf(feature: SideFeature, others: readonly SideFeature[]): SideFeature | undefined {
  const { center, axis, depth, diameter, isHole, isCounterbore } = feature;
  const sharedWith = (other: SideFeature): number => {
    const step = vec3.subtract(other.center, center);
    const isCoaxial =
      Math.abs(vec3.dot(axis, other.axis)) > 0.9999 && vec3.length(vec3.cross(step, axis)) < 1e-3 * diameter;
    const isAlike = other.isHole === isHole && other.isCounterbore === isCounterbore;
    return isCoaxial && isAlike ? (depth + other.depth) / 2 - Math.abs(vec3.dot(step, axis)) : 0;
  };
  return others.filter((other) => sharedWith(other) > 0).sort((a, b) => sharedWith(b) - sharedWith(a))[0];
}

function phraseOf(was: SideFeature | undefined, now: SideFeature | undefined): string {
  const first = (was ?? now) as SideFeature;
  const { isHole, isCounterbore, diameter } = first;
  const name = `${isCounterbore ? "counterbore" : featureKindOf(first)} ${widthInWords(first)}`;
  if (!was || !now) return was ? `${name} ${isHole ? "filled" : "removed"}` : `new ${name}`;
  const lengthOf = ({ through, depth }: SideFeature): string =>
    isHole && through ? "through" : `${text(depth)} ${isHole ? "deep" : "long"}`;
  const shift = vec3.length(vec3.cross(vec3.subtract(now.center, was.center), was.axis));
  const edits = [
    widthInWords(now) !== widthInWords(was) && `to ${widthInWords(now)}`,
    lengthOf(now) !== lengthOf(was) && `from ${lengthOf(was)} to ${lengthOf(now)}`,
    shift >= 1e-3 * diameter && `moved by ${text(shift)}`,
  ].filter(Boolean);
  const mouthsOf = ({ countersinks }: SideFeature): string =>
    countersinks
      .map((each) => `Ø${text(each.diameter)}`)
      .sort()
      .join(" and ") || "none";
  if (mouthsOf(now) !== mouthsOf(was)) edits.push(`with its countersink from ${mouthsOf(was)} to ${mouthsOf(now)}`);
  return edits.length > 0 ? `${name} ${edits.join(" and ")}` : "";
}
