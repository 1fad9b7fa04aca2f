import { Growing } from "../growing.js";
import type { Scanner } from "../scanner.js";

const NOUNS = ["vertex", "texture coordinate", "normal"];

/** One of the three kinds of data that a face's corners index: vertices, texture coordinates or normals. */
export class Indexed<Values extends Float32Array | Float64Array> {
  /** How many the file has defined so far. */
  count = 0;
  /** For each triangle corner. */
  readonly corners: Growing<Uint32Array>;
  /** Each time that an index reached further ahead than any before. Files may define what they use later. */
  readonly #ahead: { index: number; at: number; user: string }[] = [];

  /** `part` is its place in a corner's `v/vt/vn`. */
  constructor(
    private readonly part: 0 | 1 | 2,
    private readonly scanner: Scanner,
    readonly data: Growing<Values>,
  ) {
    this.corners = new Growing(Uint32Array, scanner.bytes.length / 8);
  }

  /** Where in `data` an index from the file points. A negative one counts back from the last that was defined. */
  resolve(index: number, user: string): number {
    const fromOne = (index - 1) >>> 0 < this.count ? index : this.#resolveUnusual(index, user);
    // Texture coordinates and normals start at entry 1, after the one for corners that have none.
    return this.part === 0 ? fromOne - 1 : fromOne;
  }

  /** Writes its part of `count` corners as triangles that all start at the first corner. */
  writeFan(indices: Int32Array, count: number, firstTriangle: number): void {
    const corners = this.corners.reserve(3 * (firstTriangle + count - 2));
    const { part } = this;
    for (let corner = 0, at = 3 * firstTriangle; corner < count; corner++) {
      if (corner >= 3) {
        corners[at] = corners[at - 3];
        corners[at + 1] = corners[at - 1];
        at += 2;
      }
      corners[at++] = this.resolve(indices[3 * corner + part], "face");
    }
  }

  /** Once the whole file is read. */
  checkIndices(): void {
    const bad = this.#ahead.find(({ index }) => index > this.count);
    if (!bad) return;
    throw this.scanner.fault(
      `${bad.user} uses ${NOUNS[this.part]} ${bad.index}, but the file has ${this.count}`,
      bad.at,
    );
  }

  #resolveUnusual(index: number, user: string): number {
    if (index < 0 && -index <= this.count) return this.count + 1 + index;
    if (index === 0 && this.part > 0) return 0;
    if (index <= 0) {
      const cause = index === 0 ? "indices start at 1" : `only ${this.count} come before it`;
      throw this.scanner.fault(`${user} uses ${NOUNS[this.part]} ${index}, but ${cause}`);
    }
    if (index > (this.#ahead.at(-1)?.index ?? 0)) this.#ahead.push({ index, at: this.scanner.at, user });
    return index;
  }
}
