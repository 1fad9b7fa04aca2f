import type { Box } from "../../math/bounds.js";
import type { Triangles } from "../measure.js";
import { sequence } from "../mesh.js";
import { firstInUpperHalf, sortAlongCurve } from "../morton.js";

/** Triangles that share a cell of the grid get a grid of their own if there are more than this. */
const CROWDED = 64;
/** So few are not worth sorting. */
const FEW = 12;

/**
 * A binary BVH in doubles, for measuring. It is built from a Morton order, in linear time. Node 0 is the root, and a
 * node's first child follows it.
 */
export class Bvh {
  /** The triangles, leaf by leaf. */
  readonly order: Uint32Array;
  /** Six numbers for each node: the lowest x, y and z, then the highest. */
  readonly boxes: Float64Array;
  /** Each node's second child; or for a leaf, where its triangles begin in `order`. */
  readonly links: Uint32Array;
  /** How many triangles each leaf has; 0 for other nodes. */
  readonly sizes: Uint8Array;
  /** How many nodes the searches have looked at. */
  visits = 0;

  /** A BVH over the boxes of some items, one to a leaf. Each is held as a triangle that lies along its diagonal. */
  static ofBoxes<Item>(items: readonly Item[], boxOf: (item: Item) => Box): Bvh {
    const [points, corners] = [new Float64Array(6 * items.length), new Uint32Array(3 * items.length)];
    for (const [at, item] of items.entries()) {
      const { min, max } = boxOf(item);
      points.set(min, 6 * at);
      points.set(max, 6 * at + 3);
      corners.fill(2 * at, 3 * at, 3 * at + 3)[3 * at]++;
    }
    return new Bvh({ points, corners }, 1);
  }

  constructor(
    readonly triangles: Triangles,
    leafSize = 4,
  ) {
    const count = triangles.corners.length / 3;
    const [order, codes] = [sequence(count), new Uint32Array(count)];
    const [links, sizes] = [new Uint32Array(2 * count), new Uint8Array(2 * count)];
    const centers = centersOf(triangles);
    let nodes = 0;
    const build = (first: number, end: number, mayRefine: boolean): void => {
      const node = nodes++;
      if (end - first <= leafSize) {
        links[node] = first;
        sizes[node] = end - first;
        return;
      }
      if (mayRefine && end - first > CROWDED && codes[first] === codes[end - 1]) {
        sortAlongCurve(centers, order.subarray(first, end), codes.subarray(first, end));
      }
      const isSpread = codes[first] !== codes[end - 1];
      const middle = isSpread ? firstInUpperHalf(codes, first, end - 1) : (first + end) >> 1;
      build(first, middle, isSpread);
      links[node] = nodes;
      build(middle, end, isSpread);
    };
    if (count > FEW) sortAlongCurve(centers, order, codes);
    build(0, count, false);
    this.order = order;
    this.links = links.slice(0, nodes);
    this.sizes = sizes.slice(0, nodes);
    this.boxes = fitBoxes(this);
  }

  /** The sum of the three sides of a node's box. */
  girthOf(node: number): number {
    const { boxes } = this;
    const at = 6 * node;
    return boxes[at + 3] - boxes[at] + boxes[at + 4] - boxes[at + 1] + boxes[at + 5] - boxes[at + 2];
  }

  /** Whether a node's box comes within `gap` of the box that begins `at` in a list of six numbers for each. */
  meets(node: number, list: Float64Array, at: number, gap = 0): boolean {
    const { boxes } = this;
    this.visits++;
    const own = 6 * node;
    return (
      boxes[own] <= list[at + 3] + gap &&
      list[at] <= boxes[own + 3] + gap &&
      boxes[own + 1] <= list[at + 4] + gap &&
      list[at + 1] <= boxes[own + 4] + gap &&
      boxes[own + 2] <= list[at + 5] + gap &&
      list[at + 2] <= boxes[own + 5] + gap
    );
  }

  /** Visits the triangles of each leaf that meets a box. */
  search(box: Float64Array, visit: (triangle: number) => void, node = 0): void {
    if (!this.meets(node, box, 0)) return;
    const link = this.links[node];
    for (let at = link; at < link + this.sizes[node]; at++) visit(this.order[at]);
    if (this.sizes[node] !== 0) return;
    this.search(box, visit, node + 1);
    this.search(box, visit, link);
  }

  /** In a BVH `ofBoxes`: the other boxes that meet one. */
  neighborsOf(box: number): number[] {
    const found: number[] = [];
    this.search(this.triangles.points.subarray(6 * box), (other) => other !== box && found.push(other));
    return found;
  }
}

/** Three times the centre of each triangle. */
function centersOf({ points, corners }: Triangles): Float64Array {
  const centers = new Float64Array(corners.length);
  for (let at = 0; at < corners.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      centers[at + axis] =
        points[3 * corners[at] + axis] + points[3 * corners[at + 1] + axis] + points[3 * corners[at + 2] + axis];
    }
  }
  return centers;
}

function fitBoxes({ triangles: { points, corners }, order, links, sizes }: Bvh): Float64Array {
  const boxes = new Float64Array(6 * links.length);
  for (let node = links.length - 1; node >= 0; node--) {
    const link = links[node];
    const box = 6 * node;
    if (sizes[node] === 0) {
      for (let axis = 0; axis < 3; axis++) {
        boxes[box + axis] = Math.min(boxes[box + 6 + axis], boxes[6 * link + axis]);
        boxes[box + 3 + axis] = Math.max(boxes[box + 9 + axis], boxes[6 * link + 3 + axis]);
      }
      continue;
    }
    for (let axis = 0; axis < 3; axis++) {
      boxes[box + axis] = Infinity;
      boxes[box + 3 + axis] = -Infinity;
    }
    for (let at = link; at < link + sizes[node]; at++) {
      const first = 3 * order[at];
      const a = 3 * corners[first];
      const b = 3 * corners[first + 1];
      const c = 3 * corners[first + 2];
      for (let axis = 0; axis < 3; axis++) {
        boxes[box + axis] = Math.min(boxes[box + axis], points[a + axis], points[b + axis], points[c + axis]);
        boxes[box + 3 + axis] = Math.max(boxes[box + 3 + axis], points[a + axis], points[b + axis], points[c + axis]);
      }
    }
  }
  return boxes;
}
