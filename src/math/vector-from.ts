import { wrongArgument } from "../arguments/check.js";
import type { Vec3 } from "./vec3.js";

/** A copy of [x, y, z] or { x, y, z }. Throws an error that names the argument if `value` is neither. */
export function vectorFrom(value: unknown, name: string): Vec3 {
  const given = (value ?? {}) as ArrayLike<number> & Record<"x" | "y" | "z", number>;
  const vector: Vec3 = given.length === 3 ? [given[0], given[1], given[2]] : [given.x, given.y, given.z];
  if (Number.isFinite(vector[0]) && Number.isFinite(vector[1]) && Number.isFinite(vector[2])) return vector;
  throw wrongArgument(name, "three finite numbers, [x, y, z]", value);
}
