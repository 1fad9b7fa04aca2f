import type { Mesh } from "./mesh.js";
import { weldPoints } from "./weld.js";

/** Vertices this close, as a share of the mesh's radius, are one: a few times the rounding error of float32. */
export const SEAM_TOLERANCE = 1e-6;

export const NO_MATE = -1;

/** How a mesh's triangles join. An edge is named by the corner that it starts from, and ends at `nextCorner`. */
export interface Edges {
  /** The vertex at each corner, after those that share a place are made one. */
  readonly corners: Uint32Array;
  /** For each edge that exactly two triangles share, the other triangle's edge; else `NO_MATE`. */
  readonly mates: Int32Array;
  /** Edges with an odd number of triangles, usually one: the rims of holes. */
  readonly open: readonly number[];
  /** Edges with four or more triangles, in pairs: where closed parts touch. */
  readonly crowded: readonly number[];
}

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** Takes linear time, however many triangles meet at a vertex. */
export function findEdges(mesh: Mesh): Edges {
  const corners = weldCorners(mesh);
  const { starts, edges } = groupByLowerVertex(corners, mesh.vertexCount);
  const mates = new Int32Array(corners.length).fill(NO_MATE);
  const open: number[] = [];
  const crowded: number[] = [];
  // Within one vertex's group, by the vertex at the other end.
  const uses = new Uint32Array(mesh.vertexCount);
  const lastUse = new Uint32Array(mesh.vertexCount);
  for (let vertex = 0; vertex < mesh.vertexCount; vertex++) {
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
      const edge = edges[at];
      const end = corners[edge] + corners[nextCorner(edge)] - vertex;
      uses[end]++;
      lastUse[end] = edge;
    }
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
      const edge = edges[at];
      const end = corners[edge] + corners[nextCorner(edge)] - vertex;
      if (uses[end] === 2) {
        mates[edge] = lastUse[end];
        mates[lastUse[end]] = edge;
      } else if (uses[end] > 0) (uses[end] % 2 === 1 ? open : crowded).push(edge);
      uses[end] = 0;
    }
  }
  return { corners, mates, open, crowded };
}

function weldCorners({ positions, radius, indices }: Mesh): Uint32Array {
  const twins = weldPoints(positions, SEAM_TOLERANCE * radius);
  const corners = new Uint32Array(indices.length);
  for (let at = 0; at < indices.length; at += 3) {
    const a = twins[indices[at]];
    const b = twins[indices[at + 1]];
    const c = twins[indices[at + 2]];
    // A triangle with two corners in one place shrinks to a point, so that it adds no edges.
    const collapsed = a === b || b === c || c === a;
    corners[at] = a;
    corners[at + 1] = collapsed ? a : b;
    corners[at + 2] = collapsed ? a : c;
  }
  return corners;
}

/** A counting sort. The edges of vertex v are `edges[starts[v]]` up to `edges[starts[v + 1]]`. */
function groupByLowerVertex(corners: Uint32Array, vertexCount: number): { starts: Uint32Array; edges: Uint32Array } {
  const starts = new Uint32Array(vertexCount + 1);
  const edges = new Uint32Array(corners.length);
  for (let edge = 0; edge < corners.length; edge++) {
    const end = corners[nextCorner(edge)];
    if (corners[edge] !== end) starts[Math.min(corners[edge], end)]++;
  }
  for (let vertex = 0; vertex < vertexCount; vertex++) starts[vertex + 1] += starts[vertex];
  for (let edge = 0; edge < corners.length; edge++) {
    const end = corners[nextCorner(edge)];
    if (corners[edge] !== end) edges[--starts[Math.min(corners[edge], end)]] = edge;
  }
  return { starts, edges };
}
