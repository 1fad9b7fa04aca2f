// Keeps track of what the GPU's copy of the kernel's memory holds, so that only what has changed is sent.
import type { MemoryPatch, Upload } from "../../gpu/messages.js";
import type { Heap } from "../heap.js";
import type { Regions } from "./regions.js";

/** A large scene goes in messages of about this size, so that copying one holds nothing up. */
const BYTES_AT_ONCE = 2 ** 23;
/** Watched ranges are compared, and sent, in pieces of this size. */
const PIECE_BYTES = 2 ** 12;

export class MemoryCopy {
  readonly #heap: Heap;
  /** By address: how much of each fixed block has been sent, and what the others were when they were last sent. */
  readonly #sentBytes = new Map<number, number>();
  readonly #versions = new Map<number, unknown>();
  readonly #contents = new Map<number, Buffer>();

  constructor(heap: Heap) {
    this.#heap = heap;
    heap.onFree = (address) => {
      for (const known of [this.#sentBytes, this.#versions, this.#contents]) known.delete(address);
    };
  }

  /** The address that the copy must reach. */
  endOf({ fixed, versioned, watched }: Regions): number {
    let end = Math.max(...watched.values());
    for (const block of [...fixed, ...versioned.keys()]) end = Math.max(end, block + this.#heap.sizeOf(block));
    return end;
  }

  /**
   * Returns what must be sent, and notes it as sent. The patches are views of the kernel's memory. An upload that is not
   * complete has only fixed blocks, since other views may change the rest before the next message.
   */
  takeChanges(regions: Regions): Upload & { readonly isComplete: boolean } {
    const patches: MemoryPatch[] = [];
    const isComplete = this.#takeFixed(regions.fixed, patches);
    if (isComplete) {
      for (const [block, version] of regions.versioned) this.#takeVersioned(block, version, patches);
      for (const [start, end] of regions.watched) this.#takeWatched(start, end, patches);
    }
    return { end: this.endOf(regions), patches, isComplete };
  }

  #patch(address: number, length: number): MemoryPatch {
    return { address, bytes: this.#heap.bytes.subarray(address, address + length) };
  }

  #takeFixed(blocks: ReadonlySet<number>, patches: MemoryPatch[]): boolean {
    let room = BYTES_AT_ONCE;
    for (const block of blocks) {
      const sent = this.#sentBytes.get(block) ?? 0;
      const left = this.#heap.sizeOf(block) - sent;
      if (left === 0) continue;
      patches.push(this.#patch(block + sent, Math.min(left, room)));
      this.#sentBytes.set(block, sent + Math.min(left, room));
      if (left > room) return false;
      room -= left;
    }
    return true;
  }

  #takeVersioned(block: number, version: unknown, patches: MemoryPatch[]): void {
    if (block === 0 || (this.#versions.has(block) && this.#versions.get(block) === version)) return;
    this.#versions.set(block, version);
    patches.push(this.#patch(block, this.#heap.sizeOf(block)));
  }

  #takeWatched(start: number, end: number, patches: MemoryPatch[]): void {
    const current = Buffer.from(this.#heap.memory.buffer, start, end - start);
    const sent = this.#contents.get(start);
    if (!sent || sent.length < current.length) {
      this.#contents.set(start, Buffer.from(current));
      patches.push(this.#patch(start, current.length));
      return;
    }
    for (let from = 0; from < current.length; from += PIECE_BYTES) {
      const to = Math.min(current.length, from + PIECE_BYTES);
      if (current.compare(sent, from, to, from, to) === 0) continue;
      current.copy(sent, from, from, to);
      patches.push(this.#patch(start + from, to - from));
    }
  }
}
