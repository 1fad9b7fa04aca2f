import type { Vec3 } from "./vec3.js";

/** A homogeneous point (w = 1), a direction (w = 0), or a plane whose front is where `dot(plane, point) > 0`. */
export type Vec4 = readonly [x: number, y: number, z: number, w: number];

export const fromPoint = (point: Vec3): Vec4 => [point[0], point[1], point[2], 1];
export const fromDirection = (direction: Vec3): Vec4 => [direction[0], direction[1], direction[2], 0];
export const toPoint = ([x, y, z, w]: Vec4): Vec3 => [x / w, y / w, z / w];
export const add = (a: Vec4, b: Vec4): Vec4 => [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]];
export const scale = (a: Vec4, by: number): Vec4 => [a[0] * by, a[1] * by, a[2] * by, a[3] * by];
export const dot = (a: Vec4, b: Vec4): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];

export function plane(normal: Vec3, through: Vec3): Vec4 {
  const [x, y, z] = normal;
  return [x, y, z, -(x * through[0] + y * through[1] + z * through[2])];
}

/** The same plane, scaled so that `dot` gives a point's distance from it. */
export function normalizePlane(a: Vec4): Vec4 {
  return scale(a, 1 / (Math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]) || 1));
}
