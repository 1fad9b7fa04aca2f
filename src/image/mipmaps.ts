import { BYTE_TO_LINEAR, linearToByte } from "./color.js";
import type { Bitmap } from "./framebuffer.js";

/** Fine enough that every sRGB byte has a step of its own. */
const STEPS = 8192;
let linearToBytes: Uint8Array | undefined;

const SAME_ALPHA = new Uint8Array(256).map((_, alpha) => alpha);

/**
 * The picture, then each half as wide and high as the last, down to one pixel. `alphas` tells what each alpha of the
 * picture counts as in the others, so that a cut-out can shrink to its share of cover rather than fade away.
 */
export function mipmapsOf(image: Bitmap, alphas: Uint8Array = SAME_ALPHA): Bitmap[] {
  const levels = [image];
  for (let last = image; last.width > 1 || last.height > 1; levels.push(last))
    last = halve(last, last === image ? alphas : SAME_ALPHA);
  return levels;
}

/** Averages in linear light, so that fine patterns keep their brightness, and by alpha, so that holes add no fringe. */
function halve(from: Bitmap, alphas: Uint8Array): Bitmap {
  linearToBytes ??= new Uint8Array(STEPS + 1).map((_, step) => linearToByte(step / STEPS));
  const [width, height] = [Math.max(1, from.width >> 1), Math.max(1, from.height >> 1)];
  const half = { width, height, data: new Uint8Array(4 * width * height) };
  for (let y = 0; y < height; y++) halveRow(from, half, y, alphas, linearToBytes);
  return half;
}

/** With an odd size a pixel covers a little more than two, and takes its share of each that it touches. */
function halveRow(from: Bitmap, to: Bitmap, y: number, alphas: Uint8Array, toByte: Uint8Array): void {
  const { data } = from;
  const across = from.width / to.width;
  const top = (y * from.height) / to.height;
  const bottom = ((y + 1) * from.height) / to.height;
  for (let x = 0, out = 4 * y * to.width; x < to.width; x++, out += 4) {
    const left = x * across;
    const right = Math.min(from.width, left + across);
    let red = 0;
    let green = 0;
    let blue = 0;
    let total = 0;
    for (let row = top | 0; row < bottom; row++) {
      const rowShare = Math.min(bottom, row + 1) - Math.max(top, row);
      for (let column = left | 0; column < right; column++) {
        const at = 4 * (row * from.width + column);
        // Never quite zero, so that what is wholly clear still has a colour to filter with.
        const weight =
          rowShare * (Math.min(right, column + 1) - Math.max(left, column)) * (alphas[data[at + 3]] + 0.01);
        red += BYTE_TO_LINEAR[data[at]] * weight;
        green += BYTE_TO_LINEAR[data[at + 1]] * weight;
        blue += BYTE_TO_LINEAR[data[at + 2]] * weight;
        total += weight;
      }
    }
    const scale = STEPS / total;
    to.data[out] = toByte[(red * scale + 0.5) | 0];
    to.data[out + 1] = toByte[(green * scale + 0.5) | 0];
    to.data[out + 2] = toByte[(blue * scale + 0.5) | 0];
    to.data[out + 3] = total / (across * (bottom - top)) + 0.49;
  }
}
