// Adding light to the film, and turning its sums into colours that a screen can show.
import { add, choose, firsts, fourths, mix, mul, saturate, seconds, splat, sub, thirds } from "../lanes";
import { FILM_TILE_BYTES, Physical, Queue, Scratch, Tone } from "../layout";
import { scratch } from "../scratch";
import { isUsed, xAt, yAt, zAt } from "../shade/columns";
import { scaled } from "../vector";
import { positive } from "./lanes";

/** Far above any real light, and far below where sums would overflow. */
const BRIGHTEST: f32 = 1e20;

/** Adds red, green, blue and coverage to a pixel. A sample that is not a number, or is infinite, is dropped. */
export function expose(pixel: usize, light: v128): void {
  v128.store(pixel, add(v128.load(pixel), v128.and(positive(light), f32x4.lt(light, splat(BRIGHTEST)))));
}

/** Adds each ray's throughput times its colour, if `colors` is not 0, and its weight if it `covers` its pixel. */
export function exposeRun(rays: usize, colors: usize, covers: bool, count: usize): void {
  const spare = i32x4.splat(i32(scratch + Scratch.discard));
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const pixels = choose(isUsed(at, count), v128.load(rays + at, Queue.pixel), spare);
    const throughput = rays + Queue.throughput + at;
    const red = colors ? mul(xAt(colors + at), xAt(throughput)) : splat(0);
    const green = colors ? mul(yAt(colors + at), yAt(throughput)) : splat(0);
    const blue = colors ? mul(zAt(colors + at), zAt(throughput)) : splat(0);
    const weight = covers ? v128.load(rays + at, Queue.weight) : splat(0);
    expose(i32x4.extract_lane(pixels, 0), firsts(red, green, blue, weight));
    expose(i32x4.extract_lane(pixels, 1), seconds(red, green, blue, weight));
    expose(i32x4.extract_lane(pixels, 2), thirds(red, green, blue, weight));
    expose(i32x4.extract_lane(pixels, 3), fourths(red, green, blue, weight));
  }
}

/** Where Khronos's PBR Neutral curve starts to compress, and how strongly it whitens what it compresses. */
const KNEE: f32 = 0.76;
const WHITENING: f32 = 0.15;

/** Keeps a lit surface's own colour below the knee, by taking off the 4% that its reflection adds. */
function toneNeutral(color: v128): v128 {
  const red = f32x4.extract_lane(color, 0);
  const green = f32x4.extract_lane(color, 1);
  const blue = f32x4.extract_lane(color, 2);
  const least = min(red, min(green, blue));
  const offset: f32 = least < 0.08 ? least - 6.25 * least * least : 0.04;
  const peak = max(red, max(green, blue)) - offset;
  const dimmed = sub(color, splat(offset));
  if (peak < KNEE) return dimmed;
  const room: f32 = 1 - KNEE;
  const compressed: f32 = 1 - (room * room) / (peak + room - KNEE);
  return mix(splat(compressed), scaled(dimmed, compressed / peak), splat(1 / (WHITENING * (peak - compressed) + 1)));
}

/** Turns a tile's sums of light into means from 0 to 1. They stay multiplied by coverage, so the background is not toned. */
export function developTile(sums: usize): void {
  const isToned = load<i32>(Physical.tone) === Tone.neutral;
  for (let pixel = sums; pixel < sums + FILM_TILE_BYTES; pixel += 16) {
    const sum = v128.load(pixel);
    const weight = f32x4.extract_lane(sum, 3);
    if (weight === 0) {
      v128.store(pixel, splat(0));
      continue;
    }
    const color = scaled(sum, load<f32>(Physical.exposure) / weight);
    const coverage = min<f32>(1, weight * load<f32>(Physical.filmScale));
    v128.store(pixel, scaled(f32x4.replace_lane(saturate(isToned ? toneNeutral(color) : color), 3, 1), coverage));
  }
}
