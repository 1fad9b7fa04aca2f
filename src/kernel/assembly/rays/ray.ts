// One ray's record: how it is aimed, how it passes into an instance and out again, and what it has found.

import { cutAt, cutCount } from "../cuts";
import { div, mad, splat } from "../lanes";
import { AROUND_MESH, BvhLink, BvhScratch, BvhTree, Frame, Instance, NO_TRIANGLE, Ray } from "../layout";
import { dot3, heightAbove, transformDirection, transformPoint } from "../vector";
import { awayFromZero } from "./beam";
import { bvhScratch } from "./links";

/** From an entry of the stack to its distance. */
export const TO_DISTANCE = Ray.distances - Ray.stack;
/** Short of the boxes of empty children. */
const FARTHEST: f32 = 1e37;
const OPPOSITE_OCTANT = 3 | (63 << 8);

/** `index` is below `RAY_BATCH`. */
export function rayAt(index: i32): usize {
  return bvhScratch(BvhScratch.rays) + index * Ray.size;
}

/**
 * Aims a ray that is to find the first triangle between two distances, which count in lengths of `direction`.
 * An opaque one counts from `lookBack` sooner, so that a ray that has just left glass finds what that rests on.
 */
export function aimRay(ray: usize, origin: v128, direction: v128, from: f32, to: f32, lookBack: f32): void {
  aim(ray, origin, direction, from - lookBack, to);
  store<i32>(ray, 0, Ray.isShadow);
  store<i32>(ray, NO_TRIANGLE, Ray.hit);
  store<f32>(ray, from, Ray.seeThroughFrom);
}

/** Aims a ray that is to find how much light gets along it. */
export function aimShadowRay(ray: usize, origin: v128, direction: v128, from: f32, to: f32): void {
  aim(ray, origin, direction, from, to);
  store<i32>(ray, 1, Ray.isShadow);
  store<f32>(ray, 1, Ray.light);
  store<f32>(ray, -Infinity, Ray.lastCrossing);
}

/** The id of the triangle that a traced ray hit, or `NO_TRIANGLE`. */
export function hitOf(ray: usize): i32 {
  return load<i32>(ray, Ray.hit);
}

export function hitDistanceOf(ray: usize): f32 {
  return load<f32>(ray, Ray.to);
}

/** The fraction of light that got along a traced shadow ray. */
export function lightOf(ray: usize): f32 {
  return load<f32>(ray, Ray.light);
}

function aim(ray: usize, origin: v128, direction: v128, from: f32, to: f32): void {
  let keptFrom = from;
  let keptTo = to;
  for (let index = 0; index < cutCount(Frame.cuts); index++) {
    const height = heightAbove(cutAt(Frame.cuts, index), origin);
    const climb = dot3(cutAt(Frame.cuts, index), direction);
    if (climb > 0) keptFrom = max(keptFrom, -height / climb);
    else if (climb < 0) keptTo = min(keptTo, -height / climb);
    else if (height < 0) keptTo = -Infinity;
  }
  v128.store(ray, origin, Ray.origin);
  v128.store(ray, direction, Ray.direction);
  store<f32>(ray, from, Ray.from);
  store<f32>(ray, to, Ray.to);
  store<f32>(ray, keptFrom, Ray.keptFrom);
  store<f32>(ray, keptTo, Ray.keptTo);
}

/** One over a direction. Its w has a byte for which of `BvhNode.orders` applies, and one of bits to flip in that. */
export function inverseOf(direction: v128): v128 {
  const inverse = div(splat(1), awayFromZero(direction));
  const signs = i32x4.shr_u(inverse, 31);
  const octant = i32x4.extract_lane(signs, 0) + 2 * i32x4.extract_lane(signs, 1);
  return i32x4.replace_lane(inverse, 3, octant ^ (i32x4.extract_lane(signs, 2) * OPPOSITE_OCTANT));
}

/** How far the local ray has to go to reach `to`. It errs on the far side, so that a triangle that ties is still met. */
export function localReach(to: f32, skipped: f32): f32 {
  const reach = to - skipped + 3e-7 * abs(to);
  // Always a finite number, or a ray could enter an empty child.
  return reach >= 0 ? min(reach, FARTHEST) : -1;
}

function localize(ray: usize, origin: v128, direction: v128, skipped: f32, to: f32): void {
  const start = mad(direction, splat(skipped), origin);
  v128.store(ray, direction, Ray.heading);
  store<f32>(ray, skipped, Ray.skipped);
  v128.store(ray, inverseOf(direction), Ray.inverse);
  v128.store(ray, f32x4.replace_lane(start, 3, localReach(to, skipped)), Ray.start);
}

/** Makes the local ray the one in render space, for the instances' tree. */
export function enterScene(ray: usize): void {
  // An orthographic view may begin far behind its camera, but starting there would cost precision and find nothing.
  const earliest = min<f32>(-1, load<f32>(Frame.sceneDistance) - load<f32>(Frame.orthographicDepth));
  const skipped = max(earliest, min<f32>(0, load<f32>(ray, Ray.from)));
  localize(ray, v128.load(ray, Ray.origin), v128.load(ray, Ray.direction), skipped, load<f32>(ray, Ray.to));
  store<usize>(ray, ray + Ray.stack + 4, Ray.floor);
}

/** Puts the root of an instance's mesh in the instance's place on top of the stack, and returns the new top. */
export function enterInstance(ray: usize, top: usize, instance: usize): usize {
  const isScenery = load<bool>(instance, Instance.scenery);
  if (isScenery && load<bool>(ray, Ray.isShadow)) return top - 4;
  const origin = transformPoint(instance + Instance.toObject, v128.load(ray, Ray.origin));
  const direction = transformDirection(instance + Instance.toObject, v128.load(ray, Ray.direction));
  // Starting close to the mesh keeps the rounding small, however far away the ray came from.
  const square = dot3(direction, direction);
  const approach = -(dot3(origin, direction) + AROUND_MESH * sqrt(square)) / square;
  const from = load<f32>(ray + (isScenery ? Ray.from : Ray.keptFrom));
  const to = min(load<f32>(ray, Ray.to), isScenery ? Infinity : load<f32>(ray, Ray.keptTo));
  localize(ray, origin, direction, max(approach, from), to);
  if (top > ray + Ray.stack + 4) {
    store<usize>(top, BvhLink.exit);
    top += 4;
  }
  store<usize>(ray, instance, Ray.instance);
  store<usize>(ray, top, Ray.floor);
  store<usize>(top, load<usize>(load<usize>(instance, Instance.bvh), BvhTree.root));
  return top;
}

/** Takes off the stack whatever the local ray no longer reaches, and returns the new top. */
export function dropUnreached(ray: usize, top: usize): usize {
  const reach = f32x4.extract_lane(v128.load(ray, Ray.start), 3);
  let kept = load<usize>(ray, Ray.floor);
  for (let entry = kept; entry <= top; entry += 4) {
    const distance = load<f32>(entry, TO_DISTANCE);
    store<f32>(kept, distance, TO_DISTANCE);
    store<usize>(kept, load<usize>(entry));
    kept += 4 * usize(distance <= reach);
  }
  return kept - 4;
}
