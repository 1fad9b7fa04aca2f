import { Byte, bufferOf, lowerCase } from "../byte.js";
import { quote, Scanner } from "../scanner.js";

/** A word's letter, as its place in the alphabet. */
export enum Letter {
  e = 4,
  g = 6,
  i = 8,
  m = 12,
  n = 13,
  r = 17,
  t = 19,
  x = 23,
}

enum Mark {
  open = 40,
  close = 41,
  star = 42,
  semicolon = 59,
}

const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => 10 ** power);
/** No machine is a thousand kilometres long. */
const LARGEST = 1e9;
const LONGEST_COMMENT = 64;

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
  readonly #text = bufferOf(this.bytes);

  /**
   * Passes spaces and any line number, and reads the command into `values`. Returns its letter, or -1 if there is none: at
   * a comment, at the end of the line, or at a macro's name.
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
      if (letter >>> 0 >= 26 || (bytes[this.at + 1] - Byte.zero) >>> 0 >= 10 || this.at + 1 >= bytes.length) return -1;
      this.at++;
      if (!this.#number(letter)) return -1;
      if (letter !== Letter.n) return letter;
    }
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

  /** At a semicolon, the start of what follows it. */
  comment(): string | undefined {
    const { bytes, at } = this;
    if (bytes[at] !== Mark.semicolon) return undefined;
    // Most comments are of no interest, and making a string of each would take a third of the time.
    const first = lowerCase(bytes[bytes[at + 1] === Byte.space ? at + 2 : at + 1]);
    if (first !== Byte.t && first !== Byte.f && first !== Byte.l && first !== Byte.a + 2) return "";
    let end = at + 1;
    while (end < at + LONGEST_COMMENT && bytes[end] >= Byte.space) end++;
    return this.#text.toString("latin1", at + 1, end);
  }

  /** Whether there was one. A comma is taken for a decimal point, which slicers have written in some locales. */
  #number(letter: number): boolean {
    const { bytes } = this;
    let { at } = this;
    let byte = bytes[at] | 0;
    const sign = byte === Byte.minus ? -1 : 1;
    if (byte === Byte.minus || byte === Byte.plus) byte = bytes[++at] | 0;
    const first = at;
    let digits = 0;
    for (; (byte - Byte.zero) >>> 0 < 10; byte = bytes[++at] | 0) digits = 10 * digits + (byte - Byte.zero);
    let places = 0;
    const hasWhole = at > first;
    if (byte === Byte.dot || byte === Byte.comma) {
      for (byte = bytes[++at] | 0; (byte - Byte.zero) >>> 0 < 10; byte = bytes[++at] | 0) {
        if (places === POWERS_OF_TEN.length - 1) continue;
        digits = 10 * digits + (byte - Byte.zero);
        places++;
      }
    }
    this.at = at;
    const size = digits / POWERS_OF_TEN[places];
    this.values[letter] = sign * size;
    return (hasWhole || places > 0) && size < LARGEST && byte !== Byte.dot;
  }

  #skipParentheses(): void {
    const { bytes } = this;
    while ((bytes[this.at] >= Byte.space || bytes[this.at] === Byte.tab) && bytes[this.at++] !== Mark.close);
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
