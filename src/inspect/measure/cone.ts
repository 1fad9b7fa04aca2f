// A CAD kernel puts every vertex on the true cylinder or cone but joins them any way it likes, so that the triangles lean
// in and out, and no cut through them is quite a circle. Such a wall is fitted by its vertices.
import { coordinatesAbout, heightAlong } from "../../math/axis.js";
import { leastSquares } from "../../math/least-squares.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Surface } from "../surface/surface.js";
import { type Arc, TOLERANCE } from "./arc.js";
import { FLAT, lengthOf } from "./contour.js";

export interface Cone {
  readonly center: Vec3;
  readonly axis: Vec3;
  /** At the centre. */
  readonly radius: number;
  /** How fast the radius grows along the axis. It is 0 for a cylinder, and a fit then keeps it so. */
  readonly slope: number;
}

/** The part of a cone that a surface covers: heights from its centre, and radians round it. */
export interface ConeWall extends Cone {
  readonly heights: readonly [number, number];
  readonly sweep: number;
}

/** The sine of the most that a triangle of a cylinder leans towards its axis. */
export const MAX_LEAN = 0.3;
const MAX_TRIANGLES = 8192;
/** In radii. A stretch of a bent tube may seem to widen by less than this. */
const LEAST_TAPER = 0.01;
const FIT_STEPS = 3;
/** In radii. No further step could better a fit that is this close. */
const FITTED = 1e-5;

/**
 * Undefined if the vertices under an arc are not on one cone of about that `slope`, or if they could as well be a band
 * round a ball.
 */
export function coneUnder(surface: Surface, arc: Arc, axis: Vec3, slope: number): ConeWall | undefined {
  const triangles = new Set(arc.sides.flatMap((side) => side.triangles));
  const cornersOf = (): Vec3[] => {
    const vertices = new Set<number>();
    for (const triangle of triangles) for (let at = 0; at < 3; at++) vertices.add(surface.corners[3 * triangle + at]);
    return Array.from(vertices, (vertex) => vec3.add(surface.origin, vec3.at(surface.points, vertex)));
  };
  const corners = cornersOf();
  const cone = fitCone({ center: arc.center, axis, radius: arc.radius, slope }, corners);
  if (!cone) return undefined;
  const slant = Math.hypot(1, cone.slope);
  const leanOf = (triangle: number): number =>
    Math.abs(Math.abs(vec3.dot(surface.normalOf(triangle), cone.axis)) - Math.abs(cone.slope) / slant);
  // A band that hugs a ball fits a cone too.
  const isLong = ([low, high]: readonly number[]): boolean =>
    (high - low) ** 2 * slant >= 8 * TOLERANCE * cone.radius ** 2;

  const chord = Math.max(...arc.sides.map(lengthOf));
  const [low, high] = heightsOf(cone, corners);
  if (slope === 0) {
    const isStaggered = high - low > chord / 2 && [...triangles].some((triangle) => leanOf(triangle) > FLAT);
    // A ball's band is about as high as its facets are wide.
    if ((!isStaggered && high - low <= 3 * chord) || !isLong([low, high])) return undefined;
  }

  for (const triangle of triangles) {
    for (let edge = 3 * triangle; edge < 3 * triangle + 3 && triangles.size < MAX_TRIANGLES; edge++) {
      const next = surface.neighborAt(edge) ?? triangle;
      if (triangles.has(next) || leanOf(next) >= MAX_LEAN) continue;
      if (surface.cornersOf(next).every((corner) => missOf(cone, corner) < TOLERANCE / 4)) triangles.add(next);
    }
  }
  const all = cornersOf();
  const heights = heightsOf(cone, all);
  // Any two rings about one axis are on a cone, so it takes more to prove one.
  if (slope !== 0 && (heights[1] - heights[0] < 1.2 * (high - low) || !isLong(heights))) return undefined;
  if (slope !== 0 && Math.abs(cone.slope) * (heights[1] - heights[0]) < LEAST_TAPER * cone.radius) return undefined;
  const angles = Float64Array.from(
    all.map(coordinatesAbout(cone.axis, cone.center)).map(([x, y]) => Math.atan2(y, x)),
  ).sort();
  const gap = angles.reduce(
    (most, angle, at) => Math.max(most, (angles[at + 1] ?? angles[0] + 2 * Math.PI) - angle),
    0,
  );
  const isWhole = gap * cone.radius < 1.5 * chord;
  return { ...cone, heights, sweep: 2 * Math.PI - (isWhole ? 0 : gap) };
}

/** Improves on a cone that is close. Undefined if the points are not all on one. */
export function fitCone(start: Cone, points: readonly Vec3[]): Cone | undefined {
  let cone = start;
  const areWithin = (radii: number): boolean => points.every((point) => missOf(cone, point) < radii);
  for (let step = 0; step < FIT_STEPS && !areWithin(FITTED); step++) cone = refined(cone, points);
  return areWithin(TOLERANCE / 4) ? cone : undefined;
}

/** In radii. */
function missOf({ center, axis, radius, slope }: Cone, point: Vec3): number {
  const offset = vec3.subtract(point, center);
  return Math.abs((vec3.length(vec3.cross(offset, axis)) - slope * vec3.dot(offset, axis)) / radius - 1);
}

function heightsOf({ center, axis }: Cone, points: readonly Vec3[]): [number, number] {
  const heights = points.map((point) => heightAlong(axis, center, point));
  return [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
}

/** One Gauss-Newton step. The unknowns are a shift of the axis and a tilt of it, each two ways, and changes of radius and slope. */
function refined(cone: Cone, points: readonly Vec3[]): Cone {
  const { center, axis, radius, slope } = cone;
  const equations = points.map(coordinatesAbout(axis, center)).map(([x, y, height]) => {
    const distance = Math.sqrt(x * x + y * y);
    const [cos, sin, arm] = [x / distance, y / distance, height + slope * distance];
    const miss = distance - radius - slope * height;
    return slope === 0 ? [cos, sin, cos * arm, sin * arm, 1, miss] : [cos, sin, cos * arm, sin * arm, 1, height, miss];
  });
  const [shiftX, shiftY, tiltX, tiltY, growth, steepening = 0] = leastSquares(slope === 0 ? 5 : 6, equations);
  const across = vec3.perpendicular(axis);
  const moved = (from: Vec3, x: number, y: number): Vec3 =>
    vec3.addScaled(vec3.addScaled(from, across, x), vec3.cross(axis, across), y);
  return {
    center: moved(center, shiftX, shiftY),
    axis: vec3.normalize(moved(axis, tiltX, tiltY)),
    radius: radius + growth,
    slope: slope + steepening,
  };
}
