import earcut from "earcut";
import { nextCorner } from "./edges.js";

/**
 * Readers write each polygon of n corners as a fan of n - 2 triangles about its first corner, because its vertices may
 * not have been read yet. This redoes each fan that strays outside its polygon, in `indices` and in every array of
 * `alsoByCorner`, and returns the mesh's `diagonals`. `fans` holds each polygon's first triangle and then its n.
 */
export function triangulateFans(
  positions: ArrayLike<number>,
  indices: Uint32Array,
  fans: Uint32Array,
  alsoByCorner: readonly Uint32Array[],
): Uint8Array {
  const diagonals = new Uint8Array(indices.length / 3);
  const normal = new Float64Array(3);
  for (let fan = 0; fan < fans.length; fan += 2) {
    const first = fans[fan];
    const size = fans[fan + 1];
    if (fanFits(positions, indices, first, size, normal)) {
      for (let step = 0; step < size - 2; step++)
        diagonals[first + step] = (step > 0 ? 1 : 0) | (step < size - 3 ? 4 : 0);
      continue;
    }
    const corners = clipEars(positions, outlineOf(indices, first, size), normal);
    for (const values of [indices, ...alsoByCorner]) {
      const outline = outlineOf(values, first, size);
      for (let at = 0; at < corners.length; at++) values[3 * first + at] = outline[corners[at]];
    }
    for (let at = 0; at < corners.length; at++) {
      const gap = Math.abs(corners[at] - corners[nextCorner(at)]);
      if (gap !== 1 && gap !== size - 1) diagonals[first + Math.floor(at / 3)] |= 1 << (at % 3);
    }
  }
  return diagonals;
}

/** Whether every triangle of a fan faces the way of the whole polygon, whose normal is left in `normal`. */
function fanFits(points: ArrayLike<number>, indices: Uint32Array, first: number, size: number, normal: Float64Array) {
  normal[0] = normal[1] = normal[2] = 0;
  const hub = 3 * indices[3 * first];
  // The first time round sums the triangles' normals, and the second compares each with that sum.
  for (let round = 0; round < 2; round++) {
    for (let at = 3 * first; at < 3 * (first + size - 2); at += 3) {
      const b = 3 * indices[at + 1];
      const c = 3 * indices[at + 2];
      const ux = points[b] - points[hub];
      const uy = points[b + 1] - points[hub + 1];
      const uz = points[b + 2] - points[hub + 2];
      const vx = points[c] - points[hub];
      const vy = points[c + 1] - points[hub + 1];
      const vz = points[c + 2] - points[hub + 2];
      const x = uy * vz - uz * vy;
      const y = uz * vx - ux * vz;
      const z = ux * vy - uy * vx;
      if (round === 0) {
        normal[0] += x;
        normal[1] += y;
        normal[2] += z;
      } else if (x * normal[0] + y * normal[1] + z * normal[2] < 0) return false;
    }
  }
  return true;
}

/** The values at a fan's corners, in order round the polygon. */
function outlineOf(values: Uint32Array, first: number, size: number): number[] {
  return Array.from({ length: size }, (_, corner) => values[3 * first + (corner < 2 ? corner : 3 * corner - 4)]);
}

/** Exactly n - 2 triangles, as places in the outline, wound as the outline is. */
function clipEars(points: ArrayLike<number>, outline: readonly number[], normal: Float64Array): number[] {
  // Seen along the axis that it faces most, with the other two ordered so that the outline runs counter-clockwise.
  const facing = [0, 1, 2].reduce((best, axis) => (Math.abs(normal[axis]) > Math.abs(normal[best]) ? axis : best));
  const axes = (normal[facing] > 0 ? [1, 2] : [2, 1]).map((step) => (facing + step) % 3);
  const flat = outline.flatMap((vertex) =>
    axes.map((axis) => points[3 * vertex + axis] - points[3 * outline[0] + axis]),
  );
  const corners = earcut(flat);
  // earcut passes over repeated and collinear corners. Triangles of no area put them back, so that edges still meet.
  const used = new Set(corners);
  const start = corners[0] ?? 0;
  for (let step = 1, lastUsed = start; step < outline.length; step++) {
    const corner = (start + step) % outline.length;
    if (used.has(corner)) lastUsed = corner;
    else corners.push(lastUsed, corner, (corner + 1) % outline.length);
  }
  return Array.from({ length: 3 * (outline.length - 2) }, (_, at) => corners[at] ?? 0);
}
