// From a view to the renderer's options.

import type { Color } from "../../image/color.js";
import { optionsAmong } from "../../render/check-options.js";
import type { Guide, RenderOptions } from "../../render/options.js";
import type { Viewport } from "../../scene/camera.js";
import type { Shot } from "./feature.js";
import { hooksOf } from "./hooks.js";
import { looksOf } from "./looks.js";

/** What decides how the scene itself is drawn, in any window. It is enough to prepare, plan and pick with. */
export function sceneOptions(shot: Shot): RenderOptions {
  const { view, features } = shot;
  // Keys added after a leading spread would give each frame's options a new hidden class, and slow all their readers.
  return Object.assign(optionsAmong(view), {
    parts: looksOf(shot),
    up: view.orbit.up,
    detail: hooksOf(features.all, "needsFullDetail").some((needs) => needs(view)) ? ("full" as const) : view.detail,
    section: undefined,
    clipPlanes: hooksOf(features.all, "clipPlane")
      .map((planeOf) => planeOf(view))
      .filter((plane) => plane !== undefined),
  });
}

/** The same with the guides, for one window. `backdrop` is the colour behind the picture, where that is known. */
export async function frameOptions(shot: Shot, viewport: Viewport, backdrop?: Color): Promise<RenderOptions> {
  const { background } = shot.view;
  const behind = background === "transparent" ? backdrop : (background ?? shot.scene.background ?? backdrop);
  const lists = hooksOf(shot.features.all, "guides").map((guidesOf) => guidesOf(shot, viewport, behind));
  const guides = ([] as Guide[]).concat(...(lists.every(Array.isArray) ? lists : await Promise.all(lists)));
  return Object.assign(sceneOptions(shot), { pixelAspect: viewport.pixelAspect, backdrop, guides });
}
