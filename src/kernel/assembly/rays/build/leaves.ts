// Reads a mesh's triangles from its storage: first as items to sort, and then into the leaves.

import { cornerOf } from "../../frame";
import { add, crossTerm, div, dot, greater, lesser, mul, splat, sub } from "../../lanes";
import { BvhItem, BvhLeaf, BvhTask, BvhTree, TRIANGLE_BITS, VERTEX_BYTES } from "../../layout";
import { dot3 } from "../../vector";
import { lanesX, lanesY, lanesZ, storeLane, sumOfLanes } from "../links";
import { halfArea, storeItem } from "./items";

/** A few float32 steps, in mesh radii. */
const ROUNDING: f32 = 5e-7;
/** Boxes are this much larger on every side, so that rounding cannot take a ray past the box of a triangle that it hits. */
export const PADDING: f32 = 2 * ROUNDING;
/** As a weight. Only a triangle that is about as thin as the rounding comes up against it. */
const MOST_OVERLAP: f32 = 0.25;

function verticesOf(task: usize, cluster: i32): usize {
  const first = load<usize>(load<usize>(task, BvhTask.firstVertices) + 4 * cluster);
  return load<usize>(task, BvhTask.vertices) + VERTEX_BYTES * first;
}

function firstTriangleOf(task: usize, cluster: i32): i32 {
  return load<i32>(load<usize>(task, BvhTask.firstTriangles) + 4 * cluster);
}

function positionOf(vertices: usize, triangle: u32, corner: i32): v128 {
  return f32x4.replace_lane(v128.load(vertices + VERTEX_BYTES * cornerOf(triangle, corner)), 3, 0);
}

export function listItems(task: usize): void {
  const triangles = load<usize>(task, BvhTask.triangles);
  const items = load<usize>(task, BvhTask.items);
  for (let cluster = load<i32>(task, BvhTask.start); cluster < load<i32>(task, BvhTask.end); cluster++) {
    const vertices = verticesOf(task, cluster);
    const end = firstTriangleOf(task, cluster + 1);
    for (let index = firstTriangleOf(task, cluster), id = cluster << TRIANGLE_BITS; index < end; index++, id++) {
      const triangle = load<u32>(triangles + 4 * index);
      const a = positionOf(vertices, triangle, 0);
      const b = positionOf(vertices, triangle, 1);
      const c = positionOf(vertices, triangle, 2);
      storeItem(items + index * BvhItem.size, lesser(a, lesser(b, c)), greater(a, greater(b, c)), id);
    }
  }
}

/** Turns each four items into a leaf that has only its ids so far. A spare lane repeats the id before it. */
export function startLeaves(start: usize, end: usize): void {
  const last = end - BvhItem.size;
  for (let leaf = start; leaf < end; leaf += BvhLeaf.size) {
    const ids = i32x4(
      load<i32>(leaf, BvhItem.value),
      load<i32>(min(last, leaf + BvhItem.size), BvhItem.value),
      load<i32>(min(last, leaf + 2 * BvhItem.size), BvhItem.value),
      load<i32>(min(last, leaf + 3 * BvhItem.size), BvhItem.value),
    );
    v128.store(leaf, ids, BvhLeaf.ids);
  }
}

/**
 * The corner at which a triangle's shortest edge begins. Two long edges of a thin triangle are all but parallel, and a
 * normal worked out from them would be mostly rounding.
 */
export function leadingCorner(vertices: usize, triangle: u32): i32 {
  const a = positionOf(vertices, triangle, 0);
  const b = positionOf(vertices, triangle, 1);
  const c = positionOf(vertices, triangle, 2);
  const fromA = dot3(sub(b, a), sub(b, a));
  const fromB = dot3(sub(c, b), sub(c, b));
  const fromC = dot3(sub(a, c), sub(a, c));
  const isC = i32(fromC < fromA) & i32(fromC < fromB);
  return 2 * isC + (i32(fromB < fromA) & (isC ^ 1));
}

/** Copies the triangles that a leaf's ids name into it, and describes it in `tree`. */
export function fillLeaf(task: usize, leaf: usize, tree: usize): void {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let lane = leaf, before = -1; lane < leaf + 16; lane += 4) {
    const id = load<i32>(lane, BvhLeaf.ids);
    const vertices = verticesOf(task, id >>> TRIANGLE_BITS);
    const index = firstTriangleOf(task, id >>> TRIANGLE_BITS) + (id & ((1 << TRIANGLE_BITS) - 1));
    const given = load<u32>(load<usize>(task, BvhTask.triangles) + 4 * index) & 0xffffff;
    const turn = 8 * leadingCorner(vertices, given);
    const triangle = (given >>> turn) | (given << (24 - turn));
    const a = positionOf(vertices, triangle, 0);
    const b = id === before ? a : positionOf(vertices, triangle, 1);
    const c = id === before ? a : positionOf(vertices, triangle, 2);
    storeLane(lane + BvhLeaf.corner, a);
    storeLane(lane + BvhLeaf.firstEdge, sub(b, a));
    storeLane(lane + BvhLeaf.secondEdge, sub(c, a));
    low = lesser(lesser(low, a), lesser(b, c));
    high = greater(greater(high, a), greater(b, c));
    before = id;
  }
  v128.store(tree, sub(low, splat(PADDING)), BvhTree.min);
  v128.store(tree, add(high, splat(PADDING)), BvhTree.max);
  store<f32>(tree, 0, BvhTree.boxArea);
  store<f32>(tree, halfArea(low, high), BvhTree.leafArea);
  store<f32>(tree, sumOfLanes(storeOverlaps(leaf)) / 2, BvhTree.triangleArea);
  store<usize>(tree, leaf, BvhTree.firstLeaf);
  store<usize>(tree, leaf + BvhLeaf.size, BvhTree.endLeaf);
}

/** An overlap is the rounding of a position, as a fraction of the triangle's height over an edge. Returns twice the areas. */
function storeOverlaps(leaf: usize): v128 {
  const first = leaf + BvhLeaf.firstEdge;
  const second = leaf + BvhLeaf.secondEdge;
  const doubleAreas = lengthOf(
    crossTerm(lanesY(first), lanesZ(second), lanesZ(first), lanesY(second)),
    crossTerm(lanesZ(first), lanesX(second), lanesX(first), lanesZ(second)),
    crossTerm(lanesX(first), lanesY(second), lanesY(first), lanesX(second)),
  );
  const perLength = div(splat(ROUNDING), doubleAreas);
  const short = lengthOf(lanesX(first), lanesY(first), lanesZ(first));
  const long = add(short, lengthOf(lanesX(second), lanesY(second), lanesZ(second)));
  v128.store(leaf, lesser(splat(MOST_OVERLAP), mul(short, perLength)), BvhLeaf.shortOverlaps);
  v128.store(leaf, lesser(splat(MOST_OVERLAP), mul(long, perLength)), BvhLeaf.longOverlaps);
  return doubleAreas;
}

function lengthOf(x: v128, y: v128, z: v128): v128 {
  return f32x4.sqrt(dot(x, y, z, x, y, z));
}
