// The pipeline, from a resident scene to pixels on the canvas.
import type { Framebuffer } from "../image/framebuffer.js";
import { Effect, Frame, Job } from "../kernel/layout.js";
import { assignBands } from "./clusters/bands.js";
import { cull } from "./clusters/cull.js";
import type { Drawing } from "./drawing.js";
import { drawGuidesOnTop, drawStrokes } from "./kinds/lines/draw.js";
import { drawSplats } from "./kinds/splats/draw.js";
import { type FramePlan, MOST_NESTED_MIRRORS } from "./plan.js";
import { refitBvhs } from "./resident/bvh/build.js";
import { MAX_MIRRORS } from "./resident/mirrors.js";
import { writeLights } from "./shading/lighting.js";
import { findOccludedSurfaces, findOcclusion } from "./shading/occlusion.js";
import { drawOutline } from "./shading/outline.js";
import { tracePaths } from "./shading/paths.js";
import { writePhysicalLights } from "./shading/physical-lighting.js";
import { cutsOf, writeStyle } from "./shading/write-style.js";
import { Pass } from "./view/pass.js";

export function drawFrame(drawing: Drawing): void {
  const { heap, plan } = drawing;
  const pass = beginFrame(drawing);
  if (plan.samples > 0) tracePaths(drawing, pass, findSurfaces);
  else if (plan.effects & Effect.occlusion) findOccludedSurfaces(drawing, pass, findSurfaces);
  else findSurfaces(drawing, pass);
  if (plan.samples > 0) {
    runRows(drawing, Job.resolveRow);
  } else if (plan.mirrorPlanes.length > 0) {
    shadeWithMirrors(drawing, pass);
    if (plan.hasStrokes) selectClusters(drawing, pass);
  } else if (plan.shading !== undefined) {
    heap.setInt(Frame.mirrors, 0);
    runRows(drawing, Job.shadeRow);
  }
  finishFrame(drawing, pass);
}

/** Writes all the records that the GPU's shaders read. Ambient occlusion is found on a small map, which is the kernel's work. */
export function describeFrame(drawing: Drawing): void {
  const pass = beginFrame(drawing);
  if (drawing.plan.effects & Effect.occlusion) findOcclusion(drawing, pass, findSurfaces);
  pass.write(drawing.heap);
}

/** Adds what goes over the surfaces to a picture whose surfaces the GPU has shaded. */
export function drawOver(drawing: Drawing, picture: Framebuffer): void {
  const { plan, canvas, slice, rows } = drawing;
  const pass = beginFrame(drawing);
  findSurfaces({ ...drawing, plan: { ...plan, visibility: "raster" } }, pass);
  canvas.copyFrom(picture, slice.top, ...rows);
  finishFrame(drawing, pass);
  canvas.copyTo(picture, slice.top, ...rows);
}

/** Empties the canvas, and writes the records that say what is to be drawn on it. */
function beginFrame(drawing: Drawing): Pass {
  const { kernel, resident, plan, lens, canvas } = drawing;
  canvas.clear(kernel, plan.background);
  resident.attach();
  writeStyle(drawing);
  if (plan.model === "physical") writePhysicalLights(drawing);
  else writeLights(drawing);
  const pass = new Pass(lens, canvas.area, cutsOf(drawing));
  if (plan.castsRays) {
    refitBvhs(drawing, resident.instances);
    resident.bvh.attach(kernel, resident.instances);
  }
  return pass;
}

/** Whether `finishFrame` adds anything to the surfaces. */
export function hasOverlay({ hasOutline, hasStrokes }: FramePlan): boolean {
  return hasOutline || hasStrokes;
}

function finishFrame(drawing: Drawing, pass: Pass): void {
  const { plan } = drawing;
  if (plan.hasOutline) drawOutline(drawing);
  if (plan.hasStrokes) drawStrokes(drawing, pass);
  if (plan.hasSplats) drawSplats(drawing);
  if (plan.hasStrokes) drawGuidesOnTop(drawing, pass);
}

function runRows({ pool, canvas, threads }: Drawing, job: Job): void {
  pool.run(job, canvas.tileRows, threads);
}

function selectClusters(drawing: Drawing, pass: Pass): void {
  pass.write(drawing.heap);
  assignBands(drawing, pass, cull(drawing, pass));
}

/** Leaves the depth and the id of the nearest triangle at each sample. */
function findSurfaces(drawing: Drawing, pass: Pass): void {
  selectClusters(drawing, pass);
  if (pass.reflection) runRows(drawing, Job.maskRow);
  if (drawing.plan.visibility === "raster") drawing.pool.run(Job.rasterizeBand, drawing.threads, drawing.threads);
  if (drawing.plan.visibility === "rays") runRows(drawing, Job.traceRow);
}

function shadeWithMirrors(drawing: Drawing, pass: Pass): void {
  drawing.canvas.awaitMirrors();
  shadeAndReflect(drawing, pass);
  drawing.canvas.useMainLayer();
  pass.write(drawing.heap);
  runRows(drawing, Job.resolveRow);
}

/** Shading marks the samples that show a flat mirror, and a pass from the reflected camera then adds its image to them. */
function shadeAndReflect(drawing: Drawing, pass: Pass): void {
  const { heap, canvas } = drawing;
  const { mirrorPlanes } = drawing.plan;
  // Keys are not reused, so the marks never need clearing.
  const firstKey = (heap.getInt(Frame.childKey) + MAX_MIRRORS + 1) | 1;
  heap.setInt(Frame.childKey, firstKey);
  heap.setInt(Frame.mirrors, pass.bounces === 0 || mirrorPlanes.length <= MOST_NESTED_MIRRORS ? -1 : 0);
  runRows(drawing, Job.shadeRow);
  for (const [mirror, area] of canvas.takeMirrorAreas()) {
    const reflected = pass.reflectedIn({ mirror, plane: mirrorPlanes[mirror], key: firstKey + mirror }, area);
    canvas.useMirrorLayer();
    findSurfaces(drawing, reflected);
    shadeAndReflect(drawing, reflected);
  }
}
