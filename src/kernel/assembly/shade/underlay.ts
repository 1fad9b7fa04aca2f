// Lines, points and splats that lie behind glass or in a mirror are drawn on the underlay before any shading. A ray meets
// the pixel of it that its own sample is in, so they are tinted as any light along that ray is, but they are not bent.

import { distanceAt, isPhysical, pixelOffset } from "../frame";
import { mad, mul, splat } from "../lanes";
import { Frame, NO_PLACE, NO_TRIANGLE, Physical, Queue } from "../layout";
import { unproject } from "../rays/primary";
import { decodePixel } from "../srgb";
import { depthPerSample } from "../strokes/hidden";
import { addTo, dot3, scaled, transformPoint } from "../vector";
import { storeVector, vectorAt } from "./columns";

/** In pixels: a line this far behind a surface is taken to lie on it. */
const ON_SURFACE: f32 = 3;

export function hasUnderlay(): bool {
  return load<usize>(Frame.underlay) !== 0;
}

/** The address of the pixel that a sample is in, on the underlay for rays that have left so many flat mirrors. */
export function underlayAt(mirrors: i32, x: i32, y: i32): usize {
  const aa = load<i32>(Frame.aa);
  return load<usize>(Frame.underlay) + 2 * mirrors * load<i32>(Frame.toUnderlayDepths) + pixelOffset(x / aa, y / aa);
}

/** For a ray that has just been reflected. Only the images in flat mirrors are on an underlay. */
export function turnToNextUnderlay(ray: usize, isFlatMirror: bool): void {
  const underlay = load<i32>(ray, Queue.underlay);
  const next = max(underlay, ~underlay) + 1;
  store<i32>(ray, next, Queue.underlay);
  if (!isFlatMirror || next > load<i32>(Frame.mirroredUnderlayCount)) store<i32>(ray, NO_PLACE, Queue.place);
}

/** Adds a pixel of an underlay to a sum on the film, times `factors`. Returns the fraction of light that gets past it. */
export function addUnderlay(address: usize, sum: usize, factors: v128): f32 {
  const pixel = load<u32>(address);
  const alpha = f32(pixel >>> 24) / 255;
  addTo(sum, mul(f32x4.replace_lane(decodePixel(pixel), 3, 1), scaled(factors, alpha)));
  return 1 - alpha;
}

/** How far a ray's hit is in front of the camera that drew its underlay. */
function distanceFromCamera(ray: usize, distance: f32, x: i32, y: i32): f32 {
  if (load<i32>(ray, Queue.underlay) === 0) {
    const hit = mad(vectorAt(ray + Queue.direction), splat(distance), vectorAt(ray + Queue.origin));
    return -f32x4.extract_lane(transformPoint(Frame.toCamera, hit), 2);
  }
  // From the reflected camera, the whole way through the mirrors is one straight line.
  const perDepth = unproject(Frame.rayDirection, x, y);
  return (load<f32>(ray, Queue.travelled) + distance) / sqrt(dot3(perDepth, perDepth));
}

/** For a ray in a queue that has been traced, and has gone `distance` if it hit a triangle. */
export function meetUnderlay(ray: usize, distance: f32): void {
  const underlay = load<i32>(ray, Queue.underlay);
  if (load<i32>(ray, Queue.place) === NO_PLACE || underlay < 0) return;
  const x = i32(load<u16>(ray, Queue.place));
  const y = i32(load<u16>(ray, Queue.place + 2));
  const pixel = underlayAt(underlay, x, y);
  const depth = load<f32>(pixel + load<usize>(Frame.toUnderlayDepths));
  if (depth === 0) return;
  const nearer = depth + ON_SURFACE * f32(load<i32>(Frame.aa)) * depthPerSample(depth);
  if (load<i32>(ray, Queue.id) !== NO_TRIANGLE && distanceFromCamera(ray, distance, x, y) < distanceAt(nearer)) return;
  const weight = load<f32>(ray, Queue.weight);
  const throughput = vectorAt(ray + Queue.throughput);
  // The overlay is not exposed either.
  const tint = isPhysical() ? scaled(throughput, 1 / load<f32>(Physical.exposure)) : splat(weight);
  const passed = addUnderlay(pixel, load<usize>(ray, Queue.pixel), f32x4.replace_lane(tint, 3, weight));
  store<f32>(ray, weight * passed, Queue.weight);
  storeVector(ray + Queue.throughput, scaled(throughput, passed));
  store<i32>(ray, ~underlay, Queue.underlay);
}
