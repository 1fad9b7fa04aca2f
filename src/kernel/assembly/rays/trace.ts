// Follows one ray through the instances' BVH and each mesh's own, testing four boxes or triangles at a time.
import { flagsOf, hasEffect, isSeeThrough, nodeOf } from "../frame";
import { add, allX, allY, allZ, crossTerm, div, dot, greater, lesser, mad, mul, splat, sub } from "../lanes";
import {
  BvhLeaf,
  BvhNode,
  Effect,
  Frame,
  Instance,
  Material,
  MaterialFlag,
  NO_TRIANGLE,
  Node,
  Scratch,
  TRIANGLE_BITS,
} from "../layout";
import { scratch } from "../scratch";
import { opacityAt } from "../shade/opacity";
import { dot3, heightAbove, transformDirection, transformPoint } from "../vector";
import { awayFromZero } from "./beam";

/** Of two surfaces this close, such as a glass and the table it stands on, the see-through one is met first. */
const COINCIDENT: f32 = 2e-6;
const STACK_BYTES = 2048;

let isShadowRay = false;
let nearest: f32 = 0;
/** Shrinks to each hit. */
let farthest: f32 = 0;
let seeThroughFrom: f32 = 0;
let hit: i32 = NO_TRIANGLE;
let lightLeft: f32 = 1;
let lastShadowHit: f32 = 0;
/** The stretch of the ray that the section leaves. */
let keptFrom: f32 = 0;
let keptTo: f32 = 0;

/**
 * The id of the first triangle along a ray between two distances, which count in lengths of `direction`.
 * An opaque one counts from `lookBack` sooner, so that a ray that has just left glass finds what that rests on.
 */
export function firstHit(origin: v128, direction: v128, from: f32, to: f32, lookBack: f32): i32 {
  isShadowRay = false;
  seeThroughFrom = from;
  trace(origin, direction, from - lookBack, to);
  return hit;
}

export function hitDistance(): f32 {
  return farthest;
}

/** The fraction of light that gets along a ray. */
export function lightAlong(origin: v128, direction: v128, from: f32, to: f32): f32 {
  isShadowRay = true;
  lightLeft = 1;
  lastShadowHit = -Infinity;
  trace(origin, direction, from, to);
  return lightLeft;
}

function trace(origin: v128, direction: v128, from: f32, to: f32): void {
  hit = NO_TRIANGLE;
  nearest = keptFrom = from;
  farthest = keptTo = to;
  if (hasEffect(Effect.section)) {
    const height = heightAbove(v128.load(Frame.section), origin);
    const climb = dot3(v128.load(Frame.section), direction);
    if (climb > 0) keptFrom = max(from, -height / climb);
    else if (climb < 0) keptTo = min(to, -height / climb);
    else if (height < 0) keptTo = -Infinity;
  }
  walk(load<usize>(Frame.bvh), 0, origin, direction, nearest, Infinity);
}

/** Walks the instances' tree if `instance` is 0, and else that instance's mesh, with the ray in its own space. */
function walk(root: usize, instance: usize, origin: v128, direction: v128, from: f32, to: f32): void {
  const inverse = div(splat(1), awayFromZero(direction));
  // Along each axis a ray enters a box by the least side, or by the greatest if it runs backwards.
  const entrySides = v128.and(f32x4.lt(inverse, splat(0)), i32x4.splat(BvhNode.max));
  const entryX = usize(i32x4.extract_lane(entrySides, 0));
  const entryY = usize(i32x4.extract_lane(entrySides, 1));
  const entryZ = usize(i32x4.extract_lane(entrySides, 2));
  const bottom = scratch + Scratch.bvhStacks + (instance === 0 ? 0 : STACK_BYTES);
  let top = bottom;
  let node = root;

  while (true) {
    if ((node & 1) === 0) {
      const enterX = mul(sub(v128.load(node + entryX), allX(origin)), allX(inverse));
      const enterY = mul(sub(v128.load(node + entryY, 16), allY(origin)), allY(inverse));
      const enterZ = mul(sub(v128.load(node + entryZ, 32), allZ(origin)), allZ(inverse));
      const leaveX = mul(sub(v128.load(node + (entryX ^ BvhNode.max)), allX(origin)), allX(inverse));
      const leaveY = mul(sub(v128.load(node + (entryY ^ BvhNode.max), 16), allY(origin)), allY(inverse));
      const leaveZ = mul(sub(v128.load(node + (entryZ ^ BvhNode.max), 32), allZ(origin)), allZ(inverse));
      const enter = greater(greater(enterX, enterY), greater(enterZ, splat(from)));
      const leave = lesser(lesser(leaveX, leaveY), lesser(leaveZ, splat(min(to, farthest))));
      const entered = f32x4.le(enter, mad(f32x4.abs(leave), splat(1e-6), leave));
      const children = i32x4.bitmask(entered);
      if (children & (children - 1)) {
        top = pushNearestLast(top, node, children, enter);
      } else if (children !== 0) {
        node = load<usize>(node + 4 * ctz(children), BvhNode.children);
        continue;
      }
    } else if (instance === 0) {
      enterInstance(node - 1, origin, direction);
    } else {
      testLeaf(node - 1, instance, origin, direction, from, min(to, farthest));
    }
    do {
      if (top === bottom) return;
      top -= 8;
    } while (load<f32>(top, 4) > farthest);
    node = load<usize>(top);
  }
}

