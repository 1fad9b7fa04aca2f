import { Byte, bufferOf, lowerCase } from "../byte.js";
import { Decimal, readDecimal } from "../decimal.js";
import { quote, Scanner } from "../scanner.js";

/** A word's letter, as its place in the alphabet. */
export enum Letter {
  a = 0,
  e = 4,
  g = 6,
  i = 8,
  j = 9,
  k = 10,
  l = 11,
  m = 12,
  n = 13,
  o = 14,
  p = 15,
  q = 16,
  r = 17,
  s = 18,
  t = 19,
  x = 23,
  y = 24,
  z = 25,
}

/** A bit for each of some small letters, as in `Words.given`. */
export const bitsOf = (letters: string): number =>
  [...letters].reduce((bits, letter) => bits | (1 << (letter.charCodeAt(0) - Byte.a)), 0);

export const XYZ = bitsOf("xyz");

enum Mark {
  open = 40,
  close = 41,
  star = 42,
  slash = 47,
  semicolon = 59,
  capitalG = 71,
}

/** No machine is a thousand kilometres long. */
const LARGEST = 1e9;
const LONGEST_COMMENT = 64;
/** The first letters of the comments that name a feature, a layer or the size of a bead, as bits. */
const COMMENT_INITIALS = bitsOf("cfhlstw");
/** M codes that are followed by a message. */
const MESSAGES = [0, 1, 117, 118];

const startsNumber = (byte: number): boolean =>
  (byte >= Byte.zero && byte < Byte.zero + 10) || byte === Byte.minus || byte === Byte.plus || byte === Byte.dot;

/**
 * Reads G-code's words: a letter and a number, with or without spaces between words. There are no exponents, since in
 * `X1E5` the E is the extruder.
 */
export class Words extends Scanner {
  /** By letter. Only those in `given` belong to the present command. */
  readonly values = new Float64Array(26);
  /** A bit for each letter that has a number. */
  given = 0;
  /** A bit for each letter that stands alone, as in `G28 X`. */
  bare = 0;
  /** The G codes and the M codes that `block` has read. */
  readonly gCodes: number[] = [];
  readonly mCodes: number[] = [];
  readonly #text = bufferOf(this.bytes);

  has(letter: number): boolean {
    return (this.given & (1 << letter)) !== 0;
  }

  /** Notes a command that is not followed. However many there are, they make one warning. */
  omitMove(what: string): void {
    this.omit("lines", `rastty does not understand ${what}`);
  }

