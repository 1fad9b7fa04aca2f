import { type CellColor, type CellGrid, DEFAULT_COLOR, PALETTE, paletteColor, TWO_TONE } from "./cells.js";
import type { ColorDepth } from "./color-depth.js";
import { blueOf, greenOf, lumaOf, pack, redOf } from "./rgb.js";

const THEME = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
  0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** xterm's colours: 16 that themes change, a 6x6x6 cube and 24 greys. */
export const PALETTE_RGB: Int32Array = Int32Array.from({ length: 256 }, (_, index) => {
  if (index < 16) return THEME[index];
  if (index >= 232) return 0x010101 * (8 + 10 * (index - 232));
  const level = (step: number): number => CUBE_LEVELS[Math.floor((index - 16) / step) % 6];
  return pack(level(36), level(6), level(1));
});

const BAYER = Uint8Array.of(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);

/** From 0 to 15. It depends on the place alone, so dithering does not crawl from frame to frame. */
export const ditherThreshold = (x: number, y: number): number => BAYER[((y & 3) << 2) | (x & 3)];

/** With the channels weighted as the eye weighs them. */
function distance(a: number, b: number): number {
  return 3 * (redOf(a) - redOf(b)) ** 2 + 4 * (greenOf(a) - greenOf(b)) ** 2 + 2 * (blueOf(a) - blueOf(b)) ** 2;
}

const closer = (color: number, a: number, b: number): number =>
  distance(color, PALETTE_RGB[b]) < distance(color, PALETTE_RGB[a]) ? b : a;

function nearestOf16(color: number): number {
  let best = 0;
  for (let index = 1; index < 16; index++) best = closer(color, best, index);
  return best;
}

/** Leaves out the first 16, which themes change. */
function nearestOf256(color: number): number {
  const level = (value: number): number => (value < 48 ? 0 : Math.max(1, Math.round((value - 55) / 40)));
  const gray = (3 * redOf(color) + 4 * greenOf(color) + 2 * blueOf(color)) / 9;
  const inCube = 16 + 36 * level(redOf(color)) + 6 * level(greenOf(color)) + level(blueOf(color));
  return closer(color, inCube, 232 + Math.min(23, Math.max(0, Math.round((gray - 8) / 10))));
}

/** How strongly a pattern's colours make up for each other's errors. More is truer on average, but grainier. */
const FEEDBACK = 0.3;

/** Shows any colour as a fixed pattern of 16 palette colours, by Thomas Knoll's method. */
class Palette {
  /** By the top 6 bits of each channel: where its pattern starts, once it has been needed. */
  #starts: Int32Array | undefined;
  #patterns = new Uint8Array(1 << 12);
  #end = 16;

  constructor(
    readonly size: number,
    readonly nearest: (color: number) => number,
  ) {}

  dither(color: number, threshold: number): number {
    this.#starts ??= new Int32Array(1 << 18);
    const key = ((color >> 6) & 0x3f000) | ((color >> 4) & 0xfc0) | ((color >> 2) & 0x3f);
    this.#starts[key] ||= this.#addPattern((color & 0xfcfcfc) | ((color >> 6) & 0x030303));
    return this.#patterns[this.#starts[key] + threshold];
  }

  #addPattern(color: number): number {
    if (this.#end === this.#patterns.length) {
      const grown = new Uint8Array(2 * this.#end);
      grown.set(this.#patterns);
      this.#patterns = grown;
    }
    const pattern = this.#patterns.subarray(this.#end, this.#end + 16);
    const aim = (value: number, error: number): number => Math.min(255, Math.max(0, value + FEEDBACK * error));
    for (let n = 0, red = 0, green = 0, blue = 0; n < 16; n++) {
      pattern[n] = this.nearest(pack(aim(redOf(color), red), aim(greenOf(color), green), aim(blueOf(color), blue)));
      red += redOf(color) - redOf(PALETTE_RGB[pattern[n]]);
      green += greenOf(color) - greenOf(PALETTE_RGB[pattern[n]]);
      blue += blueOf(color) - blueOf(PALETTE_RGB[pattern[n]]);
    }
    pattern.sort((a, b) => lumaOf(PALETTE_RGB[a]) - lumaOf(PALETTE_RGB[b]));
    this.#end += 16;
    return this.#end - 16;
  }
}

const PALETTES = { 256: new Palette(256, nearestOf256), 16: new Palette(16, nearestOf16) };

/** The closest colour that the depth has, for text. */
export function nearestColor(color: CellColor, depth: ColorDepth): CellColor {
  if (depth === "none" || color === DEFAULT_COLOR) return DEFAULT_COLOR;
  if (depth === "truecolor") return color;
  if (color < PALETTE) return paletteColor(PALETTES[depth].nearest(color));
  return (color & 255) < PALETTES[depth].size ? color : nearestColor(PALETTE_RGB[color & 255], depth);
}

/** Replaces the sRGB colours of a picture's cells by palette colours. */
export function ditherCells({ columns, rows, glyphs, foregrounds, backgrounds }: CellGrid, depth: "256" | "16"): void {
  const palette = PALETTES[depth];
  const reduce = (color: CellColor, threshold: number): CellColor =>
    color === DEFAULT_COLOR ? color : paletteColor(palette.dither(color, threshold));
  for (let row = 0, index = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, index++) {
      // The paper behind dots and letters stays even, since a pattern there would drown them.
      const paperThreshold = glyphs[index] & TWO_TONE ? ditherThreshold(column, 2 * row + 1) : 8;
      foregrounds[index] = reduce(foregrounds[index], ditherThreshold(column, 2 * row));
      backgrounds[index] = reduce(backgrounds[index], paperThreshold);
    }
  }
}
