// Lines and points, drawn over the resolved picture.

import { Effect, Frame, Instance, Job, Shading, Strokes } from "../../../kernel/layout.js";
import { writeFrame } from "../../../kernel/write.js";
import * as mat4 from "../../../math/mat4.js";
import * as vec4 from "../../../math/vec4.js";
import type { Drawing } from "../../drawing.js";
import type { Guide } from "../../options.js";
import { leavesOutFlatEdges, markFlatEdges } from "../../resident/flat-edges.js";
import type { ResidentInstance } from "../../resident/instance.js";
import type { Pass } from "../../view/pass.js";
import { drawClouds } from "../points/draw.js";

export const MAX_POINT_SIZE = 8;
/** In small pictures points stay one pixel, however far apart they are. */
const PIXELS_PER_POINT_SIZE = 160;
/** Pixels between vertices, from which edges over shading are at full strength. */
const CLEAR_SPACING = 14;

export function drawStrokes(drawing: Drawing, pass: Pass): void {
  const { heap, pool, plan, resident, canvas, options } = drawing;
  heap.setInt(Frame.effects, plan.effects | Effect.strokes);
  for (const instance of resident.instances) fitToDensity(drawing, instance);
  if (leavesOutFlatEdges(plan)) for (const { mesh } of resident.instances) markFlatEdges(heap, mesh);
  if (plan.strokes !== Strokes.none || resident.instances.some(({ isSurface }) => !isSurface)) {
    pool.run(Job.strokeBand, drawing.threads, drawing.threads);
  }
  const hasPoints = resident.instances.some(({ mesh }) => mesh.mesh.primitive === "points");
  if (hasPoints && plan.shading !== Shading.unlit) pool.run(Job.shadeEdgesRow, canvas.tileRows, drawing.threads);
  if (plan.cloudPoints > 0) drawClouds(drawing);

  const { guides = [] } = options;
  for (const guide of guides) if (!guide.onTop) drawGuide(drawing, pass, guide);
}

export function drawGuidesOnTop(drawing: Drawing, pass: Pass): void {
  const {
    heap,
    plan,
    canvas,
    options: { guides = [] },
  } = drawing;
  if (!guides.some(({ onTop }) => onTop)) return;
  canvas.clearStrokeDepths();
  heap.setInt(Frame.effects, (plan.effects & ~Effect.hiding) | Effect.strokes);
  for (const guide of guides) if (guide.onTop) drawGuide(drawing, pass, guide);
}

/**
 * A cloud's points grow until they about close the gaps between them, while a mesh's vertices stay apart.
 * Edges over shading fade as they crowd, or a fine mesh would turn black.
 */
function fitToDensity(
  { heap, slice, lens }: Drawing,
  { mesh: { mesh }, toRender, isSurface, place }: ResidentInstance,
): void {
  const distance = lens.orthographicDepth > 0 ? 1 : Math.max(lens.sceneDistance, lens.near);
  const pixelsAcross = (2 * mat4.maxStretch(toRender)) / (lens.sampleWidth * slice.aa * distance);
  const spacing = pixelsAcross / Math.sqrt(isSurface ? mesh.count / 2 : mesh.count);
  const largest = Math.min(MAX_POINT_SIZE, Math.min(slice.width, slice.height) / PIXELS_PER_POINT_SIZE);
  const pointSize = Math.max(1, Math.round(Math.min(largest, isSurface ? spacing / 4 : spacing)));
  heap.setInt(place.record + Instance.pointSize, pointSize);
  heap.setInt(place.record + Instance.edgeAlpha, 230 * Math.min(1, spacing / CLEAR_SPACING));
}

function drawGuide({ heap, kernel, resident }: Drawing, pass: Pass, { points, color }: Guide): void {
  const toClip = mat4.multiply(pass.toClip, resident.space.inverse);
  writeFrame(heap, { guideColor: color });
  for (let index = 0; index + 1 < points.length; index += 2) {
    const guideFrom = mat4.transform(toClip, vec4.fromPoint(points[index]));
    writeFrame(heap, { guideFrom, guideTo: mat4.transform(toClip, vec4.fromPoint(points[index + 1])) });
    kernel.drawGuide();
  }
}
