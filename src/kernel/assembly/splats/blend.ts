// Adds splats to a region from front to back: each gives a pixel its colour times alpha times the light still let through.
import { add, choose, laneNumbers, mad, mul, splat, splatAt, sub, toFloats } from "../lanes";
import { SortEntry, SplatBatch, SplatPass, SplatRow, SplatWorkspace } from "../layout";
import { passInt, pixelIn } from "./pass";

// exp(-m / 2) is within 0.003 of ((FALLOFF_SCALE m - FALLOFF_OFFSET)² + FALLOFF_FLOOR)^8, as far as any splat is drawn.
export const FALLOFF_SCALE: f32 = 0.03897448;
const FALLOFF_OFFSET: f32 = 0.78805736;
const FALLOFF_FLOOR: f32 = 0.37865431;

const MOST_ALPHA: f32 = 0.99;
/** A pixel that lets less light through than this is finished. It is then given none, so that skipping it changes nothing. */
const LEAST_TRANSMITTANCE: f32 = 1 / 512.0;

function falloff(shifted: v128): v128 {
  const root = mad(shifted, shifted, splat(FALLOFF_FLOOR));
  const square = mul(root, root);
  const fourth = mul(square, square);
  return mul(fourth, fourth);
}

/** The first splat to lie behind a pixel's surface finds that the surface has taken its part of the light. */
function passSurface(pixels: usize, transmittance: v128, key: v128, isDrawn: v128): v128 {
  const surfaceKey = v128.load(pixels, SplatRow.surfaceKey);
  const isBehind = v128.and(f32x4.gt(key, surfaceKey), isDrawn);
  if (!v128.any_true(isBehind)) return transmittance;
  const before = choose(isBehind, transmittance, v128.load(pixels, SplatRow.surfaceTransmittance));
  v128.store(pixels, before, SplatRow.surfaceTransmittance);
  v128.store(pixels, choose(isBehind, splat(Infinity), surfaceKey), SplatRow.surfaceKey);
  return sub(transmittance, v128.and(isBehind, mul(transmittance, v128.load(pixels, SplatRow.surfaceCoverage))));
}

function notePicked(pixels: usize, before: v128, after: v128, id: v128): void {
  const isHalved = v128.and(f32x4.gt(before, splat(0.5)), f32x4.le(after, splat(0.5)));
  v128.store(pixels, choose(isHalved, id, v128.load(pixels, SplatRow.picked)), SplatRow.picked);
}

export function blendBatch(entries: usize, count: usize, workspace: usize, region: v128): void {
  const batch = workspace + SplatWorkspace.batch;
  const hasSurfaces = passInt(SplatPass.hasSurfaces) !== 0;
  const isPicking = passInt(SplatPass.picks) !== 0;
  const origin = pixelIn(workspace, region, 0, 0);
  const laneColumns = toFloats(laneNumbers());
  for (let at = batch; at < batch + 4 * count; at += 4, entries += SortEntry.size) {
    const bottom = load<i32>(at, SplatBatch.bottom);
    const right = load<i32>(at, SplatBatch.right);
    const top = load<i32>(at, SplatBatch.top);
    if (top >= bottom) continue;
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
      for (let pixels = origin + top * SplatRow.size + 4 * x; pixels < end; pixels += SplatRow.size) {
        const dy = sub(y, centerY);
        y = add(y, splat(1));
        const shifted = mad(mad(conicYY, dy, linear), dy, constant);
        const isDrawn = f32x4.lt(shifted, cutoff);
        const alpha = v128.and(i32x4.min_s(mul(falloff(shifted), opacity), splat(MOST_ALPHA)), isDrawn);
        let before = v128.load(pixels, SplatRow.transmittance);
        if (hasSurfaces) before = passSurface(pixels, before, splatAt(entries + SortEntry.key), isDrawn);
        const weight = mul(alpha, before);
        const after = sub(before, weight);
        if (isPicking) notePicked(pixels, before, after, splatAt(entries + SortEntry.id));
        v128.store(pixels, mad(blue, weight, v128.load(pixels, SplatRow.blue)), SplatRow.blue);
        v128.store(pixels, mad(green, weight, v128.load(pixels, SplatRow.green)), SplatRow.green);
        v128.store(pixels, mad(red, weight, v128.load(pixels, SplatRow.red)), SplatRow.red);
        v128.store(pixels, v128.and(after, f32x4.ge(after, splat(LEAST_TRANSMITTANCE))), SplatRow.transmittance);
      }
    }
  }
}