/** A stack entry is a child's address and the distance at which the ray enters it. */
function pushNearestLast(top: usize, node: usize, children: i32, distances: v128): usize {
  const spare = scratch + Scratch.lanes;
  const first = top;
  v128.store(spare, distances);
  for (; children !== 0; children &= children - 1, top += 8) {
    const lane = 4 * ctz(children);
    const distance = load<f32>(spare + lane);
    let place = top;
    for (; place > first && load<f32>(place - 4) < distance; place -= 8) store<u64>(place, load<u64>(place - 8));
    store<usize>(place, load<usize>(node + lane, BvhNode.children));
    store<f32>(place, distance, 4);
  }
  return top;
}

function enterInstance(instance: usize, origin: v128, direction: v128): void {
  const isScenery = load<bool>(instance, Instance.scenery);
  if (isScenery && isShadowRay) return;
  const matrix = instance + Instance.toObject;
  const from = isScenery ? nearest : keptFrom;
  const to: f32 = isScenery ? Infinity : keptTo;
  walk(
    load<usize>(instance, Instance.bvh),
    instance,
    transformPoint(matrix, origin),
    transformDirection(matrix, direction),
    from,
    to,
  );
}

/** Möller and Trumbore's test. */
function testLeaf(leaf: usize, instance: usize, origin: v128, direction: v128, from: f32, to: f32): void {
  const firstX = v128.load(leaf, BvhLeaf.firstEdge);
  const firstY = v128.load(leaf, BvhLeaf.firstEdge + 16);
  const firstZ = v128.load(leaf, BvhLeaf.firstEdge + 32);
  const secondX = v128.load(leaf, BvhLeaf.secondEdge);
  const secondY = v128.load(leaf, BvhLeaf.secondEdge + 16);
  const secondZ = v128.load(leaf, BvhLeaf.secondEdge + 32);
  const offsetX = sub(allX(origin), v128.load(leaf, BvhLeaf.corner));
  const offsetY = sub(allY(origin), v128.load(leaf, BvhLeaf.corner + 16));
  const offsetZ = sub(allZ(origin), v128.load(leaf, BvhLeaf.corner + 32));

  const acrossX = crossTerm(allY(direction), secondZ, allZ(direction), secondY);
  const acrossY = crossTerm(allZ(direction), secondX, allX(direction), secondZ);
  const acrossZ = crossTerm(allX(direction), secondY, allY(direction), secondX);
  const swingX = crossTerm(offsetY, firstZ, offsetZ, firstY);
  const swingY = crossTerm(offsetZ, firstX, offsetX, firstZ);
  const swingZ = crossTerm(offsetX, firstY, offsetY, firstX);
  const scale = div(splat(1), dot(firstX, firstY, firstZ, acrossX, acrossY, acrossZ));
  const weightB = mul(dot(offsetX, offsetY, offsetZ, acrossX, acrossY, acrossZ), scale);
  const weightC = mul(dot(allX(direction), allY(direction), allZ(direction), swingX, swingY, swingZ), scale);
  const distance = mul(dot(secondX, secondY, secondZ, swingX, swingY, swingZ), scale);

  const weightA = sub(splat(1), add(weightB, weightC));
  const isWithin = f32x4.ge(lesser(weightA, lesser(weightB, weightC)), f32x4.neg(v128.load(leaf, BvhLeaf.overlaps)));
  const hits = v128.and(isWithin, v128.and(f32x4.gt(distance, splat(from)), f32x4.lt(distance, splat(to))));
  if (!v128.any_true(hits)) return;

  const found = scratch + Scratch.lanes;
  v128.store(found, distance);
  v128.store(found, scale, 16);
  v128.store(found, weightB, 32);
  v128.store(found, weightC, 48);
  const firstId = load<i32>(instance, Instance.firstNode) << TRIANGLE_BITS;
  for (let lanes = i32x4.bitmask(hits); lanes !== 0; lanes &= lanes - 1) {
    const lane = 4 * ctz(lanes);
    const id = firstId + load<i32>(leaf + lane, BvhLeaf.ids);
    const at = load<f32>(found + lane);
    if (isShadowRay) dimLight(id, at, load<f32>(found + lane, 32), load<f32>(found + lane, 48));
    else noteHit(id, at, load<f32>(found + lane, 16) > 0);
  }
}

function noteHit(id: i32, distance: f32, isFront: bool): void {
  const node = nodeOf(id);
  const isOpaque = !isSeeThrough(load<usize>(node, Node.material));
  const rank = isOpaque ? distance + COINCIDENT * (abs(distance) + 1) : distance;
  if (rank >= farthest || !(isFront || showsBackFace(node)) || (!isOpaque && distance <= seeThroughFrom)) return;
  farthest = rank;
  hit = id;
}

function showsBackFace(node: usize): bool {
  const material = load<usize>(node, Node.material);
  if (hasEffect(Effect.cullBack) || load<bool>(load<usize>(node, Node.instance), Instance.scenery)) return false;
  // Light that was bent on its way into glass must be bent on its way out.
  const refracts = hasEffect(Effect.refraction) && isSeeThrough(material) && load<f32>(material, Material.ior) !== 1;
  return refracts || (flagsOf(material) & MaterialFlag.singleSided) === 0;
}

function dimLight(id: i32, distance: f32, weightB: f32, weightC: f32): void {
  // A ray through the overlap of two neighbours crosses the surface only once.
  if (abs(distance - lastShadowHit) < 1e-5 * abs(distance)) return;
  lastShadowHit = distance;
  lightLeft *= 1 - opacityAt(id, weightB, weightC);
  if (lightLeft > 1e-3) return;
  lightLeft = 0;
  farthest = -Infinity;
}
