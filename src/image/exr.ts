// OpenEXR pictures. The library allocates whatever a header states, so the header is checked here first.
import { FloatType } from "three";
import { EXRLoader } from "three/examples/jsm/loaders/EXRLoader.js";
import { isOutOfMemory, outOfMemory } from "../threads/address-space.js";
import { type HdrImage, shrunkPanorama } from "./hdr.js";

/** The library holds the whole picture, at 16 bytes a pixel. */
const LARGEST = { side: 16_384, pixels: 16_384 * 8192 };
/** The most rows that any of the format's methods packs together. Each such chunk has an offset of 8 bytes. */
const MOST_ROWS_IN_A_CHUNK = 256;

enum Flag {
  deep = 0x800,
  multiPart = 0x1000,
}

/** The attributes that say where the pixels are, with the type and the length of each. */
const NEEDED = new Map<string, readonly [type: string, length?: number]>([
  ["channels", ["chlist"]],
  ["compression", ["compression", 1]],
  ["dataWindow", ["box2i", 16]],
  ["lineOrder", ["lineOrder", 1]],
  ["tiles", ["tiledesc", 9]],
  ["chunkCount", ["int", 4]],
]);
const BLANK = "_\0string\0";

/** Throws the cause, in one line. */
export function decodeExr(file: Uint8Array): HdrImage {
  const { buffer } = new Uint8Array(file);
  const bytes = Buffer.from(buffer);
  const [columns, rows] = asDamage(() => cleanHeaders(bytes));
  if (bytes.readUInt32LE(4) & Flag.deep) throw new Error("rastty does not read deep OpenEXR pictures");
  if (!(columns > 0 && rows > 0)) throw new Error("the OpenEXR picture has no pixels");
  if (Math.max(columns, rows) > LARGEST.side || columns * rows > LARGEST.pixels) {
    throw new Error(`${columns}x${rows} pixels is over the limit of ${LARGEST.side}x${LARGEST.pixels / LARGEST.side}`);
  }
  const { width, height, data } = asDamage(() => {
    if (8 * rows > MOST_ROWS_IN_A_CHUNK * bytes.length) throw new RangeError();
    return new EXRLoader().setDataType(FloatType).parse(buffer);
  });
  return shrunkPanorama(width, height, (row) => data.subarray(4 * width * (height - 1 - row)));
}

/**
 * A header is a list of attributes: a name and a type that each end in a zero, a length, and the value. The library
 * never returns from one whose length is not that of its type, and prints a line for a type that it does not know. So
 * those that it needs are checked, and the others are overwritten with empty text. Returns the first part's size.
 */
function cleanHeaders(bytes: Buffer): [number, number] {
  let size: [number, number] | undefined;
  let at = 8;
  do {
    while (bytes.readUInt8(at) !== 0) {
      const value = endOfText(bytes, endOfText(bytes, at)) + 4;
      const end = value + bytes.readUInt32LE(value - 4);
      const [name, type] = bytes.toString("latin1", at, value).split("\0");
      if (end > bytes.length) throw new RangeError();
      if (type === NEEDED.get(name)?.[0]) {
        const length = type === "chlist" ? channelsEnd(bytes, value) - value : NEEDED.get(name)?.[1];
        if (end - value !== length) throw new Error(`its ${name} has the wrong length`);
      } else {
        const start = at + bytes.fill(0, at, end).write(BLANK, at, "latin1") + 4;
        bytes.writeUInt32LE(end - start, start - 4);
      }
      const side = (low: number) => bytes.readInt32LE(value + low + 8) - bytes.readInt32LE(value + low) + 1;
      if (name === "dataWindow" && type === "box2i") size ??= [side(0), side(4)];
      at = end;
    }
  } while (bytes.readUInt32LE(4) & Flag.multiPart && bytes.readUInt8(++at) !== 0);
  if (!size) throw new Error("its header does not give its size");
  return size;
}

function endOfText(bytes: Buffer, start: number): number {
  const zero = bytes.indexOf(0, start);
  if (zero < 0) throw new RangeError();
  return zero + 1;
}

/** Each channel has a name and 16 bytes, and a zero follows the last. */
function channelsEnd(bytes: Buffer, start: number): number {
  let at = start;
  while (bytes.readUInt8(at) !== 0) at = endOfText(bytes, at) + 16;
  return at + 1;
}

function asDamage<Result>(step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    if (isOutOfMemory(error)) throw new Error(outOfMemory("no room to decode the OpenEXR picture"));
    const said = (error as Error).message.replace(/^THREE\.EXRLoader: |\.$/g, "");
    if (/unsupported/.test(said)) throw new Error(`rastty cannot read the OpenEXR picture: ${said}`);
    const cause =
      error instanceof RangeError ? "it is cut short" : error instanceof TypeError ? "it cannot be decoded" : said;
    throw new Error(`damaged OpenEXR picture: ${cause}`);
  }
}
