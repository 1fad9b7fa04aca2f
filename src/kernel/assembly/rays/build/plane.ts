// Chooses the plane that cuts a range of items in two, by the surface area heuristic (SAH): a child costs a ray the
// area of its box times the number of its items. A sample of a long range tells as much as the whole would.

import { add, div, greater, lesser, mul, splat, sub, truncate } from "../../lanes";
import { BVH_BINS, BvhBin, BvhItem, BvhScratch } from "../../layout";
import { bvhScratch } from "../links";
import { centerOf, countOf, halfArea, maxOf, minOf } from "./items";

const AXIS_BYTES = BVH_BINS * BvhBin.size;

/** The last plane chosen: the axis that it is across, and where on it. */
export let planeAxis = 0;
export let planePlace: f32 = 0;

/** The bytes between sampled items. It is an odd number of items, so as not to keep in step with a mesh's rows. */
export function sampleStride(start: usize, end: usize, samples: i32): usize {
  return BvhItem.size * ((countOf(start, end) / samples) | 1);
}

function laneOf(vector: v128, axis: i32): f32 {
  if (axis === 0) return f32x4.extract_lane(vector, 0);
  return axis === 1 ? f32x4.extract_lane(vector, 1) : f32x4.extract_lane(vector, 2);
}

/** Without `weighsCost`, or if all the centres coincide, the plane halves the longest side of their box. */
export function choosePlane(start: usize, end: usize, weighsCost: bool): void {
  const stride = sampleStride(start, end, min(4096, 48 + countOf(start, end) / 32));
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let item = start; item < end; item += stride) {
    low = lesser(low, centerOf(item));
    high = greater(high, centerOf(item));
  }
  const size = sub(high, low);
  planeAxis = laneOf(size, 1) > laneOf(size, 0) ? 1 : 0;
  if (laneOf(size, 2) > laneOf(size, planeAxis)) planeAxis = 2;
  planePlace = laneOf(add(low, high), planeAxis) / 2;
  if (!weighsCost) return;

  const longest = laneOf(size, planeAxis);
  fillBins(start, end, stride, low, div(splat(f32(BVH_BINS)), size));
  let leastCost: f32 = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    // Centres that all but coincide along an axis differ by rounding, and cutting there would shuffle the items.
    if (laneOf(size, axis) > longest / 16) leastCost = tryAxis(axis, laneOf(low, axis), laneOf(size, axis), leastCost);
  }
}

function fillBins(start: usize, end: usize, stride: usize, low: v128, scale: v128): void {
  const bins = bvhScratch(BvhScratch.bins);
  for (let bin = bins; bin < bins + 3 * AXIS_BYTES; bin += BvhBin.size) {
    store<i32>(bin, 0, BvhBin.count);
    v128.store(bin, splat(-Infinity), BvhBin.max);
    v128.store(bin, splat(Infinity), BvhBin.min);
  }
  const last = i32x4.splat(BVH_BINS - 1);
  for (let item = start; item < end; item += stride) {
    const slices = i32x4.min_u(truncate(mul(sub(centerOf(item), low), scale)), last);
    addToBin(bins + BvhBin.size * i32x4.extract_lane(slices, 0), minOf(item), maxOf(item));
    addToBin(bins + BvhBin.size * i32x4.extract_lane(slices, 1) + AXIS_BYTES, minOf(item), maxOf(item));
    addToBin(bins + BvhBin.size * i32x4.extract_lane(slices, 2) + 2 * AXIS_BYTES, minOf(item), maxOf(item));
  }
}

function addToBin(bin: usize, low: v128, high: v128): void {
  store<i32>(bin, load<i32>(bin, BvhBin.count) + 1, BvhBin.count);
  v128.store(bin, greater(v128.load(bin, BvhBin.max), high), BvhBin.max);
  v128.store(bin, lesser(v128.load(bin, BvhBin.min), low), BvhBin.min);
}

/** Takes any plane between two bins that costs less than `leastCost`, and returns the least cost then. */
function tryAxis(axis: i32, from: f32, length: f32, leastCost: f32): f32 {
  const bins = bvhScratch(BvhScratch.bins) + axis * AXIS_BYTES;
  let low = splat(Infinity);
  let high = splat(-Infinity);
  let count = 0;
  for (let bin = bins + AXIS_BYTES - BvhBin.size; bin > bins; bin -= BvhBin.size) {
    count += load<i32>(bin, BvhBin.count);
    high = greater(high, v128.load(bin, BvhBin.max));
    low = lesser(low, v128.load(bin, BvhBin.min));
    store<f32>(bin, halfArea(low, high) * f32(count), BvhBin.costBeyond);
  }
  low = splat(Infinity);
  high = splat(-Infinity);
  count = 0;
  for (let below = 1, bin = bins; below < BVH_BINS; below++, bin += BvhBin.size) {
    count += load<i32>(bin, BvhBin.count);
    high = greater(high, v128.load(bin, BvhBin.max));
    low = lesser(low, v128.load(bin, BvhBin.min));
    const cost = halfArea(low, high) * f32(count) + load<f32>(bin + BvhBin.size, BvhBin.costBeyond);
    if (!(cost < leastCost)) continue;
    leastCost = cost;
    planeAxis = axis;
    planePlace = from + (length * f32(below)) / f32(BVH_BINS);
  }
  return leastCost;
}