  /**
   * Passes spaces and any line number, and reads the command into `values`. Returns its letter, or -1 if there is none: at
   * a comment, at the end of the line, or at a macro's name. At a coordinate it reads nothing, and returns `Letter.x`.
   */
  command(): number {
    const { bytes } = this;
    for (;;) {
      while (bytes[this.at] === Byte.space || bytes[this.at] === Byte.tab) this.at++;
      if (bytes[this.at] === Mark.open) {
        this.#skipParentheses();
        continue;
      }
      const letter = lowerCase(bytes[this.at]) - Byte.a;
      if (letter >>> 0 >= 26 || this.at + 1 >= bytes.length) return -1;
      if (letter >= Letter.x) return startsNumber(bytes[this.at + 1]) ? Letter.x : -1;
      if ((bytes[this.at + 1] - Byte.zero) >>> 0 >= 10) return -1;
      this.at++;
      if (!this.#number(letter)) return -1;
      if (letter !== Letter.n) return letter;
    }
  }

  /** Passes `G1 `, if it is next. */
  acceptG1(): boolean {
    const { bytes, at } = this;
    const isNext = bytes[at] === Mark.capitalG && bytes[at + 1] === Byte.zero + 1 && bytes[at + 2] === Byte.space;
    if (isNext) this.at = at + 3;
    return isNext;
  }

  acceptLineFeed(): boolean {
    const isNext = this.bytes[this.at] === Byte.lineFeed;
    if (isNext) this.at++;
    return isNext;
  }

  /** Reads the words after a command, up to a comment, a checksum or another G or M command. */
  parameters(): void {
    const { bytes } = this;
    this.given = this.bare = 0;
    while (this.at < bytes.length) {
      const byte = bytes[this.at];
      const letter = lowerCase(byte) - Byte.a;
      if (byte === Byte.space || byte === Byte.tab) this.at++;
      else if (letter >>> 0 < 26) {
        if (letter === Letter.g || letter === Letter.m) return;
        const start = this.at++;
        while (bytes[this.at] === Byte.space) this.at++;
        if (this.#number(letter)) this.given |= 1 << letter;
        else if (this.at === start + 1 || bytes[this.at - 1] === Byte.space) this.bare |= 1 << letter;
        else this.#skipDamaged(start);
      } else if (byte === Mark.open) this.#skipParentheses();
      else if (byte < Byte.space || byte === Mark.semicolon || byte === Mark.star) return;
      else this.#skipDamaged(this.at);
    }
  }

  /**
   * Reads a line as a cutter does: all of its words at once, in any order. If it starts with something other than a word,
   * that text is returned and no word is read.
   */
  block(): string | undefined {
    const { bytes, gCodes, mCodes } = this;
    gCodes.length = mCodes.length = 0;
    for (;;) {
      const byte = bytes[this.at];
      // A slash marks a line that the operator may choose to skip.
      if (byte === Byte.space || byte === Byte.tab || byte === Mark.slash) this.at++;
      else if (byte === Mark.open) this.#skipParentheses();
      else if (this.#letter() === Letter.n && startsNumber(bytes[this.at + 1])) this.#code();
      else break;
    }
    const second = bytes[this.at + (bytes[this.at + 1] === Byte.space ? 2 : 1)];
    const isWord = this.#letter() >= Letter.x || (this.#letter() >= 0 && startsNumber(second));
    if (!isWord || this.#letter() === Letter.o) return this.lineAhead();
    let [given, bare] = [0, 0];
    for (;;) {
      this.parameters();
      given |= this.given;
      bare |= this.bare;
      const letter = this.#letter();
      if (letter < 0 || !this.#code()) break;
      (letter === Letter.g ? gCodes : mCodes).push(this.values[letter]);
      if (letter === Letter.m && gCodes.length === 0 && MESSAGES.includes(this.values[letter])) break;
    }
    [this.given, this.bare] = [given, bare];
    return undefined;
  }

  /** At a semicolon, the start of what follows it. */
  comment(): string | undefined {
    const { bytes, at } = this;
    if (bytes[at] !== Mark.semicolon) return undefined;
    // Most comments are of no interest, and making a string of each would take a third of the time.
    const first = lowerCase(bytes[bytes[at + 1] === Byte.space ? at + 2 : at + 1]);
    return (COMMENT_INITIALS >> (first - Byte.a)) & 1 ? this.#textFrom(at + 1) : "";
  }

  /** The start of what is left of the line. */
  lineAhead(): string {
    return this.#textFrom(this.at);
  }

  #textFrom(start: number): string {
    let end = start;
    while (end < start + LONGEST_COMMENT && this.bytes[end] >= Byte.space) end++;
    return this.#text.toString("latin1", start, end);
  }

  /** The letter that is next, or -1. */
  #letter(): number {
    const letter = lowerCase(this.bytes[this.at]) - Byte.a;
    return letter >>> 0 < 26 ? letter : -1;
  }

  /** At a letter, reads its number. Returns whether it has one. */
  #code(): boolean {
    const letter = this.#letter();
    do this.at++;
    while (this.bytes[this.at] === Byte.space);
    return this.#number(letter);
  }

  /** Whether there was one. A comma is taken for a decimal point, which slicers have written in some locales. */
  #number(letter: number): boolean {
    const { bytes, values, at: start } = this;
    this.at = readDecimal(bytes, start, values, letter, Decimal.comma);
    return this.at > start && Math.abs(values[letter]) < LARGEST && bytes[this.at] !== Byte.dot;
  }

  #skipParentheses(): void {
    const { bytes } = this;
    // Tools' names bring their own parentheses into comments, as in `(T1 end mill (6 mm) Z-3)`.
    let depth = 0;
    while (bytes[this.at] >= Byte.space || bytes[this.at] === Byte.tab) {
      const byte = bytes[this.at++];
      if (byte === Mark.open) depth++;
      else if (byte === Mark.close && --depth === 0) return;
    }
  }

  #skipDamaged(start: number): void {
    this.skipWord();
    if (this.at === start) this.at++;
    const isLetter = (lowerCase(this.bytes[start - 1]) - Byte.a) >>> 0 < 26;
    const from = isLetter ? start - 1 : start;
    const cause = () =>
      `${quote(this.#text.toString("utf8", from, Math.min(this.at, from + 64)))} is not a letter and a number`;
    this.omissions.add("values", () => this.fault(cause(), start));
  }
}
