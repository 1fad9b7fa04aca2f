import { CellGrid } from "./cells.js";
import type { CellEncoder } from "./encoder.js";
import { LEAST_TOLERANCE } from "./pacer.js";

/** What a moving frame may take, and give up. */
export interface Allowance {
  /** In bytes. */
  readonly budget: number;
  /** How far off any colour may be, however large the budget. */
  readonly tolerance: number;
  readonly background: number | undefined;
}

/** Below the least price, planning gains nothing. Above the most, the picture would be lost, so frames go instead. */
const PRICE = { least: 1, most: 400 };
/** A frame that takes this many times its budget is encoded again. */
const OVERRUN = 1.6;
/** A still frame of up to this many budgets is sent whole. */
const STILL_BUDGETS = 2;
/** The fraction of the way to the right price that each frame goes. A price that jumped about would flicker. */
const GAIN = 0.3;
/** With each frame that a cell is left alone, its error counts for this much more, up to the most. */
const AGING = { step: 0.15, most: 4 };

/** What the screen showed before the frame in hand. All screens use the one grid, which so stays in the cache. */
let before = new CellGrid(0, 0);

/**
 * Keeps moving frames to a budget of bytes, as a video encoder does. It sets a price on bytes, from what the last
 * frames took, and the encoder sends only what removes more error than it costs. An error that stays grows dearer, so
 * nothing is left behind by what moves, and parts that stand still become sharp.
 */
export class RateControl {
  /** 0 while frames fit with no more than the tolerance. */
  #price = 0;
  #weights = new Float32Array(0);

  constructor(readonly encoder: CellEncoder) {}

  encodeMoving(cells: CellGrid, allowance: Allowance): void {
    const load = this.#encodeWithin(cells, allowance);
    if (this.#price > 0) this.#age(this.encoder.shownFor(cells));
    const next = priceFor(this.#price, Math.max(load, 1 / OVERRUN) ** GAIN);
    this.#price = next < PRICE.least ? 0 : next;
  }

  /**
   * A still frame that would hold up the link is first sent roughly, and then made exact a few rows at a time, so that
   * a key does not wait behind it. Returns whether the screen is now exact. If not, call again.
   */
  encodeStill(cells: CellGrid, { budget, background }: Omit<Allowance, "tolerance">): boolean {
    const { encoder } = this;
    if (budget === Number.POSITIVE_INFINITY || encoder.bytesToSettle(cells) <= STILL_BUDGETS * budget)
      return encoder.settle(cells);
    const length = encoder.out.length + budget;
    this.#encodeWithin(cells, { budget, tolerance: LEAST_TOLERANCE, background });
    return encoder.settle(cells, length);
  }

  /** Raises the price until the frame is near enough to its budget, and returns how many budgets it took. */
  #encodeWithin(cells: CellGrid, { budget, tolerance, background }: Allowance): number {
    const { encoder } = this;
    const shown = encoder.shownFor(cells);
    if (before.glyphs.length < cells.glyphs.length) before = new CellGrid(cells.columns, cells.rows);
    if (this.#weights.length !== cells.glyphs.length) this.#weights = new Float32Array(cells.glyphs.length).fill(1);
    before.copy(shown);
    const start = encoder.out.length;
    if (budget === Number.POSITIVE_INFINITY) this.#price = 0;
    for (;;) {
      const price = this.#price;
      encoder.encode(cells, tolerance, price > 0 ? { price, weights: this.#weights, background } : undefined);
      const load = (encoder.out.length - start) / budget;
      if (load <= OVERRUN || price === PRICE.most) return load;
      encoder.out.length = start;
      shown.copy(before);
      this.#price = priceFor(price, load);
    }
  }

  #age({ foregrounds, backgrounds }: CellGrid): void {
    const weights = this.#weights;
    for (let index = 0; index < weights.length; index++) {
      const isLeft =
        foregrounds[index] === before.foregrounds[index] && backgrounds[index] === before.backgrounds[index];
      weights[index] = isLeft ? Math.min(AGING.most, weights[index] + AGING.step) : 1;
    }
  }
}

/** The price at which frames would be smaller by a factor. Their size goes roughly as one over its square root. */
const priceFor = (price: number, factor: number): number =>
  Math.min(PRICE.most, Math.max(price, PRICE.least) * factor ** 2);
