// Finds the edges that only cut a flat face into triangles.
import { findEdges, mateOf, NO_MATE, previousCorner, triangleOf } from "./edges.js";
import { faceNormal } from "./face-normal.js";
import { weldPoints } from "./weld.js";

/** In the unit sphere: how far rounding may have moved a vertex. */
const ROUNDING = 2e-6;
/** In radians. Text files keep only about six digits, which tilts their triangles a little. */
const FLAT = 1e-3;

/**
 * For each triangle, bit n is set if the edge from corner n to the next is shared with just one other, which lies in the
 * same plane and has the same material. The positions lie in the unit sphere, and may be repeated.
 */
export function findFlatEdges(positions: Float32Array, indices: Uint32Array, materials: Uint32Array): Uint8Array {
  const twins = weldPoints(positions, ROUNDING / 2);
  const corners = new Uint32Array(indices.length);
  const triangles = new Uint32Array(materials.length);
  let count = 0;
  for (let triangle = 0; triangle < materials.length; triangle++) {
    const a = twins[indices[3 * triangle]];
    const b = twins[indices[3 * triangle + 1]];
    const c = twins[indices[3 * triangle + 2]];
    if (a === b || b === c || c === a) continue;
    corners[3 * count] = a;
    corners[3 * count + 1] = b;
    corners[3 * count + 2] = c;
    triangles[count++] = triangle;
  }
  const { around } = findEdges(corners.subarray(0, 3 * count), positions.length / 3);

  const flat = new Uint8Array(materials.length);
  const normals = new Float64Array(6);
  for (let edge = 0; edge < 3 * count; edge++) {
    const mate = mateOf(around, edge);
    if (mate === NO_MATE || mate < edge) continue;
    const [own, other] = [triangles[triangleOf(edge)], triangles[triangleOf(mate)]];
    if (materials[own] !== materials[other] || !liesFlat(positions, corners, edge, mate, normals)) continue;
    flat[own] |= 1 << (edge % 3);
    flat[other] |= 1 << (mate % 3);
  }
  return flat;
}

function liesFlat(
  points: Float32Array,
  corners: Uint32Array,
  edge: number,
  mate: number,
  normals: Float64Array,
): boolean {
  const from = 3 * corners[edge];
  const to = 3 * corners[previousCorner(previousCorner(edge))];
  const ownArea = faceNormal(points, from, to, 3 * corners[previousCorner(edge)], normals, 0);
  const otherArea = faceNormal(points, to, from, 3 * corners[previousCorner(mate)], normals, 3);
  const length = Math.sqrt(
    (points[to] - points[from]) ** 2 +
      (points[to + 1] - points[from + 1]) ** 2 +
      (points[to + 2] - points[from + 2]) ** 2,
  );
  const bend = Math.sqrt(
    (normals[0] - normals[3]) ** 2 + (normals[1] - normals[4]) ** 2 + (normals[2] - normals[5]) ** 2,
  );
  // A sliver's normal is uncertain by the rounding over its width. One with no width may lie along a true edge.
  const width = Math.min(ownArea, otherArea) / length;
  return bend < FLAT + Math.min(0.1, ROUNDING / width);
}
