import type { Bitmap } from "../framebuffer.js";

const GAP = String.raw`(?:\s|#[^\r\n]*[\r\n])+`;
const HEADER = new RegExp(String.raw`^P(\d)${GAP}(\d+)${GAP}(\d+)${GAP}(\d+)\s`);
const LONGEST_HEADER = 4096;

/** P2 and P5 are grey, P3 and P6 colour; P2 and P3 are text. */
function readHeader(bytes: Buffer) {
  const match = HEADER.exec(bytes.toString("latin1", 0, LONGEST_HEADER));
  const [kind, width, height, brightest] = match?.slice(1).map(Number) ?? [];
  if (!match || brightest < 1 || brightest > 65_535) throw new Error("its header is wrong");
  return { width, height, brightest, channels: kind % 3 === 0 ? 3 : 1, isText: kind < 4, start: match[0].length };
}

export function readSize(bytes: Buffer): [number, number] {
  const { width, height } = readHeader(bytes);
  return [width, height];
}

export function decode(bytes: Buffer): Bitmap {
  const { width, height, brightest, channels, isText, start } = readHeader(bytes);
  const body = bytes.subarray(start);
  const wide = !isText && brightest > 255;
  const samples = isText ? readText(body) : body;
  if (samples.length < width * height * channels * (wide ? 2 : 1)) throw new Error("it is cut short");
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) {
      const at = pixel * channels + (channel % channels);
      data[4 * pixel + channel] = (255 * (wide ? body.readUInt16BE(2 * at) : samples[at])) / brightest;
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

function readText(body: Buffer): Uint16Array {
  const samples = new Uint16Array(Math.ceil(body.length / 2));
  let count = 0;
  for (const [word] of body.toString("latin1").matchAll(/#.*|\d+/g))
    if (word[0] !== "#") samples[count++] = Number(word);
  return samples.subarray(0, count);
}
