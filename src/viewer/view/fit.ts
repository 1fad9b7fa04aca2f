import type { Viewport } from "../../scene/camera.js";
import { type Fitting, fitOrbit } from "../../scene/fit.js";
import type { Orbit } from "../../scene/orbit.js";
import type { ViewSettings } from "../options/table.js";
import { captionLines } from "../text/caption.js";
import type { Shot } from "./feature.js";
import { looksOf } from "./looks.js";
import { panned, zoomed } from "./moves.js";
import { placePanes } from "./panes.js";

/** Leaves room for two lines of caption below, and for labels above. Further lines take up to half of the height. */
const CAPTIONED = { zoom: 0.82, paneZoom: 0.9, lift: 0.03, mostFurther: 0.5 };

/** The shot's orbit, made to fill a picture with the parts that it shows, all through its animation. */
export function fittedOrbit(shot: Shot, viewport: Viewport, settings: ViewSettings, fitting: Fitting): Orbit {
  const { input, scene, view } = shot;
  for (const feature of shot.features.all) {
    const own = feature.fitted?.(shot);
    if (own) return own;
  }
  // A scene's own camera has a lens that its author chose.
  const keepsFov = input.settingsWith(settings).fov !== undefined || scene.cameras.length > 0;
  const [{ viewport: pane }] = placePanes(shot, viewport);
  // Fitting ends a walk.
  const { stride, ...from } = view.orbit;
  const hull = fitting.only ? undefined : input.sequence?.parts.hull;
  const orbit = fitOrbit(hull ?? scene, from, pane, {
    parts: hull ? undefined : looksOf(shot),
    animation: view.animation,
    keepsFov,
    ...fitting,
  });
  if (!view.caption) return orbit;
  if (view.paneModes) return zoomed(orbit, CAPTIONED.paneZoom);
  const { columns = 80, rows = 23 } = viewport as { columns?: number; rows?: number };
  const further = Math.min(CAPTIONED.mostFurther, Math.max(0, captionLines(view.caption, columns).length - 2) / rows);
  return panned(zoomed(orbit, CAPTIONED.zoom - further), 0, CAPTIONED.lift + further / 2);
}

/** A shot that is to fill its picture, made to do so. */
export function framed(shot: Shot, viewport: Viewport, settings: ViewSettings, fitting: Fitting): Shot {
  const { view } = shot;
  return view.fills ? { ...shot, view: { ...view, orbit: fittedOrbit(shot, viewport, settings, fitting) } } : shot;
}
