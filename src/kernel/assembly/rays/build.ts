// Builds a bounding volume hierarchy with four children a node, by the surface area heuristic.
import { nodeAt, triangleOf, vertexOf } from "../frame";
import { add, greater, lesser, splat, sub } from "../lanes";
import { BvhItem, BvhLeaf, BvhNode, Node, Scratch, TRIANGLE_BITS } from "../layout";
import { scratch } from "../scratch";
import { dot3 } from "../vector";

const BINS = 16;
/** A bin is a box, and how many items are in it. */
const BIN_BYTES = 48;
/** From this depth on ranges are halved, which bounds the depth of the tree and so the traversal's stack. */
const DEEPEST_HEURISTIC = 20;

/** A few float32 steps, in mesh radii. */
const ROUNDING: f32 = 5e-7;

let items: usize = 0;
let leafItems = 0;
let leaves: usize = 0;
let nextNode: usize = 0;

function itemAt(index: i32): usize {
  return items + index * BvhItem.size;
}

/** Twice the centre. */
function centerOf(index: i32, axis: i32): f32 {
  return load<f32>(itemAt(index) + 4 * axis, BvhItem.min) + load<f32>(itemAt(index) + 4 * axis, BvhItem.max);
}

/** Without the value, whose bits as a float could be slow to compute with. */
function minOf(index: i32): v128 {
  return f32x4.replace_lane(v128.load(itemAt(index), BvhItem.min), 3, 0);
}

function maxOf(index: i32): v128 {
  return v128.load(itemAt(index), BvhItem.max);
}

function halfArea(low: v128, high: v128): f32 {
  const size = sub(high, low);
  return dot3(size, v128.shuffle<f32>(size, size, 1, 2, 0, 3));
}

function laneOf(vector: v128, axis: i32): f32 {
  if (axis === 0) return f32x4.extract_lane(vector, 0);
  return axis === 1 ? f32x4.extract_lane(vector, 1) : f32x4.extract_lane(vector, 2);
}

/** How many items should go to the low side along an axis, on which their centres run from `low` to `high`. */
function cheapestSplit(start: i32, end: i32, axis: i32, low: f32, high: f32): i32 {
  const bins = scratch + Scratch.bvhBins;
  for (let bin = bins; bin < bins + BINS * BIN_BYTES; bin += BIN_BYTES) {
    v128.store(bin, splat(Infinity));
    v128.store(bin, splat(-Infinity), 16);
    store<i32>(bin, 0, 32);
  }
  const scale = f32(BINS) / (high - low);
  for (let index = start; index < end; index++) {
    const bin = bins + BIN_BYTES * min(BINS - 1, i32((centerOf(index, axis) - low) * scale));
    v128.store(bin, lesser(v128.load(bin), minOf(index)));
    v128.store(bin, greater(v128.load(bin, 16), maxOf(index)), 16);
    store<i32>(bin, load<i32>(bin, 32) + 1, 32);
  }
  sweepBins(bins + (BINS - 1) * BIN_BYTES, -BIN_BYTES, 40);
  sweepBins(bins, BIN_BYTES, 36);
  let best = (end - start) / 2;
  let bestCost: f32 = Infinity;
  let count = 0;
  for (let bin = bins; bin < bins + (BINS - 1) * BIN_BYTES; bin += BIN_BYTES) {
    count += load<i32>(bin, 32);
    const cost = load<f32>(bin, 36) + load<f32>(bin + BIN_BYTES, 40);
    if (!(cost < bestCost)) continue;
    best = count;
    bestCost = cost;
  }
  return best;
}

/** Notes in each bin, at `field`, the cost of a child that holds it and all the bins before it. */
function sweepBins(bin: usize, step: i32, field: usize): void {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  let count = 0;
  for (let left = BINS; left > 0; left--, bin += step) {
    low = lesser(low, v128.load(bin));
    high = greater(high, v128.load(bin, 16));
    count += load<i32>(bin, 32);
    store<f32>(bin + field, halfArea(low, high) * f32(count));
  }
}

function swapItems(a: usize, b: usize): void {
  const low = v128.load(a);
  const high = v128.load(a, 16);
  v128.store(a, v128.load(b));
  v128.store(a, v128.load(b, 16), 16);
  v128.store(b, low);
  v128.store(b, high, 16);
}

/** Hoare's selection: afterwards no centre before `middle` is greater than any from it on. */
function partition(first: i32, last: i32, middle: i32, axis: i32): void {
  while (first < last) {
    const pivot = centerOf(middle, axis);
    let low = first;
    let high = last;
    while (low <= high) {
      while (centerOf(low, axis) < pivot) low++;
      while (centerOf(high, axis) > pivot) high--;
      if (low <= high) swapItems(itemAt(low++), itemAt(high--));
    }
    if (high < middle) first = low;
    if (middle < low) last = high;
  }
}

/** Cuts a range in two between whole leaves, and returns where. */
function split(start: i32, end: i32, depth: i32): i32 {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let index = start; index < end; index++) {
    low = lesser(low, add(minOf(index), maxOf(index)));
    high = greater(high, add(minOf(index), maxOf(index)));
  }
  const size = sub(high, low);
  let axis = laneOf(size, 1) > laneOf(size, 0) ? 1 : 0;
  if (laneOf(size, 2) > laneOf(size, axis)) axis = 2;

  const count = end - start;
  const weighsCost = count > 4 * leafItems && depth < DEEPEST_HEURISTIC && laneOf(size, axis) > 1e-30;
  const wanted = weighsCost ? cheapestSplit(start, end, axis, laneOf(low, axis), laneOf(high, axis)) : count / 2;
  const middle = start + leafItems * max(1, min((count - 1) / leafItems, (wanted + leafItems / 2) / leafItems));
  partition(start, end - 1, middle, axis);
  return middle;
}

