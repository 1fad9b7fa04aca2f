import { constants } from "node:zlib";
import { PNG } from "pngjs";
import type { Bitmap } from "./framebuffer.js";

const PAETH_FILTER = 4;

/** An 8-bit PNG with alpha. */
export function encodePng({ width, height, data }: Bitmap): Uint8Array {
  const picture = { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.byteLength) } as PNG;
  // Trying every filter on every row takes several times as long, for a file of much the same size.
  return PNG.sync.write(picture, {
    filterType: PAETH_FILTER,
    deflateLevel: 6,
    deflateStrategy: constants.Z_FILTERED,
  });
}
