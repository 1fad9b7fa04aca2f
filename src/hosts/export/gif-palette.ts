import gifenc, { type Rgb } from "gifenc";

/** The index of a transparent pixel. */
export const CLEAR = 0;

const MAX_COLORS = 255;

const isOpaque = (pixel: number): boolean => pixel >>> 31 === 1;
const rgbOf = (pixel: number): Rgb => [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];

export class GifPalette {
  /** The first stands for `CLEAR`. */
  readonly colors: Rgb[];
  readonly #opaque: Rgb[];
  /**
   * The index for each 24-bit colour met so far. gifenc's own mapping keeps only 16 bits, which bands smooth shading
   * and lets one colour take different entries from frame to frame.
   */
  readonly #nearest = new Uint8Array(1 << 24);

  constructor(samples: Uint32Array) {
    this.#opaque = chooseColors(samples.filter(isOpaque));
    this.colors = [[0, 0, 0], ...this.#opaque];
  }

  indicesOf(pixels: Uint32Array): Uint8Array {
    const indices = new Uint8Array(pixels.length);
    const nearest = this.#nearest;
    for (let at = 0; at < pixels.length; at++) {
      if (!isOpaque(pixels[at])) continue;
      const color = pixels[at] & 0xffffff;
      nearest[color] ||= 1 + gifenc.nearestColorIndex(this.#opaque, rgbOf(color));
      indices[at] = nearest[color];
    }
    return indices;
  }
}

/** The commonest colour is as a rule the background, and is kept exactly so that it matches the page around it. */
function chooseColors(samples: Uint32Array): Rgb[] {
  const counts = new Map<number, number>();
  for (const pixel of samples) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  if (counts.size <= MAX_COLORS) return counts.size > 0 ? [...counts.keys()].map(rgbOf) : [[0, 0, 0]];
  const [commonest] = [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  const others = new Uint8Array(samples.filter((pixel) => pixel !== commonest).buffer);
  return [rgbOf(commonest), ...gifenc.quantize(others, MAX_COLORS - 1)];
}
