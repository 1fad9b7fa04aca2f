// Reads rows of numbers straight from bytes, a piece of the file at a time.
import { Byte, bufferOf, lowerCase } from "../byte.js";
import { rangesOf } from "../ranges.js";
import { FormatError, type InputFile } from "../reader.js";
import { isNumber, numberIn, type Separator } from "./fields.js";

const QUOTE = 34;
const PIECE_BYTES = 2 ** 20;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** A longer field is no number. */
const LONGEST_NUMBER = 64;

const isLineEnd = (byte: number): boolean => byte === Byte.lineFeed || byte === Byte.carriageReturn;

/** Whole lines from `start` on, with how far into the file each piece ends. Only the last may lack its line end. */
export async function* piecesOf(file: InputFile, start: number): AsyncGenerator<[bytes: Uint8Array, end: number]> {
  const { size, read } = rangesOf(file);
  while (start < size) {
    const bytes = await read(start, Math.min(PIECE_BYTES, size - start));
    const isLast = bytes.length < PIECE_BYTES || start + bytes.length === size;
    // The very last byte could be half of a CR LF.
    const length = isLast ? bytes.length : bytes.subarray(0, -1).findLastIndex(isLineEnd) + 1;
    if (length === 0 && !isLast) throw new FormatError(file, "a line is longer than the limit of 1 MB");
    const whole = length + Number(bytes[length - 1] === Byte.carriageReturn && bytes[length] === Byte.lineFeed);
    start = isLast ? size : start + whole;
    yield [bytes.subarray(0, whole), start];
  }
}

export class RowReader {
  /** The first numbers of the last row. A field that is missing, empty or no number is NaN. */
  readonly row: Float64Array;
  /** How many fields it has, and a bit for each of the first 31 that is a number, if only "nan". */
  fieldCount = 0;
  numberBits = 0;
  /** Counts from 1. */
  line = 0;
  #bytes: Uint8Array = new Uint8Array();
  #at = 0;
  #lineStart = 0;
  readonly #separator: number;

  constructor(separator: Separator, columns: number) {
    this.#separator = separator.charCodeAt(0);
    this.row = new Float64Array(columns);
  }

  /** The last row as it is in the file, with a character for each byte. */
  get text(): string {
    return bufferOf(this.#bytes)
      .toString("latin1", this.#lineStart, Math.min(this.#at, this.#lineStart + 4096))
      .trimEnd();
  }

  begin(bytes: Uint8Array): void {
    // One class of array, whether or not the file came as a Buffer, keeps the compiled loops specific to it.
    this.#bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#at = 0;
  }

  /** False at the end of the piece. */
  next(): boolean {
    const bytes = this.#bytes;
    const separator = this.#separator;
    const row = this.row;
    const { length } = bytes;
    if (this.#at >= length) return false;
    this.#lineStart = this.#at;
    this.numberBits = 0;
    let column = 0;
    for (let at = this.#at; ; column++) {
      while (
        at < length &&
        bytes[at] <= Byte.space &&
        !isLineEnd(bytes[at]) &&
        (bytes[at] !== Byte.tab || separator !== Byte.tab)
      )
        at++;
      this.#at = at;
      if (at >= length || isLineEnd(bytes[at])) break;
      this.#readField(column);
      at = this.#at;
      if (at < length && bytes[at] === separator) at++;
    }
    this.fieldCount = column;
    for (; column < row.length; column++) row[column] = Number.NaN;
    const end = this.#at;
    this.#at += end + 1 < length && bytes[end] === Byte.carriageReturn && bytes[end + 1] === Byte.lineFeed ? 2 : 1;
    this.line++;
    return true;
  }

  /** Stores its result, because returning a fraction from a function that is not inlined allocates. */
  #readField(column: number): void {
    const bytes = this.#bytes;
    const separator = this.#separator;
    const last = bytes.length - 1;
    let at = this.#at;
    let byte = bytes[at];
    const sign = byte === Byte.minus ? -1 : 1;
    if (byte === Byte.minus && at < last) byte = bytes[++at];
    let digits = 0;
    let count = 0;
    let power = 0;
    for (; (byte - Byte.zero) >>> 0 < 10 && at < last; byte = bytes[++at], count++)
      digits = 10 * digits + (byte - Byte.zero);
    if ((byte === Byte.dot || (byte === Byte.comma && separator !== Byte.comma)) && at < last) {
      for (byte = bytes[++at]; (byte - Byte.zero) >>> 0 < 10 && at < last; byte = bytes[++at], count++, power--) {
        digits = 10 * digits + (byte - Byte.zero);
      }
    }
    if (lowerCase(byte) === Byte.e && at + 4 <= last && (bytes[at + 1] === Byte.plus || bytes[at + 1] === Byte.minus)) {
      const [tens, ones] = [bytes[at + 2] - Byte.zero, bytes[at + 3] - Byte.zero];
      if (tens >>> 0 < 10 && ones >>> 0 < 10) {
        power += (bytes[at + 1] === Byte.minus ? -1 : 1) * (10 * tens + ones);
        at += 4;
        byte = bytes[at];
      }
    }
    const isUsual = (byte === separator || isLineEnd(byte)) && count > 0 && count < 40 && power <= 22 && power >= -22;
    if (!isUsual) {
      this.#readUnusualField(column);
      return;
    }
    this.#at = at;
    if (column >= this.row.length) return;
    this.row[column] = sign * (power > 0 ? digits * POWERS_OF_TEN[power] : digits / POWERS_OF_TEN[0 - power]);
    if (column < 31) this.numberBits |= 1 << column;
  }

  #readUnusualField(column: number): void {
    const bytes = this.#bytes;
    const separator = this.#separator;
    const start = this.#at;
    let at = start;
    for (let isQuoted = false; at < bytes.length && !isLineEnd(bytes[at]); at++) {
      if (bytes[at] === QUOTE) isQuoted = !isQuoted;
      else if (!isQuoted && (bytes[at] === separator || (separator === Byte.space && bytes[at] <= Byte.space))) break;
    }
    this.#at = at;
    if (column >= this.row.length) return;
    const text = at - start > LONGEST_NUMBER ? "" : bufferOf(bytes).toString("latin1", start, at);
    // biome-ignore lint/suspicious/noControlCharactersInRegex: DOS ends a file with Ctrl+Z, and some writers pad one with NULs
    const field = text.replace(/["\0\x1a]/g, "").trim();
    this.row[column] = numberIn(field);
    if (column < 31 && isNumber(field)) this.numberBits |= 1 << column;
  }
}
