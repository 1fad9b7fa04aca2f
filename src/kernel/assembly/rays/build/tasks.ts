// What the host calls to build BVHs. A large mesh is first divided into chunks, each of which grows a tree of its own on
// any thread; a small tree over the chunks then joins them.

import { add, mad, splat, sub } from "../../lanes";
import {
  BvhItem,
  BvhLink,
  BvhScratch,
  BvhStage,
  BvhTask,
  BvhTree,
  DIVIDED_AT_ONCE,
  Frame,
  Instance,
} from "../../layout";
import { scaled, transformPoint, transformReach } from "../../vector";
import { bvhScratch } from "../links";
import { fitTree } from "./fit";
import { growTree } from "./grow";
import { countOf, moveExtreme, partition, storeItem } from "./items";
import { listItems, startLeaves } from "./leaves";
import { choosePlane, planeAxis, planePlace, sampleStride } from "./plane";

/** In scene radii: less than rays clear a surface by, so that those leaving a flat floor miss its box. */
const INSTANCE_PADDING: f32 = 1e-6;

function itemAt(task: usize, field: usize): usize {
  return load<usize>(task, BvhTask.items) + BvhItem.size * load<usize>(task + field);
}

export function runBvhTask(index: i32): void {
  const task = load<usize>(Frame.bvhTasks) + index * BvhTask.size;
  const stage = load<i32>(task, BvhTask.stage);
  const tree = load<usize>(task, BvhTask.tree);
  if (stage === BvhStage.list) listItems(task);
  else if (stage === BvhStage.divide) divide(task);
  else fitTree(stage === BvhStage.grow ? growChunk(task) : load<usize>(tree, BvhTree.root), task, tree);
}

function growChunk(task: usize): usize {
  const root = growTree(
    itemAt(task, BvhTask.start),
    itemAt(task, BvhTask.end),
    4,
    load<bool>(task, BvhTask.isLarge),
    load<usize>(task, BvhTask.nodes),
  );
  startLeaves(itemAt(task, BvhTask.start), itemAt(task, BvhTask.end));
  return root;
}

/** Once `next` has reached the end, `cut` is between whole leaves, with some on each side. */
function divide(task: usize): void {
  const items = load<usize>(task, BvhTask.items);
  const start = itemAt(task, BvhTask.start);
  const end = itemAt(task, BvhTask.end);
  const next = itemAt(task, BvhTask.next);
  if (next === start) {
    choosePlane(start, end, true);
    store<i32>(task, planeAxis, BvhTask.axis);
    store<f32>(task, planePlace, BvhTask.plane);
  }
  const axis = load<i32>(task, BvhTask.axis);
  const stop = next + BvhItem.size * min(DIVIDED_AT_ONCE, countOf(next, end));
  let cut = partition(itemAt(task, BvhTask.cut), next, stop, axis, load<f32>(task, BvhTask.plane));
  if (stop === end) {
    if (cut === start || countOf(cut, end) < 4) cut = start + 4 * BvhItem.size * (countOf(start, end) / 8);
    for (; countOf(start, cut) % 4 !== 0; cut += BvhItem.size)
      moveExtreme(cut, end, sampleStride(cut, end, 4096), axis, 1, cut);
  }
  store<i32>(task, countOf(items, cut), BvhTask.cut);
  store<i32>(task, countOf(items, stop), BvhTask.next);
}

/** Builds `tree` over other trees, whose addresses are the values of the items. */
export function joinBvhs(items: usize, count: i32, nodes: usize, tree: usize): void {
  const end = items + count * BvhItem.size;
  for (let item = items; item < end; item += BvhItem.size) {
    const chunk = load<usize>(item, BvhItem.value);
    storeItem(item, v128.load(chunk, BvhTree.min), v128.load(chunk, BvhTree.max), load<i32>(chunk, BvhTree.root));
  }
  fitTree(growTree(items, end, 1, false, nodes), 0, tree);
}

/** Builds a tree over the instances whose addresses are the values of the items. Its root is the first node. */
export function buildInstanceBvh(items: usize, count: i32, nodes: usize): void {
  const end = items + count * BvhItem.size;
  for (let item = items; item < end; item += BvhItem.size) boxInstance(item, load<usize>(item, BvhItem.value));
  fitTree(growTree(items, end, 1, false, nodes), 0, bvhScratch(BvhScratch.instanceTree));
}

function boxInstance(item: usize, instance: usize): void {
  const mesh = load<usize>(instance, Instance.bvh);
  const matrix = instance + Instance.toRender;
  const low = f32x4.replace_lane(v128.load(mesh, BvhTree.min), 3, 0);
  const half = scaled(sub(v128.load(mesh, BvhTree.max), low), 0.5);
  const center = transformPoint(matrix, add(low, half));
  const reach = add(transformReach(matrix, half), mad(f32x4.abs(center), splat(2e-7), splat(INSTANCE_PADDING)));
  storeItem(item, sub(center, reach), add(center, reach), i32(instance) + BvhLink.instance);
}
