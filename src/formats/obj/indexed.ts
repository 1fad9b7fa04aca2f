import { Growing } from "../growing.js";
import type { Scanner } from "../scanner.js";

const NOUNS = ["vertex", "texture coordinate", "normal"];
const USERS = ["face", "line", "point"] as const;
export type User = (typeof USERS)[number];

/** One of the three kinds of data that a face's corners index: vertices, texture coordinates or normals. */
export class Indexed<Values extends Float32Array | Float64Array> {
  /** How many the file has defined so far. */
  count = 0;
  /** For each triangle corner. */
  readonly corners: Growing<Uint32Array>;
  /**
   * Files may define what they use later. For each index that reached further ahead than any before: the index, where in
   * the file it is, and its user's place in `USERS`.
   */
  readonly #ahead = new Growing(Uint32Array);
  #farthest = 0;

  /** `part` is its place in a corner's `v/vt/vn`. */
  constructor(
    private readonly part: 0 | 1 | 2,
    private readonly scanner: Scanner,
    readonly data: Growing<Values>,
  ) {
    this.corners = new Growing(Uint32Array, scanner.bytes.length / 8);
  }

  /** Where in `data` an index from the file points. A negative one counts back from the last that was defined. */
  resolve(index: number, user: User): number {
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
    const { count } = this;
    if (this.#farthest <= count) return;
    const ahead = this.#ahead.finish();
    let bad = 0;
    while (ahead[bad] <= count) bad += 3;
    const [index, at, user] = ahead.subarray(bad);
    this.#reject(`${USERS[user]} uses ${NOUNS[this.part]} ${index}, but the file has ${count}`, at);
    const corners = this.corners.values;
    // Entries that were never written are only read, so that they go on taking no memory.
    for (let corner = 0; corner < corners.length; corner++) if (corners[corner] > count) corners[corner] = 0;
  }

  #resolveUnusual(index: number, user: User): number {
    if (index < 0 && -index <= this.count) return this.count + 1 + index;
    if (index === 0 && this.part > 0) return 0;
    if (index <= 0) {
      const cause = index === 0 ? "indices start at 1" : `only ${this.count} come before it`;
      this.#reject(`${user} uses ${NOUNS[this.part]} ${index}, but ${cause}`, this.scanner.at);
      return 0;
    }
    if (index > this.#farthest) {
      this.#farthest = index;
      for (const field of [index, this.scanner.at, USERS.indexOf(user)]) this.#ahead.push(field);
    }
    return index;
  }

  /** A face can be drawn without its texture coordinates and normals, but not without its vertices. */
  #reject(cause: string, at: number): void {
    if (this.part === 0) throw this.scanner.fault(cause, at);
    this.scanner.omit("indices", cause, at);
  }
}
