// What a surface does not show itself, it leaves to a mirror pass or to further rays:
// blend(mirror image, blend(own colour, what lies behind, opacity), reflect).

import { flagsOf, hasEffect, isSeeThrough, nodeOf, sampleOffset } from "../frame";
import { mad, splat, sub } from "../lanes";
import {
  CLEARANCE,
  COLUMN,
  Effect,
  FAINTEST_SPLIT,
  FAINTEST_WEIGHT,
  Frame,
  Hit,
  MAX_BOUNCES,
  Material,
  MaterialFlag,
  MOST_BENDS,
  Node,
  QUEUE_COUNT,
  Queue,
} from "../layout";
import { refracted, refractedCosine } from "../physical/glass";
import { dot3, scaled } from "../vector";
import { hits, queueAt, storeVector, vectorAt } from "./columns";
import { findFacets } from "./hit";
import { leaveToMirrorPass, mirrorOf } from "./mirrors";
import { turnToNextUnderlay } from "./underlay";

/** The queue that the batch's onward rays go to, and where the next one goes. */
let nextLevel = 0;
let nextEntry: usize = 0;
let isBatchFromEye: bool = false;

export function startOnward(level: i32, isFromEye: bool): void {
  nextLevel = level;
  nextEntry = queueAt(level);
  isBatchFromEye = isFromEye;
}

/** Whether one ray may give rise to several. They could need a second batch, and so a further queue. */
export function hasRoomToSplit(): bool {
  return nextLevel < QUEUE_COUNT - 2;
}

export function onwardCount(): usize {
  return (nextEntry - queueAt(nextLevel)) / 4;
}

/** Takes from each ray's weight what is mirrored and what passes through, and queues rays for those. */
export function sendOnward(rays: usize, instance: usize, material: usize, count: usize): void {
  const flags = flagsOf(material);
  if ((flags & (MaterialFlag.reflective | MaterialFlag.seeThrough)) === 0) return;
  findFacets(instance, count);
  const isMasked = (flags & MaterialFlag.masked) !== 0;
  const ior: f32 = hasEffect(Effect.refraction) && !isMasked ? load<f32>(material, Material.ior) : 1;
  const faintestSplit: f32 = hasRoomToSplit()
    ? FAINTEST_SPLIT / f32(load<i32>(Frame.aa) * load<i32>(Frame.aa))
    : Infinity;
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const ray = rays + at;
    const opacity = opacityOf(material, at);
    const mayBounce = (flags & MaterialFlag.reflective) !== 0 && load<i32>(ray, Queue.bounces) < MAX_BOUNCES;

    let weight = load<f32>(ray, Queue.weight);
    const mirrored: f32 = mayBounce ? weight * load<f32>(material, Material.reflect) * (isMasked ? opacity : 1) : 0;
    if (mirrored > (!isBatchFromEye && opacity < 1 ? faintestSplit : FAINTEST_WEIGHT)) {
      weight -= mirrored;
      const sample = sampleOffset(load<u16>(ray, Queue.place), load<u16>(ray, Queue.place + 2));
      if (!isBatchFromEye || !leaveToMirrorPass(load<i32>(ray, Queue.id), sample, mirrored))
        queueRay(ray, at, reflection(ray, at), mirrored, 1, 0);
    }
    const passed = weight * (1 - opacity);
    if (passed > FAINTEST_WEIGHT && (ior === 1 || load<i32>(ray, Queue.bends) < MOST_BENDS)) {
      weight -= passed;
      queueRay(ray, at, refraction(ray, at, ior), passed, 0, i32(ior !== 1));
    }
    store<f32>(ray, weight, Queue.weight);
  }
}

export function opacityOf(material: usize, at: usize): f32 {
  const flags = flagsOf(material);
  if (!isSeeThrough(material)) return 1;
  const alpha: f32 = flags & MaterialFlag.usesAlpha ? load<f32>(hits(Hit.color + 3 * COLUMN) + at) : 1;
  const opacity = alpha * load<f32>(material, Material.opacity);
  if ((flags & MaterialFlag.masked) === 0) return opacity;
  return load<i32>(hits(Hit.isCoverage) + at) ? alpha : f32(opacity >= load<f32>(material, Material.alphaCutoff));
}

export function mirror(direction: v128, normal: v128): v128 {
  return sub(direction, scaled(normal, 2 * dot3(direction, normal)));
}

/** A smooth normal can send a ray to the wrong side of the flat triangle. Such a ray is turned back. */
export function keepToSide(direction: v128, at: usize, side: f32): v128 {
  const facet = vectorAt(hits(Hit.facet) + at);
  return side * dot3(direction, facet) < 0 ? mirror(direction, facet) : direction;
}

export function reflection(ray: usize, at: usize): v128 {
  return keepToSide(mirror(vectorAt(ray + Queue.direction), vectorAt(hits(Hit.normal) + at)), at, 1);
}

/** Snell's law, into the material through a front face and out through a back one. */
export function refraction(ray: usize, at: usize, ior: f32): v128 {
  const direction = vectorAt(ray + Queue.direction);
  if (ior === 1) return direction;
  const normal = vectorAt(hits(Hit.normal) + at);
  const ratio: f32 = load<i32>(hits(Hit.isBack) + at) ? ior : 1 / ior;
  const isTotal = refractedCosine(dot3(direction, normal), ratio) === 0;
  return isTotal ? reflection(ray, at) : keepToSide(refracted(direction, normal, ratio), at, -1);
}

/** Starts a ray just clear of the surface where `parent` landed, and returns how far that one went. */
export function leaveSurface(entry: usize, parent: usize, at: usize, direction: v128): f32 {
  const position = vectorAt(hits(Hit.position) + at);
  const facet = vectorAt(hits(Hit.facet) + at);
  const clearance = copysign(CLEARANCE * (1 + sqrt(dot3(position, position))), dot3(direction, facet));
  const distance = dot3(sub(position, vectorAt(parent + Queue.origin)), vectorAt(parent + Queue.direction));
  storeVector(entry + Queue.origin, mad(facet, splat(clearance), position));
  storeVector(entry + Queue.direction, direction);
  // Behind physical glass, which rays meet as they meet what is opaque, looking back would find that glass again.
  const looksBack = clearance < 0 && isSeeThrough(load<usize>(nodeOf(load<i32>(parent, Queue.id)), Node.material));
  store<f32>(entry, looksBack ? (2 * clearance) / min<f32>(-0.01, dot3(direction, facet)) : 0, Queue.lookBack);
  store<f32>(entry, load<f32>(parent, Queue.travelled) + distance, Queue.travelled);
  return distance;
}

/** Returns the new ray's address. */
export function queueRay(parent: usize, at: usize, direction: v128, weight: f32, bounces: i32, bends: i32): usize {
  const entry = nextEntry;
  nextEntry += 4;
  leaveSurface(entry, parent, at, direction);
  store<f32>(entry, weight, Queue.weight);
  store<usize>(entry, load<usize>(parent, Queue.pixel), Queue.pixel);
  store<i32>(entry, load<i32>(parent, Queue.place), Queue.place);
  store<i32>(entry, load<i32>(parent, Queue.underlay), Queue.underlay);
  if (bounces) turnToNextUnderlay(entry, mirrorOf(load<i32>(parent, Queue.id)) >= 0);
  store<i32>(entry, load<i32>(parent, Queue.bounces) + bounces, Queue.bounces);
  store<i32>(entry, load<i32>(parent, Queue.bends) + bends, Queue.bends);
  return entry;
}
