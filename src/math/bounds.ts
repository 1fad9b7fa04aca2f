import type { Mat4 } from "./mat4.js";
import * as mat4 from "./mat4.js";
import type { Vec3 } from "./vec3.js";
import * as vec3 from "./vec3.js";

export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
}

export interface Sphere {
  readonly center: Vec3;
  readonly radius: number;
}

export const EMPTY_BOX: Box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };

export const isEmpty = (box: Box): boolean => box.min[0] > box.max[0];
export const centerOf = (box: Box): Vec3 => (isEmpty(box) ? vec3.ZERO : vec3.lerp(box.min, box.max, 0.5));
export const sizeOf = (box: Box): Vec3 => (isEmpty(box) ? vec3.ZERO : vec3.subtract(box.max, box.min));
export const sphereAround = (box: Box): Sphere => ({ center: centerOf(box), radius: vec3.length(sizeOf(box)) / 2 });

export function union(a: Box, b: Box): Box {
  return {
    min: [Math.min(a.min[0], b.min[0]), Math.min(a.min[1], b.min[1]), Math.min(a.min[2], b.min[2])],
    max: [Math.max(a.max[0], b.max[0]), Math.max(a.max[1], b.max[1]), Math.max(a.max[2], b.max[2])],
  };
}

/** The box around a transformed box. */
export function transformBox(matrix: Mat4, box: Box): Box {
  if (isEmpty(box)) return box;
  const center = mat4.transformPoint(matrix, centerOf(box));
  const reach = mat4.transformDirection(matrix.map(Math.abs), vec3.scale(sizeOf(box), 0.5));
  return { min: vec3.subtract(center, reach), max: vec3.add(center, reach) };
}

/** The exact box of a flat array of points after `m`. Points whose entry in `used` is 0 are left out. */
export function boxOfPoints(points: ArrayLike<number>, used?: Uint8Array, m: Mat4 = mat4.IDENTITY): Box {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (let axis = 0; axis < 3; axis++) [min[axis], max[axis]] = extent(points, used, mat4.row(m, axis));
  return { min: vec3.at(min, 0), max: vec3.at(max, 0) };
}

function extent(points: ArrayLike<number>, used: Uint8Array | undefined, row: readonly number[]): [number, number] {
  const [x, y, z, offset] = row;
  let low = Infinity;
  let high = -Infinity;
  for (let point = 0, at = 0; at < points.length; point++, at += 3) {
    if (used && used[point] === 0) continue;
    const value = x * points[at] + y * points[at + 1] + z * points[at + 2];
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low + offset, high + offset];
}

/** How far from the origin the farthest of the points lies after `m`. */
export function reachOfPoints(points: ArrayLike<number>, used?: Uint8Array, m: Mat4 = mat4.IDENTITY): number {
  const [xx, yx, zx, , xy, yy, zy, , xz, yz, zz, , xw, yw, zw] = m;
  let farthest = 0;
  for (let point = 0, at = 0; at < points.length; point++, at += 3) {
    if (used && used[point] === 0) continue;
    const x = xx * points[at] + xy * points[at + 1] + xz * points[at + 2] + xw;
    const y = yx * points[at] + yy * points[at + 1] + yz * points[at + 2] + yw;
    const z = zx * points[at] + zy * points[at + 1] + zz * points[at + 2] + zw;
    const squared = x * x + y * y + z * z;
    if (squared > farthest) farthest = squared;
  }
  return Math.sqrt(farthest);
}
