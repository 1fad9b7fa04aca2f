import { getOrMake } from "../../memo/get-or-make.js";
import type { FormatError } from "../reader.js";
import type { BufferViews } from "./buffers.js";
import type { GltfDocument } from "./document.js";
import { COMPONENTS, type Item } from "./schema.js";

/** By glTF's number for each type of component: its array, what stands for 1 if it is normalized, and its name in Draco. */
export const COMPONENT_TYPES = {
  5120: { array: Int8Array, unit: 127, draco: "DT_INT8" },
  5121: { array: Uint8Array, unit: 255, draco: "DT_UINT8" },
  5122: { array: Int16Array, unit: 32_767, draco: "DT_INT16" },
  5123: { array: Uint16Array, unit: 65_535, draco: "DT_UINT16" },
  5125: { array: Uint32Array, unit: 2 ** 32 - 1, draco: "DT_UINT32" },
  5126: { array: Float32Array, unit: 1, draco: "DT_FLOAT32" },
} as const;
export type GltfNumbers = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

/** Where an accessor, or the indices or values of a sparse one, lie. */
type Layout = Pick<Item<"accessors">, "bufferView" | "byteOffset" | "componentType" | "count" | "type">;

/**
 * A file's arrays of numbers, however they were stored: interleaved, sparse, quantised or packed. Each is read when it
 * is first asked for. An index may be any value that the JSON held.
 */
export class Accessors {
  readonly #stored = new Map<unknown, GltfNumbers>();
  readonly #floats = new Map<unknown, Float32Array>();

  constructor(
    private readonly document: GltfDocument,
    private readonly views: BufferViews,
  ) {}

  /** Gives an accessor the numbers that Draco held for it. */
  fill(index: number, numbers: GltfNumbers): void {
    this.#stored.set(index, numbers);
  }

  /** An accessor with no data is all zeros. */
  hasData(index: unknown): boolean {
    const { bufferView, sparse } = this.document.item("accessors", index);
    return bufferView !== undefined || Boolean(sparse) || this.#stored.has(index);
  }

  count(index: unknown): number {
    const stored = this.#stored.get(index);
    return stored ? Math.floor(stored.length / this.size(index)) : this.document.item("accessors", index).count;
  }

  /** How many numbers make an element. */
  size(index: unknown): number {
    return COMPONENTS[this.document.item("accessors", index).type];
  }

  /** The numbers as stored, once it is known that there are `count` elements of `size` each. They may be the file's own bytes. */
  stored(index: unknown, size: number, count: number = this.count(index)): GltfNumbers {
    if (this.size(index) !== size) throw this.fault(index, `must have ${size} numbers an element`);
    if (this.count(index) < count) throw this.fault(index, `has ${this.count(index)} elements, but needs ${count}`);
    return getOrMake(this.#stored, index, () => this.#read(index));
  }

  /** The first `count` elements, or those numbered in `rows`, with normalized integers scaled to fractions. */
  floats(index: unknown, size: number, count: number = this.count(index), rows?: Uint32Array): Float32Array {
    const stored = this.stored(index, size, count);
    const known = rows ? undefined : this.#floats.get(index);
    if (known?.length === size * count) return known;
    const values = rows ? new Float32Array(size * rows.length) : new Float32Array(stored.subarray(0, size * count));
    for (let element = 0, at = 0; rows && element < rows.length; element++) {
      for (let part = 0; part < size; part++) values[at++] = stored[size * rows[element] + part];
    }
    const { normalized, componentType } = this.document.item("accessors", index);
    const { unit } = COMPONENT_TYPES[componentType];
    if (normalized && unit > 1) for (let at = 0; at < values.length; at++) values[at] = Math.max(-1, values[at] / unit);
    if (!rows) this.#floats.set(index, values);
    return values;
  }

  fault(index: unknown, cause: string): FormatError {
    return this.document.fault(`accessors[${index}] ${cause}`);
  }

  #read(index: unknown): GltfNumbers {
    const accessor = this.document.item("accessors", index);
    const dense = this.#elements(index, accessor);
    if (!accessor.sparse) return dense;
    const { count, indices, values } = accessor.sparse;
    const rows = this.#elements(index, { ...indices, count, type: "SCALAR" });
    const changed = this.#elements(index, { ...accessor, ...values, count });
    const [numbers, size] = [dense.slice(), COMPONENTS[accessor.type]];
    for (let at = 0; at < count; at++) {
      for (let part = 0; part < size; part++) numbers[size * rows[at] + part] = changed[size * at + part];
    }
    return numbers;
  }

  #elements(index: unknown, { bufferView, byteOffset, componentType, count, type }: Layout): GltfNumbers {
    const ArrayType = COMPONENT_TYPES[componentType].array;
    const length = count * COMPONENTS[type];
    const elementBytes = COMPONENTS[type] * ArrayType.BYTES_PER_ELEMENT;
    if (bufferView === undefined) {
      this.views.reserve("accessors", count * elementBytes);
      return new ArrayType(length);
    }
    const bytes = this.views.bytesOf(bufferView);
    const stride = this.document.item("bufferViews", bufferView).byteStride || elementBytes;
    const end = byteOffset + (count > 0 ? (count - 1) * stride + elementBytes : 0);
    if (end > bytes.length) {
      throw this.fault(index, `ends at byte ${end}, but bufferViews[${bufferView}] has only ${bytes.length}`);
    }
    this.views.reserve("accessors", count * elementBytes);
    const start = bytes.byteOffset + byteOffset;
    const canView = stride === elementBytes && start % ArrayType.BYTES_PER_ELEMENT === 0;
    if (canView) return new ArrayType(bytes.buffer as ArrayBuffer, start, length);
    return new ArrayType(gather(bytes.subarray(byteOffset, end), count, elementBytes, stride));
  }
}

/** Copies elements that lie `stride` bytes apart next to one another. */
function gather(bytes: Uint8Array, count: number, elementBytes: number, stride: number): ArrayBuffer {
  if (stride === elementBytes) return new Uint8Array(bytes).buffer;
  const packed = new Uint8Array(count * elementBytes);
  for (let start = 0, at = 0; at < packed.length; start += stride) {
    for (let byte = 0; byte < elementBytes; byte++) packed[at++] = bytes[start + byte];
  }
  return packed.buffer;
}
