// Ambient occlusion from depths alone: how far the horizon rises above the surface's own slope, in sixteen directions.
// Every texel takes the same steps, so there is no noise to crawl, and four neighbours are read with one load.

import { sampleOffset } from "../frame";
import { add, choose, div, greater, lesser, mad, mul, splat, splatAt, sub } from "../lanes";
import { Frame, HORIZON_LINES, HorizonLine, HorizonStep, OCCLUSION_ROWS, OcclusionMap } from "../layout";
import { solidDepth } from "./solid";

/** A surface that lets less than half of the light through hides the sky. */
const LEAST_OPACITY: f32 = 0.5;
/** A rise smaller than this is the rounding of a curve into facets. */
const LEAST_RISE: f32 = 0.1;
/** From the mean rise to the fraction of light that is lost, and the most that can be. */
const STRENGTH: f32 = 3.9;
const DARKEST: f32 = 0.85;
/** What stands this many radii in front of a surface counts for half, and nothing for less than `LEAST_WEIGHT`. */
const HALF_HEIGHT: f32 = 3;
const LEAST_WEIGHT: f32 = 0.4;

/** How much greater the depth is for a point one texel's height nearer. */
export function depthPerTexel(depth: v128): v128 {
  return mad(depth, splatAt(OcclusionMap.texelSpread), splatAt(OcclusionMap.texelSize));
}

/** Fills some rows of the map's depths, from one sample of each pixel. */
export function copyDepthRows(job: i32): void {
  const aa = load<i32>(Frame.aa);
  const width = load<i32>(OcclusionMap.width);
  const end = min((job + 1) * OCCLUSION_ROWS, load<i32>(OcclusionMap.height));
  const mayBeClear = load<bool>(OcclusionMap.hasGlass);
  for (let row = job * OCCLUSION_ROWS; row < end; row++) {
    const to = load<usize>(OcclusionMap.depths) + row * load<i32>(OcclusionMap.stride);
    const y = row * aa + aa / 2;
    const from = load<usize>(Frame.depths) + sampleOffset(aa / 2, y);
    for (let column = 0; column < width; column++) {
      const depth = mayBeClear
        ? solidDepth(column * aa + aa / 2, y, LEAST_OPACITY, true)
        : load<f32>(from + 4 * aa * column);
      store<f32>(to + 4 * column, depth);
    }
  }
}

/** Finds the occlusion of some rows. If it is to be smoothed, this does so along them. */
export function occludeRows(job: i32): void {
  const first = load<i32>(OcclusionMap.firstRow) + job * OCCLUSION_ROWS;
  const end = min(first + OCCLUSION_ROWS, load<i32>(OcclusionMap.endRow));
  const isSmoothed = load<i32>(OcclusionMap.smoothing) > 0;
  const depths = load<usize>(OcclusionMap.depths);
  const rough = load<usize>(OcclusionMap.rough);
  for (let row = first; row < end; row++) {
    const start = row * load<i32>(OcclusionMap.stride);
    const rowEnd = start + 4 * load<i32>(OcclusionMap.width);
    for (let at = start; at < rowEnd; at += 16) {
      const depth = v128.load(depths + at);
      if (!v128.any_true(depth)) continue;
      const occlusion = occlusionAt(depths + at, depth);
      if (isSmoothed) v128.store(rough + at, occlusion);
      else putTexels(at, depth, occlusion);
    }
    for (let at = start; isSmoothed && at < rowEnd; at += 16) {
      if (v128.any_true(v128.load(depths + at)))
        v128.store(load<usize>(OcclusionMap.halfSmooth) + at, smoothed(rough + at, depths + at, 4));
    }
  }
}

/** Smooths some rows down the columns. */
export function smoothOcclusionRows(job: i32): void {
  const stride = load<i32>(OcclusionMap.stride);
  const first = load<i32>(OcclusionMap.firstRow) + job * OCCLUSION_ROWS;
  const end = min(first + OCCLUSION_ROWS, load<i32>(OcclusionMap.endRow));
  const depths = load<usize>(OcclusionMap.depths);
  for (let row = first; row < end; row++) {
    for (let at = row * stride; at < row * stride + 4 * load<i32>(OcclusionMap.width); at += 16) {
      const depth = v128.load(depths + at);
      if (v128.any_true(depth))
        putTexels(at, depth, smoothed(load<usize>(OcclusionMap.halfSmooth) + at, depths + at, stride));
    }
  }
}

