import type { Axis, Vec3 } from "./vec3.js";
import * as vec3 from "./vec3.js";
import type { Vec4 } from "./vec4.js";

/** Sixteen numbers, column after column. Vectors are columns: `multiply(a, b)` applies b first. */
export type Mat4 = readonly number[];

export const IDENTITY: Mat4 = scaling([1, 1, 1]);

export function fromColumns(x: Vec3, y: Vec3, z: Vec3, origin: Vec3 = vec3.ZERO): Mat4 {
  return [x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1];
}

export function fromRows(a: Vec4, b: Vec4, c: Vec4, d: Vec4): Mat4 {
  return [a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1], a[2], b[2], c[2], d[2], a[3], b[3], c[3], d[3]];
}

export const column = (m: Mat4, index: number): Vec3 => [m[4 * index], m[4 * index + 1], m[4 * index + 2]];
export const row = (m: Mat4, index: number): Vec4 => [m[index], m[index + 4], m[index + 8], m[index + 12]];
export const transpose = (m: Mat4): Mat4 => [...row(m, 0), ...row(m, 1), ...row(m, 2), ...row(m, 3)];

export function translation(offset: Vec3): Mat4 {
  return fromColumns(vec3.AXES.x, vec3.AXES.y, vec3.AXES.z, offset);
}

export function scaling([x, y, z]: Vec3): Mat4 {
  return fromColumns([x, 0, 0], [0, y, 0], [0, 0, z]);
}

export function rotation(axis: Axis, radians: number): Mat4 {
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  if (axis === "x") return fromColumns([1, 0, 0], [0, cos, sin], [0, -sin, cos]);
  if (axis === "y") return fromColumns([cos, 0, -sin], [0, 1, 0], [sin, 0, cos]);
  return fromColumns([cos, sin, 0], [-sin, cos, 0], [0, 0, 1]);
}

/** The rotation of a quaternion of any length, given as x, y, z, w. */
export function fromQuaternion([x, y, z, w]: Vec4): Mat4 {
  const s = 2 / (x * x + y * y + z * z + w * w || 1);
  return fromColumns(
    [1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
    [s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)],
    [s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)],
  );
}

/** Mirrors space in a normalized plane. It is its own inverse. */
export function reflection([x, y, z, offset]: Vec4): Mat4 {
  const normal: Vec3 = [x, y, z];
  const mirror = (axis: Vec3, height: number): Vec3 => vec3.addScaled(axis, normal, -2 * height);
  return fromColumns(mirror(vec3.AXES.x, x), mirror(vec3.AXES.y, y), mirror(vec3.AXES.z, z), mirror(vec3.ZERO, offset));
}

export function multiply(first: Mat4, ...rest: readonly Mat4[]): Mat4 {
  return rest.reduce(multiplyPair, first);
}

function multiplyPair(a: Mat4, b: Mat4): Mat4 {
  const product: number[] = [];
  for (let at = 0; at < 16; at += 4) {
    for (let r = 0; r < 4; r++) {
      product.push(a[r] * b[at] + a[r + 4] * b[at + 1] + a[r + 8] * b[at + 2] + a[r + 12] * b[at + 3]);
    }
  }
  return product;
}

export function transform(m: Mat4, [x, y, z, w]: Vec4): Vec4 {
  return [
    m[0] * x + m[4] * y + m[8] * z + m[12] * w,
    m[1] * x + m[5] * y + m[9] * z + m[13] * w,
    m[2] * x + m[6] * y + m[10] * z + m[14] * w,
    m[3] * x + m[7] * y + m[11] * z + m[15] * w,
  ];
}

export function transformDirection(m: Mat4, [x, y, z]: Vec3): Vec3 {
  return [m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z];
}

/** For affine matrices: there is no division by w. */
export function transformPoint(m: Mat4, point: Vec3): Vec3 {
  return vec3.add(transformDirection(m, point), column(m, 3));
}

/** Takes a plane from the space that `m` maps to, back into the space that it maps from. */
export function pullBackPlane(m: Mat4, [x, y, z, w]: Vec4): Vec4 {
  const term = (at: number): number => x * m[at] + y * m[at + 1] + z * m[at + 2] + w * m[at + 3];
  return [term(0), term(4), term(8), term(12)];
}

/** Of the linear part. Negative where the matrix mirrors, and so flips winding. */
export function determinant(m: Mat4): number {
  return vec3.dot(column(m, 0), vec3.cross(column(m, 1), column(m, 2)));
}

/** No length grows by more than this (Gershgorin's bound, exact without shear). */
export function maxStretch(m: Mat4): number {
  const [x, y, z] = [column(m, 0), column(m, 1), column(m, 2)];
  const [xy, xz, yz] = [Math.abs(vec3.dot(x, y)), Math.abs(vec3.dot(x, z)), Math.abs(vec3.dot(y, z))];
  return Math.sqrt(Math.max(vec3.dot(x, x) + xy + xz, vec3.dot(y, y) + xy + yz, vec3.dot(z, z) + xz + yz));
}
