import type { CellSize } from "../glyph-sets.js";

/** A rectangle, whose right and bottom are just outside it. */
export interface PixelRegion {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** The smallest rectangle round the pixels that differ from `before`, or from 0 without it. */
export function changedRegion(pixels: Uint32Array, width: number, before?: Uint32Array): PixelRegion | undefined {
  let [left, top, right, bottom] = [width, -1, 0, 0];
  for (let y = 0, start = 0; start < pixels.length; y++, start += width) {
    let first = 0;
    while (first < width && pixels[start + first] === (before ? before[start + first] : 0)) first++;
    if (first === width) continue;
    let end = width;
    while (end > right && pixels[start + end - 1] === (before ? before[start + end - 1] : 0)) end--;
    if (top < 0) top = y;
    left = Math.min(left, first);
    right = end;
    bottom = y + 1;
  }
  return top < 0 ? undefined : { left, top, right, bottom };
}

/** Grown outwards to the edges of cells. */
export function wholeCells({ left, top, right, bottom }: PixelRegion, cell: CellSize): PixelRegion {
  return {
    left: left - (left % cell.width),
    top: top - (top % cell.height),
    right: Math.ceil(right / cell.width) * cell.width,
    bottom: Math.ceil(bottom / cell.height) * cell.height,
  };
}

/** A region of whole cells, in pieces of whole cells that are at most so many pixels a side. */
export function tiles(region: PixelRegion, cell: CellSize, side: number): PixelRegion[] {
  const [width, height] = [side - (side % cell.width), side - (side % cell.height)];
  const pieces: PixelRegion[] = [];
  for (let top = region.top; top < region.bottom; top += height) {
    for (let left = region.left; left < region.right; left += width) {
      pieces.push({
        left,
        top,
        right: Math.min(left + width, region.right),
        bottom: Math.min(top + height, region.bottom),
      });
    }
  }
  return pieces;
}

export function crop(pixels: Uint32Array, width: number, { left, top, right, bottom }: PixelRegion): Uint32Array {
  const cropped = new Uint32Array((right - left) * (bottom - top));
  for (let y = top; y < bottom; y++) {
    cropped.set(pixels.subarray(y * width + left, y * width + right), (y - top) * (right - left));
  }
  return cropped;
}
