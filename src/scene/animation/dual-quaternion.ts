// Blends joints as rigid motions, so that a twisted limb keeps its thickness (Kavan and others, 2007).
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";

/** For each joint: its rotation's quaternion, the dual part, and the matrix of the stretch that comes before both. */
export const DUAL_SIZE = 24;

/** Of a matrix that only turns. It is worked out from its largest part, since the others lose digits. */
export function quaternionOf(m: Mat4): Vec4 {
  const [xy, xz, yz, xw, yw, zw] = [m[1] + m[4], m[2] + m[8], m[6] + m[9], m[6] - m[9], m[8] - m[2], m[1] - m[4]];
  const products: Vec4[] = [
    [1 + m[0] - m[5] - m[10], xy, xz, xw],
    [xy, 1 - m[0] + m[5] - m[10], yz, yw],
    [xz, yz, 1 - m[0] - m[5] + m[10], zw],
    [xw, yw, zw, 1 + m[0] + m[5] + m[10]],
  ];
  const largest = [0, 1, 2, 3].reduce((best, part) => (products[part][part] > products[best][best] ? part : best));
  const [[x, y, z, w], length] = [products[largest], 2 * Math.sqrt(products[largest][largest])];
  return [x / length, y / length, z / length, w / length];
}

export function dualOf(matrix: Mat4): number[] {
  const [a, b] = [mat4.column(matrix, 0), mat4.column(matrix, 1)];
  const [x, z] = [vec3.normalize(a), vec3.normalize(vec3.cross(a, b))];
  const turn = vec3.length(z) > 0 ? mat4.fromColumns(x, vec3.cross(z, x), z) : mat4.IDENTITY;
  const real = quaternionOf(turn);
  const [axis, half] = [vec3.at(real, 0), vec3.scale(mat4.column(matrix, 3), 0.5)];
  const dual = [...vec3.addScaled(vec3.cross(half, axis), half, real[3]), -vec3.dot(half, axis)];
  return [...real, ...dual, ...mat4.multiply(mat4.transpose(turn), mat4.fromColumns(a, b, mat4.column(matrix, 2)))];
}

/** Adds a joint to a sum. A quaternion and its negative are one rotation, and the one nearer the sum is taken. */
export function addDual(sum: Float64Array, duals: Float64Array, joint: number, weight: number): void {
  const start = DUAL_SIZE * joint;
  let cosine = 0;
  for (let at = 0; at < 4; at++) cosine += sum[at] * duals[start + at];
  for (let at = 0; at < DUAL_SIZE; at++) sum[at] += (at < 8 && cosine < 0 ? -weight : weight) * duals[start + at];
}

/** Moves `matrix` towards the one that a sum stands for. Both are scaled by the sum of the weights. */
export function mixDual(matrix: Float64Array, sum: Float64Array, amount: number): void {
  const { 0: x, 1: y, 2: z, 3: w, 4: dx, 5: dy, 6: dz, 7: dw } = sum;
  const twice = 2 / (x * x + y * y + z * z + w * w);
  const mix = (at: number, value: number): void => {
    matrix[at] += amount * (value - matrix[at]);
  };
  for (let at = 0; at < 12; at += 4) {
    const [a, b, c] = [sum[8 + at], sum[9 + at], sum[10 + at]];
    const [u, v, t] = [y * c - z * b + w * a, z * a - x * c + w * b, x * b - y * a + w * c];
    mix(at, a + twice * (y * t - z * v));
    mix(at + 1, b + twice * (z * u - x * t));
    mix(at + 2, c + twice * (x * v - y * u));
  }
  const scale = twice * matrix[15];
  mix(12, scale * (w * dx - dw * x + y * dz - z * dy));
  mix(13, scale * (w * dy - dw * y + z * dx - x * dz));
  mix(14, scale * (w * dz - dw * z + x * dy - y * dx));
}
