import type { LoadObserver } from "../scene/source.js";
import { Byte, bufferOf, lowerCase } from "./byte.js";
import { Decimal, readDecimal } from "./decimal.js";
import { type Damaged, Omissions } from "./omissions.js";
import { type FileBytes, FormatError } from "./reader.js";

/** A few milliseconds of work. */
const BYTES_A_STEP = 2 ** 19;
/** As C libraries print them: `nan`, `-inf`, `-nan(ind)`, `1.#QNAN`. */
const NOT_FINITE = /^[-+]?(nan|inf|1[.,]#)/i;
const LONGEST_TEXT = 4096;
/** A disk loses whole sectors, and fills them with NULs. A shorter run was written on purpose. */
const SECTOR_BYTES = 512;
/** In binary data, other control bytes follow a NUL within about so many. */
const BINARY_WITHIN = 32;

const decoder = new TextDecoder();

/** What a name from `Scanner.key` says. Bytes that are not UTF-8 become U+FFFD. */
export const textOf = (key: string): string => Buffer.from(key, "latin1").toString();

/** Shortens a word from a file for a message. */
export const quote = (word: string): string => JSON.stringify(word.length > 40 ? `${word.slice(0, 40)}...` : word);

/**
 * Reads lines of words and numbers straight from bytes. Lines end in LF, CR LF or CR; `#` starts a comment where a
 * word could start; and a backslash at the end of a line joins it to the next. NULs after the text, or at either end of a line, are padding.
 */
export class Scanner {
  readonly bytes: Uint8Array;
  at = 0;
  readonly #buffer: Buffer;

  constructor(
    readonly file: FileBytes,
    readonly omissions = new Omissions(),
  ) {
    // One class of array, whether or not the file came as a Buffer, keeps the compiled loops specific to it.
    this.bytes = new Uint8Array(file.bytes.buffer, file.bytes.byteOffset, lengthLessPadding(file.bytes));
    this.#buffer = bufferOf(this.bytes);
  }

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  /** Calls `readUntil` with places further and further into the text, and reports progress in between. */
  async readInSteps(observer: LoadObserver, readUntil: (end: number) => void): Promise<void> {
    const { length } = this.bytes;
    while (!this.done) {
      await observer.progress(this.at / length);
      readUntil(Math.min(length, this.at + BYTES_A_STEP));
    }
  }

  /** Moves to the next word of the line and returns its first byte, or 0 if the line has no more. */
  peek(): number {
    const { bytes } = this;
    for (; this.at < bytes.length; this.at++) {
      const byte = bytes[this.at];
      if (byte === Byte.lineFeed || byte === Byte.carriageReturn || byte === Byte.hash) return 0;
      if (byte > Byte.space && byte !== Byte.backslash) return byte;
      if (byte === 0) this.#passNuls();
      if (byte === Byte.backslash && !this.#joinLines()) return byte;
    }
    return 0;
  }

  nextLine(): void {
    const { bytes } = this;
    let { at } = this;
    while (at < bytes.length && bytes[at] !== Byte.lineFeed && bytes[at] !== Byte.carriageReturn) at++;
    this.at =
      at + (at + 1 < bytes.length && bytes[at] === Byte.carriageReturn && bytes[at + 1] === Byte.lineFeed ? 2 : 1);
  }

  /** Passes comments too. */
  skipBlankLines(): void {
    while (!this.done && this.peek() === 0) this.nextLine();
  }

  /** Empty at the end of the line. */
  word(): string {
    let word = "";
    // Files that were joined together keep their byte order marks, and one by itself decodes to nothing.
    while (word === "" && this.peek() !== 0) {
      const start = this.at;
      this.skipWord();
      word = this.#text(start);
    }
    return word;
  }

  /** From within a word, moves to its end. */
  skipWord(): void {
    const { bytes } = this;
    let { at } = this;
    while (at < bytes.length && bytes[at] > Byte.space) at++;
    this.at = at;
  }

  /** Passes the next word if it is this one, in either case, without making a string of it. */
  accept(keyword: string): boolean {
    const { bytes } = this;
    if (this.peek() === 0) return false;
    const { at } = this;
    const end = at + keyword.length;
    if (end > bytes.length || (end < bytes.length && bytes[end] > Byte.space)) return false;
    for (let letter = 0; letter < keyword.length; letter++) {
      if (lowerCase(bytes[at + letter]) !== keyword.charCodeAt(letter)) return false;
    }
    this.at = end;
    return true;
  }

  /** What is left of the line, trimmed. A `#` in it is kept, since names such as `Material #1` are common. */
  rest(): string {
    return textOf(this.key()).trim();
  }

  /** Like `rest`, but a character for each byte, so that names stay apart whatever encoding they were saved in. */
  key(): string {
    const { bytes, at: start } = this;
    for (; !this.done && bytes[this.at] !== Byte.lineFeed && bytes[this.at] !== Byte.carriageReturn; this.at++) {
      if (bytes[this.at] === Byte.backslash) this.#joinLines();
    }
    return this.#buffer
      .toString("latin1", start, Math.min(this.at, start + LONGEST_TEXT))
      .replace(/\\[ \t]*[\r\n]+/g, " ")
      .replace(/^[\0- ]+|(?<![\0- ])[\0- ]+$/g, "");
  }

  /** The next `length` bytes, whatever lines they are on, with a character for each. */
  ahead(length: number): string {
    return this.#buffer.toString("latin1", this.at, this.at + length);
  }

  /**
   * Reads up to `most` numbers of the line into `target`, and returns how many there were. They may not be finite. A word
   * that is no number is an error among the first `needed`. After those it is noted as left out, and reads as NaN.
   */
  numbers(target: Float64Array, offset: number, most: number, needed = most): number {
    const { bytes } = this;
    let { at } = this;
    let count = 0;
    for (; count < most && bytes[at] !== Byte.lineFeed; count++) {
      const start = bytes[at] === Byte.space ? at + 1 : at;
      at = readDecimal(bytes, start, target, offset + count, Decimal.comma | Decimal.exponent);
      if (at > start && (bytes[at] | 0) <= Byte.space) continue;
      this.at = start;
      if (this.peek() === 0) return count;
      // After more than one space, it is tried again from the start of the word.
      if (this.at > start) count--;
      else target[offset + count] = this.#unusualNumber(count < needed);
      at = this.at;
    }
    this.at = at;
    return count;
  }

  /** An error at the line that holds a byte. Lines are counted only now, so that reading does not pay for it. */
  fault(cause: string, at = this.at): FormatError {
    const { bytes } = this;
    let line = 1;
    for (let index = 0; index < Math.min(at, bytes.length - 1); index++) {
      if (
        bytes[index] === Byte.lineFeed ||
        (bytes[index] === Byte.carriageReturn && bytes[index + 1] !== Byte.lineFeed)
      )
        line++;
    }
    return new FormatError(this.file, cause, line);
  }

  /** Notes something that is left out. */
  omit(kind: Damaged, cause: string, at = this.at): void {
    this.omissions.add(kind, () => this.fault(cause, at));
  }

  /** Like `omit`, for something incomplete. If the file ends there, that is because it was cut short, which is an error. */
  omitIncomplete(kind: Damaged, cause: string): void {
    if (this.done) throw this.fault(`cut short: ${cause}`);
    this.omit(kind, cause);
  }

  #unusualNumber(isNeeded: boolean): number {
    const start = this.at;
    const word = this.word();
    if (NOT_FINITE.test(word)) return Number.NaN;
    // A comma may follow it, and so may a comment or a backslash with no space between.
    const [whole, number] = /^([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?),?(?=$|#|\\$)/i.exec(word) ?? [];
    if (!whole) {
      if (isNeeded) throw this.fault(`${quote(word)} is not a number`);
      this.omitIncomplete("values", `${quote(word)} is not a number`);
      return Number.NaN;
    }
    this.at = start + whole.length;
    return Number(number.replace(",", "."));
  }

  /** Programs in C write the NUL that ends a string, before or after a line's end. Moves to the last of a run. */
  #passNuls(): void {
    const { bytes, at } = this;
    const isBreak = (byte: number | undefined): boolean =>
      byte === undefined || byte === Byte.lineFeed || byte === Byte.carriageReturn;
    let end = at;
    while (bytes[end] <= Byte.space && !isBreak(bytes[end])) end++;
    // In UTF-16, every other byte is a NUL.
    const isBetweenLines = isBreak(bytes[end]) || (isBreak(bytes[at - 1]) && bytes[end + 1] !== 0);
    const isBinary = bytes.subarray(end, end + BINARY_WITHIN).some((byte) => byte > 0 && byte < Byte.tab);
    if (!isBetweenLines || isBinary || end - at >= SECTOR_BYTES) {
      throw this.fault("found binary data where text should be, or UTF-16 with no byte order mark");
    }
    this.at = end - 1;
  }

  /** At a backslash: if only spaces follow it on its line, moves to the last byte of the line's end. */
  #joinLines(): boolean {
    const { bytes } = this;
    let at = this.at + 1;
    while (bytes[at] === Byte.space || bytes[at] === Byte.tab) at++;
    if (bytes[at] !== Byte.lineFeed && bytes[at] !== Byte.carriageReturn) return false;
    this.at = bytes[at] === Byte.carriageReturn && bytes[at + 1] === Byte.lineFeed ? at + 1 : at;
    return true;
  }

  #text(start: number): string {
    return decoder.decode(this.bytes.subarray(start, Math.min(this.at, start + LONGEST_TEXT)));
  }
}

function lengthLessPadding(bytes: Uint8Array): number {
  let { length } = bytes;
  for (let at = length - 1; at >= 0 && bytes[at] <= Byte.space; at--) {
    if (bytes[at] === 0 || bytes[at] === Byte.endOfFile) length = at;
  }
  return length;
}
