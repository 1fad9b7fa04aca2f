// A region begins with what the picture has there, and ends by going over it. Splats are trained on sRGB values, so
// unlike light they are blended as those.
import {
  bottomOf,
  hasEffect,
  isSeeThrough,
  leftOf,
  markTile,
  nodeOf,
  pixelOffset,
  rightOf,
  sampleOffset,
  topOf,
} from "../frame";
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
import { Effect, Frame, Material, NO_SPLAT, Node, SplatPass, SplatRow, TILE_HEIGHT, TILE_WIDTH } from "../layout";
import { channel } from "../srgb";
import { passInt, pixelIn } from "./pass";

const NOT_PASSED: f32 = -1;

/** Notes the nearest surface or stroke at a pixel of the canvas, and how much of the pixel is covered. */
function findSurface(pixel: usize, x: i32, y: i32): void {
  const aa = load<i32>(Frame.aa);
  let depth: f32 = 0;
  let covered: f32 = 0;
  for (let row = y * aa; row < (y + 1) * aa; row++) {
    for (let column = x * aa; column < (x + 1) * aa; column++) {
      const sample = load<f32>(load<usize>(Frame.depths) + sampleOffset(column, row));
      if (sample === 0) continue;
      const material = load<usize>(
        nodeOf(load<i32>(load<usize>(Frame.ids) + sampleOffset(column, row))),
        Node.material,
      );
      depth = max(depth, sample);
      covered += isSeeThrough(material) ? load<f32>(material, Material.opacity) : 1;
    }
  }
  const stroke: f32 = hasEffect(Effect.strokes) ? load<f32>(load<usize>(Frame.strokeDepths) + pixelOffset(x, y)) : 0;
  depth = max(depth, stroke);
  if (depth === 0) return;
  const orthographicDepth = load<f32>(Frame.orthographicDepth);
  const distance: f32 = orthographicDepth > 0 ? orthographicDepth - depth : 1 / depth;
  store<f32>(pixel, distance - load<f32>(Frame.near), SplatRow.surfaceKey);
  store<f32>(pixel, stroke > 0 ? 1 : covered / f32(aa * aa), SplatRow.surfaceCoverage);
}

export function beginRegion(workspace: usize, region: v128): void {
  const right = rightOf(region);
  for (let y = topOf(region); y < bottomOf(region); y++) {
    for (let x = leftOf(region); x < right + 3; x += 4) {
      const pixels = pixelIn(workspace, region, x, y);
      const isInside = i32x4.lt_s(laneNumbers(), i32x4.splat(right - x));
      v128.store(pixels, i32x4.splat(NO_SPLAT), SplatRow.picked);
      v128.store(pixels, splat(NOT_PASSED), SplatRow.surfaceTransmittance);
      v128.store(pixels, splat(0), SplatRow.surfaceCoverage);
      v128.store(pixels, splat(Infinity), SplatRow.surfaceKey);
      v128.store(pixels, splat(0), SplatRow.blue);
      v128.store(pixels, splat(0), SplatRow.green);
      v128.store(pixels, splat(0), SplatRow.red);
      v128.store(pixels, v128.and(splat(1), isInside), SplatRow.transmittance);
    }
    if (!passInt(SplatPass.hasSurfaces)) continue;
    for (let x = leftOf(region); x < right; x++)
      findSurface(pixelIn(workspace, region, x, y), x, y - passInt(SplatPass.top));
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
  const background = v128.load(Frame.splats + SplatPass.background);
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

export function endRegion(workspace: usize, region: v128): void {
  const picks = usize(passInt(SplatPass.picks));
  for (let y = topOf(region); y < bottomOf(region); y++) {
    const row = y - passInt(SplatPass.top);
    for (let x = leftOf(region); x < rightOf(region); x += 4) {
      const sums = pixelIn(workspace, region, x, y);
      const isTouched = f32x4.lt(v128.load(sums, SplatRow.transmittance), splat(1));
      if (!v128.any_true(isTouched)) continue;
      const pixels = load<usize>(Frame.pixels) + pixelOffset(x, row);
      v128.store(pixels, choose(isTouched, composite(sums, v128.load(pixels)), v128.load(pixels)));
      markTile(x / TILE_WIDTH, row / TILE_HEIGHT);
    }
    for (let x = leftOf(region); picks !== 0 && x < rightOf(region); x++) {
      const picked = load<i32>(pixelIn(workspace, region, x, y), SplatRow.picked);
      store<i32>(picks + 4 * (row * load<i32>(Frame.width) + x), picked);
    }
  }
}
