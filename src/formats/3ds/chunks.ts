import type { Vec3 } from "../../math/vec3.js";
import { ByteCursor } from "../byte-cursor.js";
import { isPlace, whyNoPlace } from "../limits.js";
import { type FileBytes, FormatError } from "../reader.js";

/** An id of two bytes, then a length of four that counts these six. */
const HEADER_BYTES = 6;

/** A 3DS file is a tree of chunks. Each holds its own data, read here in order, and then its children. */
export class Chunk extends ByteCursor {
  /** With only a file, it is the parent of that file's main chunk. */
  constructor(
    file: FileBytes,
    readonly id = 0,
    at?: number,
    end?: number,
  ) {
    super(file, at, end);
  }

  *children(): Generator<Chunk> {
    while (this.remaining >= HEADER_BYTES) yield this.child();
  }

  /** Of several children with one id, the last. */
  childrenById(): Map<number, Chunk> {
    const children = new Map<number, Chunk>();
    for (const child of this.children()) children.set(child.id, child);
    return children;
  }

  child(): Chunk {
    const start = this.at;
    const [id, length] = [this.uint16(), this.uint32()];
    const name = `chunk 0x${id.toString(16).padStart(4, "0")}`;
    if (length < HEADER_BYTES) throw this.fault(`${name} has a length of ${length}`, start);
    if (start + length > this.bytes.length) {
      throw this.fault(`cut short: ${name} needs ${length} bytes, but ${this.bytes.length - start} are left`, start);
    }
    if (start + length > this.end) throw this.fault(`${name} runs past the end of the chunk that holds it`, start);
    this.at = start + length;
    return new Chunk(this.file, id, start + HEADER_BYTES, start + length);
  }

  /** For values that only affect looks, so one that is not finite reads as zero. */
  float(): number {
    const value = this.bytes.readFloatLE(this.skip(4));
    return Number.isFinite(value) ? value : 0;
  }

  /** Into `target`, whether or not they are finite. Returns where they start. */
  floats(target: Float32Array): number {
    const start = this.skip(4 * target.length);
    for (let at = 0; at < target.length; at++) target[at] = this.bytes.readFloatLE(start + 4 * at);
    return start;
  }

  vector(noun: string): Vec3 {
    const at = this.skip(12);
    const vector: Vec3 = [this.bytes.readFloatLE(at), this.bytes.readFloatLE(at + 4), this.bytes.readFloatLE(at + 8)];
    if (!isPlace(...vector)) throw this.fault(`${noun} ${whyNoPlace(...vector)}`, at);
    return vector;
  }

  /** Reads how many items follow, and checks that they fit before anything is allocated for them. */
  count(itemBytes: number, noun: string): number {
    const count = this.uint16();
    const room = Math.floor(this.remaining / itemBytes);
    if (count > room) throw this.fault(`the chunk states ${count} ${noun}, but has room for ${room}`);
    return count;
  }

  protected override overrun(): FormatError {
    return this.fault("the chunk ends before its data does");
  }

  fault(cause: string, at = this.at): FormatError {
    return new FormatError(this.file, `byte ${at}: ${cause}`);
  }
}
