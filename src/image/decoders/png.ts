// zlib unpacks the data, and each row becomes pixels as it arrives. The PNG libraries hold three or four copies of the
// picture at once, which for an 8k texture is up to a gigabyte.
import { createInflate } from "node:zlib";
import type { Bitmap } from "../framebuffer.js";
import { grayPalette, levelsOf, type PixelFormat, type Samples, unpackSamples, writePixels } from "./samples.js";

const SIGNATURE_BYTES = 8;
/** A chunk is its length, its type, its data and a checksum. */
const CHUNK_OVERHEAD = 12;
/** The best that deflate can do. */
const MOST_COMPRESSION = 1032;
const BYTES_A_STEP = 2 ** 20;

const [GRAY, RGB, INDEXED, GRAY_ALPHA, RGB_ALPHA] = [0, 2, 3, 4, 6];
const SAMPLES_A_PIXEL: Readonly<Record<number, number>> = {
  [GRAY]: 1,
  [RGB]: 3,
  [INDEXED]: 1,
  [GRAY_ALPHA]: 2,
  [RGB_ALPHA]: 4,
};

/** The pixels of each pass: the first, and the steps to the others. An interlaced picture comes in seven. */
type Pass = readonly [left: number, top: number, across: number, down: number];
const WHOLE: readonly Pass[] = [[0, 0, 1, 1]];
const ADAM7: readonly Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

export function readSize(bytes: Buffer): [number, number] {
  if (bytes.toString("latin1", 12, 16) !== "IHDR") throw new Error("it has no header");
  return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
}

export async function decode(bytes: Buffer): Promise<Bitmap> {
  const [width, height] = readSize(bytes);
  const [bits, colorType, , , isInterlaced] = bytes.subarray(24, 29);
  const { packed, colors, transparency } = readChunks(bytes);
  const format = formatOf(colorType, bits, colors, transparency);
  const pixelBits = bits * format.samplesAPixel;
  const size = Math.ceil((width * height * pixelBits) / 8);
  if (packed.length * MOST_COMPRESSION < size) throw new Error("it is cut short");

  const data = new Uint8Array(4 * width * height);
  const spare = new Uint16Array(width * format.samplesAPixel);
  const key = colorType === RGB && transparency?.length === 6 && [0, 2, 4].map((at) => transparency.readUInt16BE(at));
  // Each row is a byte that names its filter, and then its samples. Yields a row for the caller to fill.
  function* rows(): Generator<Uint8Array, void> {
    for (const [left, top, across, down] of isInterlaced ? ADAM7 : WHOLE) {
      const count = Math.ceil((width - left) / across);
      let [row, above] = [0, 1].map(() => new Uint8Array(1 + Math.ceil((count * pixelBits) / 8)));
      for (let y = top; y < height && count > 0; y += down, [row, above] = [above, row]) {
        yield row;
        unfilter(row[0], row.subarray(1), above.subarray(1), Math.ceil(pixelBits / 8));
        const samples = unpackSamples(row.subarray(1), bits, "big", spare);
        writePixels(format, samples, count, data, 4 * (y * width + left), 4 * across);
        if (key) clearKeyed(key, samples, count, data, 4 * (y * width + left), 4 * across);
      }
    }
  }
  await inflateInto(rows(), packed, Math.min(BYTES_A_STEP, size + 2 * height + 64));
  return { width, height, data };
}

function readChunks(bytes: Buffer): { packed: Buffer; colors?: Buffer; transparency?: Buffer } {
  const packed: Buffer[] = [];
  const others = new Map<string, Buffer>();
  for (let start = SIGNATURE_BYTES; !others.has("IEND"); ) {
    const length = bytes.readUInt32BE(start);
    const [type, data] = [
      bytes.toString("latin1", start + 4, start + 8),
      bytes.subarray(start + 8, start + 8 + length),
    ];
    if (type === "IDAT") packed.push(data);
    else others.set(type, data);
    start += CHUNK_OVERHEAD + length;
  }
  return { packed: Buffer.concat(packed), colors: others.get("PLTE"), transparency: others.get("tRNS") };
}

/** `transparency` has an alpha for each entry of a palette, or else the one colour that is clear. */
function formatOf(colorType: number, bits: number, colors?: Buffer, transparency?: Buffer): PixelFormat {
  const samplesAPixel = SAMPLES_A_PIXEL[colorType];
  if (!samplesAPixel || ![1, 2, 4, 8, 16].includes(bits)) throw new Error("its header is wrong");
  const levels = levelsOf(bits);
  const format = { samplesAPixel, levels, hasAlpha: colorType === GRAY_ALPHA || colorType === RGB_ALPHA };
  if (colorType === RGB || colorType === RGB_ALPHA) return format;
  const palette = grayPalette(levels);
  if (colorType === INDEXED) {
    if (!colors) throw new Error("it has no palette");
    for (let entry = 0; entry < levels.length; entry++) {
      palette.set(colors.subarray(3 * entry, 3 * entry + 3), 4 * entry);
      palette[4 * entry + 3] = transparency?.[entry] ?? 255;
    }
  } else if (transparency?.length === 2) palette[4 * transparency.readUInt16BE() + 3] = 0;
  return { ...format, palette };
}

async function inflateInto(rows: Iterator<Uint8Array, void>, packed: Buffer, chunkSize: number): Promise<void> {
  let row = rows.next().value;
  let filled = 0;
  for await (const chunk of createInflate({ chunkSize }).end(packed) as AsyncIterable<Buffer>) {
    for (let at = 0; at < chunk.length; ) {
      // Data past the last row is not unpacked, since there may be any amount of it.
      if (!row) return;
      const copied = chunk.copy(row, filled, at);
      at += copied;
      filled += copied;
      if (filled === row.length) [row, filled] = [rows.next().value, 0];
    }
  }
  if (row) throw new Error("it is cut short");
}

const [NONE, SUB, UP, AVERAGE, PAETH] = [0, 1, 2, 3, 4];

/** Each byte is stored less a guess from the bytes above it and `back` to its left, which are 0 outside the picture. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, back: number): void {
  const { length } = row;
  if (filter === SUB) for (let at = back; at < length; at++) row[at] += row[at - back];
  else if (filter === UP) for (let at = 0; at < length; at++) row[at] += above[at];
  else if (filter === AVERAGE) {
    for (let at = 0; at < back; at++) row[at] += above[at] >> 1;
    for (let at = back; at < length; at++) row[at] += (row[at - back] + above[at]) >> 1;
  } else if (filter === PAETH) {
    for (let at = 0; at < back; at++) row[at] += above[at];
    for (let at = back; at < length; at++) row[at] += paeth(row[at - back], above[at], above[at - back]);
  } else if (filter !== NONE) throw new Error("a row has an unknown filter");
}

/** Whichever neighbour is nearest to left + up - corner. */
function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

/** The pixels keep their colour, which an opaque material shows. */
function clearKeyed(
  [red, green, blue]: number[],
  samples: Samples,
  count: number,
  data: Uint8Array,
  start: number,
  step: number,
): void {
  for (let at = 0, to = start + 3; at < 3 * count; at += 3, to += step) {
    if (samples[at] === red && samples[at + 1] === green && samples[at + 2] === blue) data[to] = 0;
  }
}
