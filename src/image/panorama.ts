import { BYTE_TO_LINEAR } from "./color.js";
import { decodeImage, isImage, PICTURE_FORMAT_NAMES } from "./decode.js";
import { decodeHdr, type HdrImage, shrunkPanorama } from "./hdr.js";

/**
 * Reads a Radiance, OpenEXR or ordinary picture, by its content, as light from all around. Rejects with one line: the
 * name, if given, and the cause.
 */
export async function decodePanorama(data: Uint8Array, name?: string): Promise<HdrImage> {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const start = bytes.toString("latin1", 0, 4);
  try {
    if (start.startsWith("#?")) return decodeHdr(bytes);
    if (start === "v/1\x01") return (await import("./exr.js")).decodeExr(bytes);
    if (isImage(bytes)) return await decodeSrgb(bytes);
    throw new Error(`not a picture in a format that rastty reads (Radiance, OpenEXR, ${PICTURE_FORMAT_NAMES})`);
  } catch (error) {
    throw name === undefined ? error : new Error(`${name}: ${(error as Error).message}`);
  }
}

async function decodeSrgb(bytes: Buffer): Promise<HdrImage> {
  const { width, height, data } = await decodeImage(bytes);
  const linear = new Float32Array(4 * width);
  return shrunkPanorama(width, height, (row) => {
    for (let at = 0; at < linear.length; at++) linear[at] = BYTE_TO_LINEAR[data[linear.length * row + at]];
    return linear;
  });
}
