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

export function union(a: Box, b: Box): Box {
  return {
    min: [Math.min(a.min[0], b.min[0]), Math.min(a.min[1], b.min[1]), Math.min(a.min[2], b.min[2])],
    max: [Math.max(a.max[0], b.max[0]), Math.max(a.max[1], b.max[1]), Math.max(a.max[2], b.max[2])],
  };
}

/** Wider by `margin` on every side. */
export const grown = ({ min, max }: Box, margin: number): Box => ({
  min: vec3.subtract(min, [margin, margin, margin]),
  max: vec3.add(max, [margin, margin, margin]),
});

/** How far apart two boxes are, along the axis where that is most. Negative if they overlap. */
export function separation(a: Box, b: Box): number {
  const along = (axis: number): number => Math.max(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]);
  return Math.max(along(0), along(1), along(2));
}

/** The box around a transformed box. */
export function transformBox(matrix: Mat4, box: Box): Box {
  if (isEmpty(box)) return box;
  const center = mat4.transformPoint(matrix, centerOf(box));
  const { 0: x, 1: y, 2: z } = sizeOf(box);
  const reachAlong = (axis: number): number =>
    (Math.abs(matrix[axis]) * x + Math.abs(matrix[4 + axis]) * y + Math.abs(matrix[8 + axis]) * z) / 2;
  const reach: Vec3 = [reachAlong(0), reachAlong(1), reachAlong(2)];
  return { min: vec3.subtract(center, reach), max: vec3.add(center, reach) };
}

/** The least x, y and z so far, and the greatest. A new array for each of many small meshes would cost more than they do. */
const RANGE = new Float64Array(6);

/** The exact box of a flat array of points after `m`. Points whose entry in `used` is 0 are left out. */
export function boxOfPoints(points: ArrayLike<number>, used?: Uint8Array, m: Mat4 = mat4.IDENTITY): Box {
  const { 0: xx, 1: yx, 2: zx, 4: xy, 5: yy, 6: zy, 8: xz, 9: yz, 10: zz } = m;
  const isMoved = m !== mat4.IDENTITY;
  const range = RANGE.fill(Infinity, 0, 3).fill(-Infinity, 3);
  for (let point = 0, at = 0; at < points.length; point++, at += 3) {
    if (used && used[point] === 0) continue;
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    widen(range, 0, isMoved ? xx * x + xy * y + xz * z : x);
    widen(range, 1, isMoved ? yx * x + yy * y + yz * z : y);
    widen(range, 2, isMoved ? zx * x + zy * y + zz * z : z);
  }
  return { min: vec3.add(vec3.at(range, 0), mat4.column(m, 3)), max: vec3.add(vec3.at(range, 1), mat4.column(m, 3)) };
}

function widen(range: Float64Array, axis: number, value: number): void {
  if (value < range[axis]) range[axis] = value;
  if (value > range[axis + 3]) range[axis + 3] = value;
}

/** The box of the points of a flat array that `indices` name, from `first` up to `end`. */
export function boxAmong(points: Float64Array, indices: Uint32Array, first = 0, end = indices.length): Box {
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let greatest = -Infinity;
    for (let at = first; at < end; at++) {
      least = Math.min(least, points[3 * indices[at] + axis]);
      greatest = Math.max(greatest, points[3 * indices[at] + axis]);
    }
    RANGE[axis] = least;
    RANGE[3 + axis] = greatest;
  }
  return { min: vec3.at(RANGE, 0), max: vec3.at(RANGE, 1) };
}

/** How far from the origin the farthest of the points lies after `m`. */
export function reachOfPoints(points: ArrayLike<number>, used?: Uint8Array, m: Mat4 = mat4.IDENTITY): number {
  const { 0: xx, 1: yx, 2: zx, 4: xy, 5: yy, 6: zy, 8: xz, 9: yz, 10: zz, 12: xw, 13: yw, 14: zw } = m;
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
