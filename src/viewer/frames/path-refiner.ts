import { denoise } from "../../image/denoise.js";
import { Framebuffer } from "../../image/framebuffer.js";
import { Film } from "../../render/films/film.js";
import type { RenderOptions } from "../../render/options.js";

/** In milliseconds: about how long a step takes, and how often the picture is brought up to date. */
const STEP_MS = 20;
const SHOWN_EVERY_MS = 100;
/** Each round is two by two paths a pixel. */
const ROUND = 4;
/** The first guess at a path's time, which is on the slow side. */
const FIRST_MS_PER_PATH = 2e-3;
/** The quick picture fades out over so many paths. */
const FADE_SAMPLES = 24;
/** Filtering a larger picture would hold up keys, and its grain is too fine to matter. */
const MOST_DENOISED_PIXELS = 100_000;

/** Draws the shot with some options changed, and returns the milliseconds that it took. */
type Draw = (target: Framebuffer, changes: RenderOptions) => Promise<number>;

/** Path-traces a still view a little at a time, in place of its quick picture, until it has settled. */
export class PathRefiner {
  readonly #picture: Framebuffer;
  readonly #quick: Framebuffer;
  readonly #traced: Framebuffer;
  readonly #film: Film;
  readonly #mostSamples: number;
  #msPerPath = FIRST_MS_PER_PATH;
  /** The sweep down the picture that is under way. */
  #sweep = { row: 0, ms: 0 };
  #shownAt = 0;

  /** `picture` holds the quick picture, and gets the traced one. */
  constructor(picture: Framebuffer, mostSamples = Infinity) {
    const { width, height } = picture;
    this.#picture = picture;
    this.#quick = new Framebuffer(width, height);
    this.#quick.data.set(picture.data);
    this.#traced = new Framebuffer(width, height);
    this.#film = new Film(width, height);
    this.#mostSamples = mostSamples;
  }

  get samples(): number {
    return this.#film.leastSamples;
  }

  get finished(): boolean {
    return this.#film.isSettled || this.samples >= this.#mostSamples;
  }

  async step(draw: Draw): Promise<void> {
    const { width, height } = this.#picture;
    const sweep = this.#sweep;
    const rounds = STEP_MS / (this.#msPerPath * ROUND * width * height);
    const samples = Math.min(ROUND * Math.max(1, Math.floor(rounds)), this.#mostSamples - this.samples);
    const rows = [sweep.row, Math.min(height, sweep.row + Math.ceil(rounds * height))] as const;
    sweep.ms += await draw(this.#traced, { film: this.#film, samples, rows, aa: 2 });
    sweep.row = rows[1];
    if (sweep.row < height) return;
    this.#msPerPath = Math.max(this.#msPerPath / 2, sweep.ms / (samples * width * height));
    this.#sweep = { row: 0, ms: 0 };
    if (this.finished || performance.now() - this.#shownAt >= SHOWN_EVERY_MS) this.#show();
  }

  /** The last picture is the film's own, with no filter. */
  #show(): void {
    const [picture, quick] = [this.#picture, this.#quick];
    if (this.finished || picture.pixels.length > MOST_DENOISED_PIXELS) picture.data.set(this.#traced.data);
    else denoise(this.#traced, quick, this.#film.grain, picture);
    const quickWeight = this.finished ? 0 : 1 - this.samples / FADE_SAMPLES;
    for (let at = 0; quickWeight > 0 && at < picture.data.length; at++) {
      if (quick.data[at | 3] > 0) picture.data[at] += Math.round(quickWeight * (quick.data[at] - picture.data[at]));
    }
    this.#shownAt = performance.now();
  }
}
