// A CAD kernel puts every vertex on the true cylinder but joins them any way it likes, so that the triangles lean in
// and out, and no cut through them is quite a circle. Such a wall is fitted by its vertices.
import { leastSquares } from "../../math/least-squares.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Surface } from "../surface/surface.js";
import { type Arc, TOLERANCE } from "./arc.js";
import { FLAT, lengthOf } from "./contour.js";

export interface Cylinder {
  readonly center: Vec3;
  readonly axis: Vec3;
  readonly radius: number;
}

/** The part of a cylinder that a surface covers: heights from its centre, and radians round it. */
export interface CylinderWall extends Cylinder {
  readonly heights: readonly [number, number];
  readonly sweep: number;
}

/** The sine of the most that a triangle of a cylinder leans towards its axis. */
export const MAX_LEAN = 0.3;
const MAX_TRIANGLES = 8192;
const FIT_STEPS = 3;
/** In radii. No further step could better a fit that is this close. */
const FITTED = 1e-5;

/** Undefined if the vertices under an arc are not on one cylinder, or if they could as well be a band round a ball. */
export function cylinderUnder(surface: Surface, arc: Arc, axis: Vec3): CylinderWall | undefined {
  const triangles = new Set(arc.sides.flatMap((side) => side.triangles));
  const cornersOf = (): Vec3[] => {
    const vertices = new Set<number>();
    for (const triangle of triangles) for (let at = 0; at < 3; at++) vertices.add(surface.corners[3 * triangle + at]);
    return Array.from(vertices, (vertex) => vec3.add(surface.origin, vec3.at(surface.points, vertex)));
  };
  const corners = cornersOf();
  const cylinder = fitCylinder({ center: arc.center, axis, radius: arc.radius }, corners);
  if (!cylinder) return undefined;
  const leanOf = (triangle: number): number => Math.abs(vec3.dot(surface.normalOf(triangle), cylinder.axis));

  const chord = Math.max(...arc.sides.map(lengthOf));
  const [low, high] = heightsOf(cylinder, corners);
  const isStaggered = high - low > chord / 2 && [...triangles].some((triangle) => leanOf(triangle) > FLAT);
  // A ball's band is about as high as its facets are wide, and a band that hugs its equator fits any cylinder.
  const isTall = high - low > 3 * chord;
  if ((!isStaggered && !isTall) || (high - low) ** 2 < 8 * TOLERANCE * cylinder.radius ** 2) return undefined;

  for (const triangle of triangles) {
    for (let edge = 3 * triangle; edge < 3 * triangle + 3 && triangles.size < MAX_TRIANGLES; edge++) {
      const next = surface.neighborAt(edge) ?? triangle;
      if (triangles.has(next) || leanOf(next) >= MAX_LEAN) continue;
      if (surface.cornersOf(next).every((corner) => missOf(cylinder, corner) < TOLERANCE / 4)) triangles.add(next);
    }
  }
  const all = cornersOf();
  const angles = Float64Array.from(all.map(coordinatesAbout(cylinder)).map(([x, y]) => Math.atan2(y, x))).sort();
  const gap = angles.reduce(
    (most, angle, at) => Math.max(most, (angles[at + 1] ?? angles[0] + 2 * Math.PI) - angle),
    0,
  );
  const isWhole = gap * cylinder.radius < 1.5 * chord;
  return { ...cylinder, heights: heightsOf(cylinder, all), sweep: 2 * Math.PI - (isWhole ? 0 : gap) };
}

/** Improves on a cylinder that is close. Undefined if the points are not all on one. */
export function fitCylinder(start: Cylinder, points: readonly Vec3[]): Cylinder | undefined {
  let cylinder = start;
  const areWithin = (radii: number): boolean => points.every((point) => missOf(cylinder, point) < radii);
  for (let step = 0; step < FIT_STEPS; step++) {
    if (areWithin(FITTED)) return cylinder;
    cylinder = refined(cylinder, points);
  }
  return areWithin(TOLERANCE / 4) ? cylinder : undefined;
}

/** In radii. */
const missOf = ({ center, axis, radius }: Cylinder, point: Vec3): number =>
  Math.abs(vec3.length(vec3.cross(vec3.subtract(point, center), axis)) / radius - 1);

function heightsOf({ center, axis }: Cylinder, points: readonly Vec3[]): [number, number] {
  const heights = points.map((point) => vec3.dot(vec3.subtract(point, center), axis));
  return [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
}

/** Gives a point's coordinates across an axis, and its height along it. */
export function coordinatesAbout({ center, axis }: Omit<Cylinder, "radius">): (point: Vec3) => Vec3 {
  const across = vec3.perpendicular(axis);
  const up = vec3.cross(axis, across);
  return (point) => {
    const offset = vec3.subtract(point, center);
    return [vec3.dot(offset, across), vec3.dot(offset, up), vec3.dot(offset, axis)];
  };
}

/** One Gauss-Newton step. The unknowns are a shift of the axis and a tilt of it, each two ways, and a change of radius. */
function refined(cylinder: Cylinder, points: readonly Vec3[]): Cylinder {
  const { center, axis, radius } = cylinder;
  const equations = points.map(coordinatesAbout(cylinder)).map(([x, y, height]) => {
    const distance = Math.sqrt(x * x + y * y);
    const [cos, sin] = [x / distance, y / distance];
    return [cos, sin, cos * height, sin * height, 1, distance - radius];
  });
  const [shiftX, shiftY, tiltX, tiltY, growth] = leastSquares(5, equations);
  const across = vec3.perpendicular(axis);
  const moved = (from: Vec3, x: number, y: number): Vec3 =>
    vec3.addScaled(vec3.addScaled(from, across, x), vec3.cross(axis, across), y);
  return {
    center: moved(center, shiftX, shiftY),
    axis: vec3.normalize(moved(axis, tiltX, tiltY)),
    radius: radius + growth,
  };
}
