// The ways in which USD's binary form packs bytes and integers.

import { ByteCursor } from "../byte-cursor.js";
import { checkUnpacked } from "../limits.js";
import { unpackLz4 } from "../lz4.js";
import { FormatError } from "../reader.js";

/** The most that one byte of LZ4 can stand for. */
const LZ4_RATIO = 255;

/** Reads along a binary file. What a file makes it allocate is counted, since many values may name the same bytes. */
export class CrateCursor extends ByteCursor {
  #allocated = 0;

  fail(cause: string): never {
    throw new FormatError(this.file, `the file is damaged or cut short: ${cause}`);
  }

  protected override overrun(): never {
    this.fail("a value lies outside it");
  }

  /** Follows an offset that counts from its own place. */
  jump(): void {
    const from = this.at;
    this.at = from + this.int64();
  }

  /** A count, and that many items of four bytes or more. */
  list<Item>(read: () => Item, count = this.int64()): Item[] {
    if (!(count >= 0 && this.at + 4 * count <= this.end)) this.fail("a list is longer than the file");
    this.reserve(8 * count);
    return Array.from({ length: count }, read);
  }

  reserve(bytes: number): void {
    this.#allocated += bytes;
    checkUnpacked(this.file, this.end, this.#allocated);
  }

  /** A length, and then LZ4 that unpacks to at most `most` bytes: a count of blocks, where 0 is one with no length before it. */
  unpacked(most: number): Buffer {
    const end = this.int64() + this.at;
    const size = Math.min(most, LZ4_RATIO * (Math.min(end, this.end) - this.at));
    if (!(size >= 0)) this.fail("a length is negative");
    this.reserve(size);
    const [output, blocks] = [Buffer.alloc(size), this.uint8()];
    let filled = 0;
    for (let block = 0; block < Math.max(1, blocks); block++) {
      const added = unpackLz4(this.take(blocks === 0 ? end - this.at : this.uint32()), output.subarray(filled));
      filled += added ?? this.fail("packed data cannot be unpacked");
    }
    this.at = end;
    return output.subarray(0, filled);
  }

  /**
   * Each integer is a step from the last. First comes the commonest step; then two bits for each integer, which say
   * that it takes that one, or one of 1, 2 or 4 bytes; and then those steps. Integers that are 8 bytes wide have
   * steps twice as long, and only their low 32 bits are kept.
   */
  integers(count: number, width: 4 | 8 = 4): Int32Array {
    const stepsStart = width + Math.ceil(count / 4);
    const coded = this.unpacked(stepsStart + width * count);
    if (count === 0) return new Int32Array();
    if (!(count > 0 && stepsStart <= coded.length)) this.fail("there are too few packed numbers");
    this.reserve(4 * count);
    const [values, common] = [new Int32Array(count), coded.readInt32LE()];
    for (let index = 0, at = stepsStart, value = 0; index < count; index++) {
      const code = (coded[width + (index >> 2)] >> (2 * (index & 3))) & 3;
      const size = code === 0 ? 0 : width >> (3 - code);
      if (at + size > coded.length) this.fail("there are too few packed numbers");
      value = (value + (size === 0 ? common : coded.readIntLE(at, Math.min(size, 4)))) | 0;
      values[index] = value;
      at += size;
    }
    return values;
  }
}
