// USD multiplies row vectors and lists a matrix row by row, which is the same sixteen numbers as ours.
import { toRadians } from "../../math/angle.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { Transform } from "../../math/transform.js";
import type { Axis, Vec3 } from "../../math/vec3.js";
import { FARTHEST } from "../limits.js";
import type { UsdNumbers } from "./layer.js";
import { type Prim, quaternionAt } from "./prim.js";

const INVERT = "!invert!";
const RESET = "!resetXformStack!";

/** A damaged matrix moves nothing. */
export const sound = (matrix: Mat4): Mat4 =>
  matrix.every((value) => Math.abs(value) <= FARTHEST) ? matrix : mat4.IDENTITY;

export const inverseOf = (matrix: Mat4): Mat4 => sound(new Transform().setMatrix(sound(matrix)).inverse);

export function matrixAt(numbers: UsdNumbers, index: number): Mat4 {
  const matrix = [...numbers.subarray(16 * index, 16 * index + 16)];
  const [x, y, z, origin] = [0, 1, 2, 3].map((column) => mat4.column(matrix, column));
  return sound(mat4.fromColumns(x, y, z, origin));
}

function vectorAt(numbers: UsdNumbers, index: number, missing: number): Vec3 {
  const [x = missing, y = missing, z = missing] = numbers.subarray(3 * index, 3 * index + 3);
  return [x, y, z];
}

/** From one element each of three arrays, as joints and instances have them. */
export function placementAt([positions, rotations, scales]: readonly UsdNumbers[], index: number): Mat4 {
  const turn = mat4.fromQuaternion(quaternionAt(rotations, index));
  return sound(mat4.scaledAndMoved(turn, vectorAt(scales, index, 1), vectorAt(positions, index, 0)));
}

export const ignoresParents = (prim: Prim): boolean => prim.texts("xformOpOrder").includes(RESET);

function operationsOf(prim: Prim): string[] {
  const listed = prim.texts("xformOpOrder");
  return listed.slice(listed.lastIndexOf(RESET) + 1);
}

/** The attributes that `localMatrix` reads. */
export const transformAttributes = (prim: Prim): string[] => operationsOf(prim).map((name) => name.replace(INVERT, ""));

export function localMatrix(prim: Prim, time: number): Mat4 {
  const matrices = operationsOf(prim).map((listed) => {
    const name = listed.replace(INVERT, "");
    const matrix = matrixOf(name.split(":")[1] ?? "", prim.numbers(name, time));
    return name === listed ? matrix : inverseOf(matrix);
  });
  return sound(matrices.reduce((product, matrix) => mat4.multiply(product, matrix), mat4.IDENTITY));
}

function matrixOf(operation: string, numbers: UsdNumbers): Mat4 {
  if (operation === "transform") return matrixAt(numbers, 0);
  if (operation === "orient") return mat4.fromQuaternion(quaternionAt(numbers, 0));
  const [, kind, letters = ""] = /^(translate|scale|rotate)([XYZ]{0,3})$/.exec(operation) ?? [];
  const axes = [...letters.toLowerCase()] as Axis[];
  const missing = kind === "scale" ? 1 : 0;
  const alongOne = (axis: Axis) => (axis === axes[0] ? (numbers[0] ?? missing) : missing);
  const vector: Vec3 =
    axes.length === 1 ? [alongOne("x"), alongOne("y"), alongOne("z")] : vectorAt(numbers, 0, missing);
  if (kind === "translate") return mat4.translation(vector);
  if (kind === "scale") return mat4.scaling(vector);
  // The first axis to be named is the first to be turned about. The angles are always listed as x, y, z.
  return mat4.multiply(...axes.toReversed().map((axis) => mat4.rotation(axis, toRadians(vector["xyz".indexOf(axis)]))));
}
