// Before a region is blended, the depths of what is already drawn are noted. Afterwards it is laid over those pixels.
// Splats are trained on sRGB values, so unlike light they are blended as those.
import { bottomOf, distanceAt, hasEffect, leftOf, markTile, pixelOffset, rightOf, sampleOffset, topOf } from "../frame";
import {
  add,
  allW,
  allX,
  allY,
  allZ,
  choose,
  div,
  greater,
  laneNumbers,
  mad,
  mul,
  saturate,
  splat,
  sub,
  truncate,
} from "../lanes";
import { Effect, Frame, REGION_MARGIN, SplatPass, SplatRow, TILE_HEIGHT, TILE_WIDTH } from "../layout";
import { channel } from "../srgb";
import { sampleIn } from "./pass";

const NOT_PASSED: f32 = -1;

function keyOf(depth: f32): f32 {
  return depth > 0 ? distanceAt(depth) - load<f32>(Frame.near) : Infinity;
}

/** Notes the nearest surface, line or point at a pixel of the canvas, and how much of the pixel is covered. */
function findSurface(sample: usize, x: i32, y: i32): void {
  const aa = load<i32>(Frame.aa);
  let depth: f32 = 0;
  let covered: f32 = 0;
  for (let row = y * aa; row < (y + 1) * aa; row++) {
    for (let column = x * aa; column < (x + 1) * aa; column++) {
      const sampleDepth = load<f32>(load<usize>(Frame.depths) + sampleOffset(column, row));
      // Outside a mirror, its pass has infinite depths.
      if (sampleDepth === 0 || sampleDepth === Infinity) continue;
      depth = max(depth, sampleDepth);
      covered++;
    }
  }
  const isBehind = hasEffect(Effect.hiddenOnly);
  const drawn = load<f32>(load<usize>(Frame.pixelDepths) + pixelOffset(x, y));
  store<f32>(sample, isBehind ? keyOf(depth) : -1, SplatRow.leastKey);
  store<f32>(sample, Infinity, SplatRow.middleKey);
  store<f32>(sample, keyOf(isBehind ? drawn : max(depth, drawn)), SplatRow.surfaceKey);
  store<f32>(sample, drawn > 0 ? 1 : isBehind ? 0 : covered / f32(aa * aa), SplatRow.surfaceCoverage);
}

export function beginRegion(workspace: usize, region: v128): void {
  const aa = load<i32>(SplatPass.aa);
  const right = rightOf(region);
  for (let y = topOf(region) - REGION_MARGIN; y < bottomOf(region) + REGION_MARGIN; y++) {
    const isMargin = y < topOf(region) || y >= bottomOf(region);
    for (let x = leftOf(region) - REGION_MARGIN; x < right + 3; x += 4) {
      const pixels = sampleIn(workspace, region, x, y);
      const isInside = i32x4.lt_s(laneNumbers(), i32x4.splat(isMargin || x < leftOf(region) ? 0 : right - x));
      v128.store(pixels, splat(NOT_PASSED), SplatRow.surfaceTransmittance);
      v128.store(pixels, splat(0), SplatRow.surfaceCoverage);
      v128.store(pixels, splat(Infinity), SplatRow.surfaceKey);
      v128.store(pixels, splat(0), SplatRow.blue);
      v128.store(pixels, splat(0), SplatRow.green);
      v128.store(pixels, splat(0), SplatRow.red);
      v128.store(pixels, v128.and(splat(1), isInside), SplatRow.transmittance);
    }
    if (isMargin || load<i32>(SplatPass.isAlone)) continue;
    for (let x = leftOf(region); x < right; x++)
      findSurface(sampleIn(workspace, region, x, y), x / aa, y / aa - load<i32>(Frame.topRow));
  }
}

function toByte(value: v128): v128 {
  return truncate(mad(saturate(value), splat(255), splat(0.5)));
}

/**
 * Four pixels of the picture, under the splats. Where a surface covers part of one, the rest of it shows the background,
 * and the splats behind the surface take the place of that.
 */
