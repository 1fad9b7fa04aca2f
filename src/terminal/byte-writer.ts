const UTF8 = new TextEncoder();

/** For each number below 256, its digits and a semicolon as one little-endian word. */
const PARAMETERS = Int32Array.from({ length: 256 }, (_, value) =>
  Array.from(`${value};`).reduceRight((word, character) => (word << 8) | character.charCodeAt(0), 0),
);

/** A growing buffer that escape sequences are built in, with no string made on the way. */
export class ByteWriter {
  #bytes = new Uint8Array(1 << 12);
  #words = new DataView(this.#bytes.buffer);
  length = 0;

  /** The writing methods do not check for room: call this first. */
  reserve(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const grown = new Uint8Array(2 * (this.length + count));
    grown.set(this.#bytes.subarray(0, this.length));
    this.#bytes = grown;
    this.#words = new DataView(grown.buffer);
  }

  byte(value: number): void {
    this.#bytes[this.length++] = value;
  }

  ascii(text: string): void {
    for (let at = 0; at < text.length; at++) this.byte(text.charCodeAt(at));
  }

  decimal(value: number): void {
    if (value >= 1000) this.decimal((value / 1000) | 0);
    if (value >= 100) this.byte(48 + (((value / 100) | 0) % 10));
    if (value >= 10) this.byte(48 + (((value / 10) | 0) % 10));
    this.byte(48 + (value % 10));
  }

  /** A number below 256 and a semicolon. It needs room for four bytes. */
  parameter(value: number): void {
    const word = PARAMETERS[value];
    this.#words.setInt32(this.length, word, true);
    this.length += 4 - (Math.clz32(word) >> 3);
  }

  utf8(codePoint: number): void {
    if (codePoint < 0x80) {
      this.byte(codePoint);
      return;
    }
    const following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    this.byte((0xff80 >> following) | (codePoint >> (6 * following)));
    for (let shift = 6 * (following - 1); shift >= 0; shift -= 6) this.byte(0x80 | ((codePoint >> shift) & 63));
  }

  /** Adds text of any length, making room for it. */
  append(text: string): void {
    this.reserve(Buffer.byteLength(text));
    this.length += UTF8.encodeInto(text, this.#bytes.subarray(this.length)).written;
  }

  /** A copy of what was written, which a stream may keep; the writer starts again. */
  take(): Uint8Array {
    const written = this.#bytes.slice(0, this.length);
    this.length = 0;
    return written;
  }
}
