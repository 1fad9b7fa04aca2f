// From a row of samples, as PNG and TIFF store them, to pixels.

export type Samples = Uint8Array | Uint16Array;

/** Samples of fewer than 8 bits are packed from the top of each byte. `spare` holds the result unless the row can. */
export function unpackSamples(row: Uint8Array, bits: number, order: "big" | "little", spare: Uint16Array): Samples {
  if (bits === 8) return row;
  const [high, low] = order === "big" ? [0, 1] : [1, 0];
  const count = Math.min(spare.length, (8 * row.length) / bits);
  if (bits === 16) for (let at = 0; at < count; at++) spare[at] = (row[2 * at + high] << 8) | row[2 * at + low];
  else
    for (let at = 0; at < count; at++)
      spare[at] = (row[(at * bits) >> 3] >> (8 - bits - ((at * bits) & 7))) & ((1 << bits) - 1);
  return spare;
}

/** The byte that each value of a sample stands for. */
export const levelsOf = (bits: number): Uint8Array =>
  new Uint8Array(2 ** bits).map((_, sample) => Math.round((255 * sample) / (2 ** bits - 1)));

/** A palette has red, green, blue and alpha for each value of a sample. */
export const grayPalette = (levels: Uint8Array): Uint8Array =>
  new Uint8Array(4 * levels.length).map((_, at) => (at % 4 === 3 ? 255 : levels[at >> 2]));

export interface PixelFormat {
  readonly samplesAPixel: number;
  readonly levels: Uint8Array;
  /** The first sample looks up this palette. Without one, the first three are red, green and blue. */
  readonly palette?: Uint8Array;
  /** Whether the sample after those is alpha. */
  readonly hasAlpha: boolean;
}

/** Writes `count` pixels, the first at byte `start` of `data` and each `step` bytes after the last. */
export function writePixels(
  format: PixelFormat,
  samples: Samples,
  count: number,
  data: Uint8Array,
  start: number,
  step = 4,
): void {
  const { samplesAPixel, levels, palette, hasAlpha } = format;
  for (let from = 0, to = start; from < count * samplesAPixel; from += samplesAPixel, to += step) {
    if (palette) {
      const entry = 4 * samples[from];
      data[to] = palette[entry];
      data[to + 1] = palette[entry + 1];
      data[to + 2] = palette[entry + 2];
      data[to + 3] = hasAlpha ? levels[samples[from + 1]] : palette[entry + 3];
    } else {
      data[to] = levels[samples[from]];
      data[to + 1] = levels[samples[from + 1]];
      data[to + 2] = levels[samples[from + 2]];
      data[to + 3] = hasAlpha ? levels[samples[from + 3]] : 255;
    }
  }
}
