import * as mat4 from "../../math/mat4.js";
import { surfacesOf } from "../../mesh/geometry.js";
import { type Triangles, transformPoints } from "../../mesh/measure.js";
import { isCollapsed } from "../../mesh/topology/faces.js";
import { findEqualPoints } from "../../mesh/weld.js";
import type { Instances } from "../../scene/instances.js";
import { countTriangles } from "../limits.js";

/** Every instance's triangles in one list, in the world. Corners that are in one place are one vertex. */
export function weldedSurface(instances: readonly Instances[]): Triangles {
  const solid = surfacesOf(instances);
  const all = new Float64Array(solid.reduce((sum, { mesh, places }) => sum + places.length * mesh.positions.length, 0));
  const corners = new Uint32Array(3 * countTriangles(solid));
  let [firstVertex, end] = [0, 0];
  for (const { mesh, places } of solid) {
    const { indices, positions, origin } = mesh;
    const own = new Float64Array(positions);
    for (const place of places) {
      all.set(transformPoints(own, mat4.multiply(place, mat4.translation(origin))), 3 * firstVertex);
      // A mirror image keeps its outside.
      const swapped = Number(mat4.determinant(place) < 0);
      for (let at = 0; at < indices.length; at += 3) {
        corners[end++] = firstVertex + indices[at];
        corners[end++] = firstVertex + indices[at + 1 + swapped];
        corners[end++] = firstVertex + indices[at + 2 - swapped];
      }
      firstVertex += positions.length / 3;
    }
  }
  return withoutSpares(all, corners);
}

/** Drops collapsed triangles, and vertices that are repeated or not in use. */
function withoutSpares(points: Float64Array, corners: Uint32Array): Triangles {
  const twins = findEqualPoints(points);
  for (let corner = 0; corner < corners.length; corner++) corners[corner] = twins[corners[corner]];
  const numbers = new Int32Array(twins.length).fill(-1);
  const used = new Float64Array(points.length);
  let [count, end] = [0, 0];
  for (let triangle = 0; 3 * triangle < corners.length; triangle++) {
    if (isCollapsed(corners, triangle)) continue;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const vertex = corners[corner];
      if (numbers[vertex] < 0) {
        for (let axis = 0; axis < 3; axis++) used[3 * count + axis] = points[3 * vertex + axis];
        numbers[vertex] = count++;
      }
      corners[end++] = numbers[vertex];
    }
  }
  return { points: used.slice(0, 3 * count), corners: corners.subarray(0, end) };
}
