import { HEAP_START } from "../kernel/layout.js";
import { createKernelMemory, MAX_PAGES, PAGE_BYTES } from "../kernel/memory.js";

/** A cache line. It is also how far past the end of a block the kernel may read four vertices at a time. */
const ALIGNMENT = 64;

interface Gap {
  start: number;
  end: number;
}

/** The kernel's memory, handed out by first fit. Take `ints`, `floats` and `bytes` afresh after any allocation. */
export class Heap {
  readonly memory = createKernelMemory();
  bytes = new Uint8Array(this.memory.buffer);
  ints = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);
  /** In order of address. The last reaches to the end of the address space. */
  readonly #gaps: Gap[] = [{ start: HEAP_START, end: (MAX_PAGES - 1) * PAGE_BYTES }];
  readonly #ends = new Map<number, number>();
  /** Memory from here on is still zero, and takes no real memory until it is written. */
  #untouched = HEAP_START;

  get bytesInUse(): number {
    let total = 0;
    for (const [start, end] of this.#ends) total += end - start;
    return total;
  }

  /** The address of zeroed memory. */
  allocate(bytes: number): number {
    const size = Math.ceil(bytes / ALIGNMENT + 1) * ALIGNMENT;
    const gap = this.#gaps.find(({ start, end }) => end - start >= size);
    if (!gap) throw new Error("the scene and the picture need more than the 4 GB that the renderer can address");
    const { start } = gap;
    this.#reach(start + size);
    gap.start += size;
    if (gap.start === gap.end) this.#gaps.splice(this.#gaps.indexOf(gap), 1);
    this.#ends.set(start, start + size);
    this.bytes.fill(0, start, Math.min(start + size, this.#untouched));
    this.#untouched = Math.max(this.#untouched, start + size);
    return start;
  }

  /** The address of a copy. */
  store(values: Uint8Array | Uint32Array): number {
    const address = this.allocate(values.byteLength);
    this.bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), address);
    return address;
  }

  /** Address 0 stands for nothing, and is ignored. */
  free(...addresses: readonly number[]): void {
    for (const start of addresses) {
      const end = this.#ends.get(start);
      if (end === undefined) continue;
      this.#ends.delete(start);
      this.#addGap({ start, end });
    }
  }

  setInt(address: number, value: number | boolean): void {
    this.ints[address >>> 2] = Number(value);
  }

  getInt(address: number): number {
    return this.ints[address >>> 2];
  }

  setFloats(address: number, values: readonly number[]): void {
    this.floats.set(values, address >>> 2);
  }

  #addGap(gap: Gap): void {
    const gaps = this.#gaps;
    const later = gaps.findIndex(({ start }) => start > gap.start);
    const at = later === -1 ? gaps.length : later;
    if (gaps[at]?.start === gap.end) gap.end = gaps.splice(at, 1)[0].end;
    if (gaps[at - 1]?.end === gap.start) gaps[at - 1].end = gap.end;
    else gaps.splice(at, 0, gap);
  }

  #reach(end: number): void {
    const pages = this.bytes.length / PAGE_BYTES;
    if (end <= this.bytes.length) return;
    // In large steps, since every thread must be told of each.
    this.memory.grow(Math.min(MAX_PAGES - 1, Math.ceil((1.5 * end) / PAGE_BYTES)) - pages);
    this.bytes = new Uint8Array(this.memory.buffer);
    this.ints = new Int32Array(this.memory.buffer);
    this.floats = new Float32Array(this.memory.buffer);
  }
}
