import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellColor, type CellGrid, DEFAULT_COLOR, EMPTY, INVERSE, TWO_TONE } from "../cells.js";
import { blueOf, greenOf, pack, redOf } from "../rgb.js";
import { UPPER_HALF } from "./blocks.js";
import { visibleColor } from "./visible-color.js";

const colors = new Int32Array(8);
// By mask: how many pixels it has, and the sums of their channels.
const counts = new Uint8Array(256);
for (let mask = 1; mask < 256; mask++) counts[mask] = counts[mask >> 1] + (mask & 1);
const reds = new Int32Array(256);
const greens = new Int32Array(256);
const blues = new Int32Array(256);
/** 840 / count, a whole number for any count up to 8. */
const weights = Int32Array.from(counts, (count) => 840 / count);

/** Cells of 2x2, 2x3 or 2x4 pixels, each as the block and the two colours with the least squared error. */
export function twoToneCells(
  { pixels, width, height }: Framebuffer,
  cells: CellGrid,
  background: CellColor,
  blocks: readonly number[],
): void {
  const all = blocks.length - 1;
  const count = counts[all];
  const down = count / 2;
  for (let row = 0; row < height / down; row++) {
    for (let column = 0; column < width / 2; column++) {
      const corner = row * down * width + 2 * column;
      let uncovered = 0;
      let isOneColor = true;
      for (let n = 0; n < count; n++) {
        const color = visibleColor(pixels[corner + (n >> 1) * width + (n & 1)], background);
        colors[n] = color;
        if (color === DEFAULT_COLOR) uncovered |= 1 << n;
        if (color !== colors[0]) isOneColor = false;
      }
      const index = row * cells.columns + column;
      if (isOneColor) {
        cells.set(index, uncovered ? EMPTY : TWO_TONE | UPPER_HALF, colors[0], colors[0]);
        continue;
      }
      sumMasks(count, background);
      const hasHardEdge = uncovered !== 0 && background === DEFAULT_COLOR;
      // The first pixel is always ink, so that like cells are stored alike.
      const ink = hasHardEdge ? (uncovered & 1 ? uncovered : all ^ uncovered) : bestSplit(all);
      if (count === 8 && counts[ink] % 6 === 1) setSevenEighths(cells, index, blocks, ink, uncovered);
      else cells.set(index, TWO_TONE | blocks[ink], colorOf(ink, uncovered), colorOf(all ^ ink, uncovered));
    }
  }
}

/**
 * A lone corner's character is not among Unicode's octants, and kitty lacks it. So the other seven pixels are always the
 * ink, in inverse video if they are the terminal's background.
 */
function setSevenEighths(
  cells: CellGrid,
  index: number,
  blocks: readonly number[],
  split: number,
  uncovered: number,
): void {
  const most = counts[split] === 7 ? split : 255 ^ split;
  const [ink, rest] = [colorOf(most, uncovered), colorOf(255 ^ most, uncovered)];
  if (ink === DEFAULT_COLOR) cells.set(index, INVERSE | blocks[most], rest, ink);
  else cells.set(index, blocks[most], ink, rest);
}

function sumMasks(count: number, background: CellColor): void {
  for (let n = 0; n < count; n++) {
    const color = colors[n] === DEFAULT_COLOR ? background : colors[n];
    for (let bit = 1 << n, mask = 0; mask < bit; mask++) {
      reds[bit | mask] = reds[mask] + redOf(color);
      greens[bit | mask] = greens[mask] + greenOf(color);
      blues[bit | mask] = blues[mask] + blueOf(color);
    }
  }
}

/** A group's squared error is the sum of its squares, which no split changes, less this: its sum squared over its count. */
function errorSaved(mask: number): number {
  return (reds[mask] * reds[mask] + greens[mask] * greens[mask] + blues[mask] * blues[mask]) * weights[mask];
}

function bestSplit(all: number): number {
  let best = 1;
  let most = -1;
  for (let mask = 1; mask < all; mask += 2) {
    const score = errorSaved(mask) + errorSaved(all ^ mask);
    if (score <= most) continue;
    best = mask;
    most = score;
  }
  return best;
}

/** The mean of a group of pixels, unless all are uncovered. */
function colorOf(mask: number, uncovered: number): CellColor {
  if ((mask & uncovered) === mask) return DEFAULT_COLOR;
  const count = counts[mask];
  return pack(reds[mask] / count + 0.5, greens[mask] / count + 0.5, blues[mask] / count + 0.5);
}
