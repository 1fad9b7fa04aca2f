// Walks a batch of rays through the instances' BVH and each mesh's own.
//
// A ray on its own spends most of its time waiting: for each node to come from memory, and after each branch that the
// processor guessed wrong. So the rays of a batch take turns. In each round, every ray that is at a node takes one
// step, then every ray that is at a leaf. These steps do not depend on each other, and the processor overlaps them.
import { BvhLeaf, BvhNode, BvhScratch, Frame, Link, Ray, Scratch, VISIT_BYTES } from "../layout";
import { scratch } from "../scratch";
import { stackChildren, stackOrientedChildren } from "./boxes";
import { bvhScratch, kindOf, targetOf } from "./links";
import {
  aimRay,
  aimShadowRay,
  dropUnreached,
  enterInstance,
  enterScene,
  hitDistanceOf,
  hitOf,
  lightOf,
  rayAt,
} from "./ray";
import { crossLeaf } from "./triangles";

/** The ends of the two lists that every ray is in between rounds: those at a node, and the others. */
let atNodesEnd: usize = 0;
let waitingEnd: usize = 0;

/** Traces the first `count` rays of the batch, each of which `aimRay` or `aimShadowRay` has aimed. */
export function traceRays(count: i32): void {
  atNodesEnd = bvhScratch(BvhScratch.atNodes);
  waitingEnd = bvhScratch(BvhScratch.waiting);
  startRays(count);
  while (atNodesEnd > bvhScratch(BvhScratch.atNodes) || waitingEnd > bvhScratch(BvhScratch.waiting)) {
    visitNodes();
    if (waitingEnd > bvhScratch(BvhScratch.waiting)) visitOthers();
  }
}

/** The id of the first triangle along one ray (see `aimRay`). Rays in a batch take half the time each. */
export function firstHit(origin: v128, direction: v128, from: f32, to: f32, lookBack: f32): i32 {
  aimRay(rayAt(0), origin, direction, from, to, lookBack);
  traceRays(1);
  return hitOf(rayAt(0));
}

/** Of the last `firstHit`. */
export function hitDistance(): f32 {
  return hitDistanceOf(rayAt(0));
}

/** The fraction of light that gets along one ray. */
export function lightAlong(origin: v128, direction: v128, from: f32, to: f32): f32 {
  aimShadowRay(rayAt(0), origin, direction, from, to);
  traceRays(1);
  return lightOf(rayAt(0));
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

/** Lists a ray for its next step. */
function schedule(ray: usize, top: usize): void {
  const kind = kindOf(load<usize>(top));
  atNodesEnd = append(atNodesEnd, visitOf(ray, top), kind === Link.node);
  waitingEnd = append(waitingEnd, visitOf(ray, top), kind !== Link.node);
}

function startRays(count: i32): void {
  const root = load<usize>(Frame.bvh);
  // The root of a lone instance's mesh turns rays away as soon as the scene's would.
  const lone = load<usize>(root, BvhNode.children + 4) === 0 ? targetOf(load<usize>(root, BvhNode.children)) : 0;
  for (let ray = rayAt(0); ray < rayAt(count); ray += Ray.size) {
    let top = ray + Ray.stack + 4;
    store<usize>(ray, Link.done, Ray.stack);
    if (lone) {
      top = enterInstance(ray, top, lone);
    } else {
      store<usize>(top, root);
      enterScene(ray);
    }
    schedule(ray, top);
  }
}

function visitNodes(): void {
  const swizzles = bvhScratch(BvhScratch.swizzles);
  const tallies = v128.load(bvhScratch(BvhScratch.laneTallies));
  const end = atNodesEnd;
  for (let at = bvhScratch(BvhScratch.atNodes); at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    const ray = rayOf(visit);
    const inverse = v128.load(ray + Ray.inverse);
    const node = load<usize>(topOf(visit));
    const top = stackChildren(node, topOf(visit), v128.load(ray + Ray.start), inverse, swizzles, tallies);
    store<u64>(at, visitOf(ray, top));
  }
  let staying = bvhScratch(BvhScratch.atNodes);
  let leaving = waitingEnd;
  for (let at = staying; at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    const isAtNode = kindOf(load<usize>(topOf(visit))) === Link.node;
    staying = append(staying, visit, isAtNode);
    leaving = append(leaving, visit, !isAtNode);
  }
  atNodesEnd = staying;
  waitingEnd = leaving;
}

/** Sorts the waiting rays by what they are at, drops those that are done, and takes the others a step on. */
function visitOthers(): void {
  const atLeaves = bvhScratch(BvhScratch.atLeaves);
  const elsewhere = bvhScratch(BvhScratch.elsewhere);
  let atLeavesEnd = atLeaves;
  let elsewhereEnd = elsewhere;
  for (let at = bvhScratch(BvhScratch.waiting); at < waitingEnd; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    const kind = kindOf(load<usize>(topOf(visit)));
    atLeavesEnd = append(atLeavesEnd, visit, kind === Link.leaf);
    elsewhereEnd = append(elsewhereEnd, visit, u32(kind - Link.orientedNode) < u32(Link.done - Link.orientedNode));
  }
  waitingEnd = bvhScratch(BvhScratch.waiting);
  if (atLeavesEnd > atLeaves) visitLeaves(atLeaves, atLeavesEnd);
  if (elsewhereEnd > elsewhere) visitElsewhere(elsewhere, elsewhereEnd);
}

function visitLeaves(start: usize, end: usize): void {
  // WebAssembly has no prefetch. Reading a word from each cache line of each leaf has them all fetched at once.
  let touched = 0;
  for (let at = start; at < end; at += VISIT_BYTES) {
    const leaf = targetOf(load<usize>(topOf(load<u64>(at))));
    touched |= load<i32>(leaf, BvhLeaf.size - 4) | load<i32>(leaf, BvhLeaf.size / 2) | load<i32>(leaf);
  }
  store<i32>(scratch + Scratch.discard, touched);
  for (let at = start; at < end; at += VISIT_BYTES) {
    const visit = load<u64>(at);
    schedule(rayOf(visit), crossLeaf(targetOf(load<usize>(topOf(visit))), topOf(visit), rayOf(visit)));
  }
}

function visitElsewhere(start: usize, end: usize): void {
  for (let at = start; at < end; at += VISIT_BYTES) {
    const ray = rayOf(load<u64>(at));
    let top = topOf(load<u64>(at));
    const link = load<usize>(top);
    if (kindOf(link) === Link.orientedNode) {
      top = stackOrientedChildren(targetOf(link), top, ray);
    } else if (kindOf(link) === Link.instance) {
      top = enterInstance(ray, top, targetOf(link));
    } else {
      enterScene(ray);
      top = dropUnreached(ray, top - 4);
    }
    schedule(ray, top);
  }
}
