// Where a point lies about an axis: a line through `origin` whose direction, `axis`, is 1 long.
import type { Vec3 } from "./vec3.js";
import * as vec3 from "./vec3.js";

export const heightAlong = (axis: Vec3, origin: Vec3, point: Vec3): number =>
  vec3.dot(vec3.subtract(point, origin), axis);

export const distanceFromAxis = (axis: Vec3, origin: Vec3, point: Vec3): number =>
  vec3.length(vec3.cross(vec3.subtract(point, origin), axis));

/** Gives a point's coordinates across the axis, and its height along it. */
export function coordinatesAbout(axis: Vec3, origin: Vec3 = vec3.ZERO): (point: Vec3) => Vec3 {
  const across = vec3.perpendicular(axis);
  const up = vec3.cross(axis, across);
  return (point) => {
    const offset = vec3.subtract(point, origin);
    return [vec3.dot(offset, across), vec3.dot(offset, up), vec3.dot(offset, axis)];
  };
}
