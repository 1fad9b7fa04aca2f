import createDecoder, { type MozJPEGModule } from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import type { Bitmap } from "../framebuffer.js";
import { emscriptenDecoder } from "./emscripten.js";

const withDecoder = emscriptenDecoder<MozJPEGModule>(createDecoder, "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm");

/** The markers from 0xc0 to 0xcf start a frame, except for these tables. */
const TABLES = [0xc4, 0xc8, 0xcc];
/** A block of 64 pixels takes at least a bit. */
const MOST_PIXELS_A_BYTE = 512;

export function readSize(bytes: Buffer): [number, number] {
  const frame = findFrame(bytes);
  return [bytes.readUInt16BE(frame + 7), bytes.readUInt16BE(frame + 5)];
}

/** Where the marker is that gives the size and the number of channels. */
function findFrame(bytes: Buffer): number {
  for (let at = 2; ; ) {
    const marker = bytes.readUInt8(at + 1);
    // As libjpeg does, pass over padding, stray bytes and markers that have no length.
    if (bytes[at] !== 0xff || marker === 0xff || marker < 2 || marker >> 3 === 0xd0 >> 3) at++;
    else if (marker >> 4 !== 0xc || TABLES.includes(marker)) at += 2 + bytes.readUInt16BE(at + 2);
    else return at;
  }
}

export async function decode(bytes: Buffer): Promise<Bitmap> {
  const [columns, rows] = readSize(bytes);
  // libjpeg would allocate all that the header states, and fill what is missing with grey.
  if (columns * rows > MOST_PIXELS_A_BYTE * bytes.length) throw new Error("it is cut short");
  if (bytes[findFrame(bytes) + 9] === 4) return decodeCmyk(bytes, columns * rows);
  // Models map texture coordinates to the stored pixels, so EXIF orientation is not applied.
  const { width, height, data } = await withDecoder((decoder) => decoder.decode(new Uint8Array(bytes), false));
  return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}

/** libjpeg cannot make RGB of CMYK or YCCK, so a slower decoder takes those. */
async function decodeCmyk(bytes: Buffer, pixels: number): Promise<Bitmap> {
  const { default: jpeg } = await import("jpeg-js");
  // The size has been checked, and the decoder is held to it in case a second frame states another.
  const limits = { maxResolutionInMP: (pixels + 1) / 1e6, maxMemoryUsageInMB: Infinity };
  try {
    const { width, height, data } = jpeg.decode(bytes, { useTArray: true, ...limits });
    return { width, height, data };
  } catch (error) {
    // The library rewords this error, and it must not pass for damage.
    throw /^Could not allocate/.test((error as Error).message)
      ? new RangeError("Array buffer allocation failed")
      : error;
  }
}
