// The pipeline, from a resident scene to pixels on the canvas.
//
// Triangles are shaded. Every other kind of geometry brings its own colours: what the camera sees of it directly is the
// overlay, which goes on the pixels as it is, and what lies behind glass or in a mirror is the underlay, which rays meet.
import type { Framebuffer } from "../image/framebuffer.js";
import { Effect, Frame, Job } from "../kernel/layout.js";
import { selectClusters } from "./clusters/bands.js";
import type { Drawing } from "./drawing.js";
import { drawGuidesOnTop } from "./kinds/lines/draw.js";
import { KINDS, kindsIn } from "./kinds/table.js";
import { findSurfaces } from "./kinds/triangles/index.js";
import { MOST_NESTED_MIRRORS } from "./plan.js";
import { refitBvhs } from "./resident/bvh/build.js";
import { MAX_MIRRORS } from "./resident/mirrors.js";
import { writeLights } from "./shading/lighting.js";
import { findOccludedSurfaces, findOcclusion } from "./shading/occlusion.js";
import { drawOutline } from "./shading/outline.js";
import { tracePaths } from "./shading/paths.js";
import { writePhysicalLights } from "./shading/physical-lighting.js";
import { mainPass, writeStyle } from "./shading/write-style.js";
import type { Pass } from "./view/pass.js";

export function drawFrame(drawing: Drawing): void {
  const { heap, plan } = drawing;
  const pass = beginFrame(drawing);
  if (plan.effects & Effect.occlusion) findOccludedSurfaces(drawing, pass);
  else if (plan.samples === 0 || plan.hasUnderlay) findSurfaces(drawing, pass);
  drawBehindGlass(drawing, pass);
  if (plan.samples > 0) {
    tracePaths(drawing, pass);
    runRows(drawing, Job.resolveRow);
  } else if (plan.mirrorPlanes.length > 0) {
    shadeWithMirrors(drawing, pass);
  } else if (plan.shading !== undefined) {
    heap.setInt(Frame.mirrors, 0);
    runRows(drawing, Job.shadeRow);
  }
  finishFrame(drawing, pass);
}

/** Writes all the records that the GPU's shaders read. Ambient occlusion is found on a small map, which is the kernel's work. */
export function describeFrame(drawing: Drawing): Pass {
  const pass = beginFrame(drawing);
  if (drawing.plan.effects & Effect.occlusion) findOcclusion(drawing, pass);
  pass.write(drawing.heap);
  return pass;
}

/** Adds what goes over the surfaces to a picture whose surfaces the GPU has shaded. */
export function drawOver(drawing: Drawing, picture: Framebuffer): void {
  const { plan, canvas, slice, rows } = drawing;
  const pass = beginFrame(drawing);
  findSurfaces({ ...drawing, plan: { ...plan, visibility: "raster" } }, pass);
  canvas.copyFrom(picture, slice.top, ...rows);
  finishFrame(drawing, pass);
  canvas.copyTo(drawing.kernel, picture, slice.top, ...rows);
}

/** Empties the canvas, and writes the records that say what is to be drawn on it. */
export function beginFrame(drawing: Drawing): Pass {
  const { kernel, resident, plan, canvas } = drawing;
  const pass = mainPass(drawing);
  canvas.clear(kernel, plan.background);
  resident.attach();
  writeStyle(drawing, pass);
  if (plan.model === "physical") writePhysicalLights(drawing);
  else writeLights(drawing);
  if (plan.castsRays) {
    refitBvhs(drawing, resident.instances);
    resident.bvh.attach(kernel, resident.sorted.surfaces);
  }
  return pass;
}

function finishFrame(drawing: Drawing, pass: Pass): void {
  if (drawing.plan.hasOutline) drawOutline(drawing);
  drawOtherKinds(drawing, pass);
  drawGuidesOnTop(drawing, pass);
}

/** After the pass's surfaces have been found. */
function drawOtherKinds(drawing: Drawing, pass: Pass): void {
  for (const kind of kindsIn(drawing.plan)) if (kind !== KINDS.triangles) kind.draw(drawing, pass);
}

/** Fills the underlay with just what the nearest surfaces hide, for the rays that get through those. */
function drawBehindGlass(drawing: Drawing, pass: Pass): void {
  const { heap, plan, canvas } = drawing;
  if (!plan.hasUnderlay) return;
  heap.setInt(Frame.effects, plan.effects | Effect.hiddenOnly);
  canvas.drawOnUnderlay(() => drawOtherKinds(drawing, pass));
  heap.setInt(Frame.effects, plan.effects);
}

function runRows({ pool, canvas, threads }: Drawing, job: Job): void {
  pool.run(job, canvas.tileRows, threads);
}

function shadeWithMirrors(drawing: Drawing, pass: Pass): void {
  drawing.canvas.prepareForMirrors();
  shadeAndReflect(drawing, pass);
  drawing.canvas.useMainLayer();
  if (drawing.plan.hasOverlay) selectClusters(drawing, pass);
  else pass.write(drawing.heap);
  runRows(drawing, Job.resolveRow);
}

/** Shading marks the samples that show a flat mirror, and a pass from the reflected camera then adds its image to them. */
function shadeAndReflect(drawing: Drawing, pass: Pass): void {
  const { heap, canvas } = drawing;
  const { mirrorPlanes, hasOverlay } = drawing.plan;
  // Keys are not reused, so the marks never need clearing.
  const firstKey = (heap.getInt(Frame.childKey) + MAX_MIRRORS + 1) | 1;
  heap.setInt(Frame.childKey, firstKey);
  heap.setInt(Frame.mirrors, pass.bounces === 0 || mirrorPlanes.length <= MOST_NESTED_MIRRORS ? -1 : 0);
  runRows(drawing, Job.shadeRow);
  for (const [mirror, area] of canvas.takeMirrorAreas()) {
    const reflected = pass.reflectedIn({ mirror, plane: mirrorPlanes[mirror], key: firstKey + mirror }, area);
    canvas.useMirrorLayer();
    findSurfaces(drawing, reflected);
    if (hasOverlay) {
      canvas.drawOnUnderlay(() => drawOtherKinds(drawing, reflected));
      runRows(drawing, Job.reflectUnderlayRow);
      heap.setInt(Frame.underlay, 0);
    }
    drawBehindGlass(drawing, reflected);
    shadeAndReflect(drawing, reflected);
  }
}
