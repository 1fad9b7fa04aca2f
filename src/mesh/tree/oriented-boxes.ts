// A long thin triangle at a slant fills little of its upright box, so that the boxes of thousands can all meet. A box that
// is turned to lie along such triangles tells them apart.
import { distanceBetween, unitNormal } from "../measure.js";
import type { TriangleTree } from "./triangle-tree.js";

/** A box is three axes of length 1, then its lowest place along each of them, then its highest. */
const [LOW, HIGH, SIZE] = [9, 12, 15];
/** A node is worth turning if its first triangle is this fraction of the sum of its sides long. */
const LONG = 1 / 6;
/** Rounding, as a fraction of the sum of the whole tree's sides. */
const MARGIN = 1e-12;

/** For the nodes of a tree, each made when it is first needed. */
export class OrientedBoxes {
  readonly #tree: TriangleTree;
  readonly #boxes: Float64Array;
  /** For each node: 0 until it has been looked at; then 1 if it is not worth turning, and 2 if it is. */
  readonly #states: Uint8Array;
  readonly #isFitted: Uint8Array;
  readonly #margin: number;
  /** What `#project` found. */
  readonly #range = new Float64Array(2);

  constructor(tree: TriangleTree) {
    this.#tree = tree;
    this.#boxes = new Float64Array(SIZE * tree.links.length);
    this.#states = new Uint8Array(tree.links.length);
    this.#isFitted = new Uint8Array(tree.links.length);
    this.#margin = MARGIN * this.#widthOf(0);
  }

  /** False leaves the question open. */
  areApart(node: number, other: number, gap: number): boolean {
    if (!this.#isWorthTurning(node) || !this.#isWorthTurning(other)) return false;
    return this.#isBeyond(node, other, gap + this.#margin) || this.#isBeyond(other, node, gap + this.#margin);
  }

  #widthOf(node: number): number {
    const { boxes } = this.#tree;
    const at = 6 * node;
    return boxes[at + 3] - boxes[at] + boxes[at + 4] - boxes[at + 1] + boxes[at + 5] - boxes[at + 2];
  }

  #isWorthTurning(node: number): boolean {
    this.#states[node] ||= this.#chooseAxes(node) > LONG * this.#widthOf(node) ? 2 : 1;
    return this.#states[node] === 2;
  }

  #isBeyond(node: number, other: number, gap: number): boolean {
    const boxes = this.#boxes;
    const range = this.#range;
    this.#fit(node);
    this.#fit(other);
    for (let axis = 2; axis >= 0; axis--) {
      this.#project(other, SIZE * node + 3 * axis);
      if (range[0] > boxes[SIZE * node + HIGH + axis] + gap || range[1] < boxes[SIZE * node + LOW + axis] - gap)
        return true;
    }
    return false;
  }

  /** The longest edge of the node's first triangle, its normal, and the way across both. Returns that edge's length. */
  #chooseAxes(node: number): number {
    const { triangles, links, sizes, order } = this.#tree;
    const { points, corners } = triangles;
    let leaf = node;
    while (sizes[leaf] === 0) leaf++;
    const triangle = order[links[leaf]];
    const axes = this.#boxes.subarray(SIZE * node, SIZE * node + LOW);
    let longest = 0;
    for (let corner = 0; corner < 3; corner++) {
      const from = corners[3 * triangle + corner];
      const to = corners[3 * triangle + ((corner + 1) % 3)];
      const length = distanceBetween(points, from, to);
      if (length <= longest) continue;
      longest = length;
      for (let axis = 0; axis < 3; axis++) axes[3 + axis] = (points[3 * to + axis] - points[3 * from + axis]) / length;
    }
    unitNormal(triangles, triangle, axes);
    cross(axes, 0, 3, 6);
    // The normal of a needle is mostly rounding, and need not be square to its edge.
    if (cross(axes, 3, 6, 0) < 0.5) axes.set([1, 0, 0, 0, 1, 0, 0, 0, 1]);
    return longest;
  }

  #fit(node: number): void {
    if (this.#isFitted[node]) return;
    const { triangles, links, sizes, order } = this.#tree;
    const { points, corners } = triangles;
    const boxes = this.#boxes;
    const link = links[node];
    this.#isWorthTurning(node);
    if (sizes[node] === 0) {
      this.#fit(node + 1);
      this.#fit(link);
    }
    for (let axis = 0; axis < 3; axis++) {
      const along = SIZE * node + 3 * axis;
      let low = Infinity;
      let high = -Infinity;
      for (let child = 0; child < 2 && sizes[node] === 0; child++) {
        this.#project(child === 0 ? node + 1 : link, along);
        low = Math.min(low, this.#range[0]);
        high = Math.max(high, this.#range[1]);
      }
      for (let corner = 0; corner < 3 * sizes[node]; corner++) {
        const place = dot(boxes, along, points, 3 * corners[3 * order[link + ((corner / 3) | 0)] + (corner % 3)]);
        low = Math.min(low, place);
        high = Math.max(high, place);
      }
      boxes[SIZE * node + LOW + axis] = low;
      boxes[SIZE * node + HIGH + axis] = high;
    }
    this.#isFitted[node] = 1;
  }

  /** Finds the range that a node's box covers along the axis that begins at `along`. */
  #project(node: number, along: number): void {
    const boxes = this.#boxes;
    let low = 0;
    let high = 0;
    for (let axis = 0; axis < 3; axis++) {
      const cosine = dot(boxes, along, boxes, SIZE * node + 3 * axis);
      low += cosine * boxes[SIZE * node + axis + (cosine > 0 ? LOW : HIGH)];
      high += cosine * boxes[SIZE * node + axis + (cosine > 0 ? HIGH : LOW)];
    }
    this.#range[0] = low;
    this.#range[1] = high;
  }
}

const dot = (one: Float64Array, at: number, other: Float64Array, otherAt: number): number =>
  one[at] * other[otherAt] + one[at + 1] * other[otherAt + 1] + one[at + 2] * other[otherAt + 2];

/** Writes the cross product of two of the vectors over a third, with length 1, and returns the length that it had. */
function cross(vectors: Float64Array, u: number, v: number, out: number): number {
  for (let axis = 0; axis < 3; axis++) {
    const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
    vectors[out + axis] = vectors[u + next] * vectors[v + last] - vectors[u + last] * vectors[v + next];
  }
  const length = Math.sqrt(dot(vectors, out, vectors, out));
  for (let axis = 0; axis < 3; axis++) vectors[out + axis] /= length || 1;
  return length;
}
