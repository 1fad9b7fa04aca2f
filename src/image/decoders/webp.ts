import createDecoder, { type WebPModule } from "@jsquash/webp/codec/dec/webp_dec.js";
import type { Bitmap } from "../framebuffer.js";
import { emscriptenDecoder } from "./emscripten.js";

const withDecoder = emscriptenDecoder<WebPModule>(createDecoder, "@jsquash/webp/codec/dec/webp_dec.wasm");

const SIDE_BITS = 0x3fff;

/** The first chunk is lossy data, lossless data, or a header that comes before alpha and metadata. */
export function readSize(bytes: Buffer): [number, number] {
  const kind = bytes.toString("latin1", 12, 16);
  if (kind === "VP8 ") return [bytes.readUInt16LE(26) & SIDE_BITS, bytes.readUInt16LE(28) & SIDE_BITS];
  if (kind === "VP8X") return [bytes.readUIntLE(24, 3) + 1, bytes.readUIntLE(27, 3) + 1];
  const sides = bytes.readUInt32LE(21);
  if (kind === "VP8L") return [(sides & SIDE_BITS) + 1, ((sides >> 14) & SIDE_BITS) + 1];
  throw new Error("it has no header");
}

export async function decode(bytes: Buffer): Promise<Bitmap> {
  const { width, height, data } = await withDecoder((decoder) => decoder.decode(new Uint8Array(bytes)));
  return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}
