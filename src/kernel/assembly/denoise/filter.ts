// An edge-avoiding a-trous wavelet filter, guided by variance as in Schied and others' SVGF. Each level averages 5x5 taps
// that are twice as far apart as the last one's. A tap counts for less the more it differs in normal, depth and albedo,
// and the more its light differs by more than noise would explain. So less is changed as the noise falls.
import { add, div, dot, exp2, greater, lesser, mad, mul, splat, sub } from "../lanes";
import { Denoiser, Frame, Plane } from "../layout";
import { squared } from "../physical/lanes";
import { DENOISER, fourAt, hasRow, planeBytes, putFour, rowAt } from "./planes";

/** Its plane comes after those of red, green and blue. */
const VARIANCE = 3;
/** How many times a tap's weight is halved, for each unit of a difference squared. That of light is in standard errors. */
const LIGHT_FALLOFF: f32 = 0.3;
const NORMAL_FALLOFF: f32 = 30;
const DEPTH_FALLOFF: f32 = 0.3;
const ALBEDO_FALLOFF: f32 = 12;
/** Each level is this much stricter about light than the last, since a wide blur shows more. */
const STRICTER: f32 = 1.4;

/** A row of the binomial kernel, 1 4 6 4 1 over 16. */
function tapWeight(offset: i32): f32 {
  return offset === 0 ? 0.375 : abs(offset) === 1 ? 0.25 : 0.0625;
}

/** The lesser of the depth's steps to two opposite neighbours, since the other may be across an edge. */
function slopeBetween(at: usize, before: usize, after: usize): v128 {
  const depth = fourAt(at, Plane.depth);
  return lesser(f32x4.abs(sub(fourAt(before, Plane.depth), depth)), f32x4.abs(sub(fourAt(after, Plane.depth), depth)));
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
        const weight = mul(fourAt(tap, Plane.isCovered), splat(tapWeight(down) * tapWeight(across)));
        sum = mad(fourAt(tap, Plane.otherLight + VARIANCE), weight, sum);
        total = add(total, weight);
      }
    }
    for (let channel = 0; channel < 3; channel++)
      putFour(at, Plane.light + channel, fourAt(at, Plane.otherLight + channel));
    // A pixel with one lucky path keeps its own large variance, which is what lets the filter flatten it.
    const own = fourAt(at, Plane.otherLight + VARIANCE);
    putFour(at, Plane.light + VARIANCE, greater(own, div(sum, total)));
    putFour(at, Plane.slope, add(slopeBetween(at, at - 4, at + 4), slopeBetween(at, above + x, below + x)));
  }
}

function gapAt(tap: usize, at: usize, plane: usize): v128 {
  return sub(v128.load(tap + plane), v128.load(at + plane));
}

/** How unlike two pixels' surfaces are, in halvings of the weight. */
function surfaceDistance(tap: usize, at: usize, bytes: usize, pixelsApart: f32): v128 {
  const x = gapAt(tap, at, Plane.normal * bytes);
  const y = gapAt(tap, at, (Plane.normal + 1) * bytes);
  const z = gapAt(tap, at, (Plane.normal + 2) * bytes);
  const expected = mad(
    v128.load(at + Plane.slope * bytes),
    splat(pixelsApart),
    mul(v128.load(at + Plane.depth * bytes), splat(2e-3)),
  );
  const step = div(gapAt(tap, at, Plane.depth * bytes), add(expected, splat(1e-9)));
  let change = splat(0);
  let albedos = splat(1e-9);
  for (let plane = Plane.albedo * bytes; plane < Plane.normal * bytes; plane += bytes) {
    change = add(change, f32x4.abs(gapAt(tap, at, plane)));
    albedos = add(albedos, add(v128.load(tap + plane), v128.load(at + plane)));
  }
  const byShape = mad(dot(x, y, z, x, y, z), splat(NORMAL_FALLOFF), mul(squared(step), splat(DEPTH_FALLOFF)));
  return mad(squared(div(change, albedos)), splat(ALBEDO_FALLOFF), byShape);
}

export function filterRow(row: i32): void {
  const level = load<i32>(DENOISER + Denoiser.level);
  const bytes = planeBytes();
  const from = (level % 2 ? Plane.otherLight : Plane.light) * bytes;
  const to = level % 2 ? Plane.light : Plane.otherLight;
  let strictness = splat(LIGHT_FALLOFF);
  for (let done = 0; done < level; done++) strictness = mul(strictness, splat(STRICTER));
  for (let x: usize = 0; x < 4 * load<usize>(Frame.width); x += 16) {
    const at = rowAt(row) + x;
    if (!v128.any_true(fourAt(at, Plane.isCovered))) continue;
    const albedoRed = fourAt(at, Plane.albedo);
    const albedoGreen = fourAt(at, Plane.albedo + 1);
    const albedoBlue = fourAt(at, Plane.albedo + 2);
    const perAlbedo = div(strictness, add(add(albedoRed, albedoGreen), add(albedoBlue, splat(1e-9))));
    const ownVariance = add(v128.load(at + from + VARIANCE * bytes), splat(1e-20));
    let red = splat(0);
    let green = splat(0);
    let blue = splat(0);
    let variance = splat(0);
    let total = splat(1e-9);
    for (let down = -2; down <= 2; down++) {
      if (!hasRow(row + (down << level))) continue;
      const middle = rowAt(row + (down << level)) + x;
      for (let across = -2; across <= 2; across++) {
        const tap = middle + 4 * (across << level);
        const gapRed = gapAt(tap, at, from);
        const gapGreen = gapAt(tap, at, from + bytes);
        const gapBlue = gapAt(tap, at, from + 2 * bytes);
        const tapVariance = v128.load(tap + from + VARIANCE * bytes);
        const gap = dot(albedoRed, albedoGreen, albedoBlue, squared(gapRed), squared(gapGreen), squared(gapBlue));
        const byLight = div(mul(gap, perAlbedo), add(ownVariance, tapVariance));
        const distance = add(
          byLight,
          surfaceDistance(tap, at, bytes, f32(max<i32>(abs<i32>(down), abs<i32>(across)) << level)),
        );
        const share = mul(v128.load(tap + Plane.isCovered * bytes), splat(tapWeight(down) * tapWeight(across)));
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
    const scale = div(fourAt(at, Plane.isCovered), total);
    putFour(at, to, mad(red, scale, v128.load(at + from)));
    putFour(at, to + 1, mad(green, scale, v128.load(at + from + bytes)));
    putFour(at, to + 2, mad(blue, scale, v128.load(at + from + 2 * bytes)));
    putFour(at, to + VARIANCE, mul(variance, squared(scale)));
  }
}
