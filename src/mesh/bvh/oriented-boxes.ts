// A long thin triangle at a slant fills little of its upright box, so that the boxes of thousands can all meet. A box that
// is turned to lie along such triangles tells them apart.
import * as vec3 from "../../math/vec3.js";
import { longestEdge, unitNormal } from "../measure.js";
import type { Bvh } from "./bvh.js";

/** A box is three axes of length 1, then its lowest place along each of them, then its highest. */
const [LOW, HIGH, SIZE] = [9, 12, 15];
const UPRIGHT_AXES = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);
/** A node is turned if its first triangle is `THIN` times as long as it is wide, and `LONG` times the node's girth. */
const [THIN, LONG] = [8, 1 / 6];
/** Rounding, as a fraction of the whole tree's girth. */
const MARGIN = 1e-12;

enum State {
  unseen,
  upright,
  turned,
  /** Added to either, once the box has been worked out. */
  fitted = 4,
}

const [normal, range] = [new Float64Array(3), new Float64Array(2)];

/** For the nodes of a BVH, each made when it is first needed. */
export class OrientedBoxes {
  readonly #bvh: Bvh;
  readonly #states: Uint8Array;
  readonly #boxes: Float64Array;
  readonly #margin: number;

  constructor(bvh: Bvh) {
    this.#bvh = bvh;
    this.#states = new Uint8Array(bvh.links.length);
    this.#boxes = new Float64Array(SIZE * bvh.links.length);
    this.#margin = MARGIN * bvh.girthOf(0);
  }

  /** False leaves the question open. `other` may be a node of another tree, whose boxes are `others`. */
  areApart(node: number, other: number, gap: number, others: OrientedBoxes = this): boolean {
    const reach = gap + this.#margin;
    return this.#isBeyond(node, others, other, reach) || others.#isBeyond(other, this, node, reach);
  }

  #isBeyond(node: number, others: OrientedBoxes, other: number, gap: number): boolean {
    if (!this.#isTurned(node)) return false;
    const boxes = this.#boxes;
    this.#fit(node);
    for (let axis = 2; axis >= 0; axis--) {
      others.#project(other, boxes, SIZE * node + 3 * axis);
      const at = SIZE * node + axis;
      if (range[0] > boxes[at + HIGH] + gap || range[1] < boxes[at + LOW] - gap) return true;
    }
    return false;
  }

  #isTurned(node: number): boolean {
    this.#states[node] ||= this.#turn(node) ? State.turned : State.upright;
    return (this.#states[node] & State.turned) !== 0;
  }

  /** If it is worth it, takes the axes from the node's first triangle: its normal, its length, and across both. */
  #turn(node: number): boolean {
    const { triangles, links, sizes, order } = this.#bvh;
    const { points, corners } = triangles;
    let leaf = node;
    while (sizes[leaf] === 0) leaf++;
    const triangle = order[links[leaf]];
    const longest = longestEdge(triangles, triangle);
    if (longest <= LONG * this.#bvh.girthOf(node)) return false;
    if (2 * THIN * unitNormal(triangles, triangle, normal) > longest * longest) return false;
    const [a, b, c] = [0, 1, 2].map((corner) => vec3.at(points, corners[3 * triangle + corner]));
    // In so thin a triangle, the longer of any two edges runs its way.
    const along = vec3.normalize(vec3.subtract(vec3.distance(a, b) > vec3.distance(a, c) ? b : c, a));
    const across = vec3.normalize(vec3.cross(vec3.at(normal, 0), along));
    this.#boxes.set(vec3.cross(along, across), SIZE * node);
    this.#boxes.set(along, SIZE * node + 3);
    this.#boxes.set(across, SIZE * node + 6);
    // The normal of a needle is only rounding.
    return Math.abs(vec3.dot(along, across)) < MARGIN && vec3.length(across) > 0;
  }

  #fit(node: number): void {
    if (this.#states[node] & State.fitted) return;
    const { triangles, links, sizes, order, boxes: upright } = this.#bvh;
    const { points, corners } = triangles;
    const boxes = this.#boxes;
    const isTurned = this.#isTurned(node);
    if (!isTurned) boxes.set(UPRIGHT_AXES, SIZE * node);
    for (let axis = 0; axis < 3; axis++) {
      const along = SIZE * node + 3 * axis;
      let low = isTurned ? Infinity : upright[6 * node + axis];
      let high = isTurned ? -Infinity : upright[6 * node + 3 + axis];
      for (let child = 0; isTurned && sizes[node] === 0 && child < 2; child++) {
        this.#project(child === 0 ? node + 1 : links[node], boxes, along);
        low = Math.min(low, range[0]);
        high = Math.max(high, range[1]);
      }
      for (let corner = 0; isTurned && corner < 3 * sizes[node]; corner++) {
        const vertex = corners[3 * order[links[node] + ((corner / 3) | 0)] + (corner % 3)];
        const place = dot(boxes, along, points, 3 * vertex);
        low = Math.min(low, place);
        high = Math.max(high, place);
      }
      boxes[SIZE * node + LOW + axis] = low;
      boxes[SIZE * node + HIGH + axis] = high;
    }
    this.#states[node] |= State.fitted;
  }

  /** Writes to `range` what a node's box covers of the axis that begins at `along` in `axes`. */
  #project(node: number, axes: Float64Array, along: number): void {
    this.#fit(node);
    const boxes = this.#boxes;
    range[0] = range[1] = 0;
    for (let axis = 0; axis < 3; axis++) {
      const cosine = dot(axes, along, boxes, SIZE * node + 3 * axis);
      range[0] += cosine * boxes[SIZE * node + axis + (cosine > 0 ? LOW : HIGH)];
      range[1] += cosine * boxes[SIZE * node + axis + (cosine > 0 ? HIGH : LOW)];
    }
  }
}

const dot = (one: Float64Array, at: number, other: Float64Array, otherAt: number): number =>
  one[at] * other[otherAt] + one[at + 1] * other[otherAt + 1] + one[at + 2] * other[otherAt + 2];
