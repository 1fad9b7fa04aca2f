import { Growing } from "../growing.js";
import type { Scanner } from "../scanner.js";

/** One of the three kinds of data that a face's corners index: vertices, texture coordinates or normals. */
export class Indexed<Values extends Float32Array | Float64Array> {
  /** How many the file has defined so far. */
  count = 0;
  /** For each triangle corner. */
  readonly corners: Growing<Uint32Array>;
  /** Each time that an index reached further ahead than any before. Files may define what they use later. */
  readonly #ahead: { index: number; at: number; user: string }[] = [];

  constructor(
    private readonly noun: string,
    private readonly scanner: Scanner,
    readonly data: Growing<Values>,
  ) {
    this.corners = new Growing(Uint32Array, scanner.bytes.length / 8);
  }

  /** Counts from 1, as the file does. A negative index counts back from the last one defined. */
  resolve(index: number, user: string): number {
    return index > 0 && index <= this.count ? index : this.#resolveUnusual(index, user);
  }

  /** Once the whole file is read. */
  checkIndices(): void {
    const bad = this.#ahead.find(({ index }) => index > this.count);
    if (!bad) return;
    throw this.scanner.fault(`${bad.user} uses ${this.noun} ${bad.index}, but the file has ${this.count}`, bad.at);
  }

  #resolveUnusual(index: number, user: string): number {
    if (index < 0 && -index <= this.count) return this.count + 1 + index;
    if (index <= 0) {
      const cause = index === 0 ? "indices start at 1" : `only ${this.count} come before it`;
      throw this.scanner.fault(`${user} uses ${this.noun} ${index}, but ${cause}`);
    }
    if (index > (this.#ahead.at(-1)?.index ?? 0)) this.#ahead.push({ index, at: this.scanner.at, user });
    return index;
  }
}
