// What the host can call. The kernel allocates nothing: all memory is the host's, described by the frame record.

import { prepareSwizzles } from "./compact";
import { demodulateRow, remodulateRow } from "./denoise/albedo";
import { filterRow, spreadVarianceRow } from "./denoise/filter";
import { jobRow } from "./denoise/planes";
import { copyDepthRows, occludeRows, smoothOcclusionRows } from "./effects/occlusion";
import { outlineTile } from "./effects/outline";
import { openHoles } from "./effects/solid";
import { isEmpty, isMarked, needsFilm, tileArea } from "./frame";
import { Band, Frame, KernelJob } from "./layout";
import { drawRun } from "./points/draw";
import { resolvePointRow } from "./points/resolve";
import { rasterizeBand } from "./raster/band";
import { prepareBoxTests } from "./rays/boxes";
import { runBvhTask } from "./rays/build/tasks";
import { traceTile } from "./rays/primary";
import { resolveTile } from "./resolve";
import { useScratch } from "./scratch";
import { emptySlots } from "./shade/direct/slots";
import { keepUnderlay, markMirrors, maskTile, reflectUnderlay } from "./shade/mirrors";
import { shadeTile } from "./shade/tile";
import { blendRegions } from "./splats/regions";
import { strokeBand } from "./strokes/clusters";
import { shadeDepthEdges } from "./strokes/depth-edges";

export { listEmitters } from "./paths/emitters";
export { buildInstanceBvh, joinBvhs } from "./rays/build/tasks";
export { clearMarkedTiles, packRows } from "./resolve";
export { drawGuide } from "./strokes/clusters";

/** Once for each thread, with zeroed memory of its own. */
export function attach(memory: usize): void {
  useScratch(memory);
  prepareSwizzles();
  prepareBoxTests();
}

export function runJob(job: KernelJob, index: i32): void {
  const band = Frame.bands + index * Band.size;
  if (job === KernelJob.rasterizeBand) rasterizeBand(band);
  else if (job === KernelJob.buildBvh) runBvhTask(index);
  else if (job === KernelJob.blendSplats) blendRegions(index);
  else if (job === KernelJob.drawPointRun) drawRun(index);
  else if (job === KernelJob.resolvePointRow) resolvePointRow(index);
  else if (job === KernelJob.strokeBand) strokeBand(band);
  else if (job === KernelJob.copyDepthRows) copyDepthRows(index);
  else if (job === KernelJob.occludeRows) occludeRows(index);
  else if (job === KernelJob.smoothOcclusionRows) smoothOcclusionRows(index);
  else if (job === KernelJob.demodulateRow) demodulateRow(jobRow(index));
  else if (job === KernelJob.spreadVarianceRow) spreadVarianceRow(jobRow(index));
  else if (job === KernelJob.filterRow) filterRow(jobRow(index));
  else if (job === KernelJob.remodulateRow) remodulateRow(jobRow(index));
  else runOnRow(job, index);
}

function runOnRow(job: KernelJob, row: i32): void {
  if (job === KernelJob.shadeRow) emptySlots();
  for (let column = 0; column < load<i32>(Frame.tileColumns); column++) runOnTile(job, column, row);
}

function runOnTile(job: KernelJob, column: i32, row: i32): void {
  if (isEmpty(tileArea(column, row))) return;
  if (job === KernelJob.traceRow) traceTile(column, row);
  else if (job === KernelJob.maskRow) maskTile(column, row);
  else if (!isMarked(column, row)) return;
  else if (job === KernelJob.reflectUnderlayRow) reflectUnderlay(column, row);
  else if (job === KernelJob.markMirrorsRow) markMirrors(column, row);
  else if (job === KernelJob.keepUnderlayRow) keepUnderlay(column, row);
  else if (job === KernelJob.shadeEdgesRow) shadeDepthEdges(column, row);
  else if (job === KernelJob.openHolesRow) openHoles(column, row);
  else if (job === KernelJob.outlineRow) outlineTile(column, row);
  else if (job === KernelJob.resolveRow) resolveTile(column, row);
  else {
    shadeTile(column, row);
    if (needsFilm() && load<usize>(Frame.film) === 0) resolveTile(column, row);
  }
}
