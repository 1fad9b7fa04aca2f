// A ray-traced or path-traced frame, in dispatches that are each far too short to trip a driver's watchdog.
import { Guides } from "../kernel/layout.js";
import type { GpuContext, Output } from "./context.js";
import type { GpuJob } from "./messages.js";
import { GROUP_SIDE, MOST_GROUPS } from "./records.js";

/** About how many threads keep the largest GPU busy. */
const BUSY_THREADS = 2 ** 19;
/** Windows resets a GPU after two seconds. */
const DISPATCH_MS = 40;
/** Samples in the first dispatch of all, and the most in the first of a frame, whose scene may be far slower than the last. */
const FIRST_SAMPLES = 2 ** 13;
const MOST_UNTRIED_SAMPLES = 2 ** 22;
const FASTEST_GROWTH = 4;
const SUM_BYTES = 16;

export class Tracer {
  /** How many samples take `DISPATCH_MS`, by the last dispatch. */
  #samplesAtOnce = FIRST_SAMPLES;

  /** `report` gets the fraction that is done, and may throw to give up. */
  async trace(context: GpuContext, job: GpuJob, report: (fraction: number) => void): Promise<Output[]> {
    const { area, samples, film } = job;
    const pixelCount = area.width * area.rows;
    const lanes = Math.min(samples, 2 ** Math.max(0, Math.floor(Math.log2(BUSY_THREADS / pixelCount))));
    const sumsPerPixel = job.keepsGuides ? 1 + Guides.size / SUM_BYTES : 1;
    const filmBytes = SUM_BYTES * sumsPerPixel * pixelCount;
    const buffers = [
      context.buffer("film", filmBytes * lanes),
      context.buffer("totals", filmBytes),
      context.buffer("pixels", 4 * pixelCount),
    ];
    const [laneSums, totals, pixels] = buffers;
    context.clear(laneSums, filmBytes * lanes);
    if (film?.sums) context.write(totals, 0, film.sums);
    else context.clear(totals, filmBytes);
    if (film?.guides) context.write(totals, SUM_BYTES * pixelCount, film.guides);

    const entry = job.program === "pathtrace" ? "pathtrace" : "raytrace";
    const values = { ...area, lanes, sumsPerPixel, samplesBefore: film?.samples ?? 0 };
    const [columns, rows] = [area.width, area.rows].map((side) => Math.ceil(side / GROUP_SIDE));
    const groups = columns * rows * lanes;
    this.#samplesAtOnce = Math.min(this.#samplesAtOnce, MOST_UNTRIED_SAMPLES);
    for (let firstSample = 0; firstSample < samples; ) {
      const rounds = this.#samplesAtOnce / (pixelCount * lanes);
      const endSample = Math.min(samples, firstSample + lanes * Math.max(1, Math.floor(rounds)));
      const parts = Math.min(groups, Math.ceil(Math.max(1 / rounds, groups / MOST_GROUPS)));
      for (let part = 0; part < parts; part++) {
        const start = performance.now();
        const taken = { ...values, firstSample, endSample, part, parts };
        context.dispatch(entry, taken, buffers, Math.ceil((groups - part) / parts));
        await context.finish();
        this.#learn((pixelCount * (endSample - firstSample)) / parts, performance.now() - start);
        report((firstSample + ((endSample - firstSample) * (part + 1)) / parts) / samples);
      }
      firstSample = endSample;
    }
    context.dispatch("resolve", { ...values, endSample: samples }, buffers, columns, rows);
    const picture = { buffer: pixels, length: 4 * pixelCount };
    return film ? [picture, { buffer: totals, length: filmBytes }] : [picture];
  }

  /** A dispatch that was quick only because little was left says nothing against a larger one. */
  #learn(samples: number, ms: number): void {
    const fitting = samples * Math.min(FASTEST_GROWTH, DISPATCH_MS / ms);
    this.#samplesAtOnce = Math.max(FIRST_SAMPLES, fitting, ms < DISPATCH_MS ? this.#samplesAtOnce : 0);
  }
}
