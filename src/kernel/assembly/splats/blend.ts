// Adds splats to a region from front to back: each gives a sample its colour times alpha times the light still let through.

import { add, choose, laneNumbers, mad, mul, splat, splatAt, sub, toFloats } from "../lanes";
import { LEAST_TRANSMITTANCE, MOST_ALPHA, SortEntry, SplatBatch, SplatPass, SplatRow, SplatWorkspace } from "../layout";
import { sampleIn } from "./pass";

// exp(-m / 2) is within 0.003 of ((FALLOFF_SCALE m - FALLOFF_OFFSET)² + FALLOFF_FLOOR)^8, as far as any splat is drawn.
export const FALLOFF_SCALE: f32 = 0.03897448;
const FALLOFF_OFFSET: f32 = 0.78805736;
const FALLOFF_FLOOR: f32 = 0.37865431;

function falloff(shifted: v128): v128 {
  const root = mad(shifted, shifted, splat(FALLOFF_FLOOR));
  const square = mul(root, root);
  const fourth = mul(square, square);
  return mul(fourth, fourth);
}

/** Returns the transmittance for a splat. At the first one behind a sample's surface, that surface's coverage is taken off. */
function passSurface(samples: usize, transmittance: v128, key: v128, isDrawn: v128): v128 {
  const surfaceKey = v128.load(samples, SplatRow.surfaceKey);
  const isBehind = v128.and(f32x4.gt(key, surfaceKey), isDrawn);
  if (!v128.any_true(isBehind)) return transmittance;
  const before = choose(isBehind, transmittance, v128.load(samples, SplatRow.surfaceTransmittance));
  v128.store(samples, before, SplatRow.surfaceTransmittance);
  v128.store(samples, choose(isBehind, splat(Infinity), surfaceKey), SplatRow.surfaceKey);
  return sub(transmittance, v128.and(isBehind, mul(transmittance, v128.load(samples, SplatRow.surfaceCoverage))));
}

function noteMiddle(samples: usize, before: v128, key: v128, isDrawn: v128): void {
  const isInFront = v128.and(f32x4.gt(before, splat(0.5)), isDrawn);
  v128.store(samples, choose(isInFront, key, v128.load(samples, SplatRow.middleKey)), SplatRow.middleKey);
}

/** Adds a colour to four samples, of which `before` is the transmittance. */
function addColor(samples: usize, before: v128, alpha: v128, red: v128, green: v128, blue: v128): void {
  const weight = mul(alpha, before);
  const after = sub(before, weight);
  v128.store(samples, mad(blue, weight, v128.load(samples, SplatRow.blue)), SplatRow.blue);
  v128.store(samples, mad(green, weight, v128.load(samples, SplatRow.green)), SplatRow.green);
  v128.store(samples, mad(red, weight, v128.load(samples, SplatRow.red)), SplatRow.red);
  v128.store(samples, v128.and(after, f32x4.ge(after, splat(LEAST_TRANSMITTANCE))), SplatRow.transmittance);
}

function addToBlock(
  samples: usize,
  shifted: v128,
  cutoff: v128,
  opacity: v128,
  red: v128,
  green: v128,
  blue: v128,
): void {
  const alpha = v128.and(mul(falloff(shifted), opacity), f32x4.lt(shifted, cutoff));
  addColor(samples, v128.load(samples, SplatRow.transmittance), alpha, red, green, blue);
}

