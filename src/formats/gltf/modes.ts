import type { Primitive } from "../../mesh/mesh.js";
import { topologyIndices } from "../../mesh/topologies.js";

interface Mode {
  readonly primitive: Primitive;
  /** How many primitives so many vertices make. */
  count(vertices: number): number;
  /** For each corner, its place in the list of vertices; without this, they come in order. */
  order?(vertices: number): Uint32Array;
}

const corners = (length: number, at: (corner: number) => number): Uint32Array =>
  new Uint32Array(Math.max(0, length)).map((_, corner) => at(corner));

/** By glTF's number for each: points, lines, line loop, line strip, triangles, triangle strip and fan. */
export const DRAW_MODES: readonly Mode[] = [
  { primitive: "points", count: (n) => n },
  { primitive: "lines", count: (n) => Math.floor(n / 2) },
  { primitive: "lines", count: (n) => n, order: (n) => corners(2 * n, (at) => ((at + 1) >> 1) % n) },
  { primitive: "lines", count: (n) => n - 1, order: (n) => corners(2 * n - 2, (at) => (at + 1) >> 1) },
  { primitive: "triangles", count: (n) => Math.floor(n / 3) },
  { primitive: "triangles", count: (n) => n - 2, order: (n) => topologyIndices("strip", n) },
  {
    primitive: "triangles",
    count: (n) => n - 2,
    order: (n) => corners(3 * n - 6, (at) => (at % 3 === 0 ? 0 : Math.floor(at / 3) + (at % 3))),
  },
];
