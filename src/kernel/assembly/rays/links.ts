// Reads and writes the parts of a BVH's records (see records/bvh.ts).

import { BvhLink, LINK_KIND_BITS, Scratch } from "../layout";
import { scratch } from "../scratch";

export function kindOf(link: usize): i32 {
  return i32(link) & LINK_KIND_BITS;
}

/** Whether it leads to a node whose boxes lie along the tree's own axes. */
export function isUpright(link: usize): bool {
  return kindOf(link) === BvhLink.node || kindOf(link) === BvhLink.slabNode;
}

export function targetOf(link: usize): usize {
  return link & ~LINK_KIND_BITS;
}

/** The address of a field of this thread's `BvhScratch`. */
export function bvhScratch(field: usize): usize {
  return scratch + Scratch.bvh + field;
}

// Four vectors side by side are stored as their four x, then their four y, then their four z.

export function lanesX(vectors: usize): v128 {
  return v128.load(vectors);
}

export function lanesY(vectors: usize): v128 {
  return v128.load(vectors, 16);
}

export function lanesZ(vectors: usize): v128 {
  return v128.load(vectors, 32);
}

/** `lane` is the address of one of the four x. */
export function storeLane(lane: usize, vector: v128): void {
  store<f32>(lane, f32x4.extract_lane(vector, 2), 32);
  store<f32>(lane, f32x4.extract_lane(vector, 1), 16);
  store<f32>(lane, f32x4.extract_lane(vector, 0));
}

export function sumOfLanes(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}
