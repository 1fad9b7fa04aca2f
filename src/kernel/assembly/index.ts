// What the host can call. The kernel allocates nothing: all memory is the host's, described by the frame record.

import { prepareSwizzles } from "./compact";
import { demodulateRow, remodulateRow } from "./denoise/albedo";
import { filterRow, spreadVarianceRow } from "./denoise/filter";
import { jobRow } from "./denoise/planes";
import { copyDepthRows, occludeRows, smoothOcclusionRows } from "./effects/occlusion";
import { outlineTile } from "./effects/outline";
import { openHoles } from "./effects/solid";
import { isEmpty, isMarked, needsFilm, tileArea } from "./frame";
import { Band, Frame, Job } from "./layout";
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

export function runJob(job: Job, index: i32): void {
  const band = Frame.bands + index * Band.size;
  if (job === Job.rasterizeBand) rasterizeBand(band);
  else if (job === Job.buildBvh) runBvhTask(index);
  else if (job === Job.blendSplats) blendRegions(index);
  else if (job === Job.drawPointRun) drawRun(index);
  else if (job === Job.resolvePointRow) resolvePointRow(index);
  else if (job === Job.strokeBand) strokeBand(band);
  else if (job === Job.copyDepthRows) copyDepthRows(index);
  else if (job === Job.occludeRows) occludeRows(index);
  else if (job === Job.smoothOcclusionRows) smoothOcclusionRows(index);
  else if (job === Job.demodulateRow) demodulateRow(jobRow(index));
  else if (job === Job.spreadVarianceRow) spreadVarianceRow(jobRow(index));
  else if (job === Job.filterRow) filterRow(jobRow(index));
  else if (job === Job.remodulateRow) remodulateRow(jobRow(index));
  else runOnRow(job, index);
}

function runOnRow(job: Job, row: i32): void {
  if (job === Job.shadeRow) emptySlots();
  for (let column = 0; column < load<i32>(Frame.tileColumns); column++) runOnTile(job, column, row);
}

function runOnTile(job: Job, column: i32, row: i32): void {
  if (isEmpty(tileArea(column, row))) return;
  if (job === Job.traceRow) traceTile(column, row);
  else if (job === Job.maskRow) maskTile(column, row);
  else if (!isMarked(column, row)) return;
  else if (job === Job.reflectUnderlayRow) reflectUnderlay(column, row);
  else if (job === Job.markMirrorsRow) markMirrors(column, row);
  else if (job === Job.keepUnderlayRow) keepUnderlay(column, row);
  else if (job === Job.shadeEdgesRow) shadeDepthEdges(column, row);
  else if (job === Job.openHolesRow) openHoles(column, row);
  else if (job === Job.outlineRow) outlineTile(column, row);
  else if (job === Job.resolveRow) resolveTile(column, row);
  else {
    shadeTile(column, row);
    if (needsFilm() && load<usize>(Frame.film) === 0) resolveTile(column, row);
  }
}
