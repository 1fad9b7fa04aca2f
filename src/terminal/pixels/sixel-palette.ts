import { colorOfPixel, pack } from "../rgb.js";

/** The index of a pixel that is not to be painted. */
export const UNPAINTED = 255;

export interface IndexedImage {
  /** At most 255 of 0xrrggbb. */
  readonly palette: readonly number[];
  readonly indices: Uint8Array;
}

// Colours are counted in bins of 7 bits a channel. The counts are all zero between pictures.
const BINS = 1 << 21;
let counts = new Int32Array(0);
let indexOfBin = new Uint8Array(0);

const binOf = (pixel: number): number => ((pixel >> 1) & 0x7f) | ((pixel >> 2) & 0x3f80) | ((pixel >> 3) & 0x1fc000);
const levelOf = (bin: number, channel: number): number => (bin >> (7 * channel)) & 127;

/** Some bins, with the mean of their pixels and the channel in which they spread the most. */
interface Box {
  readonly bins: readonly number[];
  readonly mean: readonly number[];
  readonly channel: number;
  readonly spread: number;
}

/**
 * Gives a picture a palette of its own, by splitting the most varied box of colours at its mean until there are
 * enough. Pixels with alpha 0 stay unpainted. Those of exactly the colour `background` keep it.
 *
 * This runs for every frame, and takes from a sixth to half the time of the quantizer that GIFs use.
 */
export function indexColors(pixels: Uint32Array, background: number, colors: number = UNPAINTED): IndexedImage {
  if (counts.length === 0) [counts, indexOfBin] = [new Int32Array(BINS), new Uint8Array(BINS)];
  const used: number[] = [];
  for (let at = 0; at < pixels.length; at++) {
    if (pixels[at] === background || pixels[at] >>> 24 === 0) continue;
    const bin = binOf(pixels[at]);
    if (counts[bin]++ === 0) used.push(bin);
  }
  const boxes = splitBoxes(used, Math.min(colors, UNPAINTED) - 1);
  boxes.forEach(({ bins }, index) => {
    for (const bin of bins) indexOfBin[bin] = index + 1;
  });

  const indices = new Uint8Array(pixels.length);
  for (let at = 0; at < pixels.length; at++) {
    if (pixels[at] >>> 24 === 0) indices[at] = UNPAINTED;
    else if (pixels[at] !== background) indices[at] = indexOfBin[binOf(pixels[at])];
  }
  for (const bin of used) counts[bin] = 0;
  const toByte = (level: number): number => Math.round((level * 255) / 127);
  const palette = boxes.map(({ mean }) => pack(toByte(mean[0]), toByte(mean[1]), toByte(mean[2])));
  return { palette: [colorOfPixel(background), ...palette], indices };
}

function splitBoxes(bins: readonly number[], most: number): Box[] {
  const boxes = bins.length > 0 ? [boxOf(bins)] : [];
  while (boxes.length < Math.min(most, bins.length)) {
    const widest = boxes.reduce((best, box, index) => (box.spread > boxes[best].spread ? index : best), 0);
    const { bins, channel, mean } = boxes[widest];
    boxes[widest] = boxOf(bins.filter((bin) => levelOf(bin, channel) <= mean[channel]));
    boxes.push(boxOf(bins.filter((bin) => levelOf(bin, channel) > mean[channel])));
  }
  return boxes;
}

function boxOf(bins: readonly number[]): Box {
  const mean: number[] = [];
  let [widest, most] = [0, 0];
  for (let channel = 0; channel < 3; channel++) {
    let [count, sum, squares] = [0, 0, 0];
    for (const bin of bins) {
      const level = levelOf(bin, channel);
      count += counts[bin];
      sum += counts[bin] * level;
      squares += counts[bin] * level * level;
    }
    mean.push(sum / count);
    const spread = squares - sum * mean[channel];
    if (spread > most) [widest, most] = [channel, spread];
  }
  return { bins, mean, channel: widest, spread: most };
}
