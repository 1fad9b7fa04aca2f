// From a tile of the film to its pixels, and back to empty for the next frame.
import { isMarked, isPhysical, pixelOffset, sampleOffset, tileIndex, tileSampleHeight, tileSampleWidth } from "./frame";
import { allW, allX, allY, allZ, div, firsts, fourths, greater, mad, mul, seconds, splat, sub, thirds } from "./lanes";
import { Frame, Scratch, TILE_HEIGHT, TILE_WIDTH } from "./layout";
import { developTile } from "./physical/film";
import { scratch } from "./scratch";
import { filmTile } from "./shade/places";
import { encodePixels } from "./srgb";

/** The background takes whatever fraction of four pixels is left. */
function finishPixels(red: v128, green: v128, blue: v128, coverage: v128): v128 {
  let alpha = coverage;
  if (v128.any_true(f32x4.lt(coverage, splat(1)))) {
    const background = v128.load(Frame.background);
    const left = greater(splat(0), sub(splat(1), coverage));
    alpha = mad(allW(background), left, coverage);
    const scale = div(splat(1), greater(splat(1e-6), alpha));
    red = mul(mad(allX(background), left, red), scale);
    green = mul(mad(allY(background), left, green), scale);
    blue = mul(mad(allZ(background), left, blue), scale);
  }
  return encodePixels(red, green, blue, alpha);
}

export function resolveTile(column: i32, row: i32): void {
  let sums = filmTile(column, row);
  if (isPhysical()) developTile(sums);
  for (let y = row * TILE_HEIGHT; y < (row + 1) * TILE_HEIGHT; y++) {
    const start = load<usize>(Frame.pixels) + pixelOffset(column * TILE_WIDTH, y);
    for (let pixels = start; pixels < start + 4 * TILE_WIDTH; pixels += 16, sums += 64) {
      const d = v128.load(sums, 48);
      const c = v128.load(sums, 32);
      const b = v128.load(sums, 16);
      const a = v128.load(sums);
      if (!v128.any_true(fourths(a, b, c, d))) continue;
      v128.store(
        pixels,
        finishPixels(firsts(a, b, c, d), seconds(a, b, c, d), thirds(a, b, c, d), fourths(a, b, c, d)),
      );
      v128.store(sums, splat(0), 48);
      v128.store(sums, splat(0), 32);
      v128.store(sums, splat(0), 16);
      v128.store(sums, splat(0));
    }
  }
}

function fillRows(start: usize, stride: usize, width: i32, height: i32, value: v128): void {
  for (; height > 0; height--, start += stride) {
    for (let at = start; at < start + 4 * width; at += 32) {
      v128.store(at, value, 16);
      v128.store(at, value);
    }
  }
}

/** Empties the tiles that the last frame touched, while the frame record still describes it. */
export function clearMarkedTiles(): void {
  // By way of memory, since V8 would encode it again for each row.
  v128.store(scratch, finishPixels(splat(0), splat(0), splat(0), splat(0)), Scratch.lanes);
  const width = tileSampleWidth();
  const height = tileSampleHeight();
  for (let row = 0; row < load<i32>(Frame.tileRows); row++) {
    for (let column = 0; column < load<i32>(Frame.tileColumns); column++) {
      if (!isMarked(column, row)) continue;
      store<u8>(load<usize>(Frame.marks) + tileIndex(column, row), 0);
      const depths = load<usize>(Frame.depths) + sampleOffset(column * width, row * height);
      fillRows(depths, load<usize>(Frame.sampleStride), width, height, splat(0));
      const offset = pixelOffset(column * TILE_WIDTH, row * TILE_HEIGHT);
      const stride = load<usize>(Frame.pixelStride);
      fillRows(load<usize>(Frame.pixels) + offset, stride, TILE_WIDTH, TILE_HEIGHT, v128.load(scratch, Scratch.lanes));
      if (load<bool>(Frame.hasPixelDepths))
        fillRows(load<usize>(Frame.pixelDepths) + offset, stride, TILE_WIDTH, TILE_HEIGHT, splat(0));
    }
  }
}

/** Copies rows of pixels with no gaps between them. It may write up to 60 bytes past the last. */
export function packRows(to: usize, from: usize, rows: i32): void {
  const rowBytes = load<usize>(Frame.width) << 2;
  for (let row = 0; row < rows; row++) {
    for (let at: usize = 0; at < rowBytes; at += 64) {
      v128.store(to + at, v128.load(from + at));
      v128.store(to + at, v128.load(from + at, 16), 16);
      v128.store(to + at, v128.load(from + at, 32), 32);
      v128.store(to + at, v128.load(from + at, 48), 48);
    }
    to += rowBytes;
    from += load<usize>(Frame.pixelStride);
  }
}
