import { inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import type { Bitmap } from "../framebuffer.js";

const SIGNATURE_BYTES = 8;
/** A chunk is its length, its type, its data and a checksum. */
const CHUNK_OVERHEAD = 12;
const INTERLACE_AT = 28;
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
  // pngjs bounds what it unpacks only where the picture is not interlaced.
  const [width, height] = measure(bytes);
  if (bytes[INTERLACE_AT]) inflateSync(Buffer.concat(packed), { maxOutputLength: MOST_BYTES_A_PIXEL * width * height });
  // It also refuses bytes after the last chunk, such as a GLB file's padding.
  return { width, height, data: PNG.sync.read(bytes.subarray(0, end)).data };
}
