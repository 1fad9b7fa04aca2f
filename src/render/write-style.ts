import { type Color, fromHex, scaleColor } from "../image/color.js";
import { Frame, Shading } from "../kernel/layout.js";
import * as mat4 from "../math/mat4.js";
import * as vec3 from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import * as vec4 from "../math/vec4.js";
import type { Placement } from "../scene/node.js";
import type { Scene } from "../scene/scene.js";
import { footOf } from "./floor.js";
import type { Heap } from "./heap.js";
import { type RenderOptions, TINTS } from "./options.js";
import type { Style } from "./style.js";

export function toRenderPlane(plane: Vec4, space: Placement): Vec4 {
  return vec4.normalizePlane(mat4.pullBackPlane(space.matrix, plane));
}

export const withAlpha = (color: Color | undefined): Vec4 =>
  color ? vec4.fromPoint(scaleColor(color, 1)) : [0, 0, 0, 0];

export function writeStyle(heap: Heap, style: Style, options: RenderOptions, scene: Scene, space: Placement): void {
  heap.setInt(Frame.shading, style.shading ?? Shading.unlit);
  heap.setInt(Frame.strokes, style.strokes);
  heap.setInt(Frame.effects, style.effects);
  heap.setInt(Frame.finishes, style.finishes);
  heap.setFloats(Frame.backdrop, withAlpha(style.background ?? options.backdrop));
  if (!options.section && !options.printCheck) return;
  heap.setFloats(Frame.backFaceTint, fromHex(options.section ? TINTS.section : TINTS.backFace));
  heap.setFloats(Frame.overhangTint, fromHex(TINTS.overhang));
  heap.setFloats(Frame.floor, toRenderPlane(vec4.plane(vec3.AXES[style.up], footOf(scene, style.up)), space));
  if (options.section) heap.setFloats(Frame.section, toRenderPlane(options.section, space));
}
