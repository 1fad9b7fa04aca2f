// Walks a batch of rays through the instances' BVH and each mesh's own.
//
// A ray on its own spends most of its time waiting: for each node to come from memory, and after each branch that the
// processor guessed wrong. So the rays of a batch take turns. In each round every ray takes one step: first those
// at a node, then those at a leaf. These steps do not depend on each other, and the processor overlaps them.

import { BvhLeaf, BvhLink, BvhNode, BvhScratch, Frame, Ray, Scratch, VISIT_BYTES } from "../layout";
import { scratch } from "../scratch";
import { crossSlab, stackChildren, stackOrientedChildren, stackWithinSlab } from "./boxes";
import { bvhScratch, isUpright, kindOf, targetOf } from "./links";
import { aimRay, dropUnreached, enterInstance, enterScene, hitDistanceOf, hitOf, rayAt } from "./ray";
import { crossLeaf, meetTriangles } from "./triangles";

const CACHE_LINE = 64;
/** Every ray passes through the top of a tree, so that stays in the cache. */
const CACHED_LEVELS = 5;
/** From an entry of `BvhScratch.atSlabs` to its stretch. */
const TO_STRETCH = BvhScratch.stretches - BvhScratch.atSlabs;

/** Traces the first `count` rays of the batch, each of which `aimRay` or `aimShadowRay` has aimed. */
export function traceRays(count: i32): void {
  const walking = bvhScratch(BvhScratch.walking);
  let end = startRays(count);
  for (let round = 0; end > walking + VISIT_BYTES; round++) end = takeRound(end, round);
  if (end > walking) finishAlone(rayOf(load<u64>(walking)), topOf(load<u64>(walking)));
}

/** The id of the first triangle along one ray (see `aimRay`). Rays are quicker in a batch. */
export function firstHit(origin: v128, direction: v128, from: f32, to: f32, lookBack: f32): i32 {
  aimRay(rayAt(0), origin, direction, from, to, lookBack);
  traceRays(1);
  return hitOf(rayAt(0));
}

/** Of the last `firstHit`. */
export function hitDistance(): f32 {
  return hitDistanceOf(rayAt(0));
}

function visitOf(ray: usize, top: usize): u64 {
  return (u64(top) << 32) | u64(ray);
}

function rayOf(visit: u64): usize {
  return usize(visit);
}

function topOf(visit: u64): usize {
  return usize(visit >>> 32);
}

/** Appends a visit to a list if `isWanted`, with no branch, and returns the list's end. */
function append(end: usize, visit: u64, isWanted: bool): usize {
  store<u64>(end, visit);
  return end + VISIT_BYTES * usize(isWanted);
}

// Each of these lists the rays that it has stepped in `BvhScratch.walking`, from `stepped` on, and returns the list's end.

function startRays(count: i32): usize {
  const root = load<usize>(Frame.bvh);
  // The root of a lone instance's mesh turns rays away as soon as the scene's would.
  const lone = load<usize>(root, BvhNode.children + 4) === 0 ? targetOf(load<usize>(root, BvhNode.children)) : 0;
  let stepped = bvhScratch(BvhScratch.walking);
  for (let ray = rayAt(0); ray < rayAt(count); ray += Ray.size) {
    let top = ray + Ray.stack + 4;
    store<usize>(ray, BvhLink.done, Ray.stack);
    if (lone) {
      top = enterInstance(ray, top, lone);
    } else {
      store<usize>(top, root);
      enterScene(ray);
    }
    stepped = append(stepped, visitOf(ray, top), true);
  }
  return stepped;
}

/** Sorts the walking rays by what they are at, drops those that are done, and takes the others a step on. */
function takeRound(end: usize, round: i32): usize {
  const walking = bvhScratch(BvhScratch.walking);
  let atNodes = bvhScratch(BvhScratch.atNodes);
  let atLeaves = bvhScratch(BvhScratch.atLeaves);
  let elsewhere = bvhScratch(BvhScratch.elsewhere);
  for (let at = walking; at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    const kind = kindOf(load<usize>(topOf(visit)));
    atNodes = append(atNodes, visit, kind === BvhLink.node);
    atLeaves = append(atLeaves, visit, kind === BvhLink.leaf);
    elsewhere = append(elsewhere, visit, u32(kind - BvhLink.slabNode) < u32(BvhLink.done - BvhLink.slabNode));
  }
  if (load<bool>(Frame.isBvhLarge)) {
    if (round >= CACHED_LEVELS) fetchRecords(bvhScratch(BvhScratch.atNodes), atNodes, CACHE_LINE);
    fetchRecords(bvhScratch(BvhScratch.atLeaves), atLeaves, BvhLeaf.size);
  }
  return stepElsewhere(elsewhere, stepAtLeaves(atLeaves, stepAtNodes(atNodes, walking)));
}

