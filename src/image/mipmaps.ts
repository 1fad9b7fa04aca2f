import { BYTE_TO_LINEAR, linearToByte } from "./color.js";
import type { Bitmap } from "./framebuffer.js";

/**
 * What a picture's bytes mean, which decides how pixels are averaged.
 * - "data": four plain numbers, as in a normal map.
 * - "color": an sRGB colour, averaged in linear light so that fine patterns keep their brightness. Alpha is plain data.
 * - "coverage": the same, but each colour is weighted by its alpha, so that holes add no fringe.
 */
export type Averaging = "data" | "color" | "coverage";

/** Fine enough that every sRGB byte has a step of its own. */
const STEPS = 8192;
const BYTE_TO_STEPS = BYTE_TO_LINEAR.map((linear) => linear * STEPS);
const SAME = new Uint8Array(256).map((_, byte) => byte);
const SAME_AS_FLOAT = Float32Array.from(SAME);
let stepsToByte: Uint8Array | undefined;

/** Added to each weight, so that what is wholly clear still has a colour to filter with. */
const LEAST_WEIGHT = 0.01;

/**
 * The picture, then each half as wide and high as the last, down to one pixel. A table means "coverage", and tells what
 * each alpha of the picture counts as, so that a cut-out shrinks to the fraction that it covers rather than fading away.
 */
export function mipmapsOf(image: Bitmap, averaging: Averaging | Uint8Array = "coverage"): Bitmap[] {
  const [kind, alphas] = typeof averaging === "string" ? [averaging, SAME] : (["coverage", averaging] as const);
  const levels = [image];
  for (let last = image; last.width > 1 || last.height > 1; levels.push(last)) {
    last = halve(last, kind, last === image ? alphas : SAME);
  }
  return levels;
}

export const halfOf = (side: number): number => Math.max(1, side >> 1);

/** The finest mipmap level that has no more than so many pixels. */
export function shrinkTo(image: Bitmap, mostPixels: number, averaging: Averaging): Bitmap {
  let level = image;
  while (level.width * level.height > mostPixels) level = halve(level, averaging);
  return level;
}

function halve(from: Bitmap, averaging: Averaging, alphas: Uint8Array = SAME): Bitmap {
  stepsToByte ??= new Uint8Array(STEPS + 1).map((_, step) => linearToByte(step / STEPS));
  const [width, height] = [halfOf(from.width), halfOf(from.height)];
  const to = { width, height, data: new Uint8Array(4 * width * height) };
  const isEven = from.width === 2 * width && from.height === 2 * height;
  const halveRow = !isEven ? halveAnyRow : averaging === "data" ? halveDataRow : halveColorRow;
  const [decode, encode] = averaging === "data" ? [SAME_AS_FLOAT, SAME] : [BYTE_TO_STEPS, stepsToByte];
  const halving = { from, to, decode, encode, alphas, isWeighted: averaging === "coverage" };
  for (let y = 0; y < height; y++) halveRow(halving, y);
  return to;
}

interface Halving {
  readonly from: Bitmap;
  readonly to: Bitmap;
  /** From a red, green or blue byte to a number that can be averaged, and from the rounded average back. */
  readonly decode: Float32Array;
  readonly encode: Uint8Array;
  readonly alphas: Uint8Array;
  readonly isWeighted: boolean;
}

const rowOf = ({ data, width }: Bitmap, y: number): DataView =>
  new DataView(data.buffer, data.byteOffset + 4 * width * y, 4 * width);

/** Picks out every other byte of a pixel, which leaves each of the two room for a sum of four. */
const TWO_CHANNELS = 0x00ff00ff;

