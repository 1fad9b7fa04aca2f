import type { HdrImage } from "../../image/hdr.js";
import type { Steps } from "../../threads/steps.js";
import { directionAt, FloatImage } from "./octahedral.js";

const LARGEST_SIDE = 512;
const SMALLEST_SIDE = 128;
const ROWS_A_STEP = 16;

/**
 * From longitude and latitude to an octahedral map. A direction is at u = 0.5 + atan2(z, x) / 2 pi, with +y at the top.
 * Each texel is the mean of enough look-ups that a sun one pixel wide keeps its strength.
 */
export function* unwrapPanorama({ width, height, rgb }: HdrImage): Steps<FloatImage> {
  const side = Math.min(LARGEST_SIDE, Math.max(SMALLEST_SIDE, 2 ** Math.ceil(Math.log2(width / 2))));
  const across = Math.ceil(width / side);
  const image = new FloatImage(side);
  const { texels } = image;
  const direction = new Float64Array(3);
  const add = (to: number, column: number, row: number, weight: number): void => {
    const from = 3 * (Math.min(height - 1, Math.max(0, row)) * width + ((column + width) % width));
    for (let channel = 0; channel < 3; channel++) texels[to + channel] += weight * rgb[from + channel];
  };
  for (let y = 0; y < side * across; y++) {
    for (let x = 0; x < side * across; x++) {
      directionAt((x + 0.5) / (side * across), (y + 0.5) / (side * across), direction);
      const column = (0.5 + Math.atan2(direction[2], direction[0]) / (2 * Math.PI)) * width - 0.5;
      const row = (Math.acos(Math.max(-1, Math.min(1, direction[1]))) / Math.PI) * height - 0.5;
      const left = Math.floor(column);
      const top = Math.floor(row);
      const to = image.at(Math.floor(x / across), Math.floor(y / across));
      const lower = (row - top) / (across * across);
      const upper = 1 / (across * across) - lower;
      add(to, left, top, upper * (1 - column + left));
      add(to, left + 1, top, upper * (column - left));
      add(to, left, top + 1, lower * (1 - column + left));
      add(to, left + 1, top + 1, lower * (column - left));
    }
    if (y % ROWS_A_STEP === 0) yield y / (side * across);
  }
  return image.foldBorder();
}
