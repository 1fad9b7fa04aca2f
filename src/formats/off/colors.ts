import { Growing } from "../growing.js";

/** The grey of an item that has no colour, among others that do. */
const UNCOLORED = 200;

/** OFF colours run from 0 to 1 or from 0 to 255. Writers mix up integers and fractions, so the largest value decides. Fractions may overshoot a little. */
export class Colors {
  /** Four numbers an item, of which the last is not used. NaN where no colour is given. */
  readonly #values = new Growing(Float32Array);
  #brightest = -1;
  #hasNegative = false;
  #areAllUnit = true;

  /** Whether the numbers are as likely to be normals. Pure red, green and blue are of unit length too, but count as colours. */
  get mayBeNormals(): boolean {
    return this.#hasNegative || (this.#areAllUnit && this.#values.values.some((value) => value > 0 && value < 1));
  }

  /** `count` numbers of a line, from `first`. One alone is an index into a table of colours that no file has. */
  set(item: number, numbers: Float64Array, first: number, count: number): void {
    if (count < 3) return;
    const values = this.#values.reserve(4 * item + 4);
    values.fill(Number.NaN, this.#values.length, 4 * item + 4);
    this.#values.length = 4 * item + 4;
    for (let channel = 0; channel < 3; channel++) values[4 * item + channel] = numbers[first + channel];
    const [red, green, blue] = [numbers[first], numbers[first + 1], numbers[first + 2]];
    this.#hasNegative ||= Math.min(red, green, blue) < 0;
    this.#areAllUnit &&= count === 3 && Math.abs(Math.hypot(red, green, blue) - 1) < 0.01;
    this.#brightest = Math.max(this.#brightest, red || 0, green || 0, blue || 0);
  }

  /** Opaque sRGB bytes, or undefined if no item has a colour. */
  finish(count: number): Uint8Array | undefined {
    if (this.#brightest < 0) return undefined;
    const [values, scale] = [this.#values.finish(), this.#brightest >= 2 ? 1 : 255];
    const bytes = new Uint8ClampedArray(4 * count).map((_, at) =>
      at % 4 === 3 ? 255 : Number.isFinite(values[at]) ? scale * values[at] : UNCOLORED,
    );
    return new Uint8Array(bytes.buffer);
  }
}
