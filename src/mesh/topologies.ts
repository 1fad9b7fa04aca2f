import { choiceFrom, wholeNumberFrom } from "../arguments/check.js";

export const TOPOLOGIES = ["triangles", "strip", "loop"] as const;

/** How a list of vertices is read as triangles. */
export type Topology = (typeof TOPOLOGIES)[number];

export function triangleCount(topology: Topology, vertexCount: number): number {
  if (vertexCount < 3) return 0;
  if (topology === "triangles") return Math.floor(vertexCount / 3);
  return topology === "strip" ? vertexCount - 2 : vertexCount;
}

/**
 * The vertex at each corner of each triangle.
 *
 *     triangles   (0,1,2) (3,4,5) ...
 *     strip       (0,1,2) (2,1,3) (2,3,4) ...    every other one is turned over, so that all face one way
 *     loop        (0,1,2) (1,2,3) ... (n-1,0,1)  none is turned over unless it is in `flips`
 *
 * `flips` numbers the triangles, from 0, that are to face the other way.
 */
export function topologyIndices(topology: Topology, vertexCount: number, flips: Iterable<number> = []): Uint32Array {
  const count = triangleCount(
    choiceFrom(topology, "topology", TOPOLOGIES),
    wholeNumberFrom(vertexCount, "vertexCount"),
  );
  const indices = new Uint32Array(3 * count);
  const flipped = new Set(flips);
  for (const triangle of flipped) wholeNumberFrom(triangle, "each of flips", 0, count - 1);
  for (let triangle = 0; triangle < count; triangle++) {
    const first = topology === "triangles" ? 3 * triangle : triangle;
    const alternates = topology === "strip" && triangle % 2 === 1;
    const swap = alternates === flipped.has(triangle) ? 0 : 1;
    indices[3 * triangle + swap] = first;
    indices[3 * triangle + 1 - swap] = (first + 1) % vertexCount;
    indices[3 * triangle + 2] = (first + 2) % vertexCount;
  }
  return indices;
}
