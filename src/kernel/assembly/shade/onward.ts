// What a surface does not show itself, it leaves to a mirror pass or to further rays:
// blend(mirror image, blend(own colour, what lies behind, opacity), reflect).
import { Effect, Finish, Frame, MAX_BOUNCES, Material, Node } from "../../layout";
import { finishOf, hasEffect, isSeeThrough, nodeOf, sampleOffset } from "../frame";
import { mad, splat, sub } from "../lanes";
import { COLUMN } from "../scratch";
import { dot3, normalized, scaled } from "../vector";
import { Queue, queueAt, Surface, storeVector, surface, vectorAt } from "./columns";
import { CLEARANCE } from "./shadows";
import { findFacets } from "./surface";

/** Surfaces that one ray from the eye may pass or bounce off. The last is taken as opaque. */
const DEEPEST_LEVEL = 48;
/** A ray that brings less is not worth following. */
const FAINTEST_SHARE: f32 = 1 / 1024.0;

/** In reflective glass each ray would become two, so there a reflection must bring this share of its sample. */
const FAINTEST_SPLIT: f32 = 1 / 32.0;

let mirrorsSeen = 0;

/** The mirrors that samples were left to since the last call, a bit for each. */
export function takeMirrorsSeen(): i32 {
  const seen = mirrorsSeen;
  mirrorsSeen = 0;
  return seen;
}

/** Moves the onward part of each ray's share to the next level's queue, which holds `queued` bytes, and returns its new size. */
export function sendOnward(
  rays: usize,
  instance: usize,
  material: usize,
  bytes: usize,
  level: i32,
  queued: usize,
): usize {
  const finish = finishOf(material);
  if ((finish & (Finish.reflective | Finish.seeThrough)) === 0 || level === DEEPEST_LEVEL) return queued;
  findFacets(instance, bytes);
  const faintestSplit = FAINTEST_SPLIT / f32(load<i32>(Frame.aa) * load<i32>(Frame.aa));
  const next = queueAt(level + 1);
  for (let at: usize = 0; at < bytes; at += 4) {
    const ray = rays + at;
    const opacity = opacityOf(material, at);
    const isMasked = (finish & Finish.masked) !== 0;
    const mayBounce = (finish & Finish.reflective) !== 0 && load<i32>(ray, Queue.bounces) < MAX_BOUNCES;

    let share = load<f32>(ray, Queue.share);
    const mirrored: f32 = mayBounce ? share * load<f32>(material, Material.reflect) * (isMasked ? opacity : 1) : 0;
    if (mirrored > (level > 0 && opacity < 1 ? faintestSplit : FAINTEST_SHARE)) {
      share -= mirrored;
      if (level > 0 || !leaveToMirrorPass(ray, mirrored)) {
        queueRay(next + queued, ray, at, reflection(ray, at), mirrored, 1);
        queued += 4;
      }
    }
    const passed = share * (1 - opacity);
    if (passed > FAINTEST_SHARE) {
      share -= passed;
      const ior: f32 = hasEffect(Effect.refraction) && !isMasked ? load<f32>(material, Material.ior) : 1;
      queueRay(next + queued, ray, at, refraction(ray, at, ior), passed, 0);
      queued += 4;
    }
    store<f32>(ray, share, Queue.share);
  }
  return queued;
}

function opacityOf(material: usize, at: usize): f32 {
  const finish = finishOf(material);
  if (!isSeeThrough(material)) return 1;
  const alpha: f32 = finish & Finish.usesAlpha ? load<f32>(surface(Surface.color + 3 * COLUMN) + at) : 1;
  const opacity = alpha * load<f32>(material, Material.opacity);
  if ((finish & Finish.masked) === 0) return opacity;
  return load<i32>(surface(Surface.isCoverage) + at) ? alpha : f32(opacity >= load<f32>(material, Material.cutoff));
}

function leaveToMirrorPass(ray: usize, share: f32): bool {
  const mirror = load<i32>(nodeOf(load<i32>(ray, Queue.id)), Node.mirror);
  if (mirror < 0 || (load<i32>(Frame.mirrors) & (1 << mirror)) === 0) return false;
  const offset = sampleOffset(load<u16>(ray, Queue.place), load<u16>(ray, Queue.place + 2));
  store<i32>(load<usize>(Frame.mirrorKeys) + offset, load<i32>(Frame.childKey) + mirror);
  store<f32>(load<usize>(Frame.mirrorShares) + offset, share);
  mirrorsSeen |= 1 << mirror;
  return true;
}

function mirror(direction: v128, normal: v128): v128 {
  return sub(direction, scaled(normal, 2 * dot3(direction, normal)));
}

/** A smooth normal can send a ray to the wrong side of the flat triangle. Such a ray is turned back. */
function keepToSide(direction: v128, at: usize, side: f32): v128 {
  const facet = vectorAt(surface(Surface.facet) + at);
  return side * dot3(direction, facet) < 0 ? mirror(direction, facet) : direction;
}

function reflection(ray: usize, at: usize): v128 {
  return keepToSide(mirror(vectorAt(ray + Queue.direction), vectorAt(surface(Surface.normal) + at)), at, 1);
}

/** Snell's law, into the material through a front face and out through a back one. */
function refraction(ray: usize, at: usize, ior: f32): v128 {
  const direction = vectorAt(ray + Queue.direction);
  if (ior === 1) return direction;
  const normal = vectorAt(surface(Surface.normal) + at);
  const ratio: f32 = load<i32>(surface(Surface.isBack) + at) ? ior : 1 / ior;
  const cosine = -dot3(direction, normal);
  const bentSquared: f32 = 1 - ratio * ratio * (1 - cosine * cosine);
  if (bentSquared < 0) return reflection(ray, at);
  return keepToSide(
    normalized(mad(normal, splat(ratio * cosine - sqrt(bentSquared)), scaled(direction, ratio))),
    at,
    -1,
  );
}

function queueRay(entry: usize, parent: usize, at: usize, direction: v128, share: f32, bounces: i32): void {
  const position = vectorAt(surface(Surface.position) + at);
  const facet = vectorAt(surface(Surface.facet) + at);
  const clearance = copysign(CLEARANCE * (1 + sqrt(dot3(position, position))), dot3(direction, facet));
  const distance = dot3(sub(position, vectorAt(parent + Queue.origin)), vectorAt(parent + Queue.direction));
  storeVector(entry + Queue.origin, mad(facet, splat(clearance), position));
  storeVector(entry + Queue.direction, direction);
  store<f32>(entry, clearance < 0 ? (2 * clearance) / min<f32>(-0.01, dot3(direction, facet)) : 0, Queue.lookBack);
  store<f32>(entry, share, Queue.share);
  store<usize>(entry, load<usize>(parent, Queue.sum), Queue.sum);
  store<f32>(entry, load<f32>(parent, Queue.travelled) + distance, Queue.travelled);
  store<i32>(entry, load<i32>(parent, Queue.bounces) + bounces, Queue.bounces);
}
