// UTIF decompresses one strip or tile at a time. Given a whole picture it prints on tiles, and misreads planes and CMYK.
import { inflateSync } from "node:zlib";
import UTIF from "utif2";
import type { Bitmap } from "../framebuffer.js";
import { UnsupportedFeature } from "./faults.js";
import { readSize as readJpegSize } from "./jpeg.js";
import { grayPalette, levelsOf, type PixelFormat, type Samples, unpackSamples, writePixels } from "./samples.js";
import { FIELD, isLittleEndian, readFields, type TiffFields } from "./tiff-fields.js";

const COMPRESSION = { none: 1, lzw: 5, jpeg: 7, deflate: 8, packBits: 32_773, oldDeflate: 32_946 };
const PHOTOMETRIC = { whiteIsZero: 0, blackIsZero: 1, rgb: 2, palette: 3, cmyk: 5, yCbCr: 6 };
const [PREMULTIPLIED_ALPHA, STRAIGHT_ALPHA] = [1, 2];
const SEPARATE_PLANES = 2;
const MOST_SAMPLES_A_PIXEL = 16;
/** LZW at its best, which is better than any of the others. */
const MOST_COMPRESSION = 2600;
/** A tile may reach past the picture's edge, but not by more than this. */
const MOST_OVERHANG = 1024;

export function readSize(bytes: Buffer): [number, number] {
  const { width = [0], height = [0] } = readFields(bytes);
  return [width[0], height[0]];
}

export function decode(bytes: Buffer): Bitmap {
  const [width, height] = readSize(bytes);
  const fields = readFields(bytes);
  const {
    bitsASample: [bits] = [1],
    photometric: [photometric] = [],
    tileWidth,
    tileHeight,
    rowsAStrip = [height],
  } = fields;
  const format = formatOf(fields, bits);
  const planes = fields.planar?.[0] === SEPARATE_PLANES ? format.samplesAPixel : 1;
  const block = {
    width: tileWidth?.[0] ?? width,
    height: tileHeight?.[0] ?? Math.min(height, rowsAStrip[0] || height),
    samplesAPixel: format.samplesAPixel / planes,
    bits,
  };
  if (
    !(block.width > 0 && block.height > 0) ||
    block.width > width + MOST_OVERHANG ||
    block.height > height + MOST_OVERHANG
  ) {
    throw new Error("its header is wrong");
  }
  if (bytes.length * MOST_COMPRESSION < (width * height * format.samplesAPixel * bits) / 8)
    throw new Error("it is cut short");

  const data = new Uint8Array(4 * width * height);
  const blocksAPlane = Math.ceil(width / block.width) * Math.ceil(height / block.height);
  const spare = new Uint16Array(block.width * block.samplesAPixel);
  const interleaved = new Uint16Array(block.width * format.samplesAPixel);
  for (let top = 0, index = 0; top < height; top += block.height) {
    for (let left = 0; left < width; left += block.width, index++) {
      const [columns, rows] = [Math.min(block.width, width - left), Math.min(block.height, height - top)];
      const blocks = Array.from({ length: planes }, (_, plane) =>
        readBlock(bytes, fields, block, plane * blocksAPlane + index, rows),
      );
      for (let y = 0; y < rows; y++) {
        const samplesOf = (plane: number): Samples =>
          unpackSamples(
            blocks[plane].subarray(y * rowBytesOf(block), (y + 1) * rowBytesOf(block)),
            bits,
            "little",
            spare,
          );
        const samples = planes === 1 ? samplesOf(0) : interleave(samplesOf, planes, interleaved);
        writePixels(format, samples, columns, data, 4 * ((top + y) * width + left));
      }
    }
  }
  if (photometric === PHOTOMETRIC.cmyk) inkToLight(data);
  else if (fields.extraSamples?.[0] === PREMULTIPLIED_ALPHA) divideByAlpha(data);
  return { width, height, data };
}

function formatOf(fields: TiffFields, bits: number): PixelFormat {
  const {
    samplesAPixel: [samplesAPixel] = [1],
    compression: [compression] = [COMPRESSION.none],
    colorMap = [],
  } = fields;
  const { photometric: [photometric] = [samplesAPixel < 3 ? PHOTOMETRIC.blackIsZero : PHOTOMETRIC.rgb] } = fields;
  if (!Object.values(COMPRESSION).includes(compression)) throw new UnsupportedFeature(`compression ${compression}`);
  if ((fields.sampleFormat?.[0] ?? 1) !== 1) throw new UnsupportedFeature("signed or floating-point samples");
  if (![1, 2, 4, 8, 16].includes(bits)) throw new UnsupportedFeature(`${bits}-bit samples`);
  const levels = levelsOf(bits);
  const isAlphaNext = [PREMULTIPLIED_ALPHA, STRAIGHT_ALPHA].includes(fields.extraSamples?.[0] ?? STRAIGHT_ALPHA);
  const format = (colors: number, palette?: Uint8Array): PixelFormat => {
    if (samplesAPixel < colors || samplesAPixel > MOST_SAMPLES_A_PIXEL) throw new Error("its header is wrong");
    return { samplesAPixel, levels, palette, hasAlpha: samplesAPixel > colors && isAlphaNext };
  };
  if (compression === COMPRESSION.jpeg) {
    if (samplesAPixel > 3 || samplesAPixel === 2) throw new UnsupportedFeature("JPEG data with alpha or CMYK");
    // The library makes grey into red, green and blue, and YCbCr too.
    return { samplesAPixel: 3, levels, hasAlpha: false };
  }
  switch (photometric) {
    case PHOTOMETRIC.whiteIsZero:
      return format(1, grayPalette(levels.toReversed()));
    case PHOTOMETRIC.blackIsZero:
      return format(1, grayPalette(levels));
    case PHOTOMETRIC.rgb:
      return format(3);
    case PHOTOMETRIC.palette:
      // The map has all the reds, then the greens, then the blues, in 16 bits.
      return format(
        1,
        grayPalette(levels).map((_, at) => (at % 4 === 3 ? 255 : colorMap[(at % 4) * levels.length + (at >> 2)] >> 8)),
      );
    case PHOTOMETRIC.cmyk:
      // Black is put where alpha goes, until `inkToLight`.
      return { ...format(4), hasAlpha: true };
    default:
      throw new UnsupportedFeature(photometric === PHOTOMETRIC.yCbCr ? "YCbCr colours" : `colour space ${photometric}`);
  }
}

