import type { Axis, Vec3 } from "./vec3.js";
import * as vec3 from "./vec3.js";
import type { Vec4 } from "./vec4.js";

/** Sixteen numbers, column after column. Vectors are columns: `multiply(a, b)` applies b first. */
export type Mat4 = readonly number[];

/** The functions here return this very array for a step that does nothing, and `multiply` skips it. */
export const IDENTITY: Mat4 = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function fromColumns(x: Vec3, y: Vec3, z: Vec3, origin: Vec3 = vec3.ZERO): Mat4 {
  return [x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1];
}

export function fromRows(a: Vec4, b: Vec4, c: Vec4, d: Vec4): Mat4 {
  return [a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1], a[2], b[2], c[2], d[2], a[3], b[3], c[3], d[3]];
}

export const column = (m: Mat4, index: number): Vec3 => [m[4 * index], m[4 * index + 1], m[4 * index + 2]];
export const row = (m: Mat4, index: number): Vec4 => [m[index], m[index + 4], m[index + 8], m[index + 12]];

export function transpose(m: Mat4): Mat4 {
  if (m === IDENTITY) return m;
  return [m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14], m[3], m[7], m[11], m[15]];
}

export function translation(offset: Vec3): Mat4 {
  return vec3.equals(offset, vec3.ZERO) ? IDENTITY : fromColumns(vec3.AXES.x, vec3.AXES.y, vec3.AXES.z, offset);
}

/** `translation(offset) * m`, for an `m` with no perspective. It makes one array rather than three. */
export function thenMoved(m: Mat4, offset: Vec3): Mat4 {
  if (offset[0] === 0 && offset[1] === 0 && offset[2] === 0) return m;
  const moved = m.slice();
  for (let row = 0; row < 3; row++) moved[12 + row] += offset[row];
  return moved;
}

/** `m * translation(offset)`, likewise; and then moved by `after`. */
export function firstMoved(m: Mat4, offset: Vec3, after = vec3.ZERO): Mat4 {
  const { 0: x, 1: y, 2: z } = offset;
  if (x === 0 && y === 0 && z === 0) return thenMoved(m, after);
  const moved = m.slice();
  for (let row = 0; row < 3; row++)
    moved[12 + row] = m[12 + row] + (m[row] * x + m[4 + row] * y + m[8 + row] * z) + after[row];
  return moved;
}

export function scaling(factors: Vec3): Mat4 {
  if (factors[0] === 1 && factors[1] === 1 && factors[2] === 1) return IDENTITY;
  return [factors[0], 0, 0, 0, 0, factors[1], 0, 0, 0, 0, factors[2], 0, 0, 0, 0, 1];
}

export function rotation(axis: Axis, radians: number): Mat4 {
  if (radians === 0) return IDENTITY;
  const cos = Math.cos(radians);
  const sin = Math.sin(radians);
  if (axis === "x") return fromColumns([1, 0, 0], [0, cos, sin], [0, -sin, cos]);
  if (axis === "y") return fromColumns([cos, 0, -sin], [0, 1, 0], [sin, 0, cos]);
  return fromColumns([cos, sin, 0], [-sin, cos, 0], [0, 0, 1]);
}

