// An SPZ file is a header and one array for each attribute. Up to version 3 the whole is gzipped, which has been undone
// by now; from version 4 each array is a zstd frame.

import { Decompress } from "fzstd";
import type { LoadObserver } from "../../scene/source.js";
import { bufferOf } from "../byte.js";
import { checkLimit, checkUnpacked } from "../limits.js";
import { type FileBytes, FormatError } from "../reader.js";

enum Field {
  version = 4,
  count = 8,
  degree = 12,
  fractionBits = 13,
  flags = 14,
  /** These are from version 4. */
  arrayCount = 15,
  contents = 16,
  end = 32,
}

enum Flag {
  antialiased = 1,
  hasExtensions = 2,
}

const OLD_HEADER_BYTES = 16;
const NEWEST_VERSION = 4;
const HIGHEST_DEGREE = 4;
/** For each array, its size when packed and when not, in 64 bits each. */
const CONTENTS_ENTRY_BYTES = 16;
const BYTES_A_STEP = 2 ** 17;
/** The window that the zstd format asks every decoder to allow. */
const USUAL_WINDOW = 2 ** 23;

const ARRAYS = ["centers", "opacities", "colors", "scales", "rotations", "harmonics"] as const;
export type SpzArrays = Record<(typeof ARRAYS)[number], Uint8Array>;

export interface SpzHeader {
  readonly version: number;
  readonly count: number;
  readonly degree: number;
  /** Of each coordinate's 24. */
  readonly fractionBits: number;
  readonly isAntialiased: boolean;
}

export function readSpzHeader(file: FileBytes): SpzHeader {
  const bytes = bufferOf(file.bytes);
  if (bytes.toString("latin1", 0, 4) !== "NGSP")
    throw new FormatError(file, 'not an SPZ file: it does not start with "NGSP"');
  if (bytes.length < OLD_HEADER_BYTES) throw cutShort(file, "its header");
  const [version, count, degree] = [
    bytes.readUInt32LE(Field.version),
    bytes.readUInt32LE(Field.count),
    bytes[Field.degree],
  ];
  if (version < 1 || version > NEWEST_VERSION) {
    throw new FormatError(file, `this is SPZ version ${version}, and rastty reads 1 to ${NEWEST_VERSION}`);
  }
  if (degree > HIGHEST_DEGREE)
    throw new FormatError(file, `its harmonics are of degree ${degree}, which SPZ does not have`);
  checkLimit(file, "splats", count);
  const isAntialiased = (bytes[Field.flags] & Flag.antialiased) !== 0;
  return { version, count, degree, fractionBits: bytes[Field.fractionBits], isAntialiased };
}

/** In bytes, in the order of `ARRAYS`. */
function arraySizes({ version, count, degree }: SpzHeader): number[] {
  const widths = [version === 1 ? 6 : 9, 1, 3, 3, version < 3 ? 3 : 4, 3 * ((degree + 1) ** 2 - 1)];
  return widths.map((width) => width * count);
}

/** The content of one extension. Each is a type, a length and its content. They follow the arrays or, from version 4, the header. */
export function findSpzExtension(file: FileBytes, header: SpzHeader, type: number): Buffer | undefined {
  const bytes = bufferOf(file.bytes);
  if ((bytes[Field.flags] & Flag.hasExtensions) === 0) return undefined;
  const records =
    header.version < 4
      ? bytes.subarray(arraySizes(header).reduce((sum, size) => sum + size, OLD_HEADER_BYTES))
      : bytes.subarray(Field.end, bytes.readUInt32LE(Field.contents));
  for (let at = 0; at + 8 <= records.length; ) {
    const end = at + 8 + records.readUInt32LE(at + 4);
    if (records.readUInt32LE(at) === type) return records.subarray(at + 8, end);
    at = end;
  }
  return undefined;
}

