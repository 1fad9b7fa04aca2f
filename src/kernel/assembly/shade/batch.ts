// The rays' way through shading, which can show any surface. A rasterized sample takes it as the ray from the eye.
import { occludeColors } from "../effects/occlude";
import { flagsOf, hasEffect, isPhysical, needsFilm, nodeOf } from "../frame";
import { add, choose, firsts, fourths, mad, mul, saturate, seconds, splatAt, storeEach, thirds } from "../lanes";
import { BATCH, Effect, Frame, Hit, MaterialFlag, NO_TRIANGLE, Node, Queue, Scratch, Shading } from "../layout";
import { shadePbr, showSky } from "../physical/pbr";
import { traceQueue } from "../rays/queue";
import { scratch } from "../scratch";
import { encodeOpaque } from "../srgb";
import { copyColumns, hits, isUsed, queueAt, xAt, yAt, zAt } from "./columns";
import { findRun } from "./corners";
import { showDepths, showNormals } from "./diagrams";
import { findHits } from "./find-hits";
import { onwardCount, sendOnward, startOnward } from "./onward";
import { shadePhong } from "./phong";

/**
 * Adds the colour of every ray in a queue to its pixel, following reflections and transparency. The rays that a batch
 * gives rise to wait in the next queue. Those of the last batch move up into this one, so that a ray can pass through
 * any number of surfaces without using up the queues.
 */
export function shadeQueue(level: i32, count: usize): void {
  const queue = queueAt(level);
  let isFromEye = level === 0;
  for (let first: usize = 0; first < count; ) {
    const last = min(count, first + BATCH);
    const queued = shadeBatch(queue + 4 * first, last - first, level, isFromEye);
    first = last;
    if (queued === 0) continue;
    traceQueue(queueAt(level + 1), queued);
    if (last < count) {
      shadeQueue(level + 1, queued);
      continue;
    }
    copyColumns(queueAt(level + 1), queue, Queue.size, queued);
    first = 0;
    count = queued;
    isFromEye = false;
  }
}

/** Returns how many rays it has put in the next queue. */
function shadeBatch(rays: usize, count: usize, level: i32, isFromEye: bool): usize {
  startOnward(level + 1, isFromEye);
  for (const end = rays + 4 * count; rays < end; ) {
    let run: usize = 1;
    if (load<i32>(rays, Queue.id) === NO_TRIANGLE) {
      if (isPhysical()) showSky(rays);
      else addBackdrop(load<usize>(rays, Queue.pixel), rays + Queue.weight);
    } else {
      run = findRun(rays, (end - rays) / 4);
      shadeRun(rays, run);
    }
    rays += 4 * run;
  }
  return onwardCount();
}

function shadeRun(rays: usize, count: usize): void {
  const node = nodeOf(load<i32>(rays, Queue.id));
  const instance = load<usize>(node, Node.instance);
  const material = load<usize>(node, Node.material);
  findHits(rays, instance, material, count);
  if (hasEffect(Effect.occlusion) && !(flagsOf(material) & MaterialFlag.unlit)) occludeColors(rays, count);
  if (isPhysical()) {
    shadePbr(rays, instance, material, count);
    return;
  }

  const shading = load<i32>(Frame.shading);
  let colors = hits(Hit.shaded);
  if (shading === Shading.normals) showNormals(count);
  else if (shading === Shading.depth) showDepths(count);
  else if (shading === Shading.unlit || flagsOf(material) & MaterialFlag.unlit) colors = hits(Hit.color);
  else shadePhong(rays, instance, material, count);

  if (!needsFilm()) {
    paintPixels(rays, colors, count);
    return;
  }
  sendOnward(rays, instance, material, count);
  addToFilm(rays, colors, count);
}

/** Where one sample is all that a pixel shows, its colour is encoded at once. */
export function paintPixels(rays: usize, colors: usize, count: usize): void {
  const pixels = load<usize>(Frame.pixels);
  const stride = load<usize>(Frame.pixelStride);
  const places = rays + Queue.place;
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const first = load<u32>(places + at);
    const last = load<u32>(places + at + 12);
    const encoded = encodeOpaque(xAt(colors + at), yAt(colors + at), zAt(colors + at));
    // Samples are queued in order, so four that span four places lie side by side.
    if (last - first === 3 && at + 16 <= 4 * count) {
      v128.store(pixels + (first >>> 16) * stride + 4 * (first & 0xffff), encoded);
      continue;
    }
    const place = v128.load(places + at);
    const offsets = i32x4.add(
      i32x4.mul(i32x4.shr_u(place, 16), i32x4.splat(i32(stride))),
      i32x4.shl(v128.and(place, i32x4.splat(0xffff)), 2),
    );
    const spare = i32x4.splat(i32(scratch + Scratch.discard));
    storeEach(choose(isUsed(at, count), i32x4.add(offsets, i32x4.splat(i32(pixels))), spare), encoded);
  }
}

function addBackdrop(sum: usize, weight: usize): void {
  v128.store(sum, mad(v128.load(Frame.backdrop), splatAt(weight), v128.load(sum)));
}

function addTo(sum: usize, color: v128): void {
  v128.store(sum, add(v128.load(sum), color));
}

/** A sum's fourth lane adds up the weights, and so becomes alpha. */
export function addToFilm(rays: usize, colors: usize, count: usize): void {
  const spare = i32x4.splat(i32(scratch + Scratch.discard));
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const sums = choose(isUsed(at, count), v128.load(rays + at, Queue.pixel), spare);
    const weight = v128.load(rays + at, Queue.weight);
    const red = mul(saturate(xAt(colors + at)), weight);
    const green = mul(saturate(yAt(colors + at)), weight);
    const blue = mul(saturate(zAt(colors + at)), weight);
    addTo(i32x4.extract_lane(sums, 0), firsts(red, green, blue, weight));
    addTo(i32x4.extract_lane(sums, 1), seconds(red, green, blue, weight));
    addTo(i32x4.extract_lane(sums, 2), thirds(red, green, blue, weight));
    addTo(i32x4.extract_lane(sums, 3), fourths(red, green, blue, weight));
  }
}
