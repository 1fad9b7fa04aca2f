import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import createDecoder from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import type { Bitmap } from "../framebuffer.js";

/** The library would fetch its code by URL. */
const code = await readFile(createRequire(import.meta.url).resolve("@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm"));

/** The markers from 0xc0 to 0xcf start a frame, except for these tables. */
const TABLES = [0xc4, 0xc8, 0xcc];
/** A block of 64 pixels takes at least a bit. */
const MOST_PIXELS_A_BYTE = 512;

export function measure(bytes: Buffer): [number, number] {
  for (let at = 2; ; ) {
    const marker = bytes.readUInt8(at + 1);
    // As libjpeg does, pass over padding, stray bytes and markers that have no length.
    if (bytes[at] !== 0xff || marker === 0xff || marker < 2 || marker >> 3 === 0xd0 >> 3) at++;
    else if (marker >> 4 !== 0xc || TABLES.includes(marker)) at += 2 + bytes.readUInt16BE(at + 2);
    else return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
  }
}

export async function decode(bytes: Buffer): Promise<Bitmap> {
  const [columns, rows] = measure(bytes);
  // libjpeg would allocate all that the header states, and fill what is missing with grey.
  if (columns * rows > MOST_PIXELS_A_BYTE * bytes.length) throw new Error("it is cut short");
  let complaint = "it cannot be decoded";
  // A decoder for each picture, because its memory never shrinks and a fault leaves it unusable.
  const settings = { wasmBinary: code, noInitialRun: true, printErr: (line: string) => (complaint = line) };
  const decoder = await createDecoder(settings);
  try {
    // Models map texture coordinates to the stored pixels, so EXIF orientation is not applied.
    const { width, height, data } = decoder.decode(new Uint8Array(bytes), false) as ImageData;
    return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
  } catch {
    throw new Error(complaint);
  }
}
