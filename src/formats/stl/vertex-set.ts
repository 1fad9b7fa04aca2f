import { hash } from "../../mesh/weld.js";

/** Numbers each distinct point once. STL repeats a vertex for every triangle that uses it, about six times. */
export class VertexSet {
  count = 0;
  /** The point to add goes here, so that no fraction is passed as an argument, which would allocate. */
  readonly next = new Float64Array(3);
  readonly #nextBits = new Int32Array(this.next.buffer);
  #points: Float64Array;
  /** An open hash table, at most half full, of each point's number plus 1. */
  #slots: Int32Array;
  #lost: number | undefined;

  constructor(expected: number) {
    const capacity = 2 ** Math.ceil(Math.log2(expected + 16));
    this.#points = new Float64Array(3 * capacity);
    this.#slots = new Int32Array(2 * capacity);
  }

  get positions(): Float64Array {
    return this.#points.subarray(0, 3 * this.count);
  }

  /** The number of the point in `next`. */
  add(): number {
    const { next } = this;
    // Adding zero turns -0, whose bits differ, into 0.
    const x = next[0] + 0;
    const y = next[1] + 0;
    const z = next[2] + 0;
    next[0] = x;
    next[1] = y;
    next[2] = z;
    const points = this.#points;
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = hashAt(this.#nextBits, 0) & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const other = slots[slot] - 1;
      if (points[3 * other] === x && points[3 * other + 1] === y && points[3 * other + 2] === z) return other;
    }
    const vertex = this.count++;
    points[3 * vertex] = x;
    points[3 * vertex + 1] = y;
    points[3 * vertex + 2] = z;
    slots[slot] = vertex + 1;
    if (2 * this.count === slots.length) this.#grow();
    return vertex;
  }

  /** Like `add`, for a point that is NaN. All such points are one vertex, since they would otherwise fill one hash chain. */
  addLost(): number {
    this.#lost ??= this.add();
    return this.#lost;
  }

  #grow(): void {
    const points = new Float64Array(2 * this.#points.length);
    points.set(this.#points);
    const bits = new Int32Array(points.buffer);
    const slots = new Int32Array(2 * this.#slots.length);
    const mask = slots.length - 1;
    for (let vertex = 0; vertex < this.count; vertex++) {
      let slot = hashAt(bits, 6 * vertex) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = vertex + 1;
    }
    this.#points = points;
    this.#slots = slots;
  }
}

/** Of three doubles, as six integers. */
function hashAt(bits: Int32Array, at: number): number {
  return hash(bits[at] ^ bits[at + 1], bits[at + 2] ^ bits[at + 3], bits[at + 4] ^ bits[at + 5]);
}