/** `at` is the offset of four texels' depths. */
function putTexels(at: i32, depth: v128, occlusion: v128): void {
  const texels = load<usize>(OcclusionMap.texels) + 2 * at;
  v128.store(texels, v128.shuffle<f32>(depth, occlusion, 0, 4, 1, 5));
  v128.store(texels, v128.shuffle<f32>(depth, occlusion, 2, 6, 3, 7), 16);
}

/**
 * Each step of the search draws a faint copy of whatever it finds, and those show as bands unless they are blended.
 * Neighbours count in opposite pairs, and only while their depths are in line with the texel's, so edges stay sharp.
 */
function smoothed(values: usize, depths: usize, step: i32): v128 {
  const reach = load<i32>(OcclusionMap.smoothing);
  const depth = v128.load(depths);
  const perBend = div(splat(-1), depthPerTexel(depth));
  let total = splat(f32(reach + 1));
  let sum = mul(v128.load(values), total);
  let isInLine = f32x4.gt(depth, splat(0));
  for (let away = 1; away <= reach; away++) {
    const bend = sub(add(v128.load(depths + away * step), v128.load(depths - away * step)), add(depth, depth));
    const flatness = mad(f32x4.abs(bend), perBend, splat(f32(away)));
    isInLine = v128.and(isInLine, f32x4.gt(flatness, splat(0)));
    const weight = v128.and(isInLine, mul(flatness, splat(f32(reach + 1 - away) / f32(away))));
    sum = mad(add(v128.load(values + away * step), v128.load(values - away * step)), weight, sum);
    total = add(total, add(weight, weight));
  }
  return div(sum, total);
}

/** About the angle of a slope, in right angles. */
function angleOf(height: v128, run: v128): v128 {
  return div(height, add(run, f32x4.abs(height)));
}

function occlusionAt(texel: usize, depth: v128): v128 {
  const isCovered = f32x4.gt(depth, splat(0));
  const perTexel = depthPerTexel(choose(isCovered, depth, splat(1)));
  const fading = div(splat(-0.5 / (HALF_HEIGHT * load<f32>(OcclusionMap.radius))), perTexel);
  let sum = splat(0);
  for (let index = 0; index < HORIZON_LINES; index++) {
    sum = add(sum, riseAlong(OcclusionMap.lines + index * HorizonLine.size, texel, depth, perTexel, fading));
  }
  // This levels off as 1 - exp(-x) does, so that a deep hole is dark and still has a shape.
  const amount = mul(sum, splat((0.5 * STRENGTH) / f32(HORIZON_LINES)));
  const kept = div(splat(1), mad(amount, mad(amount, splat(1), splat(1)), splat(1)));
  return v128.and(isCovered, lesser(splat(DARKEST), sub(splat(1), kept)));
}

/** How far the horizon stands above the surface, summed over both ends of a line. */
function riseAlong(line: usize, texel: usize, depth: v128, perTexel: v128, fading: v128): v128 {
  let step = line + HorizonLine.steps;
  const end = step + load<i32>(line, HorizonLine.stepCount) * HorizonStep.size;
  const nearest = load<i32>(step, HorizonStep.offset);
  const climbAhead = sub(v128.load(texel + nearest), depth);
  const climbBehind = sub(depth, v128.load(texel - nearest));
  // The surface's own slope is the gentlest between those on its two sides. Nothing flat or convex rises above that.
  const gentlest = lesser(greater(splat(0), lesser(climbAhead, climbBehind)), greater(climbAhead, climbBehind));
  const levelAhead = add(angleOf(gentlest, mul(perTexel, splatAt(step + HorizonStep.distance))), splat(LEAST_RISE));
  const levelBehind = sub(splat(2 * LEAST_RISE), levelAhead);

  let ahead = splat(0);
  let behind = splat(0);
  do {
    const offset = load<i32>(step, HorizonStep.offset);
    const run = mul(perTexel, splatAt(step + HorizonStep.distance));
    const nearness = splatAt(step + HorizonStep.nearness);
    const heightAhead = sub(v128.load(texel + offset), depth);
    const heightBehind = sub(v128.load(texel - offset), depth);
    // Against a positive float, any other orders as its bits do.
    ahead = i32x4.max_s(ahead, mul(rise(heightAhead, run, levelAhead, fading), nearness));
    behind = i32x4.max_s(behind, mul(rise(heightBehind, run, levelBehind, fading), nearness));
    step += HorizonStep.size;
  } while (step < end);
  return add(ahead, behind);
}

function rise(height: v128, run: v128, level: v128, fading: v128): v128 {
  const weight = i32x4.min_s(i32x4.max_s(mad(height, fading, splat(1)), splat(LEAST_WEIGHT)), splat(1));
  return mul(sub(angleOf(height, run), level), weight);
}
