// Tests a ray against the four boxes of a node, and stacks the children that it enters, with no branch.
import { add, allW, allX, allY, allZ, div, mul, splat, sub, toFloats } from "../lanes";
import { BvhAxes, BvhNode, BvhScratch, Ray } from "../layout";
import { transformDirection } from "../vector";
import { bvhScratch } from "./links";
import { inverseOf, TO_DISTANCE } from "./ray";

const SWIZZLE_BYTES = 16;
const ORDER_BYTES = 16 * SWIZZLE_BYTES;
/** In float32 steps: how far rounding may put the place where a ray leaves a box before the place where it enters. */
const SLACK = 8;

function rankOf(ranks: i32, lane: i32): i32 {
  return (ranks >> (2 * lane)) & 3;
}

/** Fills this thread's tables. */
export function prepareBoxTests(): void {
  for (let lane = 0; lane < 4; lane++) {
    // The low half adds up to the offset of a swizzle, and the high half to the bytes that the children take on the stack.
    store<i32>(bvhScratch(BvhScratch.laneTallies) + 4 * lane, (SWIZZLE_BYTES << lane) + (4 << 16));
  }
  for (let order = 0; order < 64; order++) {
    // The four ranks add up to 6, which gives the last.
    const ranks = order | ((6 - (order & 3) - ((order >> 2) & 3) - (order >> 4)) << 6);
    let taken = 0;
    for (let lane = 0; lane < 4; lane++) taken |= 1 << rankOf(ranks, lane);
    if (taken !== 15) continue;
    for (let children = 0; children < 16; children++) {
      const entry = bvhScratch(BvhScratch.swizzles) + order * ORDER_BYTES + children * SWIZZLE_BYTES;
      for (let lane = 0; lane < 4; lane++) {
        if (((children >> lane) & 1) === 0) continue;
        let beyond = 0;
        for (let other = 0; other < 4; other++)
          beyond += (children >> other) & i32(rankOf(ranks, other) < rankOf(ranks, lane));
        store<u32>(entry + 4 * beyond, 0x03020100 + 0x04040404 * lane);
      }
    }
  }
}

/**
 * Puts the children that a ray enters between two distances in the node's place on top of its stack, and returns the
 * new top. Distances are compared as integers, which is one instruction on any processor. Only two negative ones come
 * out in the wrong order, and a box with two such sides is behind the ray either way.
 */
function stackEntered(
  node: usize,
  top: usize,
  start: v128,
  inverse: v128,
  from: v128,
  to: v128,
  swizzles: usize,
  tallies: v128,
): usize {
  const octant = i32x4.extract_lane(inverse, 3);
  const order = u32(load<u8>(node + (octant & 3), BvhNode.orders)) ^ (octant >>> 8);
  const children = v128.load(node + BvhNode.children);
  const toMaxZ = mul(sub(v128.load(node + BvhNode.max + 32), allZ(start)), allZ(inverse));
  const toMaxY = mul(sub(v128.load(node + BvhNode.max + 16), allY(start)), allY(inverse));
  const toMaxX = mul(sub(v128.load(node + BvhNode.max), allX(start)), allX(inverse));
  const toMinZ = mul(sub(v128.load(node + BvhNode.min + 32), allZ(start)), allZ(inverse));
  const toMinY = mul(sub(v128.load(node + BvhNode.min + 16), allY(start)), allY(inverse));
  const toMinX = mul(sub(v128.load(node + BvhNode.min), allX(start)), allX(inverse));
  const enter = i32x4.max_s(
    i32x4.max_s(i32x4.min_s(toMinX, toMaxX), i32x4.min_s(toMinY, toMaxY)),
    i32x4.max_s(i32x4.min_s(toMinZ, toMaxZ), from),
  );
  const leave = i32x4.min_s(
    i32x4.min_s(i32x4.max_s(toMinX, toMaxX), i32x4.max_s(toMinY, toMaxY)),
    i32x4.min_s(i32x4.max_s(toMinZ, toMaxZ), to),
  );
  const entered = v128.and(i32x4.le_s(i32x4.sub(enter, i32x4.splat(SLACK)), leave), tallies);
  const pairs = i64x2.extract_lane(entered, 0) + i64x2.extract_lane(entered, 1);
  const tally = u32(pairs) + u32(pairs >>> 32);
  const nearestLast = v128.load(swizzles + usize(order) * ORDER_BYTES + (tally & 0xffff));
  v128.store(top + TO_DISTANCE, i8x16.swizzle(enter, nearestLast));
  v128.store(top, i8x16.swizzle(children, nearestLast));
  return top + (tally >>> 16) - 4;
}

export function stackChildren(node: usize, top: usize, ray: usize, swizzles: usize, tallies: v128): usize {
  const start = v128.load(ray + Ray.start);
  return stackEntered(node, top, start, v128.load(ray + Ray.inverse), splat(0), allW(start), swizzles, tallies);
}

/** The two distances at which a ray crosses the sides of a node's slab, in the first two lanes. */
export function crossSlab(node: usize, ray: usize): v128 {
  const slab = v128.load64_zero(node + BvhNode.slab);
  const normal = toFloats(i32x4.extend_low_i16x8_s(v128.load8x8_s(node + BvhNode.normalOrAxes)));
  const climbs = mul(normal, v128.load(ray + Ray.heading));
  const heights = mul(normal, v128.load(ray + Ray.start));
  const pairs = add(v128.shuffle<f32>(heights, climbs, 0, 4, 1, 5), v128.shuffle<f32>(heights, climbs, 2, 6, 3, 7));
  const sums = add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
  return div(sub(slab, allX(sums)), allY(sums));
}

/** `stackChildren`, for just the stretch of a ray between the `sides` that `crossSlab` has found. */
export function stackWithinSlab(
  node: usize,
  top: usize,
  ray: usize,
  sides: v128,
  swizzles: usize,
  tallies: v128,
): usize {
  const start = v128.load(ray + Ray.start);
  const from = i32x4.max_s(i32x4.min_s(allX(sides), allY(sides)), i32x4.splat(0));
  const to = i32x4.min_s(i32x4.max_s(allX(sides), allY(sides)), allW(start));
  return stackEntered(node, top, start, v128.load(ray + Ray.inverse), from, to, swizzles, tallies);
}

/** `stackChildren` for an oriented node, to whose axes the ray is first turned. */
export function stackOrientedChildren(node: usize, top: usize, ray: usize): usize {
  const axes = load<usize>(node, BvhNode.normalOrAxes) + BvhAxes.columns;
  const start = v128.load(ray + Ray.start);
  return stackEntered(
    node,
    top,
    transformDirection(axes, start),
    inverseOf(transformDirection(axes, v128.load(ray + Ray.heading))),
    splat(0),
    allW(start),
    bvhScratch(BvhScratch.swizzles),
    v128.load(bvhScratch(BvhScratch.laneTallies)),
  );
}