/** WebAssembly has no prefetch. Reading a byte from each cache line of the records has many lines fetched at once. */
function fetchRecords(start: usize, end: usize, size: i32): void {
  let read = 0;
  for (let at = start; at < end; at += VISIT_BYTES) {
    const link = load<usize>(topOf(load<u64>(at)));
    read |= load<u8>(link);
    if (size > CACHE_LINE) read |= load<u8>(link + CACHE_LINE);
    if (size > 2 * CACHE_LINE) read |= load<u8>(link + 2 * CACHE_LINE);
  }
  store<i32>(scratch + Scratch.discard, read);
}

function stepAtNodes(end: usize, stepped: usize): usize {
  const swizzles = bvhScratch(BvhScratch.swizzles);
  const tallies = v128.load(bvhScratch(BvhScratch.laneTallies));
  for (let at = bvhScratch(BvhScratch.atNodes); at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    const ray = rayOf(visit);
    const node = load<usize>(topOf(visit));
    const top = stackChildren(node, topOf(visit), ray, swizzles, tallies);
    stepped = append(stepped, visitOf(ray, top), true);
  }
  return stepped;
}

/** Slabs are crossed in a loop of their own, since the processor overlaps the rounds of two short loops better. */
function stepAtSlabs(end: usize, stepped: usize): usize {
  fetchRecords(bvhScratch(BvhScratch.atSlabs), end, BvhNode.size);
  for (let at = bvhScratch(BvhScratch.atSlabs); at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    v128.store64_lane(at + TO_STRETCH, crossSlab(targetOf(load<usize>(topOf(visit))), rayOf(visit)), 0);
  }
  const swizzles = bvhScratch(BvhScratch.swizzles);
  const tallies = v128.load(bvhScratch(BvhScratch.laneTallies));
  for (let at = bvhScratch(BvhScratch.atSlabs); at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    const node = targetOf(load<usize>(topOf(visit)));
    const top = stackWithinSlab(node, topOf(visit), rayOf(visit), v128.load64_zero(at + TO_STRETCH), swizzles, tallies);
    stepped = append(stepped, visitOf(rayOf(visit), top), true);
  }
  return stepped;
}

function stepAtLeaves(end: usize, stepped: usize): usize {
  for (let at = bvhScratch(BvhScratch.atLeaves); at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    const leaf = targetOf(load<usize>(topOf(visit)));
    const crossed = crossLeaf(leaf, rayOf(visit));
    const top = crossed ? meetTriangles(leaf, crossed, topOf(visit) - 4, rayOf(visit)) : topOf(visit) - 4;
    stepped = append(stepped, visitOf(rayOf(visit), top), true);
  }
  return stepped;
}

/** Rays at slabs are set apart only here, so that a scene with none spends nothing on them. */
function stepElsewhere(end: usize, stepped: usize): usize {
  let atSlabs = bvhScratch(BvhScratch.atSlabs);
  for (let at = bvhScratch(BvhScratch.elsewhere); at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    if (kindOf(load<usize>(topOf(visit))) === BvhLink.slabNode) atSlabs = append(atSlabs, visit, true);
    else stepped = append(stepped, visitOf(rayOf(visit), stepAside(rayOf(visit), topOf(visit))), true);
  }
  return atSlabs > bvhScratch(BvhScratch.atSlabs) ? stepAtSlabs(atSlabs, stepped) : stepped;
}

/** For an oriented node, an instance, or the way out of one. Returns the new top of the stack. */
function stepAside(ray: usize, top: usize): usize {
  const link = load<usize>(top);
  if (kindOf(link) === BvhLink.orientedNode) return stackOrientedChildren(targetOf(link), top, ray);
  if (kindOf(link) === BvhLink.instance) return enterInstance(ray, top, targetOf(link));
  enterScene(ray);
  return dropUnreached(ray, top - 4);
}

/** The last ray of a batch has nothing to take turns with. */
function finishAlone(ray: usize, top: usize): void {
  const swizzles = bvhScratch(BvhScratch.swizzles);
  const tallies = v128.load(bvhScratch(BvhScratch.laneTallies));
  for (let link = load<usize>(top); link !== BvhLink.done; link = load<usize>(top)) {
    if (isUpright(link)) {
      top = stackChildren(targetOf(link), top, ray, swizzles, tallies);
    } else if (kindOf(link) === BvhLink.leaf) {
      const crossed = crossLeaf(targetOf(link), ray);
      top = crossed ? meetTriangles(targetOf(link), crossed, top - 4, ray) : top - 4;
    } else {
      top = stepAside(ray, top);
    }
  }
}
