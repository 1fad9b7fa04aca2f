import type { Framebuffer } from "../../image/framebuffer.js";
import { Guides } from "../../kernel/layout.js";

/** A pixel whose bytes change by no more than this looks the same. */
const UNSEEN = 2;
/** A few pixels may go on changing, as caustics do. */
const RESTLESS = 1e-3;
const FEWEST_SAMPLES = 16;
const MOST_SAMPLES = 8192;

/**
 * The light that a path-traced picture has gathered so far. Each frame that is drawn with it adds `samples` more paths a
 * pixel, and shows the mean of all. Clear it whenever the scene or the view changes.
 */
export class Film {
  /** For each pixel, the sums of red, green, blue and coverage. */
  readonly sums: Float32Array;
  /** For each row, the paths that each of its pixels has had. */
  readonly samples: Uint32Array;
  /** Whether doubling the paths last made no visible change, or there are as many as is worth waiting for. */
  isSettled = false;
  #guides: Float32Array | undefined;
  #compared: { samples: number; data: Uint8Array } | undefined;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.sums = new Float32Array(4 * width * height);
    this.samples = new Uint32Array(height);
  }

  clear(): void {
    this.sums.fill(0);
    this.#guides?.fill(0);
    this.samples.fill(0);
    this.isSettled = false;
    this.#compared = undefined;
  }

  /** The sums that guide the denoiser, for the rows from `first` to before `end`. They take room only once asked for. */
  guidesOf(first: number, end: number): Float32Array {
    const perRow = (Guides.size / 4) * this.width;
    this.#guides ??= new Float32Array(perRow * this.height);
    return this.#guides.subarray(first * perRow, end * perRow);
  }

  /** The paths that every pixel has had. */
  get leastSamples(): number {
    return this.samples.reduce((least, count) => Math.min(least, count));
  }

  /** The mean of red, green and blue over all that is covered, in linear light. */
  get mean(): number {
    let [light, coverage] = [0, 0];
    for (let at = 0; at < this.sums.length; at += 4) {
      light += (this.sums[at] + this.sums[at + 1] + this.sums[at + 2]) / 3;
      coverage += this.sums[at + 3];
    }
    return light / (coverage || 1);
  }

  /** Updates `isSettled`, by comparing the film's picture with the one from half as many paths. */
  judge({ data }: Framebuffer): void {
    const samples = this.leastSamples;
    const before = this.#compared;
    if (samples < FEWEST_SAMPLES / 2 || samples < 2 * (before?.samples ?? 0)) return;
    this.#compared = { samples, data: data.slice() };
    if (!before) return;
    let [changed, covered] = [0, 0];
    for (let at = 0; at < data.length; at += 4) {
      const alpha = Math.min(data[at + 3], before.data[at + 3]) / 255;
      const change = (channel: number): number => Math.abs(data[at + channel] - before.data[at + channel]);
      if (alpha * Math.max(change(0), change(1), change(2)) > UNSEEN) changed++;
      if (this.sums[at + 3] > 0) covered++;
    }
    this.isSettled = changed <= RESTLESS * covered || samples >= MOST_SAMPLES;
  }
}
