import { array, floats, int, ints, record, vec3, vec4 } from "./declare.js";

/** x, y and z of four vectors, each in a lane. */
const fourVectors = array(vec4, 3);

/** A box to sort into a BVH, and what it stands for. */
export const BvhItem = record({ min: vec3, value: int, max: vec3 });

/** Four children side by side: their boxes, and their addresses (plus 1 for a leaf). */
export const BvhNode = record({ min: fourVectors, max: fourVectors, children: ints(4) });

/** Four triangles side by side: a corner and the two edges from it. */
export const BvhLeaf = record({
  corner: fourVectors,
  firstEdge: fourVectors,
  secondEdge: fourVectors,
  ids: ints(4),
  /** How far outside it, as a weight, each is still hit, so that no ray slips between two. */
  overlaps: floats(4),
});

/** A moving box: at distance t its corners are `low + t * lowStep` and `high + t * highStep`. */
export const Beam = record({ low: vec4, lowStep: vec4, high: vec4, highStep: vec4 });
