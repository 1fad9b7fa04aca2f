import type { Mat4 } from "./mat4.js";
import * as mat4 from "./mat4.js";
import type { Vec3 } from "./vec3.js";

export const ROTATION_ORDERS = ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] as const;

/** The axes in the order in which their rotations are applied. */
export type RotationOrder = (typeof ROTATION_ORDERS)[number];

/** The indices of an order's axes, and 1 if they run the way that x, y, z do. */
const AXES_OF = new Map(
  ROTATION_ORDERS.map((order) => {
    const [i, j, k] = [...order].map((axis) => "xyz".indexOf(axis));
    return [order, { i, j, k, sign: (i + 1) % 3 === j ? 1 : -1 }];
  }),
);
const axesOf = (order: RotationOrder) => AXES_OF.get(order) as Record<"i" | "j" | "k" | "sign", number>;

/** The product of the three rotations, written out. It may overwrite and return `turn`. */
export function eulerToMatrix(radians: Vec3, order: RotationOrder, turn = mat4.blank()): Mat4 {
  if (radians[0] === 0 && radians[1] === 0 && radians[2] === 0) return mat4.IDENTITY;
  const { i, j, k, sign } = axesOf(order);
  const sinI = sign * Math.sin(radians[i]);
  const sinJ = sign * Math.sin(radians[j]);
  const sinK = sign * Math.sin(radians[k]);
  const cosI = Math.cos(radians[i]);
  const cosJ = Math.cos(radians[j]);
  const cosK = Math.cos(radians[k]);
  turn[4 * i + i] = cosJ * cosK;
  turn[4 * i + j] = cosJ * sinK;
  turn[4 * i + k] = -sinJ;
  turn[4 * j + i] = sinI * sinJ * cosK - cosI * sinK;
  turn[4 * j + j] = sinI * sinJ * sinK + cosI * cosK;
  turn[4 * j + k] = sinI * cosJ;
  turn[4 * k + i] = cosI * sinJ * cosK + sinI * sinK;
  turn[4 * k + j] = cosI * sinJ * sinK - sinI * cosK;
  turn[4 * k + k] = cosI * cosJ;
  turn[15] = 1;
  return turn;
}

export function matrixToEuler(rotation: Mat4, order: RotationOrder): Vec3 {
  const { i, j, k, sign } = axesOf(order);
  const at = (row: number, column: number): number => rotation[4 * column + row];
  const radians: [number, number, number] = [0, 0, 0];
  radians[i] = Math.atan2(sign * at(k, j), at(k, k));
  radians[j] = Math.atan2(-sign * at(k, i), Math.hypot(at(i, i), at(j, i)));
  // The last angle is found with the first undone, so it makes up for whatever gimbal lock left arbitrary.
  const [cos, sin] = [Math.cos(radians[i]), Math.sin(radians[i])];
  radians[k] = Math.atan2(sin * at(i, k) - sign * cos * at(i, j), cos * at(j, j) - sign * sin * at(j, k));
  return radians;
}
