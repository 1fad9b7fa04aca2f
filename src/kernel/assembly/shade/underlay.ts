// Lines, points and splats that lie behind glass or in a mirror are drawn on the underlay before any shading. A ray meets
// the pixel of it that its own sample is in, so they are tinted as any light along that ray is, but they are not bent.
import { distanceAt, isPhysical, pixelOffset } from "../frame";
import { add, mad, mul, splat } from "../lanes";
import { Frame, NO_PLACE, NO_TRIANGLE, Physical, Queue } from "../layout";
import { decodePixel } from "../srgb";
import { depthPerSample } from "../strokes/hidden";
import { scaled, transformPoint } from "../vector";
import { storeVector, vectorAt } from "./columns";

/** In pixels: a line this far behind a surface is taken to lie on it. */
const ON_SURFACE: f32 = 3;

export function hasUnderlay(): bool {
  return load<usize>(Frame.underlay) !== 0;
}

/** The byte offset of the pixel that a sample is in. */
export function pixelAt(x: i32, y: i32): usize {
  return pixelOffset(x / load<i32>(Frame.aa), y / load<i32>(Frame.aa));
}

/** Adds a pixel of the underlay to a sum on the film, times `factors`. Returns the fraction of light that gets past it. */
export function addUnderlay(offset: usize, sum: usize, factors: v128): f32 {
  const pixel = load<u32>(load<usize>(Frame.underlay) + offset);
  const alpha = f32(pixel >>> 24) / 255;
  v128.store(sum, add(v128.load(sum), mul(f32x4.replace_lane(decodePixel(pixel), 3, 1), scaled(factors, alpha))));
  return 1 - alpha;
}

/** For a ray in a queue that has been traced, and has gone `distance` if it hit a triangle. */
export function meetUnderlay(ray: usize, distance: f32): void {
  if (load<i32>(ray, Queue.place) === NO_PLACE) return;
  const offset = pixelAt(load<u16>(ray, Queue.place), load<u16>(ray, Queue.place + 2));
  const depth = load<f32>(load<usize>(Frame.underlayDepths) + offset);
  if (depth === 0) return;
  if (load<i32>(ray, Queue.id) !== NO_TRIANGLE) {
    const hit = mad(vectorAt(ray + Queue.direction), splat(distance), vectorAt(ray + Queue.origin));
    const nearer = depth + ON_SURFACE * f32(load<i32>(Frame.aa)) * depthPerSample(depth);
    if (-f32x4.extract_lane(transformPoint(Frame.toCamera, hit), 2) < distanceAt(nearer)) return;
  }
  const weight = load<f32>(ray, Queue.weight);
  const throughput = vectorAt(ray + Queue.throughput);
  // The overlay is not exposed either.
  const tint = isPhysical() ? scaled(throughput, 1 / load<f32>(Physical.exposure)) : splat(weight);
  const passed = addUnderlay(offset, load<usize>(ray, Queue.pixel), f32x4.replace_lane(tint, 3, weight));
  store<f32>(ray, weight * passed, Queue.weight);
  storeVector(ray + Queue.throughput, scaled(throughput, passed));
  store<i32>(ray, NO_PLACE, Queue.place);
}
