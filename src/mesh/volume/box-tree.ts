import { sequence } from "../mesh.js";

/** Past this depth a node is split by count, so that boxes of very different sizes cannot make the tree a list. */
const DEEPEST = 48;

/** Boxes are six numbers in a flat array: the lowest x, y and z, then the highest. These take where each begins. */
export function boxesMeet(one: Float64Array, at: number, other: Float64Array, otherAt: number): boolean {
  return (
    one[at] <= other[otherAt + 3] &&
    one[at + 3] >= other[otherAt] &&
    one[at + 1] <= other[otherAt + 4] &&
    one[at + 4] >= other[otherAt + 1] &&
    one[at + 2] <= other[otherAt + 5] &&
    one[at + 5] >= other[otherAt + 2]
  );
}

/** A binary BVH in doubles with one item in each leaf. Node 0 is the root, and a node's first child follows it. */
export class BoxTree {
  /** Of each node. */
  readonly boxes: Float64Array;
  /** Each node's second child; or for a leaf, the complement of its item, which is negative. */
  readonly links: Int32Array;
  /** How many nodes the searches have looked at. */
  steps = 0;

  /** There must be at least one. */
  constructor(itemBoxes: Float64Array) {
    const items = sequence(itemBoxes.length / 6);
    const centers = new Float64Array(3 * items.length);
    for (let at = 0; at < centers.length; at++) {
      const low = 2 * at - (at % 3);
      centers[at] = (itemBoxes[low] + itemBoxes[low + 3]) / 2;
    }
    const boxes = new Float64Array(6 * (2 * items.length - 1));
    const links = new Int32Array(2 * items.length - 1);
    const build = (node: number, first: number, end: number, depth: number): void => {
      if (end - first === 1) {
        links[node] = ~items[first];
        for (let side = 0; side < 6; side++) boxes[6 * node + side] = itemBoxes[6 * items[first] + side];
        return;
      }
      let middle = end - first > 2 && depth < DEEPEST ? partition(items, centers, first, end) : first;
      if (middle === first || middle === end) middle = (first + end) >> 1;
      const second = node + 2 * (middle - first);
      links[node] = second;
      build(node + 1, first, middle, depth + 1);
      build(second, middle, end, depth + 1);
      enclose(boxes, node, second);
    };
    build(0, 0, items.length, 0);
    this.boxes = boxes;
    this.links = links;
  }

  /** Visits each item whose box meets this one. */
  search(box: Float64Array, visit: (item: number) => void, node = 0): void {
    this.steps++;
    if (!boxesMeet(this.boxes, 6 * node, box, 0)) return;
    const link = this.links[node];
    if (link < 0) visit(~link);
    else {
      this.search(box, visit, node + 1);
      this.search(box, visit, link);
    }
  }

  /** Moves each item whose box meets this one out of the tree, and into `taken`. */
  take(box: Float64Array, taken: number[], node = 0): void {
    if (!boxesMeet(this.boxes, 6 * node, box, 0)) return;
    const link = this.links[node];
    if (link < 0) {
      taken.push(~link);
      this.boxes.fill(Infinity, 6 * node, 6 * node + 3).fill(-Infinity, 6 * node + 3, 6 * node + 6);
    } else {
      this.take(box, taken, node + 1);
      this.take(box, taken, link);
      enclose(this.boxes, node, link);
    }
  }
}

function enclose(boxes: Float64Array, node: number, second: number): void {
  for (let axis = 0; axis < 3; axis++) {
    boxes[6 * node + axis] = Math.min(boxes[6 * node + 6 + axis], boxes[6 * second + axis]);
    boxes[6 * node + 3 + axis] = Math.max(boxes[6 * node + 9 + axis], boxes[6 * second + 3 + axis]);
  }
}

/** Halves the centres' box along its longest side, and returns where the upper half's items begin. */
function partition(items: Uint32Array, centers: Float64Array, first: number, end: number): number {
  // A sample of them is enough to choose by.
  const stride = 1 + ((end - first) >> 5);
  let longest = -1;
  let axis = 0;
  let split = 0;
  for (let each = 0; each < 3; each++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = first; at < end; at += stride) {
      const center = centers[3 * items[at] + each];
      if (center < low) low = center;
      if (center > high) high = center;
    }
    if (high - low <= longest) continue;
    longest = high - low;
    axis = each;
    split = (low + high) / 2;
  }
  let middle = first;
  for (let at = first; at < end; at++) {
    const item = items[at];
    if (centers[3 * item + axis] >= split) continue;
    items[at] = items[middle];
    items[middle++] = item;
  }
  return middle;
}

/** Boxes that overlap by less than this fraction of their sides only touch. */
const TOUCHING = 2e-7;

/** Sorts boxes into groups such that none overlaps a box of another group. */
export function groupOverlapping(given: Float64Array): number[][] {
  const boxes = given.map((side, at) => side + TOUCHING * (given[at % 6 < 3 ? at + 3 : at - 3] - side));
  const tree = new BoxTree(boxes);
  const isGrouped = new Uint8Array(boxes.length / 6);
  const groups: number[][] = [];
  for (let seed = 0; seed < isGrouped.length; seed++) {
    if (isGrouped[seed]) continue;
    const group: number[] = [];
    tree.take(boxes.subarray(6 * seed, 6 * seed + 6), group);
    for (const item of group) {
      isGrouped[item] = 1;
      if (item !== seed) tree.take(boxes.subarray(6 * item, 6 * item + 6), group);
    }
    groups.push(group);
  }
  return groups;
}
