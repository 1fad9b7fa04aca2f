import { type Triangles, unitNormal } from "../../mesh/measure.js";

/** Of each triangle. A normal is three numbers, and 1 long. */
export function normalsAndAreasOf(triangles: Triangles): { normals: Float32Array; areas: Float32Array } {
  const count = triangles.corners.length / 3;
  const [normals, areas, normal] = [new Float32Array(3 * count), new Float32Array(count), new Float64Array(3)];
  for (let triangle = 0; triangle < count; triangle++) {
    areas[triangle] = unitNormal(triangles, triangle, normal);
    for (let axis = 0; axis < 3; axis++) normals[3 * triangle + axis] = normal[axis];
  }
  return { normals, areas };
}

/** Of two vectors, each by its index in a flat list. */
export const dotInLists = (a: ArrayLike<number>, one: number, b: ArrayLike<number>, other: number): number =>
  a[3 * one] * b[3 * other] + a[3 * one + 1] * b[3 * other + 1] + a[3 * one + 2] * b[3 * other + 2];
