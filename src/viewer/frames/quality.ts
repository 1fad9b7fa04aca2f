import type { Cost } from "../../render/plan.js";

/** How finely a frame is drawn: `aa` by `aa` samples for each block of `block` by `block` pixels. */
export interface Quality {
  readonly aa: number;
  readonly block: number;
}

/** A moving picture is made coarser until a frame takes no longer than this. */
const FRAME_MS = 28;
/** A still picture is refined in strips that take about this long. */
const STRIP_MS = 15;
const BLOCKS = [1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24];
/** The quickest of this many frames is believed, since the first compile code and any may be interrupted. */
const FRAMES_TO_JUDGE = 3;
/** A finer step must promise this fraction of the time allowed, so that the picture does not flicker between two. */
const MARGIN = 0.75;

/**
 * Chooses a quality from how long frames have taken, as `fixed + perSample * samples`. The fixed part is the
 * geometry's: where it dominates, a coarser frame would be no quicker, so the picture is left sharp.
 */
export class QualityGovernor {
  readonly #ladder: readonly Quality[];
  readonly #pixels: number;
  /** Until frames of two qualities have been timed, only this tells how much of a frame is fixed. */
  #guess: Cost | undefined;
  #step = 0;
  #fixedMs = 0;
  #msPerSample: number;
  #timesMs: number[] = [];
  #otherStep: { samples: number; ms: number } | undefined;

  constructor(pixels: number, aa: number, guess: Cost) {
    this.#ladder = [...(aa > 1 ? [{ aa, block: 1 }] : []), ...BLOCKS.map((block) => ({ aa: 1, block }))];
    this.#pixels = pixels;
    this.#guess = guess;
    this.#msPerSample = guess.msPerSample;
    this.#step = this.#affordableStep();
  }

  get quality(): Quality {
    return this.#ladder[this.#step];
  }

  get isFull(): boolean {
    return this.#step === 0;
  }

  /** How many strips a frame at full quality should be drawn in. Each repeats the fixed part. */
  get strips(): number {
    const { fixedMs, msPerSample } = this.#likelyCost;
    return Math.ceil((msPerSample * this.#samples(0)) / Math.max(STRIP_MS, fixedMs)) || 1;
  }

  /** Frames are made coarser as if none of their time were fixed, since that is how the truth is found. Strips are not. */
  get #likelyCost(): Cost {
    const guess = this.#guess;
    if (!guess) return { fixedMs: this.#fixedMs, msPerSample: this.#msPerSample };
    const unexplained = this.#msPerSample - guess.fixedMs / (this.#otherStep?.samples ?? this.#samples(this.#step));
    return {
      fixedMs: guess.fixedMs,
      msPerSample: Math.max(unexplained, Math.min(guess.msPerSample, this.#msPerSample)),
    };
  }

  /** Takes the time of a frame drawn at `quality`. */
  record(frameMs: number): void {
    this.#timesMs = [...this.#timesMs, frameMs].slice(-FRAMES_TO_JUDGE);
    if (this.#timesMs.length < FRAMES_TO_JUDGE) return;
    const ms = Math.min(...this.#timesMs);
    const samples = this.#samples(this.#step);
    if (this.#otherStep) {
      const slope = (ms - this.#otherStep.ms) / (samples - this.#otherStep.samples);
      this.#fixedMs = Math.max(0, ms - slope * samples);
      this.#otherStep = this.#guess = undefined;
    }
    this.#fixedMs = Math.min(this.#fixedMs, 0.99 * ms);
    this.#msPerSample = (ms - this.#fixedMs) / samples;

    const step = this.#affordableStep();
    if (step === this.#step) return;
    this.#step = step;
    this.#otherStep = { samples, ms };
    this.#timesMs = [];
  }

  #affordableStep(): number {
    const allowedMs = Math.max(FRAME_MS - this.#fixedMs, this.#fixedMs / 2);
    const fits = (step: number): boolean =>
      this.#msPerSample * this.#samples(step) <= allowedMs * (step < this.#step ? MARGIN : 1);
    const finest = this.#ladder.findIndex((_, step) => fits(step));
    return finest < 0 ? this.#ladder.length - 1 : finest;
  }

  #samples(step: number): number {
    const { aa, block } = this.#ladder[step];
    return this.#pixels * (aa / block) ** 2;
  }
}
