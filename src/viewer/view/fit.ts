import type { Viewport } from "../../scene/camera.js";
import { type Fitting, fitOrbit } from "../../scene/fit.js";
import type { Orbit } from "../../scene/orbit.js";
import type { ViewSettings } from "../options/table.js";
import { sceneOptions } from "./render-options.js";
import type { Shot } from "./shot.js";

/** The shot's orbit, made to fill a picture with the parts that it shows, all through its animation. */
export function fittedOrbit(
  { scene, view }: Shot,
  viewport: Viewport,
  settings: ViewSettings,
  fitting: Fitting,
): Orbit {
  const { parts, animation } = sceneOptions(view);
  // A scene's own camera has a lens that its author chose.
  const keepsFov = settings.fov !== undefined || scene.cameras.length > 0;
  return fitOrbit(scene, view.orbit, viewport, { parts, animation, keepsFov, ...fitting });
}