function composite(sums: usize, pixels: v128): v128 {
  const left = v128.load(sums, SplatRow.transmittance);
  const coverage = v128.load(sums, SplatRow.surfaceCoverage);
  const passed = v128.load(sums, SplatRow.surfaceTransmittance);
  const isPassed = f32x4.ge(passed, splat(0));
  const reaching = choose(isPassed, passed, left);
  const behind = v128.and(isPassed, sub(mul(reaching, sub(splat(1), coverage)), left));
  const shown = mul(mul(reaching, channel(pixels, 3)), splat(1 / 255.0));
  const perLevel = mul(shown, splat(1 / 255.0));
  const background = v128.load(SplatPass.background);
  const alpha = add(add(sub(splat(1), reaching), shown), mul(behind, sub(splat(1), allW(background))));
  const scale = div(splat(1), greater(splat(1e-6), alpha));
  const red = sub(mad(channel(pixels, 0), perLevel, v128.load(sums, SplatRow.red)), mul(behind, allX(background)));
  const green = sub(mad(channel(pixels, 1), perLevel, v128.load(sums, SplatRow.green)), mul(behind, allY(background)));
  const blue = sub(mad(channel(pixels, 2), perLevel, v128.load(sums, SplatRow.blue)), mul(behind, allZ(background)));
  const low = v128.or(toByte(mul(red, scale)), i32x4.shl(toByte(mul(green, scale)), 8));
  const alphaByte = toByte(alpha);
  const blended = v128.or(low, v128.or(i32x4.shl(toByte(mul(blue, scale)), 16), i32x4.shl(alphaByte, 24)));
  return v128.and(blended, i32x4.gt_s(alphaByte, i32x4.splat(0)));
}

/** Averages the samples of each pixel, in place, and returns the region in pixels. */
function shrinkRegion(workspace: usize, region: v128): v128 {
  const aa = load<i32>(SplatPass.aa);
  if (aa === 1) return region;
  const shrunk = i32x4(leftOf(region) / aa, topOf(region) / aa, rightOf(region) / aa, bottomOf(region) / aa);
  for (let y = topOf(shrunk); y < bottomOf(shrunk); y++) {
    for (let x = leftOf(shrunk); x < rightOf(shrunk); x++) {
      averageSamples(sampleIn(workspace, region, x * aa, y * aa), aa, sampleIn(workspace, shrunk, x, y));
    }
  }
  return shrunk;
}

function averageSamples(first: usize, aa: i32, pixel: usize): void {
  const coverage = load<f32>(first, SplatRow.surfaceCoverage);
  let sums = splat(0);
  let reaching: f32 = 0;
  let middleKey: f32 = Infinity;
  for (let row = first; row < first + aa * SplatRow.size; row += SplatRow.size) {
    for (let sample = row; sample < row + 4 * aa; sample += 4) {
      const passed = load<f32>(sample, SplatRow.surfaceTransmittance);
      const left = load<f32>(sample, SplatRow.transmittance);
      middleKey = min(middleKey, load<f32>(sample, SplatRow.middleKey));
      // Where no splat lay behind the surface, the surface has not yet taken its part of the light.
      reaching += passed < 0 ? left : passed;
      const beyond: f32 = passed < 0 ? left * (1 - coverage) : left;
      sums = add(
        sums,
        f32x4(
          load<f32>(sample, SplatRow.red),
          load<f32>(sample, SplatRow.green),
          load<f32>(sample, SplatRow.blue),
          beyond,
        ),
      );
    }
  }
  sums = div(sums, splat(f32(aa * aa)));
  store<f32>(pixel, f32x4.extract_lane(sums, 0), SplatRow.red);
  store<f32>(pixel, f32x4.extract_lane(sums, 1), SplatRow.green);
  store<f32>(pixel, f32x4.extract_lane(sums, 2), SplatRow.blue);
  store<f32>(pixel, f32x4.extract_lane(sums, 3), SplatRow.transmittance);
  store<f32>(pixel, reaching / f32(aa * aa), SplatRow.surfaceTransmittance);
  store<f32>(pixel, middleKey, SplatRow.middleKey);
  store<f32>(pixel, coverage, SplatRow.surfaceCoverage);
}

export function endRegion(workspace: usize, samples: v128): void {
  const region = shrinkRegion(workspace, samples);
  const solid = load<f32>(SplatPass.solidTransmittance);
  for (let y = topOf(region); y < bottomOf(region); y++) {
    const row = y - load<i32>(Frame.topRow);
    for (let x = leftOf(region); x < rightOf(region); x += 4) {
      const sums = sampleIn(workspace, region, x, y);
      const isTouched = f32x4.lt(v128.load(sums, SplatRow.transmittance), splat(1));
      if (!v128.any_true(isTouched)) continue;
      const pixels = load<usize>(Frame.pixels) + pixelOffset(x, row);
      v128.store(pixels, choose(isTouched, composite(sums, v128.load(pixels)), v128.load(pixels)));
      markTile(x / TILE_WIDTH, row / TILE_HEIGHT);
    }
    for (let x = leftOf(region); solid > 0 && x < rightOf(region); x++) {
      const sums = sampleIn(workspace, region, x, y);
      const passed = load<f32>(sums, SplatRow.surfaceTransmittance);
      if ((passed < 0 ? load<f32>(sums, SplatRow.transmittance) : passed) >= solid) continue;
      const depth = load<usize>(Frame.pixelDepths) + pixelOffset(x, row);
      store<f32>(depth, max(load<f32>(depth), distanceAt(load<f32>(sums, SplatRow.middleKey) + load<f32>(Frame.near))));
    }
  }
}