function buildNode(start: i32, end: i32, depth: i32): usize {
  const node = nextNode;
  nextNode += BvhNode.size;
  // The children's ranges lie between these five cuts. The longest range is split until there are four.
  const cuts = scratch + Scratch.bvhRanges + 20 * depth;
  store<i32>(cuts, start);
  for (let cut = 1; cut <= 4; cut++) store<i32>(cuts + 4 * cut, end);
  for (let children = 1; children < 4; children++) {
    let longest = cuts;
    for (let cut = cuts + 4; cut < cuts + 4 * children; cut += 4) if (lengthAt(cut) > lengthAt(longest)) longest = cut;
    if (lengthAt(longest) <= leafItems) break;
    for (let cut = cuts + 16; cut > longest + 4; cut -= 4) store<i32>(cut, load<i32>(cut - 4));
    store<i32>(longest, split(load<i32>(longest), load<i32>(longest, 4), depth), 4);
  }
  for (let child = 0; child < 4; child++) {
    buildChild(node + 4 * child, load<i32>(cuts + 4 * child), load<i32>(cuts + 4 * child, 4), depth);
  }
  return node;
}

function lengthAt(cut: usize): i32 {
  return load<i32>(cut, 4) - load<i32>(cut);
}

function storeVector(lane: usize, vector: v128): void {
  for (let axis = 0; axis < 3; axis++) store<f32>(lane + 16 * axis, laneOf(vector, axis));
}

/** An empty child gets an inside-out box, which no ray enters. */
function buildChild(lane: usize, start: i32, end: i32, depth: i32): void {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let index = start; index < end; index++) {
    low = lesser(low, minOf(index));
    high = greater(high, maxOf(index));
  }
  storeVector(lane + BvhNode.min, low);
  storeVector(lane + BvhNode.max, high);
  let child: usize = 0;
  if (end - start > leafItems) child = buildNode(start, end, depth + 1);
  else if (end > start) child = 1 + (leaves === 0 ? load<usize>(itemAt(start), BvhItem.value) : packLeaf(start, end));
  store<usize>(lane, child, BvhNode.children);
}

let meshNode = 0;

function positionAt(vertex: usize): v128 {
  return f32x4.replace_lane(v128.load(vertex), 3, 0);
}

/** The rounding of a position, as a fraction of the triangle's least height. */
function overlapOf(first: v128, second: v128): f32 {
  const along = dot3(first, second);
  const doubleArea = sqrt(max<f32>(1e-36, dot3(first, first) * dot3(second, second) - along * along));
  return min<f32>(0.01, (ROUNDING * sqrt(max(dot3(first, first), dot3(second, second)))) / doubleArea);
}

/** Lanes left over stay zero: triangles with no area, which no ray hits. */
function packLeaf(start: i32, end: i32): usize {
  const leaf = leaves + (start / 4) * BvhLeaf.size;
  for (let offset = 0; offset < BvhLeaf.size; offset += 16) v128.store(leaf + offset, splat(0));
  for (let index = start, lane = leaf; index < end; index++, lane += 4) {
    const id = load<i32>(itemAt(index), BvhItem.value);
    const node = nodeAt(meshNode + (id >>> TRIANGLE_BITS));
    const triangle = triangleOf(node, id);
    const corner = positionAt(vertexOf(node, triangle, 0));
    storeVector(lane + BvhLeaf.corner, corner);
    const first = sub(positionAt(vertexOf(node, triangle, 1)), corner);
    const second = sub(positionAt(vertexOf(node, triangle, 2)), corner);
    storeVector(lane + BvhLeaf.firstEdge, first);
    storeVector(lane + BvhLeaf.secondEdge, second);
    store<i32>(lane, id, BvhLeaf.ids);
    store<f32>(lane, overlapOf(first, second), BvhLeaf.overlaps);
  }
  return leaf;
}

/** Over the host's items, whose values are instances. Returns the end of the nodes, of which the first is the root. */
export function buildInstanceBvh(itemMemory: usize, count: i32, nodeMemory: usize): usize {
  items = itemMemory;
  leafItems = 1;
  leaves = 0;
  nextNode = nodeMemory;
  buildNode(0, count, 0);
  return nextNode;
}

/** Over the triangles of a run of nodes, with ids that count from the first of them, so instances can share it. */
export function buildMeshBvh(
  firstNode: i32,
  nodeCount: i32,
  itemMemory: usize,
  leafMemory: usize,
  nodeMemory: usize,
): usize {
  items = itemMemory;
  leafItems = 4;
  leaves = leafMemory;
  nextNode = nodeMemory;
  meshNode = firstNode;
  let count = 0;
  for (let cluster = 0; cluster < nodeCount; cluster++) {
    const node = nodeAt(firstNode + cluster);
    for (let number = 0; number < load<i32>(node, Node.triangleCount); number++) {
      const triangle = triangleOf(node, number);
      const a = positionAt(vertexOf(node, triangle, 0));
      const b = positionAt(vertexOf(node, triangle, 1));
      const c = positionAt(vertexOf(node, triangle, 2));
      const item = itemAt(count++);
      // Padded, so that rounding cannot take a ray past the box of a triangle that it hits.
      v128.store(item, sub(lesser(a, lesser(b, c)), splat(ROUNDING)), BvhItem.min);
      v128.store(item, f32x4.replace_lane(add(greater(a, greater(b, c)), splat(ROUNDING)), 3, 0), BvhItem.max);
      store<i32>(item, (cluster << TRIANGLE_BITS) + number, BvhItem.value);
    }
  }
  buildNode(0, count, 0);
  return nextNode;
}