/** About an axis of any length through the origin. One of no length turns nothing. */
export function rotationAbout(axis: Vec3, radians: number): Mat4 {
  if (vec3.length(axis) === 0) return IDENTITY;
  return fromQuaternion([...vec3.scale(vec3.normalize(axis), Math.sin(radians / 2)), Math.cos(radians / 2)]);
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

/** `translation(offset) * m * scaling(factors)`, for a linear `m`. */
export function scaledAndMoved(m: Mat4, factors: Vec3, offset: Vec3): Mat4 {
  const x = factors[0];
  const y = factors[1];
  const z = factors[2];
  // biome-ignore format: a line for each column
  return [
    m[0] * x, m[1] * x, m[2] * x, 0,
    m[4] * y, m[5] * y, m[6] * y, 0,
    m[8] * z, m[9] * z, m[10] * z, 0,
    offset[0], offset[1], offset[2], 1,
  ];
}

/** `scaling(factors) * transpose(m) * translation(-offset)`: for a rotation and inverted factors, the inverse of that. */
export function movedBackAndScaled(m: Mat4, factors: Vec3, offset: Vec3): Mat4 {
  const x = factors[0];
  const y = factors[1];
  const z = factors[2];
  // biome-ignore format: a line for each column
  return [
    m[0] * x, m[4] * y, m[8] * z, 0,
    m[1] * x, m[5] * y, m[9] * z, 0,
    m[2] * x, m[6] * y, m[10] * z, 0,
    0 - x * columnDot(m, 0, offset), 0 - y * columnDot(m, 4, offset), 0 - z * columnDot(m, 8, offset), 1,
  ];
}

/** The dot product of the three numbers from `m[at]` and those from `v[from]`. */
function columnDot(m: Mat4, at: number, v: readonly number[], from = 0): number {
  return m[at] * v[from] + m[at + 1] * v[from + 1] + m[at + 2] * v[from + 2];
}

export function multiply(...factors: readonly Mat4[]): Mat4 {
  let product = IDENTITY;
  for (let index = 0; index < factors.length; index++) product = multiplyPair(product, factors[index]);
  return product;
}

function multiplyPair(a: Mat4, b: Mat4): Mat4 {
  if (a === IDENTITY) return b;
  if (b === IDENTITY) return a;
  return multiplyInto(blank(), a, b);
}

/** A matrix to be overwritten. Its numbers are not whole, so that the engine stores it as doubles from the start. */
export const blank = (): number[] => [0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/** For what is worked out for thousands of objects in every frame, where new arrays would cost more than the sums. */
export function multiplyInto(product: number[], a: Mat4, b: Mat4): Mat4 {
  const { 0: xx, 1: xy, 2: xz, 3: xw, 4: yx, 5: yy, 6: yz, 7: yw } = a;
  const { 8: zx, 9: zy, 10: zz, 11: zw, 12: wx, 13: wy, 14: wz, 15: ww } = a;
  for (let at = 0; at < 16; at += 4) {
    const x = b[at];
    const y = b[at + 1];
    const z = b[at + 2];
    const w = b[at + 3];
    product[at] = xx * x + yx * y + zx * z + wx * w;
    product[at + 1] = xy * x + yy * y + zy * z + wy * w;
    product[at + 2] = xz * x + yz * y + zz * z + wz * w;
    product[at + 3] = xw * x + yw * y + zw * z + ww * w;
  }
  return product;
}

// These run many times a frame, so they index their vectors: destructuring goes through an iterator.

export function transform(m: Mat4, v: Vec4): Vec4 {
  return [
    m[0] * v[0] + m[4] * v[1] + m[8] * v[2] + m[12] * v[3],
    m[1] * v[0] + m[5] * v[1] + m[9] * v[2] + m[13] * v[3],
    m[2] * v[0] + m[6] * v[1] + m[10] * v[2] + m[14] * v[3],
    m[3] * v[0] + m[7] * v[1] + m[11] * v[2] + m[15] * v[3],
  ];
}

export function transformDirection(m: Mat4, v: Vec3): Vec3 {
  return [
    m[0] * v[0] + m[4] * v[1] + m[8] * v[2],
    m[1] * v[0] + m[5] * v[1] + m[9] * v[2],
    m[2] * v[0] + m[6] * v[1] + m[10] * v[2],
  ];
}

/** For affine matrices: there is no division by w. */
export function transformPoint(m: Mat4, point: Vec3): Vec3 {
  return vec3.add(transformDirection(m, point), column(m, 3));
}

/** Takes a plane from the space that `m` maps to, back into the space that it maps from. */
export function pullBackPlane(m: Mat4, plane: Vec4): Vec4 {
  return [
    m[0] * plane[0] + m[1] * plane[1] + m[2] * plane[2] + m[3] * plane[3],
    m[4] * plane[0] + m[5] * plane[1] + m[6] * plane[2] + m[7] * plane[3],
    m[8] * plane[0] + m[9] * plane[1] + m[10] * plane[2] + m[11] * plane[3],
    m[12] * plane[0] + m[13] * plane[1] + m[14] * plane[2] + m[15] * plane[3],
  ];
}

/** Of the linear part. Negative where the matrix mirrors, and so flips winding. */
export function determinant(m: Mat4): number {
  return m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
}

/** No length grows by more than this (Gershgorin's bound, exact without shear). */
export function maxStretch(m: Mat4): number {
  const xy = Math.abs(columnDot(m, 0, m, 4));
  const xz = Math.abs(columnDot(m, 0, m, 8));
  const yz = Math.abs(columnDot(m, 4, m, 8));
  return Math.sqrt(
    Math.max(columnDot(m, 0, m) + xy + xz, columnDot(m, 4, m, 4) + xy + yz, columnDot(m, 8, m, 8) + xz + yz),
  );
}