/** At a terminal's size nearly all splats fit a block, which takes no loop. Returns the first from `at` that does not. */
function blendBlocks(at: usize, end: usize): usize {
  const laneColumns = toFloats(laneNumbers());
  for (; at < end; at += 4) {
    const block = load<usize>(at, SplatBatch.block);
    if (block === 0) break;
    const dx = add(v128.load32_splat(at, SplatBatch.blockX), laneColumns);
    const dy = v128.load32_splat(at, SplatBatch.blockY);
    const red = v128.load32_splat(at, SplatBatch.red);
    const green = v128.load32_splat(at, SplatBatch.green);
    const blue = v128.load32_splat(at, SplatBatch.blue);
    const opacity = v128.load32_splat(at, SplatBatch.opacity);
    const cutoff = sub(v128.load32_splat(at, SplatBatch.cutoff), splat(FALLOFF_OFFSET));
    const conicYY = v128.load32_splat(at, SplatBatch.conicYY);
    const constant = sub(mul(mul(dx, dx), v128.load32_splat(at, SplatBatch.conicXX)), splat(FALLOFF_OFFSET));
    const curved = mul(conicYY, dy);
    const slope = mad(dx, v128.load32_splat(at, SplatBatch.conicXY), curved);
    // From row to row by forward differences.
    const stepChange = add(conicYY, conicYY);
    let step = add(add(slope, curved), conicYY);
    let shifted = mad(slope, dy, constant);
    addToBlock(block, shifted, cutoff, opacity, red, green, blue);
    shifted = add(shifted, step);
    addToBlock(block + SplatRow.size, shifted, cutoff, opacity, red, green, blue);
    step = add(step, stepChange);
    shifted = add(shifted, step);
    addToBlock(block + 2 * SplatRow.size, shifted, cutoff, opacity, red, green, blue);
    shifted = add(shifted, add(step, stepChange));
    addToBlock(block + 3 * SplatRow.size, shifted, cutoff, opacity, red, green, blue);
  }
  return at;
}

export function blendBatch(entries: usize, count: usize, workspace: usize, region: v128): void {
  const batch = workspace + SplatWorkspace.batch;
  const origin = sampleIn(workspace, region, 0, 0);
  const isPlain = load<i32>(SplatPass.isAlone) !== 0;
  const end = batch + 4 * count;
  for (let at = batch; at < end; at += 4) {
    if (isPlain && load<usize>(at, SplatBatch.block) !== 0) at = blendBlocks(at, end);
    if (at < end) blendOne(at, entries + ((at - batch) / 4) * SortEntry.size, origin);
  }
}

/** `origin` is where the picture's first sample would be among the region's. */
function blendOne(at: usize, entry: usize, origin: usize): void {
  const isAlone = load<i32>(SplatPass.isAlone) !== 0;
  const needsDepths = load<f32>(SplatPass.solidTransmittance) > 0;
  const laneColumns = toFloats(laneNumbers());
  const top = load<i32>(at, SplatBatch.top);
  const bottom = load<i32>(at, SplatBatch.bottom);
  const right = load<i32>(at, SplatBatch.right);
  if (top >= bottom) return;
  const red = v128.load32_splat(at, SplatBatch.red);
  const green = v128.load32_splat(at, SplatBatch.green);
  const blue = v128.load32_splat(at, SplatBatch.blue);
  const opacity = v128.load32_splat(at, SplatBatch.opacity);
  const cutoff = sub(v128.load32_splat(at, SplatBatch.cutoff), splat(FALLOFF_OFFSET));
  const conicYY = v128.load32_splat(at, SplatBatch.conicYY);
  const centerY = v128.load32_splat(at, SplatBatch.y);
  for (let x = load<i32>(at, SplatBatch.left); x < right; x += 4) {
    const dx = sub(add(splat(f32(x)), laneColumns), v128.load32_splat(at, SplatBatch.x));
    const constant = sub(mul(mul(dx, dx), v128.load32_splat(at, SplatBatch.conicXX)), splat(FALLOFF_OFFSET));
    const linear = mul(dx, v128.load32_splat(at, SplatBatch.conicXY));
    let y = splat(f32(top));
    const end = origin + bottom * SplatRow.size + 4 * x;
    for (let samples = origin + top * SplatRow.size + 4 * x; samples < end; samples += SplatRow.size) {
      const dy = sub(y, centerY);
      y = add(y, splat(1));
      let before = v128.load(samples, SplatRow.transmittance);
      if (!v128.any_true(before)) continue;
      const shifted = mad(mad(conicYY, dy, linear), dy, constant);
      let isDrawn = f32x4.lt(shifted, cutoff);
      if (!isAlone) {
        const key = splatAt(entry + SortEntry.key);
        if (needsDepths) isDrawn = v128.and(isDrawn, f32x4.gt(key, v128.load(samples, SplatRow.leastKey)));
        before = passSurface(samples, before, key, isDrawn);
        if (needsDepths) noteMiddle(samples, before, key, isDrawn);
      }
      const alpha = v128.and(i32x4.min_s(mul(falloff(shifted), opacity), splat(MOST_ALPHA)), isDrawn);
      addColor(samples, before, alpha, red, green, blue);
    }
  }
}
