import { Effect, Frame, Instance, KernelJob, Shading, Strokes } from "../../../kernel/layout.js";
import { writeFrame } from "../../../kernel/write.js";
import * as mat4 from "../../../math/mat4.js";
import * as vec4 from "../../../math/vec4.js";
import { LARGEST_FITTED_POINT } from "../../clusters/cull.js";
import type { Drawing } from "../../drawing.js";
import type { Guide } from "../../options.js";
import { leavesOutFlatEdges, markFlatEdges } from "../../resident/flat-edges.js";
import type { ResidentInstance } from "../../resident/instance.js";
import type { Pass } from "../../view/pass.js";

/** In small pictures points stay one pixel, however far apart they are. */
const PIXELS_PER_POINT_SIZE = 160;
/** Pixels between vertices, from which edges over shading are at full strength. */
const CLEAR_SPACING = 14;
/** About how many facets lie across a curved face. */
const FACETS_ACROSS = 4;

/** For each primitive: how many vertices it has to itself, and how wide those are beside the gaps between them. */
const DENSITIES = {
  triangles: { vertices: 0.5, width: 0.25, isShadedByDepth: false },
  lines: { vertices: 1, width: 1, isShadedByDepth: false },
  points: { vertices: 1, width: 1, isShadedByDepth: true },
};

/** Call it after `selectClusters`, since it draws the clusters which that has listed. */
export function drawStrokes(drawing: Drawing, pass: Pass): void {
  const { heap, pool, plan, resident, canvas, options, threads } = drawing;
  const { surfaces, strokes } = resident.sorted;
  const stroked = plan.strokes === Strokes.none ? strokes : resident.instances;
  for (const instance of stroked) fitToDensity(drawing, instance);
  if (leavesOutFlatEdges(plan)) for (const { mesh } of surfaces) markFlatEdges(heap, mesh);
  if (stroked.length > 0) pool.run(KernelJob.strokeBand, threads, threads);
  if (plan.shading !== Shading.unlit && strokes.some(({ mesh }) => DENSITIES[mesh.primitive].isShadedByDepth))
    pool.run(KernelJob.shadeEdgesRow, canvas.tileRows, threads);
  // Guides are no part of the scene, so mirrors do not show them.
  for (const guide of options.guides ?? []) if (!guide.onTop && !pass.reflection) drawGuide(drawing, pass, guide);
}

export function drawGuidesOnTop(drawing: Drawing, pass: Pass): void {
  const { heap, plan, canvas, options } = drawing;
  const guides = options.guides?.filter(({ onTop }) => onTop) ?? [];
  if (guides.length === 0) return;
  canvas.clearPixelDepths();
  writeFrame(heap, { effects: plan.effects & ~Effect.hiding, hasPixelDepths: true });
  for (const guide of guides) drawGuide(drawing, pass, guide);
}

/**
 * Points grow until they about close the gaps between them, while the vertices of triangles stay apart.
 * Edges over shading fade as they crowd, or a fine mesh would turn black.
 */
function fitToDensity(
  { heap, slice, lens, options }: Drawing,
  { object, mesh, radius, record }: ResidentInstance,
): void {
  const distance = lens.orthographicDepth > 0 ? 1 : Math.max(lens.sceneDistance, lens.near);
  const pixelsAcross = (2 * radius) / (lens.sampleWidth * slice.aa * distance);
  const { vertices, width } = DENSITIES[mesh.primitive];
  const spacing = pixelsAcross / Math.sqrt(vertices * mesh.count);
  const largest = Math.min(LARGEST_FITTED_POINT, Math.min(slice.width, slice.height) / PIXELS_PER_POINT_SIZE);
  const pointSize = Math.max(1, Math.round(options.pointSize ?? Math.min(largest, width * spacing)));
  heap.setInt(record + Instance.pointSize, pointSize);
  // A part or a simpler level of a mesh is drawn as the whole is.
  const { widestBead, hasCurvedFaces } = object.mesh.proxy.attributes;
  const isCurved = Boolean(hasCurvedFaces && mesh.mesh.attributes.diagonals);
  const edgeSpacing = isCurved ? FACETS_ACROSS * spacing : spacing;
  heap.setInt(record + Instance.edgeAlpha, 230 * Math.min(1, edgeSpacing / CLEAR_SPACING));
  heap.setInt(record + Instance.hasCurvedFaces, isCurved);
  heap.floats[(record + Instance.beadUnit) >>> 2] = widestBead ? 1 / mesh.radius : 0;
}

function drawGuide({ heap, kernel, resident }: Drawing, pass: Pass, { points, color }: Guide): void {
  const toClip = mat4.multiply(pass.toClip, resident.space.inverse);
  writeFrame(heap, { guideColor: color });
  for (let index = 0; index + 1 < points.length; index += 2) {
    heap.setFloats(Frame.guideFrom, mat4.transform(toClip, vec4.fromPoint(points[index])));
    heap.setFloats(Frame.guideTo, mat4.transform(toClip, vec4.fromPoint(points[index + 1])));
    kernel.drawGuide();
  }
}
