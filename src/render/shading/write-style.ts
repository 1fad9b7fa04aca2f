import { fromHex } from "../../image/color.js";
import { Shading } from "../../kernel/layout.js";
import { writeFrame } from "../../kernel/write.js";
import * as vec3 from "../../math/vec3.js";
import * as vec4 from "../../math/vec4.js";
import { shownExtent } from "../../scene/shown-extent.js";
import { pulledBack } from "../clusters/cull.js";
import type { Drawing } from "../drawing.js";
import { TINTS } from "../options.js";
import { cuttingPlane } from "../resident/caps.js";
import { footOf } from "../resident/floor.js";
import { withAlpha } from "../view/canvas.js";
import { Pass } from "../view/pass.js";

/** The camera's own look at the scene. */
export function mainPass({
  options: { clipPlanes = [] },
  scene,
  resident,
  lens,
  slice,
}: Omit<Drawing, "canvas">): Pass {
  const cuts = clipPlanes.map((plane) => pulledBack(resident.space.matrix, cuttingPlane(scene, plane)));
  return new Pass(lens, { left: 0, top: 0, right: slice.width * slice.aa, bottom: slice.rows * slice.aa }, cuts);
}

export function writeStyle({ heap, plan, options, scene, resident, slice }: Drawing, { cuts: planes }: Pass): void {
  const { shading = Shading.unlit, strokes, effects, materialFlags, up } = plan;
  writeFrame(heap, {
    topRow: slice.top,
    shading,
    strokes,
    effects,
    materialFlags,
    hasSeeThrough: plan.hasSeeThrough,
    hasPixelDepths: plan.hasOverlay,
    needsFilm: plan.needsFilm,
    backdrop: withAlpha(plan.background ?? options.backdrop),
    cuts: { count: planes.length, planes },
  });
  if (planes.length === 0 && !options.printCheck) return;
  const shown = shownExtent(scene, options.parts);
  writeFrame(heap, {
    backFaceTint: fromHex(planes.length > 0 ? TINTS.section : TINTS.backFace),
    overhangTint: fromHex(TINTS.overhang),
    floor: pulledBack(resident.space.matrix, vec4.plane(vec3.AXES[up], footOf(shown, up))),
  });
}
