import { Byte, lowerCase } from "../byte.js";
import { Growing } from "../growing.js";
import type { Scanner } from "../scanner.js";

const KEYWORD = Buffer.from("#MRGB");
const DIGITS_A_VERTEX = 8;
const WHITE = 0xffffff;

/** ZBrush's vertex colours: `#MRGB` comments that hold a mask, red, green and blue in hex for each vertex. */
export class Polypaint {
  /** As 0xRRGGBB. */
  readonly #colors = new Growing(Uint32Array);
  /** For each run of such comments, where its colours start and how many vertices came before it. */
  readonly #blocks: { first: number; vertexCount: number }[] = [];

  /** At the `#` of any comment. */
  readComment({ bytes, at: start }: Scanner, vertexCount: number): void {
    let at = start;
    for (const letter of KEYWORD) if (bytes[at++] !== letter) return;
    if (this.#blocks.at(-1)?.vertexCount !== vertexCount)
      this.#blocks.push({ first: this.#colors.length, vertexCount });
    for (let value = 0, digits = 0; at < bytes.length; at++) {
      if (bytes[at] === Byte.space || bytes[at] === Byte.tab) continue;
      const digit = hexDigit(bytes[at]);
      if (digit < 0) return;
      value = (value << 4) | digit;
      if (++digits % DIGITS_A_VERTEX === 0) this.#colors.push(value & WHITE);
    }
  }

  /** Red, green, blue and alpha for each vertex. Undefined if all are white, as in a model that was masked but not painted. */
  finish(vertexCount: number): Uint8Array | undefined {
    const colors = this.#colors.finish();
    if (colors.every((color) => color === WHITE)) return undefined;
    const bytes = new Uint8Array(4 * vertexCount).fill(255);
    let vertex = 0;
    for (const [index, block] of this.#blocks.entries()) {
      const own = colors.subarray(block.first, this.#blocks[index + 1]?.first);
      // A block follows the vertices that it paints, and an object before those may have no paint.
      vertex = Math.max(vertex, block.vertexCount - own.length);
      for (let at = 0; at < own.length && vertex < vertexCount; at++, vertex++) {
        for (let channel = 0; channel < 3; channel++) bytes[4 * vertex + channel] = own[at] >> (16 - 8 * channel);
      }
    }
    return bytes;
  }
}

function hexDigit(byte: number): number {
  if ((byte - Byte.zero) >>> 0 < 10) return byte - Byte.zero;
  const letter = lowerCase(byte);
  return letter >= Byte.a && letter <= Byte.f ? letter - Byte.a + 10 : -1;
}
