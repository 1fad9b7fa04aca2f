// An edge-avoiding a-trous wavelet filter, guided by variance as in Schied and others' SVGF. Each level averages 5x5 taps
// that are twice as far apart as the last one's. A tap counts for less the more it differs in normal, depth and albedo,
// and the more its light differs by more than noise would explain. So less is changed as the noise falls.

import { add, div, dot, exp2, greater, lesser, mad, mul, splat, sub } from "../lanes";
import { Denoiser, FilterPlane, Frame } from "../layout";
import { squared } from "../physical/lanes";
import { fourAt, hasRow, planeBytes, putFour, rowAt } from "./planes";

/** Its plane comes after those of red, green and blue. */
const VARIANCE = 3;
/** How many times a tap's weight is halved, for each unit of a difference squared. That of light is in standard errors. */
const LIGHT_FALLOFF: f32 = 0.3;
const NORMAL_FALLOFF: f32 = 30;
const DEPTH_FALLOFF: f32 = 0.3;
const ALBEDO_FALLOFF: f32 = 12;
/** Each level is this much stricter about light than the last, since a wide blur shows more. */
const STRICTER: f32 = 1.4;
/** A standard error of this fraction of the light is about half a level of 255 at white, and less below. */
const UNSEEN_ERROR: f32 = 0.005;

/** A row of the binomial kernel, 1 4 6 4 1 over 16. */
function tapWeight(offset: i32): f32 {
  return offset === 0 ? 0.375 : abs(offset) === 1 ? 0.25 : 0.0625;
}

/** The lesser of the depth's steps to two opposite neighbours, since the other may be across an edge. */
function slopeBetween(at: usize, before: usize, after: usize): v128 {
  const depth = fourAt(at, FilterPlane.depth);
  return lesser(
    f32x4.abs(sub(fourAt(before, FilterPlane.depth), depth)),
    f32x4.abs(sub(fourAt(after, FilterPlane.depth), depth)),
  );
}

/** A variance from a few paths is noisy itself, so it is averaged over 3x3 pixels. Also finds the slopes. */
export function spreadVarianceRow(row: i32): void {
  const above = rowAt(hasRow(row - 1) ? row - 1 : hasRow(row + 1) ? row + 1 : row);
  const below = hasRow(row + 1) ? rowAt(row + 1) : above;
  for (let x: usize = 0; x < 4 * load<usize>(Frame.width); x += 16) {
    const at = rowAt(row) + x;
    let sum = splat(0);
    let total = splat(1e-9);
    for (let down = -1; down <= 1; down++) {
      for (let across = -1; across <= 1; across++) {
        const tap = (down < 0 ? above + x : down > 0 ? below + x : at) + 4 * across;
        const weight = mul(fourAt(tap, FilterPlane.isCovered), splat(tapWeight(down) * tapWeight(across)));
        sum = mad(fourAt(tap, FilterPlane.otherLight + VARIANCE), weight, sum);
        total = add(total, weight);
      }
    }
    for (let channel = 0; channel < 3; channel++)
      putFour(at, FilterPlane.light + channel, fourAt(at, FilterPlane.otherLight + channel));
    // A pixel with one lucky path keeps its own large variance, which is what lets the filter flatten it.
    const own = fourAt(at, FilterPlane.otherLight + VARIANCE);
    putFour(at, FilterPlane.light + VARIANCE, greater(own, div(sum, total)));
    putFour(at, FilterPlane.slope, add(slopeBetween(at, at - 4, at + 4), slopeBetween(at, above + x, below + x)));
  }
}

function gapAt(tap: usize, at: usize, plane: usize): v128 {
  return sub(v128.load(tap + plane), v128.load(at + plane));
}

/** How unlike two pixels' surfaces are, in halvings of the weight. */
function surfaceDistance(tap: usize, at: usize, bytes: usize, ownAlbedo: v128, pixelsApart: f32): v128 {
  const x = gapAt(tap, at, FilterPlane.normal * bytes);
  const y = gapAt(tap, at, (FilterPlane.normal + 1) * bytes);
  const z = gapAt(tap, at, (FilterPlane.normal + 2) * bytes);
  const expected = mad(
    v128.load(at + FilterPlane.slope * bytes),
    splat(pixelsApart),
    mul(v128.load(at + FilterPlane.depth * bytes), splat(2e-3)),
  );
  const step = div(gapAt(tap, at, FilterPlane.depth * bytes), add(expected, splat(1e-9)));
  const red = FilterPlane.albedo * bytes;
  const green = red + bytes;
  const blue = green + bytes;
  const change = add(
    add(f32x4.abs(gapAt(tap, at, red)), f32x4.abs(gapAt(tap, at, green))),
    f32x4.abs(gapAt(tap, at, blue)),
  );
  const albedos = add(add(v128.load(tap + red), v128.load(tap + green)), add(v128.load(tap + blue), ownAlbedo));
  const byShape = mad(dot(x, y, z, x, y, z), splat(NORMAL_FALLOFF), mul(squared(step), splat(DEPTH_FALLOFF)));
  return mad(squared(div(change, albedos)), splat(ALBEDO_FALLOFF), byShape);
}

