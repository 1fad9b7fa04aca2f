// The loader's memory. It is apart from the renderer's, which can never shrink, so that it can be given back.
import { ITEMS_A_CALL, inRanges, type Loader, startLoader } from "./loader.js";
import { MAX_PAGES, PAGE_BYTES } from "./memory.js";

/** An array to copy in, or how many bytes to set aside, which may hold anything. One that is left out has address 0. */
type Block = ArrayBufferView | number | undefined;

/** The loader's own tables lie below this. The window that `stream` fills starts here, and holds three numbers an item. */
const WINDOW = 4096;
const FIRST_BLOCK = WINDOW + 3 * 4 * ITEMS_A_CALL;
/** It is also the least gap after a block, which covers how far the loader reads past the end of a text. */
const ALIGNMENT = 16;
/** A memory is made larger than its first job needs, so that the next fits. Pages that are never written cost nothing. */
const HEADROOM = { factor: 1.5, pages: 16 };

/** Only the garbage collector can free a WebAssembly memory, so it is used again until then. */
let latest: WeakRef<Workspace> | undefined;

export class Workspace {
  readonly loader: Loader;
  readonly bytes: Uint8Array;
  #owner: object | undefined;
  #copies = new Map<number, ArrayBufferView>();

  /** It never grows: that would detach its buffer, after which V8 checks every typed array in the process for the same. */
  private constructor(bytes: number) {
    const needed = Math.ceil(bytes / PAGE_BYTES);
    if (needed >= MAX_PAGES)
      throw new Error("out of memory: a mesh needs more than the 4 GB that the renderer can address");
    const pages = Math.min(MAX_PAGES - 1, Math.ceil(HEADROOM.factor * needed) + HEADROOM.pages);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.loader = startLoader(memory);
    this.bytes = new Uint8Array(memory.buffer);
  }

  /**
   * Gives each block an address, which holds until the next call. A zero byte follows each copy. An array is not copied
   * again if the last call had the same `owner` and put it at the same address, so the loader must not write to one.
   */
  static layOut<Name extends string>(
    owner: object,
    blocks: Record<Name, Block>,
  ): { space: Workspace; at: Record<Name, number> } {
    const at = {} as Record<Name, number>;
    const copies = new Map<number, ArrayBufferView>();
    let end = FIRST_BLOCK;
    for (const name in blocks) {
      const block: Block = blocks[name];
      at[name] = block === undefined ? 0 : end;
      if (typeof block === "object") copies.set(end, block);
      end += ALIGNMENT * (Math.ceil((typeof block === "object" ? block.byteLength : (block ?? 0)) / ALIGNMENT) + 1);
    }
    let space = latest?.deref();
    if (!space || space.bytes.length < end) {
      space = new Workspace(end);
      latest = new WeakRef(space);
    }
    space.#copyIn(owner, copies);
    return { space, at };
  }

  /** Copies in a few items of `width` numbers at a time, for an array that is read once and in order. */
  stream(
    array: Uint32Array | Float32Array,
    width: number,
    call: (address: number, count: number, first: number) => void,
  ): void {
    inRanges(array.length / width, (first, end) => {
      this.bytes.set(
        new Uint8Array(array.buffer, array.byteOffset + 4 * width * first, 4 * width * (end - first)),
        WINDOW,
      );
      call(WINDOW, end - first, first);
    });
  }

  ints(address: number, length: number): Uint32Array {
    return new Uint32Array(this.bytes.buffer, address, length);
  }

  doubles(address: number, length: number): Float64Array {
    return new Float64Array(this.bytes.buffer, address, length);
  }

  #copyIn(owner: object, copies: Map<number, ArrayBufferView>): void {
    for (const [address, array] of copies) {
      if (owner === this.#owner && this.#copies.get(address) === array) continue;
      this.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
      this.bytes[address + array.byteLength] = 0;
    }
    this.#owner = owner;
    this.#copies = copies;
  }
}
