import { wholeNumberFrom } from "../arguments/check.js";
import { HEAP_START } from "../kernel/layout.js";
import { createKernelMemory, MAX_PAGES, PAGE_BYTES } from "../kernel/memory.js";
import { addressRoom, MEGABYTE, outOfMemory } from "../threads/address-space.js";
import { FreeSpace } from "./free-space.js";

/** A cache line. It is also how far past the end of a block the kernel may read four vertices at a time. */
const ALIGNMENT = 64;

/** The fraction of a limited address space that the kernel may reserve. A model's own arrays need about as much. */
const KERNEL_FRACTION = 0.5;

/** A start times this, plus a length, is one number that sorts as the starts do. */
const BLOCK_KEY = 2 ** 32 / ALIGNMENT;

const ZEROS = new Uint8Array(1024);

/** The kernel's memory, handed out by first fit. Take `ints`, `floats` and `bytes` afresh after any allocation. */
export class Heap {
  readonly memory = reserveMemory();
  bytes = new Uint8Array(this.memory.buffer);
  ints = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);
  /** In units of `ALIGNMENT`, as are the blocks' starts and lengths. */
  readonly #free = new FreeSpace(Math.ceil(HEAP_START / ALIGNMENT), ((MAX_PAGES - 1) * PAGE_BYTES) / ALIGNMENT);
  readonly #lengths = new Map<number, number>();
  /** The blocks that have been freed since the last allocation. */
  readonly #freed: number[] = [];
  #bytesInUse = 0;
  /** Memory from here on is still zero, and takes no real memory until it is written. */
  #untouched = HEAP_START;

  /** Told the address of each block that is freed. */
  onFree: ((address: number) => void) | undefined;

  get bytesInUse(): number {
    return this.#bytesInUse;
  }

  /** The bytes in the block that starts at an address, or 0 if none does. */
  sizeOf(address: number): number {
    return ALIGNMENT * (this.#lengths.get(address / ALIGNMENT) ?? 0);
  }

  /** The address of zeroed memory. */
  allocate(bytes: number): number {
    const length = Math.ceil(wholeNumberFrom(Math.ceil(bytes), "the size of a block") / ALIGNMENT) + 1;
    this.#releaseFreed();
    const start = this.#free.firstFit(length);
    if (start === undefined) {
      throw new Error("out of memory: the scene and the picture need more than the 4 GB that the renderer can address");
    }
    const [address, end] = [start * ALIGNMENT, (start + length) * ALIGNMENT];
    this.#reach(end);
    this.#free.take(start, length);
    this.#lengths.set(start, length);
    this.#bytesInUse += end - address;
    this.zero(address, Math.max(0, Math.min(end, this.#untouched) - address));
    this.#untouched = Math.max(this.#untouched, end);
    return address;
  }

  /** The address of a copy. */
  store(values: Uint8Array | Uint32Array | Float32Array): number {
    const address = this.allocate(values.byteLength);
    this.bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), address);
    return address;
  }

  /** Address 0 stands for nothing, and is ignored. */
  free(...addresses: readonly number[]): void {
    for (const address of addresses) {
      const start = address / ALIGNMENT;
      const length = this.#lengths.get(start);
      if (length === undefined) continue;
      this.#lengths.delete(start);
      this.#freed.push(start * BLOCK_KEY + length);
      this.#bytesInUse -= length * ALIGNMENT;
      this.onFree?.(address);
    }
  }

  zero(address: number, bytes: number): void {
    // Node repeats a pattern by memcpy, where V8 fills shared memory with a number a byte at a time.
    Buffer.from(this.bytes.buffer, address, bytes).fill(ZEROS);
  }

  setInt(address: number, value: number | boolean): void {
    this.ints[address >>> 2] = Number(value);
  }

  getInt(address: number): number {
    return this.ints[address >>> 2];
  }

  setFloats(address: number, values: readonly number[]): void {
    // For a few numbers, a loop is quicker than `set`.
    const { floats } = this;
    for (let index = 0; index < values.length; index++) floats[(address >>> 2) + index] = values[index];
  }

  /** Neighbours are joined first, since a crowded scene frees a hundred thousand blocks at once. */
  #releaseFreed(): void {
    if (this.#freed.length === 0) return;
    let [first, end] = [0, 0];
    for (const key of Float64Array.from(this.#freed.splice(0)).sort()) {
      const start = Math.floor(key / BLOCK_KEY);
      if (start !== end && end > 0) this.#free.release(first, end);
      if (start !== end) first = start;
      end = start + (key % BLOCK_KEY);
    }
    this.#free.release(first, end);
  }

  #reach(end: number): void {
    if (end <= this.bytes.length) return;
    // In large steps, since every thread must be told of each; but not if only a small one fits.
    if (![1.5, 1.1, 1].some((margin) => this.#growTo(margin * end))) {
      throw new Error(outOfMemory(`the scene and the picture need over ${Math.floor(end / MEGABYTE)} MB`));
    }
    this.bytes = new Uint8Array(this.memory.buffer);
    this.ints = new Int32Array(this.memory.buffer);
    this.floats = new Float32Array(this.memory.buffer);
  }

  #growTo(bytes: number): boolean {
    try {
      this.memory.grow(Math.min(MAX_PAGES - 1, Math.ceil(bytes / PAGE_BYTES)) - this.bytes.length / PAGE_BYTES);
      return true;
    } catch (error) {
      if (error instanceof RangeError) return false;
      throw error;
    }
  }
}

function reserveMemory(): WebAssembly.Memory {
  try {
    return createKernelMemory(KERNEL_FRACTION * addressRoom());
  } catch (cause) {
    throw new Error(outOfMemory("WebAssembly reserves 10 GB unless node has --disable-wasm-trap-handler"), { cause });
  }
}
