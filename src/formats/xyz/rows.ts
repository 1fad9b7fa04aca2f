// Reads rows of numbers straight from bytes, a piece of the file at a time.

import { Byte, bufferOf } from "../byte.js";
import { Decimal, readDecimal } from "../decimal.js";
import { rangesOf } from "../ranges.js";
import { FormatError, type InputFile } from "../reader.js";
import { isNumber, numberOfField, type Separator } from "./fields.js";

const QUOTE = 34;
const PIECE_BYTES = 2 ** 20;
/** A longer field is no number. */
const LONGEST_NUMBER = 64;

export const isLineEnd = (byte: number): boolean => byte === Byte.lineFeed || byte === Byte.carriageReturn;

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
    const allowed = Decimal.exponent | (separator === Byte.comma ? 0 : Decimal.comma);
    const { length } = bytes;
    if (this.#at >= length) return false;
    this.#lineStart = this.#at;
    this.numberBits = 0;
    let column = 0;
    let at = this.#at;
    let numberBits = 0;
    for (; ; column++) {
      while (
        at < length &&
        bytes[at] <= Byte.space &&
        !isLineEnd(bytes[at]) &&
        (bytes[at] !== Byte.tab || separator !== Byte.tab)
      )
        at++;
      if (at >= length || isLineEnd(bytes[at])) break;
      // A number beyond the row's end is stored nowhere.
      const end = readDecimal(bytes, at, row, column, allowed);
      const isUsual = end > at && (bytes[end] === separator || isLineEnd(bytes[end]));
      if (isUsual && column < row.length && column < 31) numberBits |= 1 << column;
      at = isUsual ? end : this.#readUnusualField(at, column);
      if (at < length && bytes[at] === separator) at++;
    }
    this.numberBits |= numberBits;
    this.fieldCount = column;
    for (; column < row.length; column++) row[column] = Number.NaN;
    this.#at = at + (at + 1 < length && bytes[at] === Byte.carriageReturn && bytes[at + 1] === Byte.lineFeed ? 2 : 1);
    this.line++;
    return true;
  }

  /** Returns where it ends. */
  #readUnusualField(start: number, column: number): number {
    const bytes = this.#bytes;
    const separator = this.#separator;
    let at = start;
    for (let isQuoted = false; at < bytes.length && !isLineEnd(bytes[at]); at++) {
      if (bytes[at] === QUOTE) isQuoted = !isQuoted;
      else if (!isQuoted && (bytes[at] === separator || (separator === Byte.space && bytes[at] <= Byte.space))) break;
    }
    if (column >= this.row.length) return at;
    const text = at - start > LONGEST_NUMBER ? "" : bufferOf(bytes).toString("latin1", start, at);
    // biome-ignore lint/suspicious/noControlCharactersInRegex: DOS ends a file with Ctrl+Z, and some writers pad one with NULs
    const field = text.replace(/["\0\x1a]/g, "").trim();
    this.row[column] = numberOfField(field);
    if (column < 31 && isNumber(field)) this.numberBits |= 1 << column;
    return at;
  }
}
