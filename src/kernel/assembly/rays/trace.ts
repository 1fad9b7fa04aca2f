// Walks a batch of rays through the instances' BVH and each mesh's own.
//
// A ray on its own spends most of its time waiting: for each node to come from memory, and after each branch that the
// processor guessed wrong. So the rays of a batch take turns. In each round every ray takes one step: first those
// at a node, then those at a leaf. These steps do not depend on each other, and the processor overlaps them.
import { BvhLeaf, BvhNode, BvhScratch, Frame, Link, Ray, Scratch, VISIT_BYTES } from "../layout";
import { scratch } from "../scratch";
import { stackChildren, stackOrientedChildren } from "./boxes";
import { bvhScratch, kindOf, targetOf } from "./links";
import { aimRay, dropUnreached, enterInstance, enterScene, hitDistanceOf, hitOf, rayAt } from "./ray";
import { crossLeaf } from "./triangles";

const CACHE_LINE = 64;
/** Every ray passes through the top of a tree, which so stays in the cache. */
const CACHED_LEVELS = 5;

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
    store<usize>(ray, Link.done, Ray.stack);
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
    atNodes = append(atNodes, visit, kind === Link.node);
    atLeaves = append(atLeaves, visit, kind === Link.leaf);
    elsewhere = append(elsewhere, visit, u32(kind - Link.orientedNode) < u32(Link.done - Link.orientedNode));
  }
  if (round >= CACHED_LEVELS) fetchRecords(bvhScratch(BvhScratch.atNodes), atNodes, BvhNode.size);
  fetchRecords(bvhScratch(BvhScratch.atLeaves), atLeaves, BvhLeaf.size);
  return stepElsewhere(elsewhere, stepAtLeaves(atLeaves, stepAtNodes(atNodes, walking)));
}

/**
 * WebAssembly has no prefetch. Reading a byte from every other cache line of the records has them all fetched at once,
 * since processors fetch lines in pairs.
 */
function fetchRecords(start: usize, end: usize, size: usize): void {
  let read = 0;
  for (let at = start; at < end; at += VISIT_BYTES) {
    const link = load<usize>(topOf(load<u64>(at)));
    read |= load<u8>(link);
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
    const inverse = v128.load(ray + Ray.inverse);
    const node = load<usize>(topOf(visit));
    const top = stackChildren(node, topOf(visit), v128.load(ray + Ray.start), inverse, swizzles, tallies);
    stepped = append(stepped, visitOf(ray, top), true);
  }
  return stepped;
}

function stepAtLeaves(end: usize, stepped: usize): usize {
  for (let at = bvhScratch(BvhScratch.atLeaves); at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    const top = crossLeaf(targetOf(load<usize>(topOf(visit))), topOf(visit), rayOf(visit));
    stepped = append(stepped, visitOf(rayOf(visit), top), true);
  }
  return stepped;
}

function stepElsewhere(end: usize, stepped: usize): usize {
  for (let at = bvhScratch(BvhScratch.elsewhere); at < end; at += VISIT_BYTES) {
    const ray = rayOf(load<u64>(at));
    const top = stepAside(ray, topOf(load<u64>(at)));
    stepped = append(stepped, visitOf(ray, top), true);
  }
  return stepped;
}

/** For any link but a node, a leaf or the last. Returns the new top of the stack. */
function stepAside(ray: usize, top: usize): usize {
  const link = load<usize>(top);
  if (kindOf(link) === Link.orientedNode) return stackOrientedChildren(targetOf(link), top, ray);
  if (kindOf(link) === Link.instance) return enterInstance(ray, top, targetOf(link));
  enterScene(ray);
  return dropUnreached(ray, top - 4);
}

/** The last ray of a batch has nothing to take turns with. */
function finishAlone(ray: usize, top: usize): void {
  const swizzles = bvhScratch(BvhScratch.swizzles);
  const tallies = v128.load(bvhScratch(BvhScratch.laneTallies));
  for (let link = load<usize>(top); link !== Link.done; link = load<usize>(top)) {
    if (kindOf(link) === Link.node) {
      top = stackChildren(link, top, v128.load(ray + Ray.start), v128.load(ray + Ray.inverse), swizzles, tallies);
    } else {
      top = kindOf(link) === Link.leaf ? crossLeaf(targetOf(link), top, ray) : stepAside(ray, top);
    }
  }
}