/** Whether four pixels need no more filtering. */
function areClean(at: usize, light: i32): bool {
  const red = fourAt(at, FilterPlane.albedo);
  const green = fourAt(at, FilterPlane.albedo + 1);
  const blue = fourAt(at, FilterPlane.albedo + 2);
  const squares = dot(
    red,
    green,
    blue,
    squared(fourAt(at, light)),
    squared(fourAt(at, light + 1)),
    squared(fourAt(at, light + 2)),
  );
  const variance = mul(fourAt(at, light + VARIANCE), add(add(red, green), blue));
  // A black pixel is not clean, since its paths may all have missed the light.
  const isNoisy = f32x4.ge(variance, mul(squares, splat(UNSEEN_ERROR * UNSEEN_ERROR)));
  return !v128.any_true(v128.and(isNoisy, fourAt(at, FilterPlane.isCovered)));
}

export function filterRow(row: i32): void {
  const level = load<i32>(Denoiser.level);
  const bytes = planeBytes();
  const light = level % 2 ? FilterPlane.otherLight : FilterPlane.light;
  const from = light * bytes;
  const to = level % 2 ? FilterPlane.light : FilterPlane.otherLight;
  let strictness = splat(LIGHT_FALLOFF);
  for (let done = 0; done < level; done++) strictness = mul(strictness, splat(STRICTER));
  for (let x: usize = 0; x < 4 * load<usize>(Frame.width); x += 16) {
    const at = rowAt(row) + x;
    if (!v128.any_true(fourAt(at, FilterPlane.isCovered))) continue;
    if (areClean(at, light)) {
      for (let plane = 0; plane <= VARIANCE; plane++) putFour(at, to + plane, fourAt(at, light + plane));
      continue;
    }
    const albedoRed = fourAt(at, FilterPlane.albedo);
    const albedoGreen = fourAt(at, FilterPlane.albedo + 1);
    const albedoBlue = fourAt(at, FilterPlane.albedo + 2);
    const ownAlbedo = add(add(albedoRed, albedoGreen), add(albedoBlue, splat(1e-9)));
    const perAlbedo = div(strictness, ownAlbedo);
    const ownVariance = add(v128.load(at + from + VARIANCE * bytes), splat(1e-20));
    let red = splat(0);
    let green = splat(0);
    let blue = splat(0);
    // A pixel does not differ from itself, so its own tap needs no work.
    let total = splat(tapWeight(0) * tapWeight(0));
    let variance = mul(fourAt(at, light + VARIANCE), squared(total));
    for (let down = -2; down <= 2; down++) {
      if (!hasRow(row + (down << level))) continue;
      const middle = rowAt(row + (down << level)) + x;
      // The four corners weigh too little to be worth their time.
      const reach = abs(down) === 2 ? 1 : 2;
      for (let across = -reach; across <= reach; across++) {
        const tap = middle + 4 * (across << level);
        const isCovered = v128.load(tap + FilterPlane.isCovered * bytes);
        if (tap === at || !v128.any_true(isCovered)) continue;
        const gapRed = gapAt(tap, at, from);
        const gapGreen = gapAt(tap, at, from + bytes);
        const gapBlue = gapAt(tap, at, from + 2 * bytes);
        const tapVariance = v128.load(tap + from + VARIANCE * bytes);
        const gap = dot(albedoRed, albedoGreen, albedoBlue, squared(gapRed), squared(gapGreen), squared(gapBlue));
        const byLight = div(mul(gap, perAlbedo), add(ownVariance, tapVariance));
        const distance = add(
          byLight,
          surfaceDistance(tap, at, bytes, ownAlbedo, f32(max<i32>(abs<i32>(down), abs<i32>(across)) << level)),
        );
        const share = mul(isCovered, splat(tapWeight(down) * tapWeight(across)));
        // Tiny floats are slow, so a weight that is next to nothing becomes nothing.
        const weight = v128.and(
          mul(share, exp2(f32x4.neg(lesser(splat(16), distance)))),
          f32x4.lt(distance, splat(16)),
        );
        red = mad(gapRed, weight, red);
        green = mad(gapGreen, weight, green);
        blue = mad(gapBlue, weight, blue);
        variance = mad(tapVariance, squared(weight), variance);
        total = add(total, weight);
      }
    }
    const scale = div(fourAt(at, FilterPlane.isCovered), total);
    putFour(at, to, mad(red, scale, v128.load(at + from)));
    putFour(at, to + 1, mad(green, scale, v128.load(at + from + bytes)));
    putFour(at, to + 2, mad(blue, scale, v128.load(at + from + 2 * bytes)));
    putFour(at, to + VARIANCE, mul(variance, squared(scale)));
  }
}
