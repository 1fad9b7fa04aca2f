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

/** Undefined if the vertices under an arc are not on one cylinder, or if they could as well be a band round a ball. */
export function cylinderUnder(surface: Surface, arc: Arc, axis: Vec3): CylinderWall | undefined {
  const triangles = new Set(arc.sides.flatMap((side) => side.triangles));
  const cornersOf = (): Vec3[] => [...triangles].flatMap((triangle) => surface.cornersOf(triangle));
  const corners = cornersOf();
  let cylinder: Cylinder = { center: arc.center, axis, radius: arc.radius };
  for (let step = 0; step < FIT_STEPS; step++) cylinder = refined(cylinder, corners);
  const isOn = (point: Vec3): boolean =>
    Math.abs(polar(cylinder, point).distance / cylinder.radius - 1) < TOLERANCE / 4;
  const leanOf = (triangle: number): number => Math.abs(vec3.dot(surface.normalOf(triangle), cylinder.axis));
  if (!corners.every(isOn)) return undefined;

  const chord = Math.max(...arc.sides.map(lengthOf));
  const [low, high] = heightsOf(cylinder, corners);
  const isStaggered = high - low > chord / 2 && [...triangles].some((triangle) => leanOf(triangle) > FLAT);
  // A ball's band is about as high as its facets are wide, and a band that hugs its equator fits any cylinder.
  const isTall = high - low > 3 * chord;
  if ((!isStaggered && !isTall) || (high - low) ** 2 < 8 * TOLERANCE * cylinder.radius ** 2) return undefined;

  for (const triangle of triangles) {
    for (let edge = 3 * triangle; edge < 3 * triangle + 3 && triangles.size < MAX_TRIANGLES; edge++) {
      const next = surface.neighborAt(edge) ?? triangle;
      if (!triangles.has(next) && leanOf(next) < MAX_LEAN && surface.cornersOf(next).every(isOn)) triangles.add(next);
    }
  }
  const all = cornersOf();
  const angles = all.map((corner) => polar(cylinder, corner).angle).sort((a, b) => a - b);
  const gap = angles.reduce(
    (most, angle, at) => Math.max(most, (angles[at + 1] ?? angles[0] + 2 * Math.PI) - angle),
    0,
  );
  const isWhole = gap * cylinder.radius < 1.5 * chord;
  return { ...cylinder, heights: heightsOf(cylinder, all), sweep: 2 * Math.PI - (isWhole ? 0 : gap) };
}

function heightsOf(cylinder: Cylinder, points: readonly Vec3[]): [number, number] {
  const heights = Float64Array.from(points, (point) => polar(cylinder, point).height).sort();
  return [heights[0], heights[heights.length - 1]];
}

function polar({ center, axis }: Cylinder, point: Vec3) {
  const [offset, across] = [vec3.subtract(point, center), vec3.perpendicular(axis)];
  const [x, y] = [vec3.dot(offset, across), vec3.dot(offset, vec3.cross(axis, across))];
  return { angle: Math.atan2(y, x), distance: Math.hypot(x, y), height: vec3.dot(offset, axis) };
}

/** One Gauss-Newton step. The unknowns are a shift of the axis and a tilt of it, each two ways, and a change of radius. */
function refined(cylinder: Cylinder, points: readonly Vec3[]): Cylinder {
  const { center, axis, radius } = cylinder;
  const equations = points.map((point) => {
    const { angle, distance, height } = polar(cylinder, point);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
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
