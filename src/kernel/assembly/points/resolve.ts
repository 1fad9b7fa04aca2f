// From a cloud's samples to pixels. Points have no normals to light, so eye-dome lighting shows their shape instead:
// each sample is darkened by how far it lies behind the samples around it.

import { markTile, pixelOffset } from "../frame";
import { add, choose, greater, lesser, mad, mul, splat, sub } from "../lanes";
import { Frame, PointPass, PointSample, TILE_HEIGHT, TILE_WIDTH } from "../layout";
import { decodePixel, encodeColor, packPixel } from "../srgb";
import { isLeftOut } from "../strokes/hidden";
import { dot3, normalized, scaled } from "../vector";
import { sampleAt } from "./draw";

export function resolvePointRow(tileRow: i32): void {
  for (let y = tileRow * TILE_HEIGHT; y < min((tileRow + 1) * TILE_HEIGHT, load<i32>(Frame.height)); y++) {
    for (let x = 0; x < load<i32>(Frame.width); x++) resolvePixel(x, y);
  }
}

function resolvePixel(x: i32, y: i32): void {
  const aa = load<i32>(Frame.aa);
  const top = load<i32>(Frame.firstRow) + y * aa;
  const pixelDepth = load<usize>(Frame.pixelDepths) + pixelOffset(x, y);
  const hiddenBelow = load<f32>(pixelDepth);
  let sum = splat(0);
  let covered = 0;
  let nearest: f32 = 0;
  for (let row = top; row < top + aa; row++) {
    for (let column = x * aa; column < (x + 1) * aa; column++) {
      const sample = sampleAt(column, row);
      const depth = load<f32>(sample, PointSample.depth);
      if (depth <= hiddenBelow) continue;
      const color = load<u32>(sample, PointSample.color);
      sum = mad(decodePixel(color), splat(lightAt(column, row, depth, color >>> 24)), sum);
      nearest = max(nearest, depth);
      covered++;
    }
  }
  if (covered === 0 || isLeftOut(x, y, nearest)) return;
  store<f32>(pixelDepth, nearest);
  blend(load<usize>(Frame.pixels) + pixelOffset(x, y), scaled(sum, 1 / f32(covered)), f32(covered) / f32(aa * aa));
  markTile(x / TILE_WIDTH, y / TILE_HEIGHT);
}

function blend(pixel: usize, color: v128, coverage: f32): void {
  const behind = (f32(load<u8>(pixel, 3)) / 255) * (1 - coverage);
  const alpha = coverage + behind;
  if (behind > 0) color = add(scaled(color, coverage / alpha), scaled(decodePixel(load<u32>(pixel)), behind / alpha));
  store<u32>(pixel, packPixel(i32x4.replace_lane(encodeColor(color), 3, i32(alpha * 255 + 0.5))));
}

function depthAt(column: i32, row: i32): f32 {
  const isInside =
    u32(column) < u32(load<i32>(PointPass.columns)) &&
    row >= load<i32>(PointPass.firstRow) &&
    row < load<i32>(PointPass.endRow);
  return isInside ? load<f32>(sampleAt(column, row), PointSample.depth) : 0;
}

/** A sample's brightness. The neighbours are taken from outside its own disc, so that the discs of a smooth surface do not show. */
function lightAt(column: i32, row: i32, depth: f32, radius: i32): f32 {
  const shading = load<f32>(PointPass.shading);
  if (shading === 0) return 1;
  const reach = max(load<i32>(PointPass.leastReach), min(load<i32>(PointPass.mostReach), 2 * radius));
  const down = max(1, i32(f32(reach) * load<f32>(PointPass.aspect) + 0.5));
  const left = column - reach;
  const right = column + reach;
  const straight = f32x4(
    depthAt(left, row),
    depthAt(right, row),
    depthAt(column, row - down),
    depthAt(column, row + down),
  );
  const diagonal = f32x4(
    depthAt(left, row - down),
    depthAt(right, row + down),
    depthAt(right, row - down),
    depthAt(left, row + down),
  );
  const unit =
    f32(max(reach, 2 * radius)) * (depth * load<f32>(PointPass.depthSpread) + load<f32>(PointPass.depthStep));
  const straightSlopes = slopesTo(straight, depth, unit);
  const diagonalSlopes = slopesTo(diagonal, depth, 1.41 * unit);
  const sums = add(obscurance(straightSlopes), obscurance(diagonalSlopes));
  const hidden = (dot3(sums, splat(1)) + f32x4.extract_lane(sums, 3)) / 8;
  const lit = max<f32>(0, dot3(normalOf(straightSlopes, diagonalSlopes), f32x4(-0.45, 0.7, 0.55, 0)));
  return (1.15 - shading * 0.85 * (1 - lit)) / (1 + shading * 24 * hidden * hidden);
}

/** For two pairs of opposite neighbours. Where one is empty, the surface is taken to go on as it came from the other. */
function slopesTo(neighbors: v128, depth: f32, unit: f32): v128 {
  const isThere = f32x4.gt(neighbors, splat(0));
  const slopes = v128.and(isThere, scaled(sub(neighbors, splat(depth)), 1 / unit));
  const opposite = v128.shuffle<f32>(slopes, slopes, 1, 0, 3, 2);
  return choose(isThere, slopes, greater(splat(-1), lesser(splat(1), f32x4.neg(opposite))));
}

/** For four neighbours: from 0 for one that is no nearer, towards 1 for one that towers over the sample. */
function obscurance(slopes: v128): v128 {
  const rise = lesser(splat(1e6), greater(splat(0), slopes));
  return f32x4.div(rise, add(rise, splat(4)));
}

/**
 * In the camera's axes, from the slopes up to the left, right, upper and lower neighbours and to those between. Of each
 * opposite two, the gentler counts for more, since the steeper may be across an edge.
 */
function normalOf(straight: v128, diagonal: v128): v128 {
  const before = v128.shuffle<f32>(straight, diagonal, 0, 2, 4, 6);
  const after = v128.shuffle<f32>(straight, diagonal, 1, 3, 5, 7);
  const beforeWeight = add(f32x4.abs(after), splat(0.5));
  const afterWeight = add(f32x4.abs(before), splat(0.5));
  const blended = f32x4.div(sub(mul(after, afterWeight), mul(before, beforeWeight)), add(beforeWeight, afterWeight));
  const falling = f32x4.extract_lane(blended, 2);
  const rising = f32x4.extract_lane(blended, 3);
  const right = f32x4.extract_lane(blended, 0) + 0.71 * (falling - rising);
  const down = f32x4.extract_lane(blended, 1) + 0.71 * (falling + rising);
  return normalized(f32x4(-right, down, 2, 0));
}
