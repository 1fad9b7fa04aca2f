import gifenc, { type Rgb } from "gifenc";
import type { Framebuffer } from "../../image/framebuffer.js";
import * as vec3 from "../../math/vec3.js";
import { ditherThreshold } from "../../terminal/dither.js";

/** The index of a transparent pixel. */
export const CLEAR = 0;

const MAX_COLORS = 255;
/** How much the grain of a mixture counts against it, beside the error in its mean. */
const GRAIN_WEIGHT = 0.2;

const isOpaque = (pixel: number): boolean => pixel >>> 31 === 1;
const rgbOf = (pixel: number): Rgb => [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];

/** Shows each colour as a mixture of two of its own. gifenc's mapping keeps only 16 bits, which bands smooth shading. */
export class GifPalette {
  /** The first stands for `CLEAR`. */
  readonly colors: Rgb[];
  /** For each 24-bit colour met so far:  | sixteenths of the second | second index | first index |  */
  readonly #mixtures = new Int32Array(1 << 24);

  constructor(samples: Uint32Array) {
    this.colors = [[0, 0, 0], ...chooseColors(samples.filter(isOpaque))];
  }

  indicesOf({ pixels, width, height }: Framebuffer): Uint8Array {
    const indices = new Uint8Array(pixels.length);
    const mixtures = this.#mixtures;
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        if (!isOpaque(pixels[at])) continue;
        const color = pixels[at] & 0xffffff;
        mixtures[color] ||= this.#mix(rgbOf(color));
        indices[at] = mixtures[color] >> (ditherThreshold(x, y) < mixtures[color] >> 16 ? 8 : 0);
      }
    }
    return indices;
  }

  #mix([red, green, blue]: Rgb): number {
    const { colors } = this;
    let [first, least] = [1, Infinity];
    for (let index = 1; index < colors.length; index++) {
      const entry = colors[index];
      const error = (entry[0] - red) ** 2 + (entry[1] - green) ** 2 + (entry[2] - blue) ** 2;
      if (error < least) [first, least] = [index, error];
    }
    const missing = vec3.subtract([red, green, blue], colors[first]);
    let [mixture, mostGain] = [first, 0];
    for (let second = 1; second < colors.length; second++) {
      const step = vec3.subtract(colors[second], colors[first]);
      const [along, squared] = [vec3.dot(missing, step), vec3.dot(step, step)];
      if (along <= 0) continue;
      const fraction = along / squared;
      const gain = fraction * along - GRAIN_WEIGHT * fraction * (1 - fraction) * squared;
      if (gain > mostGain) [mixture, mostGain] = [(Math.round(16 * fraction) << 16) | (second << 8) | first, gain];
    }
    return mixture;
  }
}

/**
 * The commonest colour is as a rule the background, and is kept exactly so that it matches the page around it.
 *
 * A GIF's palette is chosen once, so it can afford gifenc's quantizer, which merges the nearest colours pair by pair.
 * The quicker one that sixel needs for every frame makes GIFs up to 40% larger, and colourful ones 10% less accurate.
 */
function chooseColors(samples: Uint32Array): Rgb[] {
  const counts = new Map<number, number>();
  for (const pixel of samples) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  if (counts.size <= MAX_COLORS) return counts.size > 0 ? [...counts.keys()].map(rgbOf) : [[0, 0, 0]];
  const [commonest] = [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  const others = new Uint8Array(samples.filter((pixel) => pixel !== commonest).buffer);
  // Weighed by plain counts, large smooth areas get more of the colours.
  return [rgbOf(commonest), ...gifenc.quantize(others, MAX_COLORS - 1, { useSqrt: false })];
}
