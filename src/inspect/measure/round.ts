// The cylinder or cone that a triangle belongs to: a cut across its axis is a circle, and a cut along it is straight.
import { distanceFromAxis, heightAlong } from "../../math/axis.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Surface } from "../surface/surface.js";
import { type Arc, arcOf, isNear, TOLERANCE } from "./arc.js";
import { coneUnder, MAX_LEAN } from "./cone.js";
import { type Chord, type Contour, contourFrom, FLAT, facetAt, lengthOf, sideAt, turnBetween } from "./contour.js";
import type { Face } from "./ray.js";

export interface Rim {
  readonly center: Vec3;
  readonly radius: number;
}

export interface Round {
  readonly axis: Vec3;
  /** Their radii are equal unless it is a cone. */
  readonly rims: readonly [Rim, Rim];
  /** Its surface faces the axis. */
  readonly isHollow: boolean;
  /** Radians. */
  readonly sweep: number;
  /** Radians that one facet spans. */
  readonly step: number;
  /** Only for a whole circle. */
  readonly sides: number | undefined;
}

/** In radii. No other axis could fit better than this. */
const EXACT = 2e-5;
/** Radians. A pentagon's corners are the sharpest that a round thing has. */
export const SHARPEST_BEND = 1.3;
const MAX_NEIGHBORS = 6;
/** The sides of a profile that are followed each way: enough for the two next to the wall to be whole. */
const PROFILE_SIDES = 4;
/** A circle has at most 63 clear bends, so a cut with many more is through something rough, and need not be followed. */
const MOST_BENDS = 128;
/** A fillet's last step takes what is left of its turn, and so may be this many times as long or as short as the others. */
const UNEVEN_STEPS = 2;
/** With fewer, it is a pyramid. */
const FEWEST_CONE_SIDES = 7;
/** Of the way from a triangle's lowest corner to its highest. Near a corner, the cut goes through a rim's own vertices. */
const CUT_HEIGHTS = [0.5, 0.001, 0.999];

/** Radians. With less of a circle than this, a wall is a fillet or the end of a slot. */
export const MOST_OF_A_CIRCLE = 3.6;

/** A caller that knows the likely axes saves most of the time by giving them. */
export function roundAt(face: Face, axes: readonly Vec3[] = possibleAxes(face)): Round | undefined {
  const { surface, triangle } = face;
  const [normal, middle] = [surface.normalOf(triangle), surface.middleOf(triangle)];
  let best: { arc: Arc; axis: Vec3 } | undefined;
  let byVertices: Round | undefined;
  for (const axis of axes) {
    if (byVertices?.sides || (best?.arc.isClosed && best.arc.error < EXACT)) break;
    const heights = surface.cornersOf(triangle).map((corner) => heightAlong(axis, middle, corner));
    const [low, high] = [Math.min(...heights), Math.max(...heights)];
    const isSteep = Math.abs(vec3.dot(axis, normal)) < MAX_LEAN;
    let hasArc = false;
    for (const fraction of CUT_HEIGHTS) {
      // On a cone, the cuts near the corners are a last resort.
      if (hasArc && !isSteep) break;
      const contour = contourFrom(face, vec3.addScaled(middle, axis, low + fraction * (high - low)), axis, MOST_BENDS);
      const arc = contour && arcOf(contour, axis, surface.rounding);
      if (!arc?.sides.every((side) => Math.abs(heightAlong(axis, normal, side.normal)) < 0.1)) continue;
      if (isSteep || fraction === CUT_HEIGHTS[0]) {
        if (!best || isBetter(arc, best.arc)) best = { arc, axis };
        hasArc = true;
      } else byVertices ??= roundByVertices(surface, arc, axis, true);
      if (arc.isClosed && arc.error < EXACT && (isSteep || byVertices)) break;
    }
  }
  if (!best || byVertices?.sides) return byVertices;
  const { arc, axis } = best;
  const fitted = roundByVertices(surface, arc, axis, false) ?? roundByVertices(surface, arc, axis, true);
  if (fitted) return fitted;
  const rims = rimsOf(face, arc, axis);
  if (!rims || (rims[0].radius !== rims[1].radius && arc.sides.length < FEWEST_CONE_SIDES)) return undefined;
  return { axis, rims, ...facetsOf(arc), sweep: arc.sweep, sides: arc.isClosed ? arc.sides.length : undefined };
}

const facetsOf = ({ sides, center, radius }: Arc): Pick<Round, "isHollow" | "step"> => ({
  isHollow: vec3.dot(vec3.subtract(sides[0].from, center), sides[0].normal) < 0,
  step: 2 * Math.asin(Math.min(1, Math.max(...sides.map(lengthOf)) / (2 * radius))),
});

function roundByVertices(surface: Surface, arc: Arc, axis: Vec3, tapers: boolean): Round | undefined {
  const facets = facetsOf(arc);
  const lean = arc.sides.reduce((sum, { normal }) => sum + vec3.dot(normal, axis), 0) / arc.sides.length;
  if (tapers ? Math.abs(lean) < FLAT : Math.abs(lean) > MAX_LEAN) return undefined;
  const cone = coneUnder(
    surface,
    arc,
    axis,
    tapers ? ((facets.isHollow ? 1 : -1) * lean) / Math.sqrt(1 - lean * lean) : 0,
  );
  if (!cone) return undefined;
  const { center, radius, slope, heights, sweep } = cone;
  const [low, high] = heights.map((height) => ({
    center: vec3.addScaled(center, cone.axis, height),
    radius: Math.max(0, radius + slope * height),
  }));
  const sides = sweep === 2 * Math.PI ? Math.round((arc.sides.length * sweep) / arc.sweep) : undefined;
  return { axis: cone.axis, rims: [low, high], ...facets, sweep, sides };
}

