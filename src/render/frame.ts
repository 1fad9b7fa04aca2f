// The pipeline, from a resident scene to pixels on the canvas.
//
// Triangles are shaded. Every other kind of geometry brings its own colours: what the camera sees of it directly is the
// overlay, which goes on the pixels as it is, and what lies behind glass or in a mirror is the underlay, which rays meet.
import type { Framebuffer } from "../image/framebuffer.js";
import { Effect, Frame, KernelJob } from "../kernel/layout.js";
import type { Drawing } from "./drawing.js";
import { drawGuidesOnTop } from "./kinds/lines/draw.js";
import { drawBehindGlass, drawOtherKinds } from "./kinds/table.js";
import { findSurfaces } from "./kinds/triangles/index.js";
import { refitBvhs } from "./resident/bvh/build.js";
import { writeLights } from "./shading/lighting.js";
import { drawMirroredUnderlays, shadeWithMirrors } from "./shading/mirrors.js";
import { findOccludedSurfaces, findOcclusion } from "./shading/occlusion.js";
import { drawOutline } from "./shading/outline.js";
import { drawPaths } from "./shading/paths.js";
import { writePhysicalLights } from "./shading/physical-lighting.js";
import { mainPass, writeStyle } from "./shading/write-style.js";
import type { Pass } from "./view/pass.js";

export function drawFrame(drawing: Drawing): void {
  const { heap, plan } = drawing;
  const pass = beginFrame(drawing);
  const hasMirrorPasses = plan.mirrorPlanes.length > 0;
  if (plan.effects & Effect.occlusion) findOccludedSurfaces(drawing, pass);
  else if (plan.samples === 0 || plan.hasUnderlay) findSurfaces(drawing, pass);
  if (hasMirrorPasses && plan.model === "physical") drawMirroredUnderlays(drawing, pass);
  drawBehindGlass(drawing, pass);
  if (plan.samples > 0) {
    drawPaths(drawing, pass);
    runRows(drawing, KernelJob.resolveRow);
  } else if (hasMirrorPasses && plan.model === "phong") {
    shadeWithMirrors(drawing, pass);
  } else if (plan.shading !== undefined) {
    heap.setInt(Frame.givesMirrorsPasses, false);
    runRows(drawing, KernelJob.shadeRow);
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
    resident.bvh.attach(kernel, resident.sorted);
  }
  return pass;
}

function finishFrame(drawing: Drawing, pass: Pass): void {
  if (drawing.plan.hasOutline) drawOutline(drawing);
  drawOtherKinds(drawing, pass);
  drawGuidesOnTop(drawing, pass);
}

function runRows({ pool, canvas, threads }: Drawing, job: KernelJob): void {
  pool.run(job, canvas.tileRows, threads);
}
