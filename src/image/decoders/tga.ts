import { decodeTga } from "@lunapaint/tga-codec";
import type { Bitmap } from "../framebuffer.js";

const HEADER_BYTES = 18;
const RUN_LENGTH_BIT = 8;
const LONGEST_RUN = 128;

export function readSize(bytes: Buffer): [number, number] {
  return [bytes.readUInt16LE(12), bytes.readUInt16LE(14)];
}

export async function decode(bytes: Buffer): Promise<Bitmap> {
  const [width, height] = readSize(bytes);
  const pixelBytes = Math.max(1, Math.ceil(bytes.readUInt8(16) / 8));
  const leastBytes = (width * height * pixelBytes) / (bytes[2] & RUN_LENGTH_BIT ? LONGEST_RUN : 1);
  if (bytes.length < HEADER_BYTES + leastBytes) throw new Error("it is cut short");
  // A copy, because the library reads from the start of the underlying buffer.
  return (await decodeTga(new Uint8Array(bytes), { detectAmbiguousAlphaChannel: true })).image;
}
