// The last stage of both ways through shading: from the samples' colours to the picture.

import { choose, firsts, fourths, mul, saturate, seconds, thirds } from "../lanes";
import { Frame, Queue, Scratch } from "../layout";
import { scratch } from "../scratch";
import { encodeOpaque } from "../srgb";
import { addTo } from "../vector";
import { isUsed, xAt, yAt, zAt } from "./columns";

function pixelOf(place: u32): usize {
  return load<usize>(Frame.pixels) + (place >>> 16) * load<usize>(Frame.pixelStride) + 4 * (place & 0xffff);
}

/** Where one sample is all that a pixel shows, its colour is encoded at once. */
export function paintPixels(rays: usize, colors: usize, count: usize): void {
  const places = rays + Queue.place;
  const loose = scratch + Scratch.lanes;
  let at: usize = 0;
  do {
    const first = load<u32>(places + at);
    const last = load<u32>(places + at + 12);
    const encoded = encodeOpaque(xAt(colors + at), yAt(colors + at), zAt(colors + at));
    // Samples are queued in order, so four that span four places lie side by side.
    if (last - first === 3 && at + 16 <= 4 * count) {
      v128.store(pixelOf(first), encoded);
    } else {
      v128.store(loose, encoded);
      for (let lane: usize = 0; lane < 16 && at + lane < 4 * count; lane += 4)
        store<u32>(pixelOf(load<u32>(places + at + lane)), load<u32>(loose + lane));
    }
    at += 16;
  } while (at < 4 * count);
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
