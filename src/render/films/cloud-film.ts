import { PointSample } from "../../kernel/layout.js";

/** With `detail: "auto"`, a frame draws no more points than this, and a film gathers this many on each thread at a time. */
export const POINT_BUDGET = 2 ** 20;

interface SampleRows {
  readonly columns: number;
  readonly firstRow: number;
  readonly endRow: number;
}

/**
 * Gathers all the points of one view, some at a time, so that no step takes long. Once it `isComplete`, a frame of that
 * view that is given it takes its clouds from it.
 */
export class CloudFilm {
  /** `PointSample` records. */
  samples = new Uint8Array(0);
  blocksDrawn = 0;
  #blockCount = Infinity;
  #rows: SampleRows = { columns: 0, firstRow: 0, endRow: 0 };

  get isComplete(): boolean {
    return this.blocksDrawn >= this.#blockCount;
  }

  keep(rows: SampleRows, samples: Uint8Array, blocksDrawn: number, blockCount: number): void {
    if (this.samples.length !== samples.length) this.samples = new Uint8Array(samples.length);
    this.samples.set(samples);
    this.blocksDrawn = blocksDrawn;
    this.#blockCount = blockCount;
    this.#rows = rows;
  }

  /** The samples of some rows; or undefined if the film is incomplete, or lacks any of those rows. */
  samplesFor({ columns, firstRow, endRow }: SampleRows): Uint8Array | undefined {
    const own = this.#rows;
    if (!this.isComplete || columns !== own.columns || firstRow < own.firstRow || endRow > own.endRow) return undefined;
    const [start, end] = [firstRow, endRow].map((row) => (row - own.firstRow) * columns * PointSample.size);
    return this.samples.subarray(start, end);
  }
}
