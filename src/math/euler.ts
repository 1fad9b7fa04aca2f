import type { Mat4 } from "./mat4.js";
import * as mat4 from "./mat4.js";
import type { Axis, Vec3 } from "./vec3.js";

export const ROTATION_ORDERS = ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] as const;

/** The axes in the order in which their rotations are applied. */
export type RotationOrder = (typeof ROTATION_ORDERS)[number];

const indexOf = (axis: string): number => "xyz".indexOf(axis);

export function eulerToMatrix(radians: Vec3, order: RotationOrder): Mat4 {
  const turn = (axis: string): Mat4 => mat4.rotation(axis as Axis, radians[indexOf(axis)]);
  return mat4.multiply(turn(order[2]), turn(order[1]), turn(order[0]));
}

export function matrixToEuler(rotation: Mat4, order: RotationOrder): Vec3 {
  const [i, j, k] = [indexOf(order[0]), indexOf(order[1]), indexOf(order[2])];
  const sign = (i + 1) % 3 === j ? 1 : -1;
  const at = (row: number, column: number): number => rotation[4 * column + row];
  const radians: [number, number, number] = [0, 0, 0];
  radians[i] = Math.atan2(sign * at(k, j), at(k, k));
  radians[j] = Math.atan2(-sign * at(k, i), Math.hypot(at(i, i), at(j, i)));
  // The last angle is found with the first undone, so it makes up for whatever gimbal lock left arbitrary.
  const [cos, sin] = [Math.cos(radians[i]), Math.sin(radians[i])];
  radians[k] = Math.atan2(sin * at(i, k) - sign * cos * at(i, j), cos * at(j, j) - sign * sin * at(j, k));
  return radians;
}
