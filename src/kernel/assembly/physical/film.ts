// Adding light to the film, and turning its sums into colours that a screen can show.

import {
  add,
  choose,
  div,
  firsts,
  fourths,
  greater,
  lesser,
  mad,
  mul,
  saturate,
  seconds,
  splat,
  splatAt,
  sub,
  thirds,
} from "../lanes";
import { BRIGHTEST, FILM_TILE_BYTES, Physical, Queue, Scratch, TONE_KNEE, Tone, WHITENING } from "../layout";
import { scratch } from "../scratch";
import { isUsed, xAt, yAt, zAt } from "../shade/columns";
import { addTo } from "../vector";
import { complement, positive, squared } from "./lanes";

/** Adds red, green, blue and coverage to a pixel. A sample that is not a number, or is infinite, is dropped. */
export function expose(pixel: usize, light: v128): void {
  addTo(pixel, v128.and(positive(light), f32x4.lt(light, splat(BRIGHTEST))));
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

/**
 * Turns four pixels' sums of light into means from 0 to 1. They stay multiplied by coverage, so the background is not
 * toned. The curve keeps a lit surface's own colour below the knee, by taking off the 4% that its reflection adds.
 */
function developFour(sums: usize): void {
  const d = v128.load(sums, 48);
  const c = v128.load(sums, 32);
  const b = v128.load(sums, 16);
  const a = v128.load(sums);
  const weight = fourths(a, b, c, d);
  const perWeight = v128.and(div(splatAt(Physical.exposure), weight), f32x4.ne(weight, splat(0)));
  let red = mul(firsts(a, b, c, d), perWeight);
  let green = mul(seconds(a, b, c, d), perWeight);
  let blue = mul(thirds(a, b, c, d), perWeight);
  if (load<i32>(Physical.tone) === Tone.neutral) {
    const least = lesser(red, lesser(green, blue));
    const offset = choose(f32x4.lt(least, splat(0.08)), mad(squared(least), splat(-6.25), least), splat(0.04));
    const peak = greater(splat(TONE_KNEE), sub(greater(red, greater(green, blue)), offset));
    const compressed = complement(div(splat((1 - TONE_KNEE) * (1 - TONE_KNEE)), add(peak, splat(1 - 2 * TONE_KNEE))));
    const unwhitened = div(splat(1), mad(sub(peak, compressed), splat(WHITENING), splat(1)));
    const scale = mul(div(compressed, peak), unwhitened);
    const white = mul(compressed, complement(unwhitened));
    red = mad(sub(red, offset), scale, white);
    green = mad(sub(green, offset), scale, white);
    blue = mad(sub(blue, offset), scale, white);
  }
  const coverage = lesser(splat(1), mul(weight, splatAt(Physical.filmScale)));
  red = mul(saturate(red), coverage);
  green = mul(saturate(green), coverage);
  blue = mul(saturate(blue), coverage);
  v128.store(sums, fourths(red, green, blue, coverage), 48);
  v128.store(sums, thirds(red, green, blue, coverage), 32);
  v128.store(sums, seconds(red, green, blue, coverage), 16);
  v128.store(sums, firsts(red, green, blue, coverage));
}

export function developTile(sums: usize): void {
  for (let four = sums; four < sums + FILM_TILE_BYTES; four += 64) {
    const either = v128.or(
      v128.or(v128.load(four, 48), v128.load(four, 32)),
      v128.or(v128.load(four, 16), v128.load(four)),
    );
    if (v128.any_true(either)) developFour(four);
  }
}
