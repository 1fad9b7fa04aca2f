// Takes some primitives out of an indexed list, in time that depends only on how many are taken.
import type { Triangles } from "./measure.js";
import type { Mesh } from "./mesh.js";

export type NumberArray = Float32Array | Float64Array | Uint8Array | Uint16Array | Int32Array | Uint32Array;

const UNSEEN = -1;

/** Numbers afresh the entries that some corners use, so that the others can be left out. */
export class Compactor {
  /** For each entry, its number in the selection being made. */
  #numbers = new Int32Array();
  #kept = new Uint32Array();

  /** Changes `indices` in place, and returns the entry that each new number stands for. */
  renumber(indices: Uint32Array, entries: number): Uint32Array {
    if (this.#kept.length < entries)
      [this.#numbers, this.#kept] = [new Int32Array(entries).fill(UNSEEN), new Uint32Array(entries)];
    const numbers = this.#numbers;
    const kept = this.#kept;
    let count = 0;
    for (let corner = 0; corner < indices.length; corner++) {
      const entry = indices[corner];
      if (numbers[entry] === UNSEEN) {
        numbers[entry] = count;
        kept[count++] = entry;
      }
      indices[corner] = numbers[entry];
    }
    for (let at = 0; at < count; at++) numbers[kept[at]] = UNSEEN;
    return kept.slice(0, count);
  }

  /** The triangles with only the vertices that they use. Their `corners` are changed in place. */
  compact({ points, corners, sources }: Triangles): Triangles {
    const kept = this.renumber(corners, points.length / 3);
    return { points: gather(points, 3, kept), corners, sources: sources && gather(sources, 1, kept) };
  }
}

/** Some entries of a list in which each has `width` numbers. */
export function gather<Kept extends NumberArray>(values: Kept, width: number, entries: Uint32Array): Kept {
  const gathered = new (values.constructor as new (length: number) => Kept)(width * entries.length);
  for (let at = 0; at < entries.length; at++) {
    for (let part = 0; part < width; part++) gathered[width * at + part] = values[width * entries[at] + part];
  }
  return gathered;
}

/** The primitives of each part, in order. `indices` has the part that each primitive is in. */
export function primitivesByPart(indices: Uint32Array, parts: number): Uint32Array[] {
  const starts = new Uint32Array(parts + 1);
  for (let at = 0; at < indices.length; at++) starts[indices[at]]++;
  for (let part = 0; part < parts; part++) starts[part + 1] += starts[part];
  const grouped = new Uint32Array(indices.length);
  for (let at = grouped.length - 1; at >= 0; at--) grouped[--starts[indices[at]]] = at;
  return Array.from({ length: parts }, (_, part) => grouped.subarray(starts[part], starts[part + 1]));
}

/** The same for a mesh. One that names no parts has none. */
export const primitivesInParts = ({ attributes: { parts } }: Mesh): Uint32Array[] =>
  parts ? primitivesByPart(parts.indices, parts.names.length) : [];

export function concatenate<Kept extends NumberArray>(values: Kept, more: readonly number[]): Kept {
  const all = new (values.constructor as new (length: number) => Kept)(values.length + more.length);
  all.set(values);
  all.set(more, values.length);
  return all;
}
