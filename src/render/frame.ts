// The pipeline, from a resident scene to pixels on the canvas.
import { Effect, Finish, Frame, Job } from "../kernel/layout.js";
import { assignBands } from "./bands.js";
import { cull } from "./cull.js";
import type { Drawing } from "./drawing.js";
import { writeLights } from "./lighting.js";
import { findMirrors, MAX_MIRRORS, type Mirrors } from "./mirrors.js";
import { Pass } from "./pass.js";
import { buildBvh } from "./rays.js";
import { drawStrokes } from "./strokes.js";
import { toRenderPlane, writeStyle } from "./write-style.js";

/** With more planes than this the passes would multiply, so mirrors within mirrors are left to rays. */
const MOST_NESTED_MIRRORS = 3;

export function drawFrame(drawing: Drawing): void {
  const { heap, kernel, scene, resident, style, options, lens, canvas } = drawing;
  canvas.clear(kernel, style.background);
  writeStyle(heap, style, options, scene, resident.space);
  writeLights(heap, scene, resident.space, lens, options);
  const pass = new Pass(lens, canvas.area, options.section && toRenderPlane(options.section, resident.space));
  const mirrors = findMirrors(drawing);
  const bvh = needsRays(drawing, mirrors) ? buildBvh(drawing) : 0;
  try {
    findSurfaces(drawing, pass);
    if (style.visibility === "raster" && mirrors.planes.length > 0) {
      shadeWithMirrors(drawing, pass, mirrors);
      if (drawing.hasStrokes) selectClusters(drawing, pass);
    } else if (style.shading !== undefined) {
      heap.setInt(Frame.mirrors, 0);
      runRows(drawing, Job.shadeRow);
    }
    if (drawing.hasStrokes) drawStrokes(drawing, pass);
  } finally {
    heap.free(bvh);
  }
}

/** A frame with no shadow, glass or curved mirror builds no BVH and casts no ray. */
function needsRays({ style, resident }: Drawing, mirrors: Mirrors): boolean {
  const seeThrough = style.finishes & Finish.seeThrough;
  return (
    style.visibility === "rays" ||
    (style.effects & Effect.shadows) !== 0 ||
    mirrors.hasCurved ||
    mirrors.planes.length > MOST_NESTED_MIRRORS ||
    resident.instances.some(({ finish, isSurface }) => isSurface && finish & seeThrough)
  );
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
  if (drawing.style.visibility === "raster") drawing.pool.run(Job.rasterizeBand, drawing.threads, drawing.threads);
  if (drawing.style.visibility === "rays") runRows(drawing, Job.traceRow);
}

function shadeWithMirrors(drawing: Drawing, pass: Pass, mirrors: Mirrors): void {
  drawing.canvas.awaitMirrors();
  shadeAndReflect(drawing, pass, mirrors);
  drawing.canvas.useMainLayer();
  pass.write(drawing.heap);
  runRows(drawing, Job.resolveRow);
}

/** Shading marks the samples that show a flat mirror, and a pass from the reflected camera then adds its image to them. */
function shadeAndReflect(drawing: Drawing, pass: Pass, mirrors: Mirrors): void {
  const { heap, canvas } = drawing;
  // Keys are not reused, so the marks never need clearing.
  const firstKey = (heap.getInt(Frame.childKey) + MAX_MIRRORS + 1) | 1;
  heap.setInt(Frame.childKey, firstKey);
  heap.setInt(Frame.mirrors, pass.bounces === 0 || mirrors.planes.length <= MOST_NESTED_MIRRORS ? -1 : 0);
  runRows(drawing, Job.shadeRow);
  for (const [mirror, area] of canvas.takeMirrorAreas()) {
    const reflected = pass.reflectedIn({ mirror, plane: mirrors.planes[mirror], key: firstKey + mirror }, area);
    canvas.useMirrorLayer();
    findSurfaces(drawing, reflected);
    shadeAndReflect(drawing, reflected, mirrors);
  }
}
