// Lines and points are drawn on whole pixels, so they stay crisp.
import { bottomOf, leftOf, markTile, pixelOffset, rightOf, topOf } from "../frame";
import { add, allW, allX, allY, div, mad, mix, splat, sub, toFloats, truncate } from "../lanes";
import { Frame, SUBPIXELS, TILE_HEIGHT, TILE_WIDTH } from "../layout";
import { clipLine } from "../raster/clip";
import { packPixel, unpackPixel } from "../srgb";
import { isLeftOut } from "./hidden";

/** `color` is three sRGB levels and an alpha, and `area` is in pixels. */
export function plot(x: i32, y: i32, depth: f32, color: v128, area: v128): void {
  if (x < leftOf(area) || x >= rightOf(area) || y < topOf(area) || y >= bottomOf(area)) return;
  const offset = pixelOffset(x, y);
  if (depth <= load<f32>(load<usize>(Frame.pixelDepths) + offset)) return;
  if (isLeftOut(x, y, depth)) return;
  store<f32>(load<usize>(Frame.pixelDepths) + offset, depth);
  const pixel = load<usize>(Frame.pixels) + offset;
  const alpha = f32x4.extract_lane(color, 3);
  if (alpha < 254) color = mix(unpackPixel(load<u32>(pixel)), f32x4.replace_lane(color, 3, 255), splat(alpha / 255));
  store<u32>(pixel, packPixel(truncate(add(color, splat(0.5)))));
  markTile(x / TILE_WIDTH, y / TILE_HEIGHT);
}

/** A point of clip space as the integer column and row of its pixel, and its depth. */
export function toPixel(point: v128): v128 {
  const divided = div(point, allW(point));
  const subpixels = add(divided, toFloats(i32x4.add(v128.load(Frame.middle), i32x4.splat(SUBPIXELS / 2))));
  const pixel = truncate(f32x4.floor(div(subpixels, splat(f32(SUBPIXELS * load<i32>(Frame.aa))))));
  return v128.bitselect(pixel, divided, i32x4(-1, -1, 0, 0));
}

export function drawPoint(pixel: v128, size: i32, color: v128, area: v128): void {
  const left = i32x4.extract_lane(pixel, 0) - size / 2;
  const top = i32x4.extract_lane(pixel, 1) - size / 2;
  for (let y = top; y < top + size; y++) {
    for (let x = left; x < left + size; x++) plot(x, y, f32x4.extract_lane(pixel, 2), color, area);
  }
}

/** Bresenham's line, with both ends. */
export function drawLine(from: v128, to: v128, fromColor: v128, toColor: v128, area: v128): void {
  let column = i32x4.extract_lane(from, 0);
  let row = i32x4.extract_lane(from, 1);
  const lastColumn = i32x4.extract_lane(to, 0);
  const lastRow = i32x4.extract_lane(to, 1);
  if (max(row, lastRow) < topOf(area) || min(row, lastRow) >= bottomOf(area)) return;
  const columns = abs(lastColumn - column);
  const rows = abs(lastRow - row);
  const steps = max(columns, rows);
  const depthChange = f32x4.extract_lane(to, 2) - f32x4.extract_lane(from, 2);
  let error = rows - columns;
  for (let step = 0; step <= steps; step++) {
    const along = f32(step) / f32(max(1, steps));
    plot(column, row, f32x4.extract_lane(from, 2) + depthChange * along, mix(fromColor, toColor, splat(along)), area);
    const doubled = 2 * error;
    if (doubled > -columns) {
      error -= columns;
      row += row < lastRow ? 1 : -1;
    }
    if (doubled < rows) {
      error += rows;
      column += column < lastColumn ? 1 : -1;
    }
  }
}

/** Between two points of clip space, of which at least one is in front of each of `planes`. */
export function drawClippedLine(from: v128, to: v128, planes: i32, fromColor: v128, toColor: v128, area: v128): void {
  const kept = clipLine(from, to, planes);
  if (!(f32x4.extract_lane(kept, 0) <= f32x4.extract_lane(kept, 1))) return;
  const start = toPixel(mix(from, to, allX(kept)));
  const end = toPixel(mad(sub(from, to), sub(splat(1), allY(kept)), to));
  // Rounding can leave an end of a very long line far outside the guard band, with a step for each pixel out to it.
  const isNearPicture = i32x4.lt_u(i32x4.abs(v128.shuffle<i32>(start, end, 0, 1, 4, 5)), i32x4.splat(1 << 16));
  if (!i32x4.all_true(isNearPicture)) return;
  drawLine(start, end, mix(fromColor, toColor, allX(kept)), mix(fromColor, toColor, allY(kept)), area);
}
