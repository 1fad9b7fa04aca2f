// From a view to the renderer's options.

import type { Color } from "../../image/color.js";
import { optionsAmong } from "../../render/check-options.js";
import type { Guide, RenderOptions } from "../../render/options.js";
import type { Viewport } from "../../scene/camera.js";
import type { Scene } from "../../scene/scene.js";
import { extentIn, partLooks } from "../parts/looks.js";
import { axisMarker, groundGrid } from "./guides.js";
import { cutAbove } from "./layer.js";
import { sectionPlane } from "./section.js";
import type { Shot } from "./shot.js";
import type { View } from "./view.js";

/** What decides how the scene itself is drawn, in any window. It is enough to prepare, plan and pick with. */
export function sceneOptions(view: View, scene: Scene): RenderOptions {
  const { orbit, layer } = view;
  // The renderer cuts with one plane. A simpler level of detail would merge the layers.
  const section = view.section ?? (layer && cutAbove(layer));
  const detail = layer ? "full" : view.detail;
  // Keys added after a leading spread would give each frame's options a new hidden class, and slow all their readers.
  return Object.assign(optionsAmong(view), {
    parts: view.version?.parts ?? partLooks(scene, view),
    up: orbit.up,
    detail,
    section: section && sectionPlane(section),
  });
}

/** The same with the guides, for one window. `backdrop` is the colour behind the picture, where that is known. */
export async function frameOptions(shot: Shot, viewport: Viewport, backdrop?: Color): Promise<RenderOptions> {
  const { scene, view } = shot;
  const { orbit, background, measured } = view;
  const behind = background === "transparent" ? backdrop : (background ?? scene.background ?? backdrop);
  const guides: Guide[] = [
    ...(view.grid ? groundGrid(extentIn(scene, view), orbit.up, behind) : []),
    ...(view.printCheck ? (await import("../analysis/faults.js")).faultGuides(shot) : []),
    ...(view.axes ? axisMarker(orbit, viewport) : []),
    ...(measured?.length ? (await import("../measure/measurement.js")).measureGuides(shot) : []),
  ];
  return Object.assign(sceneOptions(view, scene), { pixelAspect: viewport.pixelAspect, backdrop, guides });
}
