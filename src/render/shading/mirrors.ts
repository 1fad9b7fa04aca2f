// Flat mirrors. The samples that show one are marked, and a pass from the reflected camera then draws on those alone.
import { Frame, KernelJob, MAX_BOUNCES } from "../../kernel/layout.js";
import { selectClusters } from "../clusters/bands.js";
import type { Drawing } from "../drawing.js";
import { drawBehindGlass, drawOtherKinds } from "../kinds/table.js";
import { findSurfaces } from "../kinds/triangles/index.js";
import { MOST_NESTED_MIRRORS } from "../plan.js";
import { MAX_MIRRORS } from "../resident/mirrors.js";
import type { Pass } from "../view/pass.js";

/** In Phong's modes, each mirror's pass is shaded as the camera's is, and added to the film. */
export function shadeWithMirrors(drawing: Drawing, pass: Pass): void {
  const { heap, pool, threads, plan, canvas } = drawing;
  canvas.keepFilm();
  shadeAndReflect(drawing, pass);
  canvas.useMainLayer();
  if (plan.hasOverlay) selectClusters(drawing, pass);
  else pass.write(heap);
  pool.run(KernelJob.resolveRow, canvas.tileRows, threads);
}

function shadeAndReflect(drawing: Drawing, pass: Pass): void {
  const { heap, pool, threads, plan, canvas } = drawing;
  for (const reflected of markMirrors(drawing, pass, KernelJob.shadeRow)) {
    findSurfaces(drawing, reflected);
    if (plan.hasOverlay) {
      canvas.drawOnUnderlay(() => drawOtherKinds(drawing, reflected));
      pool.run(KernelJob.reflectUnderlayRow, canvas.tileRows, threads);
      heap.setInt(Frame.underlay, 0);
    }
    drawBehindGlass(drawing, reflected);
    shadeAndReflect(drawing, reflected);
  }
}

/**
 * In `pbr` and `pathtrace`, rays find the triangles in a mirror. The passes draw only the other kinds of geometry, for
 * those rays to meet: on one underlay what is seen after one mirror, on the next what is seen after two, and so on.
 */
export function drawMirroredUnderlays(drawing: Drawing, pass: Pass): void {
  const { pool, threads, plan, canvas } = drawing;
  const { length } = plan.mirrorPlanes;
  const mostBounces = length > 1 && length <= MOST_NESTED_MIRRORS ? MAX_BOUNCES : 1;
  // What is behind glass must be drawn too, so there the rays alone decide what is hidden.
  const hiding = plan.hasGlass ? { ...drawing, plan: { ...plan, visibility: undefined } } : drawing;
  const drawMirrorsIn = (parent: Pass): void => {
    for (const reflected of markMirrors(drawing, parent, KernelJob.markMirrorsRow)) {
      findSurfaces(hiding, reflected);
      canvas.drawOnUnderlay(() => drawOtherKinds(drawing, reflected));
      pool.run(KernelJob.keepUnderlayRow, canvas.tileRows, threads);
      if (reflected.bounces === mostBounces) continue;
      if (plan.hasGlass) findSurfaces(drawing, reflected);
      drawMirrorsIn(reflected);
    }
  };
  canvas.emptyMirroredUnderlays(mostBounces);
  drawMirrorsIn(pass);
  canvas.useMainLayer();
  selectClusters(drawing, pass);
}

/** Runs a job that marks the samples in flat mirrors, and returns a pass for each mirror. Their layer is then in use. */
function markMirrors({ heap, pool, threads, plan, canvas }: Drawing, pass: Pass, job: KernelJob): Pass[] {
  const { mirrorPlanes } = plan;
  // Keys are not reused, so the marks never need clearing.
  const firstKey = (heap.getInt(Frame.childKey) + MAX_MIRRORS + 1) | 1;
  heap.setInt(Frame.childKey, firstKey);
  heap.setInt(Frame.givesMirrorsPasses, pass.bounces === 0 || mirrorPlanes.length <= MOST_NESTED_MIRRORS);
  canvas.prepareForMirrors();
  pool.run(job, canvas.tileRows, threads);
  canvas.useMirrorLayer();
  return Array.from(canvas.takeMirrorAreas(), ([mirror, area]) =>
    pass.reflectedIn({ mirror, plane: mirrorPlanes[mirror], key: firstKey + mirror }, area),
  );
}