/** A strip or a tile, of one plane if there are several. */
interface Block {
  readonly width: number;
  readonly height: number;
  readonly samplesAPixel: number;
  readonly bits: number;
}

const rowBytesOf = ({ width, samplesAPixel, bits }: Block): number => Math.ceil((width * samplesAPixel * bits) / 8);

/** The first `rows` rows or more, with 16-bit samples in little-endian order. */
function readBlock(bytes: Buffer, fields: TiffFields, block: Block, index: number, rows: number): Uint8Array {
  const start = (fields.tileOffsets ?? fields.stripOffsets)?.[index];
  if (start === undefined) throw new Error("its header is wrong");
  const needed = rows * rowBytesOf(block);
  const end = start + ((fields.tileLengths ?? fields.stripLengths)?.[index] ?? needed);
  let stored = bytes.subarray(start, end);
  let compression = fields.compression?.[0] ?? COMPRESSION.none;
  if (end > bytes.length) throw new Error("it is cut short");
  if (compression === COMPRESSION.deflate || compression === COMPRESSION.oldDeflate) {
    stored = inflateSync(stored, { maxOutputLength: block.height * rowBytesOf(block) });
    compression = COMPRESSION.none;
  }
  if (compression === COMPRESSION.none && stored.length < needed) throw new Error("it is cut short");
  if (compression === COMPRESSION.lzw) checkLzw(stored);
  if (compression === COMPRESSION.jpeg) {
    const [width, height] = readJpegSize(stored);
    if (width !== block.width || height > block.height) throw new Error("its JPEG data is of another size");
  }

  // The library takes the byte order from the first two bytes.
  const mark = Buffer.from(isLittleEndian(bytes) ? "II" : "MM");
  const given: TiffFields = {
    width: [block.width],
    height: [rows],
    bitsASample: [block.bits],
    samplesAPixel: [block.samplesAPixel],
    compression: [compression],
    photometric: [PHOTOMETRIC.rgb],
    predictor: fields.predictor,
    jpegTables: fields.jpegTables,
    stripOffsets: [mark.length],
    stripLengths: [stored.length],
  };
  const strip = Object.fromEntries(
    Object.entries(given).map(([name, values]) => [`t${FIELD[name as keyof TiffFields]}`, values]),
  ) as UTIF.IFD;
  UTIF.decodeImage(Buffer.concat([mark, stored]), strip);
  return strip.data;
}

/** The library loops for ever on a code that its table does not have yet. */
function checkLzw(stored: Uint8Array): void {
  const [CLEAR, END, TABLE_SIZE] = [256, 257, 4096];
  // The first code after a clear adds nothing to the table. Codes widen one entry early.
  for (let bit = 0, highest = END; ; ) {
    const width = Math.min(12, 32 - Math.clz32(highest + 1));
    if (bit + width > 8 * stored.length) return;
    const at = bit >> 3;
    const code =
      (((stored[at] << 16) | (stored[at + 1] << 8) | stored[at + 2]) >> (24 - (bit & 7) - width)) & ((1 << width) - 1);
    if (code === END) return;
    if (code > highest || (bit === 0 && code !== CLEAR) || highest > TABLE_SIZE)
      throw new Error("its LZW data is wrong");
    highest = code === CLEAR ? END : highest + 1;
    bit += width;
  }
}

function interleave(samplesOf: (plane: number) => Samples, planes: number, into: Uint16Array): Samples {
  for (let plane = 0; plane < planes; plane++) {
    const samples = samplesOf(plane);
    for (let from = 0, to = plane; to < into.length; from++, to += planes) into[to] = samples[from];
  }
  return into;
}

function inkToLight(data: Uint8Array): void {
  for (let at = 0; at < data.length; at += 4) {
    for (let ink = at; ink < at + 3; ink++) data[ink] = Math.round(((255 - data[ink]) * (255 - data[at + 3])) / 255);
    data[at + 3] = 255;
  }
}

function divideByAlpha(data: Uint8Array): void {
  for (let at = 0; at < data.length; at += 4) {
    const factor = 255 / (data[at + 3] || 255);
    for (let channel = at; channel < at + 3; channel++)
      data[channel] = Math.min(255, Math.round(data[channel] * factor));
  }
}
