import { type CellColor, type CellGrid, DEFAULT_COLOR, PALETTE, paletteColor, TWO_TONE } from "./cells.js";
import type { ColorDepth } from "./color-depth.js";
import { blueOf, greenOf, pack, redOf } from "./rgb.js";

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

/** How much the grain of two unlike colours counts against the better average that they give. */
const GRAIN_COST = 0.08;

/** The dot product of `a - origin` and `b - origin`, with the channels weighted as the eye weighs them. */
function dot(a: number, b: number, origin: number): number {
  return (
    3 * (redOf(a) - redOf(origin)) * (redOf(b) - redOf(origin)) +
    4 * (greenOf(a) - greenOf(origin)) * (greenOf(b) - greenOf(origin)) +
    2 * (blueOf(a) - blueOf(origin)) * (blueOf(b) - blueOf(origin))
  );
}

/** A range of the terminal's palette, which shows other colours as a fixed pattern of two of its own. */
class Palette {
  /** By the top 6 bits of each channel: 1 << 24 | sixteenths of the second << 16 | second << 8 | first. */
  #mixtures: Int32Array | undefined;

  constructor(
    readonly first: number,
    readonly end: number,
  ) {}

  nearest(color: number): number {
    let [best, least] = [0, Number.POSITIVE_INFINITY];
    for (let index = this.first; index < this.end; index++) {
      const distance = dot(color, color, PALETTE_RGB[index]);
      if (distance >= least) continue;
      best = index;
      least = distance;
    }
    return best;
  }

  dither(color: number, threshold: number): number {
    this.#mixtures ??= new Int32Array(1 << 18);
    const key = ((color >> 6) & 0x3f000) | ((color >> 4) & 0xfc0) | ((color >> 2) & 0x3f);
    this.#mixtures[key] ||= this.#mixtureFor((color & 0xfcfcfc) | ((color >> 6) & 0x030303));
    const mixture = this.#mixtures[key];
    return (threshold < ((mixture >> 16) & 255) ? mixture >> 8 : mixture) & 255;
  }

  #mixtureFor(color: number): number {
    const nearest = this.nearest(color);
    const origin = PALETTE_RGB[nearest];
    let [partner, sixteenths, mostGained] = [nearest, 0, 0];
    for (let index = this.first; index < this.end; index++) {
      const along = dot(color, PALETTE_RGB[index], origin);
      if (along <= 0) continue;
      const span = dot(PALETTE_RGB[index], PALETTE_RGB[index], origin);
      const share = Math.round((16 * along) / span) / 16;
      const gained = 2 * share * along - share * share * span - GRAIN_COST * share * (1 - share) * span;
      if (gained > mostGained) [partner, sixteenths, mostGained] = [index, 16 * share, gained];
    }
    // In a fixed order, or the pattern would invert where the nearer of the two changes.
    if (partner < nearest) return (1 << 24) | ((16 - sixteenths) << 16) | (nearest << 8) | partner;
    return (1 << 24) | (sixteenths << 16) | (partner << 8) | nearest;
  }
}

const PALETTES = { 256: new Palette(16, 256), 16: new Palette(0, 16) };

/** The closest colour that the depth has, for text. */
export function nearestColor(color: CellColor, depth: ColorDepth): CellColor {
  if (depth === "none" || color === DEFAULT_COLOR) return DEFAULT_COLOR;
  if (depth === "truecolor") return color;
  if (color < PALETTE) return paletteColor(PALETTES[depth].nearest(color));
  return (color & 255) < PALETTES[depth].end ? color : nearestColor(PALETTE_RGB[color & 255], depth);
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