function halveDataRow({ from, to }: Halving, y: number): void {
  const [upper, lower, out] = [rowOf(from, 2 * y), rowOf(from, 2 * y + 1), rowOf(to, y)];
  for (let x = 0; x < to.width; x++) {
    const a = upper.getInt32(8 * x, true);
    const b = upper.getInt32(8 * x + 4, true);
    const c = lower.getInt32(8 * x, true);
    const d = lower.getInt32(8 * x + 4, true);
    // Halves round up and down by turns, or every level would lean a normal map further one way.
    const rounding = 0x00010001 << ((x ^ y) & 1);
    const redBlue = (a & TWO_CHANNELS) + (b & TWO_CHANNELS) + (c & TWO_CHANNELS) + (d & TWO_CHANNELS) + rounding;
    const greenAlpha =
      ((a >> 8) & TWO_CHANNELS) +
      ((b >> 8) & TWO_CHANNELS) +
      ((c >> 8) & TWO_CHANNELS) +
      ((d >> 8) & TWO_CHANNELS) +
      rounding;
    out.setInt32(4 * x, ((redBlue >> 2) & TWO_CHANNELS) | (((greenAlpha >> 2) & TWO_CHANNELS) << 8), true);
  }
}

function halveColorRow(halving: Halving, y: number): void {
  const { from, to, decode, encode, alphas, isWeighted } = halving;
  const [upper, lower, out] = [rowOf(from, 2 * y), rowOf(from, 2 * y + 1), rowOf(to, y)];
  const mean = (a: number, b: number, c: number, d: number): number =>
    encode[(0.25 * (decode[a & 255] + decode[b & 255] + decode[c & 255] + decode[d & 255]) + 0.5) | 0];
  for (let x = 0; x < to.width; x++) {
    const a = upper.getInt32(8 * x, true);
    const b = upper.getInt32(8 * x + 4, true);
    const c = lower.getInt32(8 * x, true);
    const d = lower.getInt32(8 * x + 4, true);
    const alphasDiffer = ((a ^ b) | (a ^ c) | (a ^ d)) >>> 24 !== 0;
    if (isWeighted && alphasDiffer) {
      averagePixel(halving, x, y);
      continue;
    }
    const alpha = (alphas[a >>> 24] + alphas[b >>> 24] + alphas[c >>> 24] + alphas[d >>> 24] + 1 + ((x ^ y) & 1)) >> 2;
    const red = mean(a, b, c, d);
    const green = mean(a >> 8, b >> 8, c >> 8, d >> 8);
    const blue = mean(a >> 16, b >> 16, c >> 16, d >> 16);
    out.setInt32(4 * x, red | (green << 8) | (blue << 16) | (alpha << 24), true);
  }
}

function halveAnyRow(halving: Halving, y: number): void {
  for (let x = 0; x < halving.to.width; x++) averagePixel(halving, x, y);
}

/** With an odd size a pixel covers a little more than two, and counts each that it touches by how much it covers. */
function averagePixel({ from, to, decode, encode, alphas, isWeighted }: Halving, x: number, y: number): void {
  const { data, width, height } = from;
  const left = (x * width) / to.width;
  const right = ((x + 1) * width) / to.width;
  const top = (y * height) / to.height;
  const bottom = ((y + 1) * height) / to.height;
  let red = 0;
  let green = 0;
  let blue = 0;
  let alpha = 0;
  let total = 0;
  for (let row = top | 0; row < bottom; row++) {
    const rowFraction = Math.min(bottom, row + 1) - Math.max(top, row);
    for (let column = left | 0; column < right; column++) {
      const at = 4 * (row * width + column);
      const area = rowFraction * (Math.min(right, column + 1) - Math.max(left, column));
      const covered = area * (alphas[data[at + 3]] + LEAST_WEIGHT);
      const weight = isWeighted ? covered : area;
      red += decode[data[at]] * weight;
      green += decode[data[at + 1]] * weight;
      blue += decode[data[at + 2]] * weight;
      alpha += covered;
      total += weight;
    }
  }
  const out = 4 * (y * to.width + x);
  to.data[out] = encode[(red / total + 0.5) | 0];
  to.data[out + 1] = encode[(green / total + 0.5) | 0];
  to.data[out + 2] = encode[(blue / total + 0.5) | 0];
  to.data[out + 3] = alpha / ((right - left) * (bottom - top)) + (0.5 - LEAST_WEIGHT);
}
