import { bufferOf } from "./byte.js";
import { type FileBytes, FormatError } from "./reader.js";

/** Reads little-endian values one after another, and never past `end`. */
export class ByteCursor {
  readonly bytes: Buffer;

  constructor(
    protected readonly file: FileBytes,
    public at = 0,
    readonly end = file.bytes.length,
  ) {
    this.bytes = bufferOf(file.bytes);
  }

  /** The error for a value that is not all there. */
  protected overrun(): FormatError {
    return new FormatError(this.file, "the file is cut short");
  }

  get remaining(): number {
    return this.end - this.at;
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    if (!(this.at >= 0 && length >= 0 && length <= this.remaining)) throw this.overrun();
    this.at += length;
    return this.at - length;
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  uint8(): number {
    return this.bytes[this.skip(1)];
  }

  uint16(): number {
    return this.bytes.readUInt16LE(this.skip(2));
  }

  uint32(): number {
    return this.bytes.readUInt32LE(this.skip(4));
  }

  int64(): number {
    return this.uint32() + 2 ** 32 * (this.uint32() | 0);
  }

  double(): number {
    return this.bytes.readDoubleLE(this.skip(8));
  }

  /** Text that ends with a NUL. In Latin-1, names stay apart whatever encoding they were saved in: see `textOf`. */
  text(encoding: BufferEncoding = "latin1"): string {
    const length = this.bytes.subarray(this.at, this.end).indexOf(0) + 1 || Infinity;
    return this.bytes.toString(encoding, this.skip(length), this.at - 1);
  }
}
