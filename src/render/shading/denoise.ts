// Runs the kernel's denoiser over some rows of a film. The result for a pixel does not depend on which rows are asked for.
import { Denoiser, FILTER_BORDER, FILTER_LEVELS, FilterPlane, KernelJob } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import type { Drawing } from "../drawing.js";
import type { Film } from "../films/film.js";

/** How many pixels away the filter still looks, from this level on. */
const reachFrom = (level: number): number => 2 * (2 ** FILTER_LEVELS - 2 ** level);

/** Variances and slopes look one further. */
export const DENOISER_REACH = reachFrom(0) + 1;

/** Leaves the mean light on the canvas's film. */
export function denoise({ heap, pool, threads, slice, rows: [first, end] }: Drawing, film: Film): void {
  const { width, height } = film;
  const [top, bottom] = [Math.max(0, first - DENOISER_REACH), Math.min(height, end + DENOISER_REACH)];
  const run = (job: KernelJob, reach: number): void => {
    const from = Math.max(top, first - reach);
    writeRecord(heap, Denoiser, 0, { firstRow: from - top });
    pool.run(job, Math.min(bottom, end + reach) - from, threads);
  };
  const planeBytes = 16 * Math.ceil(width / 4) + 8 * FILTER_BORDER;
  const blocks = {
    sums: heap.store(film.sums.subarray(4 * top * width, 4 * bottom * width)),
    guides: heap.store(film.guidesOf(top, bottom)),
    samples: heap.store(film.samples.subarray(top, bottom)),
    planes: heap.allocate(planeBytes * FilterPlane.count * (bottom - top)),
  };
  writeRecord(heap, Denoiser, 0, { rows: bottom - top, planeBytes, canvasRow: slice.top - top, ...blocks });
  run(KernelJob.demodulateRow, DENOISER_REACH);
  run(KernelJob.spreadVarianceRow, reachFrom(0));
  for (let level = 0; level < FILTER_LEVELS; level++) {
    writeRecord(heap, Denoiser, 0, { level });
    run(KernelJob.filterRow, reachFrom(level + 1));
  }
  run(KernelJob.remodulateRow, 0);
  heap.free(...Object.values(blocks));
}
