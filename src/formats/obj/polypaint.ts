import { Byte, bufferOf } from "../byte.js";
import { Growing } from "../growing.js";
import type { Scanner } from "../scanner.js";

const KEYWORD = Buffer.from("#MRGB");
const BYTES_A_VERTEX = 4;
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
    let end = at;
    while (bytes[end] >= Byte.space || bytes[end] === Byte.tab) end++;
    // Decoding stops at the first thing that is not a digit.
    const values = Buffer.from(bufferOf(bytes).toString("latin1", at, end).replace(/\s/g, ""), "hex");
    for (let first = 0; first + BYTES_A_VERTEX <= values.length; first += BYTES_A_VERTEX)
      this.#colors.push(values.readUInt32BE(first) & WHITE);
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
