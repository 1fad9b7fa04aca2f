// A long thin triangle that runs askew fills almost none of its box, and a ray enters the boxes of thousands of its
// neighbours. So a node over such triangles gets axes of its own: along them, across them, and out of their surface.

import {
  add,
  allX,
  allY,
  allZ,
  crossTerm,
  dot,
  firsts,
  greater,
  lesser,
  negateWhere,
  seconds,
  splat,
  sub,
  thirds,
  toFloats,
  truncate,
} from "../../lanes";
import { BvhAxes, BvhLeaf, BvhNode, BvhScratch, Scratch } from "../../layout";
import { scratch } from "../../scratch";
import { cross, dot3, normalized, scaled } from "../../vector";
import { bvhScratch, lanesX, lanesY, lanesZ, sumOfLanes } from "../links";
import { PADDING } from "./leaves";

/** An oriented node takes longer to test, so its boxes must have less than this fraction of the others' area. */
const WORTHWHILE: f32 = 0.7;
/** A slab's normal is this long, to fill its signed bytes. */
const NORMAL_LENGTH: f32 = 127;

/**
 * Gives a node oriented boxes if they pay, and returns the area of the boxes that it then has. Its children's leaves
 * begin at `firstLeaf`, and each child's end at its lane of `ends`.
 */
export function orientNode(node: usize, firstLeaf: usize, ends: v128, area: f32): f32 {
  const along = meanDirection(firstLeaf, i32x4.extract_lane(ends, 3), BvhLeaf.size, false);
  const normal = meanDirection(firstLeaf, i32x4.extract_lane(ends, 3), BvhLeaf.size, true);
  const out = normalized(sub(normal, scaled(along, dot3(normal, along))));
  const across = cross(out, along);
  if (!(abs(dot3(across, across) - 1) < 1e-3)) return area;

  const boxes = bvhScratch(BvhScratch.trialNode);
  let start = firstLeaf;
  v128.store(scratch + Scratch.lanes, ends);
  let orientedArea: f32 = 0;
  for (let lane = 0; lane < 16; lane += 4) {
    const end = load<usize>(scratch + Scratch.lanes + lane);
    const length = measure(start, end, along, boxes + lane);
    const width = measure(start, end, across, boxes + lane + 16);
    const height = measure(start, end, out, boxes + lane + 32);
    orientedArea += length * width + (length + width) * height;
    start = end;
  }
  if (!(orientedArea < WORTHWHILE * area)) return area;

  const axes = load<usize>(node, BvhNode.normalOrAxes) + BvhAxes.columns;
  v128.store(axes, firsts(along, across, out, splat(0)));
  v128.store(axes, seconds(along, across, out, splat(0)), 16);
  v128.store(axes, thirds(along, across, out, splat(0)), 32);
  for (let row = 0; row < 48; row += 16) {
    v128.store(node + row, v128.load(boxes + row, BvhNode.min), BvhNode.min);
    v128.store(node + row, v128.load(boxes + row, BvhNode.max), BvhNode.max);
  }
  return orientedArea;
}

/** Gives a node the slab of the leaves from `start` to `end`. A few of them are enough to choose its normal. */
export function fitSlab(node: usize, start: usize, end: usize): void {
  const stride = BvhLeaf.size * ((end - start) / (8 * BvhLeaf.size) + 1);
  const normal = truncate(f32x4.nearest(scaled(meanDirection(start, end, stride, true), NORMAL_LENGTH)));
  const halves = i16x8.narrow_i32x4_s(normal, normal);
  v128.store32_lane(node + BvhNode.normalOrAxes, i8x16.narrow_i16x8_s(halves, halves), 0);
  const sides = bvhScratch(BvhScratch.trialNode);
  measure(start, end, toFloats(normal), sides);
  store<f32>(node, load<f32>(sides, BvhNode.min) - 2 * NORMAL_LENGTH * PADDING, BvhNode.slab);
  store<f32>(node, load<f32>(sides, BvhNode.max) + 2 * NORMAL_LENGTH * PADDING, BvhNode.slab + 4);
}

/** Of the triangles' long edges, or of their normals, in leaves `stride` bytes apart. Each is turned to agree with the first. */
function meanDirection(start: usize, end: usize, stride: usize, ofNormals: bool): v128 {
  let sumX = splat(0);
  let sumY = splat(0);
  let sumZ = splat(0);
  let guide = splat(0);
  for (let leaf = start; leaf < end; leaf += stride) {
    const first = leaf + BvhLeaf.firstEdge;
    const second = leaf + BvhLeaf.secondEdge;
    let x = lanesX(second);
    let y = lanesY(second);
    let z = lanesZ(second);
    if (ofNormals) {
      x = crossTerm(lanesY(first), lanesZ(second), lanesZ(first), lanesY(second));
      y = crossTerm(lanesZ(first), lanesX(second), lanesX(first), lanesZ(second));
      z = crossTerm(lanesX(first), lanesY(second), lanesY(first), lanesX(second));
    }
    if (!v128.any_true(guide)) guide = firsts(x, y, z, splat(0));
    const isReversed = f32x4.lt(dot(x, y, z, allX(guide), allY(guide), allZ(guide)), splat(0));
    sumX = add(sumX, negateWhere(isReversed, x));
    sumY = add(sumY, negateWhere(isReversed, y));
    sumZ = add(sumZ, negateWhere(isReversed, z));
  }
  return normalized(f32x4(sumOfLanes(sumX), sumOfLanes(sumY), sumOfLanes(sumZ), 0));
}

function heightsAlong(axis: v128, vectors: usize): v128 {
  return dot(lanesX(vectors), lanesY(vectors), lanesZ(vectors), allX(axis), allY(axis), allZ(axis));
}

/** Stores the least and the greatest place of some leaves' corners along an axis, and returns the distance between. */
function measure(start: usize, end: usize, axis: v128, side: usize): f32 {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let leaf = start; leaf < end; leaf += BvhLeaf.size) {
    const a = heightsAlong(axis, leaf + BvhLeaf.corner);
    const b = add(a, heightsAlong(axis, leaf + BvhLeaf.firstEdge));
    const c = add(a, heightsAlong(axis, leaf + BvhLeaf.secondEdge));
    low = lesser(lesser(low, a), lesser(b, c));
    high = greater(greater(high, a), greater(b, c));
  }
  const least = leastLane(low) - PADDING;
  const greatest: f32 = start === end ? Infinity : PADDING - leastLane(f32x4.neg(high));
  store<f32>(side, least, BvhNode.min);
  store<f32>(side, greatest, BvhNode.max);
  return start === end ? 0 : greatest - least;
}

function leastLane(lanes: v128): f32 {
  const pairs = lesser(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return min(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}
