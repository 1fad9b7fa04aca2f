// A piece of a mesh in the form that the simplifier takes.
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { hash } from "../../mesh/weld.js";

/** Floats for each vertex: position, normal, colour with alpha from 0 to 1, and texture coordinates. */
export const VERTEX = { normal: 3, color: 6, uv: 10, size: 12 } as const;

/** What a change of 1 in each attribute counts as, in mesh radii, so that shading and colours keep their detail too. */
const WEIGHTS = [0.02, 0.02, 0.02, 0.05, 0.05, 0.05, 0.05, 1, 1];

export interface DetailPatch {
  readonly material: number;
  readonly vertices: Float32Array;
  readonly indices: Uint32Array;
  /** How far it may be from the original, in mesh radii. */
  readonly error: number;
}

/** Vertices that are the same in every way become one, so that the seams between the patches can be simplified. */
export function joinPatches(patches: readonly DetailPatch[]): DetailPatch {
  const total = (part: "vertices" | "indices"): number => patches.reduce((sum, patch) => sum + patch[part].length, 0);
  const table = new VertexTable(total("vertices") / VERTEX.size);
  const indices = new Uint32Array(total("indices"));
  let corner = 0;
  for (const patch of patches) {
    const bits = new Int32Array(patch.vertices.buffer, patch.vertices.byteOffset, patch.vertices.length);
    const numbers = new Int32Array(bits.length / VERTEX.size).fill(-1);
    for (const vertex of patch.indices) {
      if (numbers[vertex] === -1) numbers[vertex] = table.numberOf(bits, vertex * VERTEX.size);
      indices[corner++] = numbers[vertex];
    }
  }
  const error = patches.reduce((most, patch) => Math.max(most, patch.error), 0);
  return { material: patches[0].material, vertices: table.vertices(), indices, error };
}

/** Keeps the patch's border where it is, so that it still meets its neighbours. */
export function simplifyPatch(patch: DetailPatch, fraction: number, attributes: number): DetailPatch {
  const { vertices, indices } = patch;
  const [simpler, error] = MeshoptSimplifier.simplifyWithAttributes(
    indices,
    vertices,
    VERTEX.size,
    // The simplifier wants a whole number of vertices, so the attributes are the same array with the position ignored.
    vertices,
    VERTEX.size,
    [0, 0, 0, ...WEIGHTS.slice(0, attributes)],
    null,
    3 * Math.ceil((indices.length / 3) * fraction),
    1,
    ["LockBorder", "ErrorAbsolute", "Permissive"],
  );
  return joinPatches([{ ...patch, indices: simpler, error: patch.error + error }]);
}

class VertexTable {
  readonly #bits: Int32Array;
  /** Open addressing: a vertex's number plus one, or 0 where free. */
  readonly #slots: Uint32Array;
  #count = 0;

  constructor(capacity: number) {
    this.#bits = new Int32Array(capacity * VERTEX.size);
    this.#slots = new Uint32Array(2 ** Math.ceil(Math.log2(2 * capacity + 1)));
  }

  numberOf(from: Int32Array, at: number): number {
    const mask = this.#slots.length - 1;
    let slot = hash(from[at], from[at + 1], from[at + 2]) & mask;
    while (this.#slots[slot] !== 0 && !this.#matches(this.#slots[slot] - 1, from, at)) slot = (slot + 1) & mask;
    if (this.#slots[slot] === 0) {
      for (let part = 0; part < VERTEX.size; part++) this.#bits[this.#count * VERTEX.size + part] = from[at + part];
      this.#slots[slot] = ++this.#count;
    }
    return this.#slots[slot] - 1;
  }

  vertices(): Float32Array {
    return new Float32Array(this.#bits.buffer.slice(0, 4 * VERTEX.size * this.#count));
  }

  #matches(number: number, from: Int32Array, at: number): boolean {
    for (let part = 0; part < VERTEX.size; part++)
      if (this.#bits[number * VERTEX.size + part] !== from[at + part]) return false;
    return true;
  }
}
