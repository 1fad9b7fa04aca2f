// Clouds are drawn on samples of their own, which are then lit and averaged into pixels.
import { KernelJob, PointPass, PointSample, RAMP_STEPS, Shading } from "../../../kernel/layout.js";
import { writeRecord } from "../../../kernel/write.js";
import { type Legend, legendOf } from "../../../scene/color-by.js";
import type { Drawing } from "../../drawing.js";
import { type CloudFilm, POINT_BUDGET } from "../../films/cloud-film.js";
import { rampOf } from "../../resident/ramp.js";
import type { Pass } from "../../view/pass.js";
import { type CloudDrawing, gridOf, type SampleGrid } from "./grid.js";
import { inRows, thinOut, visibleRuns } from "./select.js";
import { drawRuns, packColor, STAGE_BYTES } from "./stage.js";

/** How strongly eye-dome lighting darkens. Colours show much of a shape by themselves. */
const SHADING = { plain: 1, colored: 0.45 };

export function drawClouds(drawing: Drawing, pass: Pass): void {
  const { heap, pool, canvas, threads, options } = drawing;
  const grid = gridOf(drawing);
  withSamples(drawing, grid, (samples, stage, legend) => {
    const gathered = !pass.reflection && options.cloudFilm?.samplesFor(grid);
    if (gathered) {
      heap.bytes.set(gathered, samples);
    } else {
      const runs = visibleRuns(drawing, pass, grid);
      if (drawing.plan.thinsClouds) thinOut(runs, POINT_BUDGET);
      drawRuns(drawing, inRows(runs, grid), legend, stage);
    }
    pool.run(KernelJob.resolvePointRow, canvas.tileRows, threads);
  });
}

/** Adds the next blocks to a film, for about as long as a frame takes. */
export function gatherPoints(drawing: CloudDrawing, pass: Pass, film: CloudFilm): void {
  const { heap, threads } = drawing;
  const grid = gridOf(drawing);
  withSamples(drawing, grid, (samples, stage, legend) => {
    const runs = inRows(visibleRuns(drawing, pass, grid), grid);
    const first = film.blocksDrawn;
    let end = first;
    for (let points = 0; points < threads * POINT_BUDGET && end < runs.length; ) points += runs[end++].count;
    heap.bytes.set(film.samples, samples);
    drawRuns(drawing, runs.slice(first, end), legend, stage);
    film.keep(grid, heap.bytes.subarray(samples, samples + bytesOf(grid)), end, runs.length);
  });
}

const bytesOf = ({ columns, firstRow, endRow }: SampleGrid): number => columns * (endRow - firstRow) * PointSample.size;

/** Sets the pass up with empty samples, for as long as `use` runs. */
function withSamples(
  { heap, scene, plan, options, resident }: CloudDrawing,
  grid: SampleGrid,
  use: (samples: number, stage: number, legend: Legend | undefined) => void,
): void {
  const legend =
    options.colorBy === undefined ? undefined : legendOf(scene, options.colorBy, options.up, options.colorRange);
  const isColored =
    legend !== undefined || resident.placed("cloud").some(({ geometry }) => geometry.proxy.attributes.colors);
  const shading = plan.shading === Shading.unlit ? 0 : isColored ? SHADING.colored : SHADING.plain;
  const stage = heap.allocate(STAGE_BYTES + bytesOf(grid));
  const samples = stage + STAGE_BYTES;
  try {
    writeRecord(heap, PointPass, 0, { ...grid, samples, shading });
    if (legend) {
      const { min, max, axis } = legend;
      const valueScale = max > min ? (RAMP_STEPS - 1) / (max - min) : 0;
      const valueOffset = axis ? 0 : -min * valueScale;
      writeRecord(heap, PointPass, 0, { valueScale, valueOffset, ramp: rampOf(legend).map(packColor) });
    }
    use(samples, stage, legend);
  } finally {
    heap.free(stage);
  }
}
