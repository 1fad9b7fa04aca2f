import type { Pixels } from "./patch.js";
import { zlib } from "./zlib.js";

const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
/** 8 bits a channel, RGBA, and the only compression, filtering and order that every reader has. */
const RGBA_8 = [8, 6, 0, 0, 0];
const FILTER_SUB = 1;

/** A command of iTerm2's protocol that shows pixels at the cursor. `keys` give their size in cells. */
export function itermImage(image: Pixels, keys: string, level = 1): string {
  const file = quickPng(image, level);
  return `\x1b]1337;File=inline=1;size=${file.length};${keys}:${file.toString("base64")}\x07`;
}

/** The encoder that exports use is too slow for frames, both to run and to load. */
function quickPng({ pixels, width }: Pixels, level: number): Buffer {
  const [height, stride] = [pixels.length / width, 4 * width];
  const bytes = new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.byteLength);
  const rows = new Uint8Array(height * (stride + 1));
  for (let from = 0, to = 0; from < bytes.length; ) {
    rows[to++] = FILTER_SUB;
    for (let at = 0; at < stride; at++, from++) rows[to++] = bytes[from] - (at < 4 ? 0 : bytes[from - 4]);
  }
  const header = Buffer.concat([word(width), word(height), Buffer.from(RGBA_8)]);
  const data = zlib().deflateSync(rows, { level });
  return Buffer.concat([PNG_SIGNATURE, chunk("IHDR", header), chunk("IDAT", data), chunk("IEND", Buffer.alloc(0))]);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([word(data.length), body, word(zlib().crc32(body))]);
}

const word = (value: number): Buffer => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);
