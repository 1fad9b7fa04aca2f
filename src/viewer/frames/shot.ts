import { type Color, fromHex } from "../../image/color.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import type { Vec2 } from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import type { RenderOptions } from "../../render/options.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import { MEASURE_COLOR } from "../guides.js";
import { renderOptions, type View } from "../settings.js";

/** One moment of one person's look at a scene. It can be drawn at any later time, whole or in parts. */
export interface Shot {
  readonly scene: Scene;
  readonly seconds: number;
  readonly animation: number;
  readonly view: View;
  readonly measured: readonly Vec3[] | undefined;
}

export function renderShot(
  renderer: Renderer,
  shot: Shot,
  target: Framebuffer,
  pixelAspect: number,
  backdrop: Color | undefined,
  changes: RenderOptions,
): void {
  const options = stage(shot, { width: target.width, height: target.height, pixelAspect }, backdrop);
  renderer.render(shot.scene, orbitCamera(shot.view.orbit), target, { ...options, ...changes });
}

/** The point of the scene that a pixel shows, or a vertex within `snapPixels` of it. */
export function pickInShot(renderer: Renderer, shot: Shot, viewport: Viewport, pixel: Vec2, snapPixels?: number) {
  const options = stage(shot, viewport, undefined);
  return renderer.pick(shot.scene, orbitCamera(shot.view.orbit), viewport, pixel, options, snapPixels)?.point;
}

/** Others may share the scene, so it is posed afresh for each use. */
function stage(
  { scene, seconds, animation, view, measured }: Shot,
  viewport: Viewport,
  backdrop?: Color,
): RenderOptions {
  scene.pose(seconds, animation);
  const options = renderOptions(view, scene, viewport, backdrop);
  if (measured?.length !== 2) return options;
  const line = { points: measured, color: fromHex(MEASURE_COLOR), onTop: true };
  return { ...options, guides: [...(options.guides ?? []), line] };
}
