// Works out a tree's boxes from its leaves up. That ends a build, and it is all that a new pose of a mesh needs.

import { add, greater, laneNumbers, lesser, splat, sub } from "../../lanes";
import { BvhAxes, BvhItem, BvhLeaf, BvhLink, BvhNode, BvhScratch, BvhTask, BvhTree } from "../../layout";
import { bvhScratch, kindOf, lanesX, lanesY, lanesZ, storeLane, targetOf } from "../links";
import { halfArea, maxOf, minOf } from "./items";
import { fillLeaf } from "./leaves";
import { fitSlab, orientNode } from "./orient";

/** Leaves whose boxes have this many times their triangles' area hold long thin ones. Ordinary leaves have 2 to 5. */
const THIN: f32 = 24;
/** A patch with more leaves is seldom flat enough for a slab to pay. */
const MOST_SLAB_LEAVES = 1024;

/** Describes the tree at `root` in `tree`. Its leaves are the task's triangles, or with no task single items. */
export function fitTree(root: usize, task: usize, tree: usize): void {
  fitBranch(root, task, tree, bvhScratch(BvhScratch.branches));
}

/** `branch` is the first of the records that are free to describe its children in. */
function fitBranch(link: usize, task: usize, tree: usize, branch: usize): void {
  if (kindOf(link) !== BvhLink.leaf) {
    fitNode(targetOf(link), task, tree, branch);
  } else if (task) {
    fillLeaf(task, targetOf(link), tree);
    store<usize>(tree, link, BvhTree.root);
  } else {
    const item = targetOf(link);
    v128.store(tree, minOf(item), BvhTree.min);
    v128.store(tree, maxOf(item), BvhTree.max);
    store<usize>(tree, load<usize>(item, BvhItem.value), BvhTree.root);
  }
}

function fitNode(node: usize, task: usize, tree: usize, branch: usize): void {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  let childArea: f32 = 0;
  let areaBelow: f32 = 0;
  let leafArea: f32 = 0;
  let triangleArea: f32 = 0;
  // Where each child's leaves end.
  let ends = i32x4.splat(0);
  for (let lane = node; lane < node + 16; lane += 4) {
    const child = load<usize>(lane, BvhNode.children);
    let childLow = splat(Infinity);
    let childHigh = splat(Infinity);
    if (child !== 0) {
      fitBranch(child, task, branch, branch + BvhTree.size);
      store<usize>(lane, load<usize>(branch, BvhTree.root), BvhNode.children);
      childLow = f32x4.replace_lane(v128.load(branch, BvhTree.min), 3, 0);
      childHigh = v128.load(branch, BvhTree.max);
      low = lesser(low, childLow);
      high = greater(high, childHigh);
      childArea += halfArea(childLow, childHigh);
      areaBelow += load<f32>(branch, BvhTree.boxArea);
      leafArea += load<f32>(branch, BvhTree.leafArea);
      triangleArea += load<f32>(branch, BvhTree.triangleArea);
      if (lane === node) store<usize>(tree, load<usize>(branch, BvhTree.firstLeaf), BvhTree.firstLeaf);
    }
    ends = v128.shuffle<i32>(ends, v128.load32_zero(branch, BvhTree.endLeaf), 1, 2, 3, 4);
    storeLane(lane + BvhNode.min, childLow);
    storeLane(lane + BvhNode.max, childHigh);
  }
  const firstLeaf = load<usize>(tree, BvhTree.firstLeaf);
  const endLeaf = i32x4.extract_lane(ends, 3);
  let orientedArea = childArea;
  if (task && leafArea > THIN * triangleArea) {
    const index = (node - load<usize>(task, BvhTask.nodes)) / BvhNode.size;
    store<usize>(node, load<usize>(task, BvhTask.axes) + index * BvhAxes.size, BvhNode.normalOrAxes);
    orientedArea = orientNode(node, firstLeaf, ends, childArea);
  }
  const wantsSlab =
    task !== 0 && load<bool>(task, BvhTask.isLarge) && (endLeaf - i32(firstLeaf)) / BvhLeaf.size <= MOST_SLAB_LEAVES;
  const kind = orientedArea < childArea ? BvhLink.orientedNode : wantsSlab ? BvhLink.slabNode : BvhLink.node;
  if (kind === BvhLink.slabNode) fitSlab(node, firstLeaf, endLeaf);
  orderChildren(node);
  v128.store(tree, low, BvhTree.min);
  v128.store(tree, high, BvhTree.max);
  store<usize>(tree, node + kind, BvhTree.root);
  store<f32>(tree, areaBelow + orientedArea, BvhTree.boxArea);
  store<f32>(tree, leafArea, BvhTree.leafArea);
  store<f32>(tree, triangleArea, BvhTree.triangleArea);
  store<i32>(tree, endLeaf, BvhTree.endLeaf);
}

/** Ranks the children's centres along the diagonal of each octant. */
function orderChildren(node: usize): void {
  const x = add(lanesX(node + BvhNode.min), lanesX(node + BvhNode.max));
  const y = add(lanesY(node + BvhNode.min), lanesY(node + BvhNode.max));
  const z = add(lanesZ(node + BvhNode.min), lanesZ(node + BvhNode.max));
  storeOrder(node, 0, add(z, add(y, x)));
  storeOrder(node, 1, add(z, sub(y, x)));
  storeOrder(node, 2, sub(z, sub(y, x)));
  storeOrder(node, 3, sub(z, add(y, x)));
}

function storeOrder(node: usize, octant: i32, depths: v128): void {
  // As integers that sort as the floats do. With its lane in the low bits no two are equal, so the ranks all differ.
  const sortable = v128.xor(depths, i32x4.shr_u(i32x4.shr_s(depths, 31), 1));
  const keys = v128.or(i32x4.shl(i32x4.shr_s(sortable, 2), 2), laneNumbers());
  const isNextBeyond = i32x4.gt_s(v128.shuffle<i32>(keys, keys, 1, 2, 3, 0), keys);
  const isOppositeBeyond = i32x4.gt_s(v128.shuffle<i32>(keys, keys, 2, 3, 0, 1), keys);
  const isLastBeyond = i32x4.gt_s(v128.shuffle<i32>(keys, keys, 3, 0, 1, 2), keys);
  const ranks = i32x4.neg(i32x4.add(i32x4.add(isNextBeyond, isOppositeBeyond), isLastBeyond));
  const order =
    i32x4.extract_lane(ranks, 0) | (i32x4.extract_lane(ranks, 1) << 2) | (i32x4.extract_lane(ranks, 2) << 4);
  store<u8>(node + octant, order, BvhNode.orders);
}
