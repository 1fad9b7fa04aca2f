import { toRadians } from "../../math/angle.js";
import { type Orbit, openingOrbit } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import { FIELD_ROWS, type OptionValues, type ViewSettings } from "../options/table.js";

/**
 * All that differs between two people who look at one scene. It is plain data that is never changed in place, so it can
 * be compared, copied and sent to another thread. The viewer and exports both draw from one, so they cannot disagree.
 */
export interface View extends OptionValues {
  readonly orbit: Orbit;
}

export function orbitFor(settings: ViewSettings, scene: Scene): Orbit {
  const [yaw, pitch, fov] = [settings.yaw, settings.pitch, settings.fov].map((angle) => angle && toRadians(angle));
  return openingOrbit(scene, { up: settings.up, yaw, pitch, fov, zoom: settings.zoom, orthographic: settings.ortho });
}

/** Throws if a setting does not suit the scene, with `inputName` before the cause. */
export function openingView(settings: ViewSettings, scene: Scene, inputName?: string): View {
  // Paths are traced only while the view is still.
  if ((settings.mode ?? scene.mode) === "pathtrace") settings = { spin: 0, ...settings };
  const context = { scene, orbit: orbitFor(settings, scene) };
  try {
    const fields = FIELD_ROWS.map(([name, row]) => [
      name,
      row.initial?.(settings[name as keyof ViewSettings], context),
    ]);
    return { orbit: context.orbit, ...Object.fromEntries(fields) };
  } catch (cause) {
    throw inputName === undefined ? cause : new Error(`${inputName}: ${(cause as Error).message}`, { cause });
  }
}

/** The same view, of a new version of its scene. */
export function reloadedView(view: View, scene: Scene): View {
  const fields = FIELD_ROWS.map(([name, { reloaded }]) => [name, reloaded ? reloaded(view[name], scene) : view[name]]);
  return { orbit: view.orbit, ...Object.fromEntries(fields) };
}

/** The rows of the options in which two views differ. */
export function differences(a: View, b: View): typeof FIELD_ROWS {
  return FIELD_ROWS.filter(([name]) => a[name] !== b[name]);
}

/** A view's values for some rows. */
export function valuesIn(view: View, rows: typeof FIELD_ROWS): Partial<View> {
  return Object.fromEntries(rows.map(([name]) => [name, view[name]]));
}
