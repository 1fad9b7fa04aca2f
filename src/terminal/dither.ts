import { type CellColor, type CellGrid, DEFAULT_COLOR, isBright, paletteColor, TWO_TONE } from "./cells.js";
import { colorsAround, distance, nearestBackground, PALETTES, type PaletteName } from "./palette.js";
import { blueOf, difference, greenOf, lumaOf, redOf } from "./rgb.js";

const BAYER = Uint8Array.of(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);
const THRESHOLDS = 16;

/** From 0 to 15. It depends on the place alone, so dithering does not crawl from frame to frame. */
export const ditherThreshold = (x: number, y: number): number => BAYER[((y & 3) << 2) | (x & 3)];

// Cells are too large for the eye to blend, and a speck of another hue stands out more than one of another lightness.
// By lightness, saturation and hue: what an error in a pattern's mean costs, and what its grain costs.
const ERROR_COST = [1, 0.5, 1.3];
const GRAIN_COST = [0.15, 0.2, 1];
/** Two colours that are further apart in lightness than this make polka dots, not a shade. */
const MOST_STEP = { 256: 56, 16: 128, vga: 150 };

/** The two axes of chroma, at right angles to grey and to each other. */
const rednessOf = (color: number): number => redOf(color) - (greenOf(color) + blueOf(color)) / 2;
const greennessOf = (color: number): number => (Math.sqrt(3) / 2) * (greenOf(color) - blueOf(color));

/** For each candidate, how far off it is in lightness, saturation and hue. */
const errors = new Float64Array(3 * 16);

function measure(candidates: readonly number[], color: number, palette: Int32Array): void {
  const hue = Math.atan2(greennessOf(color), rednessOf(color));
  const cos = Math.cos(hue);
  const sin = Math.sin(hue);
  candidates.forEach((index, n) => {
    const redness = rednessOf(palette[index]) - rednessOf(color);
    const greenness = greennessOf(palette[index]) - greennessOf(color);
    errors[3 * n] = lumaOf(palette[index]) - lumaOf(color);
    errors[3 * n + 1] = cos * redness + sin * greenness;
    errors[3 * n + 2] = cos * greenness - sin * redness;
  });
}

/**
 * The two palette colours, and the fraction of each, that show a colour at the least cost.
 * Bits 16 up: how many of the 16 thresholds take the lighter. Bits 8 to 15: the lighter. Bits 0 to 7: the darker.
 */
function bestPattern(color: number, name: PaletteName): number {
  const candidates = colorsAround(color, name);
  measure(candidates, color, PALETTES[name]);
  let best = 0;
  let least = Number.POSITIVE_INFINITY;
  for (let dark = 0; dark < candidates.length; dark++) {
    for (let light = 0; light < candidates.length; light++) {
      const rise = errors[3 * light] - errors[3 * dark];
      if (rise < 0 || rise > MOST_STEP[name]) continue;
      // With a fraction t of the lighter, the cost is a t² + b t + c, since the grain is t (1 - t) of the squared step.
      let a = 0;
      let b = 0;
      let c = 0;
      for (let axis = 0; axis < 3; axis++) {
        const error = errors[3 * dark + axis];
        const step = errors[3 * light + axis] - error;
        a += (ERROR_COST[axis] - GRAIN_COST[axis]) * step * step;
        b += (2 * ERROR_COST[axis] * error + GRAIN_COST[axis] * step) * step;
        c += ERROR_COST[axis] * error * error;
      }
      const fraction = a > 0 ? Math.min(1, Math.max(0, -b / (2 * a))) : 0;
      const cost = (a * fraction + b) * fraction + c;
      if (cost >= least) continue;
      least = cost;
      best = (Math.round(THRESHOLDS * fraction) << 16) | (candidates[light] << 8) | candidates[dark];
    }
  }
  return best;
}

/** By the top 6 bits of each channel: a colour's pattern plus 1, once it has been needed. */
const patterns: Partial<Record<PaletteName, Int32Array>> = {};

const THEME_GRAY = paletteColor(8);
/** Ink that is closer than this to its paper, out of 255, cannot be read. */
const LEAST_CONTRAST = 32;

/** Replaces the sRGB colours of a picture's cells by palette colours. `paper` is what lies behind dots and letters. */
export function ditherCells(cells: CellGrid, name: PaletteName, paper: number): void {
  const { columns, rows, glyphs, foregrounds, backgrounds } = cells;
  patterns[name] ??= new Int32Array(1 << 18);
  const palette = PALETTES[name];
  const known = patterns[name];
  const reduce = (color: CellColor, threshold: number): CellColor => {
    if (color === DEFAULT_COLOR) return color;
    const key = ((color >> 6) & 0x3f000) | ((color >> 4) & 0xfc0) | ((color >> 2) & 0x3f);
    known[key] ||= 1 + bestPattern((color & 0xfcfcfc) | ((color >> 6) & 0x030303), name);
    const pattern = known[key] - 1;
    return paletteColor((threshold < pattern >> 16 ? pattern >> 8 : pattern) & 255);
  };
  const reducePaper = (color: CellColor): CellColor => {
    const reduced = reduce(color, THRESHOLDS / 2);
    return isBright(reduced) ? nearestBackground(color, palette) : reduced;
  };
  const isLost = (ink: CellColor, behind: CellColor): boolean =>
    name !== "256" &&
    ink !== DEFAULT_COLOR &&
    (ink === behind || difference(palette[ink & 255], paper) < LEAST_CONTRAST);

  for (let row = 0, index = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, index++) {
      if (glyphs[index] & TWO_TONE) {
        const [ink, rest] = [foregrounds[index], backgrounds[index]];
        foregrounds[index] = reduce(ink, ditherThreshold(column, 2 * row));
        backgrounds[index] = reduce(rest, ditherThreshold(column, 2 * row + 1));
        if (isBright(foregrounds[index]) && isBright(backgrounds[index]))
          keepOneBright(cells, index, [ink, rest], palette);
      } else {
        // Dots and letters are a pattern already, and a second one would drown them.
        const ink = reduce(foregrounds[index], THRESHOLDS / 2);
        backgrounds[index] = reducePaper(backgrounds[index]);
        foregrounds[index] = isLost(ink, backgrounds[index]) ? THEME_GRAY : ink;
      }
    }
  }
}

/** A cell has room for one bright colour. One of its two becomes the other, or a dark one: whichever is least wrong. */
function keepOneBright(
  { foregrounds, backgrounds }: CellGrid,
  index: number,
  [ink, rest]: number[],
  palette: Int32Array,
): void {
  const [first, second] = [foregrounds[index], backgrounds[index]];
  if (first === second) return;
  const error = (color: number, shown: CellColor): number => distance(color, palette[shown & 255]);
  const standIn = (color: number, other: CellColor): CellColor => {
    const dark = nearestBackground(color, palette);
    return error(color, dark) < error(color, other) ? dark : other;
  };
  const [forInk, forRest] = [standIn(ink, second), standIn(rest, first)];
  if (error(ink, forInk) + error(rest, second) < error(ink, first) + error(rest, forRest)) foregrounds[index] = forInk;
  else backgrounds[index] = forRest;
}