export async function readSpzArrays(file: FileBytes, header: SpzHeader, observer: LoadObserver): Promise<SpzArrays> {
  const { version, count } = header;
  const sizes = arraySizes(header);
  const arrays = version < 4 ? sliceArrays(file, sizes, count) : await unpackArrays(file, sizes, count, observer);
  return Object.fromEntries(ARRAYS.map((name, index) => [name, arrays[index] ?? new Uint8Array()])) as SpzArrays;
}

function sliceArrays(file: FileBytes, sizes: readonly number[], count: number): Uint8Array[] {
  let end = OLD_HEADER_BYTES;
  const arrays = sizes.map((size) => {
    end += size;
    return file.bytes.subarray(end - size, end);
  });
  if (end > file.bytes.length) throw cutShort(file, `its ${count} splats`);
  return arrays;
}

async function unpackArrays(file: FileBytes, allSizes: readonly number[], count: number, observer: LoadObserver) {
  const bytes = bufferOf(file.bytes);
  const sizes = allSizes.filter((size) => size > 0);
  if (bytes.length < Field.end) throw cutShort(file, "its header");
  const contents = bytes.readUInt32LE(Field.contents);
  let end = contents + CONTENTS_ENTRY_BYTES * bytes[Field.arrayCount];
  if (end > bytes.length) throw cutShort(file, "its table of contents");
  const frames = sizes.map((size, index) => {
    const entry = contents + CONTENTS_ENTRY_BYTES * index;
    if (index >= bytes[Field.arrayCount] || Number(bytes.readBigUInt64LE(entry + 8)) !== size) {
      throw new FormatError(
        file,
        `it does not hold the ${ARRAYS[index]} of the ${count} splats that its header states`,
      );
    }
    const start = end;
    end += Number(bytes.readBigUInt64LE(entry));
    return bytes.subarray(start, end);
  });
  if (end > bytes.length) throw cutShort(file, `its ${count} splats`);
  checkUnpacked(
    file,
    bytes.length,
    sizes.reduce((sum, size) => sum + size, 0),
  );

  const arrays: Uint8Array[] = [];
  for (const [index, frame] of frames.entries()) {
    const report = (at: number) => observer.progress((frame.byteOffset - bytes.byteOffset + at) / bytes.length);
    const array = await unpack(frame, sizes[index], report);
    if (!array) throw new FormatError(file, `the zstd data of its ${ARRAYS[index]} is damaged`);
    arrays.push(array);
  }
  return arrays;
}

/** Undefined unless the frame holds exactly `size` bytes. Memory is taken only as they come. */
async function unpack(frame: Buffer, size: number, report: (at: number) => unknown): Promise<Uint8Array | undefined> {
  if (!(windowOf(frame) <= Math.max(USUAL_WINDOW, 2 * size))) return undefined;
  const blocks: Uint8Array[] = [];
  let length = 0;
  const stream = new Decompress((block) => {
    length += block.length;
    if (length > size) throw new RangeError("too long");
    blocks.push(block);
  });
  for (let at = 0; at < frame.length && length < size; at += BYTES_A_STEP) {
    await report(at);
    try {
      stream.push(frame.subarray(at, at + BYTES_A_STEP), at + BYTES_A_STEP >= frame.length);
    } catch {
      return undefined;
    }
  }
  return length === size ? Buffer.concat(blocks) : undefined;
}

/** How much memory a frame's header tells the decoder to take (RFC 8878, 3.1.1.1). */
function windowOf(frame: Buffer): number {
  const descriptor = frame[4];
  if ((descriptor & 0x20) === 0) return 2 ** (10 + (frame[5] >> 3));
  const start = 5 + [0, 1, 2, 4][descriptor & 3];
  return frame.subarray(start, start + 2 ** (descriptor >> 6)).reduceRight((size, byte) => 256 * size + byte, 0);
}

const cutShort = (file: FileBytes, what: string): FormatError =>
  new FormatError(file, `cut short: it ends at byte ${file.bytes.length}, before the end of ${what}`);
