import { BEAD_STEPS, FLAT_BEAD } from "../../kernel/constants.js";

/** In millimetres, for a print that says nothing of them. */
const USUAL = { width: 0.45, height: 0.2 };
/** A smaller rise is a support's, and a greater one is a move to somewhere else. */
const [THINNEST, THICKEST] = [0.04, 3];
/** A first layer is no higher than this above the bed. */
const FIRST_LAYER = 1;
/** As multiples of its height: a width that is worked out from the flow is kept within these. */
const [NARROWEST, WIDEST] = [1, 8];

const stepsOf = (size: number, most: number): number => Math.min(most, (BEAD_STEPS * Math.sqrt(size) + 0.5) | 0);

/** The cross-section of what the nozzle lays down: as the slicer's comments state it, or else from the flow and the rise. */
export class Bead {
  /** The width and the height, as bytes of a vertex's colour. */
  code = 0;
  widest = 0;
  #width = USUAL.width;
  #height = USUAL.height;
  #isWidthStated = false;
  #isHeightStated = false;
  /** Where along z the last extruding move ended. A spiral goes on from there, and keeps the height of its base. */
  #level = Infinity;
  readonly #filamentArea: number;

  /** `filamentArea` is the cubic millimetres in one unit of the extruder's axis. */
  constructor(filamentArea: number) {
    this.#filamentArea = filamentArea;
    this.#encode();
  }

  heed(comment: string): void {
    const [, name, value] = /^\s*(?:LINE_|LAYER_)?(WIDTH|HEIGHT):\s*([\d.]+)/.exec(comment) ?? [];
    if (!(Number(value) > 0)) return;
    if (name === "WIDTH") [this.#width, this.#isWidthStated] = [Number(value), true];
    else [this.#height, this.#isHeightStated] = [Number(value), true];
    this.#encode();
  }

  /** Before each extruding move. `fed` is 0 for a curve, which keeps the width that it had. */
  follow(from: Float64Array, to: Float64Array, fed: number): void {
    if (this.#isWidthStated && this.#isHeightStated) return;
    if (!this.#isHeightStated && from[2] !== this.#level) {
      const rise = from[2] < this.#level && from[2] <= FIRST_LAYER ? from[2] : from[2] - this.#level;
      if (rise >= THINNEST && rise <= THICKEST) this.#height = rise;
    }
    this.#level = to[2];
    if (!this.#isWidthStated && fed > 0) {
      const dx = to[0] - from[0];
      const dy = to[1] - from[1];
      const height = this.#height;
      // Slicers take a bead for a rectangle with a half circle at each side.
      const width = (fed * this.#filamentArea) / (Math.sqrt(dx * dx + dy * dy) * height) + (1 - Math.PI / 4) * height;
      this.#width = Math.max(NARROWEST * height, Math.min(WIDEST * height, width));
    }
    this.#encode();
  }

  #encode(): void {
    const width = stepsOf(this.#width, 255);
    this.code = (width << 8) | (stepsOf(this.#height, FLAT_BEAD - 1) << 16);
    this.widest = Math.max(this.widest, (width / BEAD_STEPS) ** 2);
  }
}