const isBetter = (arc: Arc, other: Arc): boolean =>
  isNear(arc.sweep, other.sweep, 1.1) && arc.isClosed === other.isClosed
    ? arc.error < other.error / 2
    : arc.sweep > other.sweep;

/** An axis lies along the creases of a cylinder, is square to the face that a hole is in, and leans equally to a cone's facets. */
function possibleAxes(face: Face): Vec3[] {
  const normal = face.surface.normalOf(face.triangle);
  const [normals, creases]: Vec3[][] = [[], []];
  for (const { edge, normal: other } of facetAt(face).borders) {
    if (normals.length === MAX_NEIGHBORS || normals.some((known) => vec3.distance(known, other) < FLAT)) continue;
    normals.push(other);
    creases.push(face.surface.stepOf(edge));
  }
  const bends = normals.map((other) => vec3.subtract(other, normal));
  if (normals.every((other) => vec3.dot(other, normal) < Math.cos(SHARPEST_BEND))) return [];
  const ofCones = bends.flatMap((a, at) =>
    bends.slice(0, at).flatMap((b) => (isNear(vec3.length(a), vec3.length(b), 1.1) ? [vec3.cross(a, b)] : [])),
  );
  return [...creases, ...normals, ...ofCones]
    .map(vec3.normalize)
    .filter((axis) => vec3.length(axis) > 0 && Math.abs(vec3.dot(axis, normal)) < 0.97)
    .filter((axis, at, all) => all.slice(0, at).every((other) => vec3.length(vec3.cross(axis, other)) > 1e-5));
}

/** Where the wall ends, each way along the axis. Undefined if it curves that way too, as on a ball. */
function rimsOf(face: Face, { center, radius, sweep, sides }: Arc, axis: Vec3): [Rim, Rim] | undefined {
  const { surface, triangle } = face;
  const [normal, middle] = [surface.normalOf(triangle), surface.middleOf(triangle)];
  const rimAt = (height: number, size = radius): Rim => ({
    center: vec3.addScaled(center, axis, height),
    radius: size,
  });

  const lean = vec3.dot(normal, axis);
  const across = vec3.normalize(vec3.cross(axis, vec3.subtract(middle, center)));
  const profile = contourFrom(face, middle, across, PROFILE_SIDES);
  // The profile runs down a facet, which is nearer to the axis than the corners are.
  const shrinkage = Math.cos(sweep / sides.length / 2);
  if (!profile || curvesOn(profile, axis, radius / Math.sqrt(1 - lean * lean), 1.03 / shrinkage)) return undefined;
  const { from, to } = profile.sides[profile.start];
  const [first, second] = [from, to].map((end) => heightAlong(axis, center, end));
  const [near, far] = [from, to].map((end) => distanceFromAxis(axis, center, end));
  if (Math.abs(far - near) < TOLERANCE * radius + 2 * surface.rounding) return [rimAt(first), rimAt(second)];
  const toCorners = radius / (near + ((far - near) * first) / (first - second));
  return [rimAt(first, near * toCorners), rimAt(second, far * toCorners)];
}

/**
 * Whether the starting side is one step of a curve. `ballRadius` is that of the ball which would touch it all round, and
 * steps whose lengths are within `ratio` of each other count as equal.
 */
function curvesOn(profile: Contour, axis: Vec3, ballRadius: number, ratio: number): boolean {
  const side = profile.sides[profile.start];
  const length = lengthOf(side);
  const isUpright = Math.abs(vec3.dot(side.normal, axis)) < FLAT;
  return [1, -1].some((way) => {
    const [next, after = next] = [sideAt(profile, way), sideAt(profile, 2 * way)];
    if (!next || !after) return false;
    // Past its tip, a cone's profile runs up the same cone.
    if (Math.abs(heightAlong(axis, side.normal, next.normal)) < FLAT / 5) return false;
    const turn = turnBetween(side, next);
    if (turn > SHARPEST_BEND) return false;
    if (isUpright && isTangent(side, next, after)) return false;
    const before = sideAt(profile, -way);
    if (!isUpright && before && isTangent(before, side, next) && isTangent(after, next, side)) return true;
    const isEvenStep = isNear(length, lengthOf(next), ratio);
    const isCutStep =
      length < lengthOf(next) &&
      isNear(lengthOf(next), lengthOf(after), ratio) &&
      isNear(turn, turnBetween(next, after), 1.1);
    const isGentle = turn < 0.35 && length < 0.4 * ballRadius && 3 * Math.max(lengthOf(next), lengthOf(after)) > length;
    return isEvenStep || isCutStep || isGentle;
  });
}

/** Whether two steps of a circle start at a tangent to a side. The first then leaves it by its own share of their turn. */
function isTangent(side: Chord, first: Chord, second: Chord): boolean {
  const [own, other] = [lengthOf(first), lengthOf(second)];
  const share = (turnBetween(first, second) * own) / (own + other);
  return isNear(own, other, UNEVEN_STEPS) && isNear(turnBetween(side, first), share, 1.15);
}
