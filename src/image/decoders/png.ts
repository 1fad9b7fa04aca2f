import { inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import type { Bitmap } from "../framebuffer.js";

const SIGNATURE_BYTES = 8;
/** A chunk is its length, its type, its data and a checksum. */
const CHUNK_OVERHEAD = 12;
const BIT_DEPTH_AT = 24;
const INTERLACE_AT = 28;
/** The best that deflate can do. */
const MOST_COMPRESSION = 1032;
/** Four channels of 16 bits, and at most one byte that names a filter. */
const MOST_BYTES_A_PIXEL = 9;

export function measure(bytes: Buffer): [number, number] {
  if (bytes.toString("latin1", 12, 16) !== "IHDR") throw new Error("it has no header");
  return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
}

export function decode(bytes: Buffer): Bitmap {
  const packed: Buffer[] = [];
  let end = SIGNATURE_BYTES;
  for (let type = ""; type !== "IEND"; ) {
    const length = bytes.readUInt32BE(end);
    type = bytes.toString("latin1", end + 4, end + 8);
    if (type === "IHDR" && end > SIGNATURE_BYTES) throw new Error("it has two headers");
    if (type === "IDAT") packed.push(bytes.subarray(end + 8, end + 8 + length));
    end += CHUNK_OVERHEAD + length;
  }
  const [width, height] = measure(bytes);
  checkData(Buffer.concat(packed), width * height, bytes[BIT_DEPTH_AT], bytes[INTERLACE_AT] !== 0);
  // pngjs refuses bytes after the last chunk, such as a GLB file's padding.
  return { width, height, data: PNG.sync.read(bytes.subarray(0, end)).data };
}

/** pngjs allocates all that the header states, and bounds what it unpacks only where the picture is not interlaced. */
function checkData(packed: Buffer, pixels: number, bitDepth: number, interlaced: boolean): void {
  if (packed.length * MOST_COMPRESSION < (pixels * bitDepth) / 8) throw new Error("it is cut short");
  if (!interlaced) return;
  try {
    inflateSync(packed, { maxOutputLength: MOST_BYTES_A_PIXEL * pixels });
  } catch (error) {
    throw error instanceof RangeError ? new Error("it has more data than its size needs") : error;
  }
}
