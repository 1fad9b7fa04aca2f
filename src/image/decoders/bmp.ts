import { decode as decodeBmp } from "bmp-ts";
import type { Bitmap } from "../framebuffer.js";

export function readSize(bytes: Buffer): [number, number] {
  // A negative height means that the top row comes first.
  return [bytes.readInt32LE(18), Math.abs(bytes.readInt32LE(22))];
}

export function decode(bytes: Buffer): Bitmap {
  const { width, height, data } = decodeBmp(bytes, { toRGBA: true, maxResolutionInMP: Infinity });
  // Most BMP files have no alpha, which the library reports as zero throughout.
  let hasAlpha = false;
  for (let at = 3; at < data.length && !hasAlpha; at += 4) hasAlpha = data[at] !== 0;
  if (!hasAlpha) for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return { width, height, data };
}
