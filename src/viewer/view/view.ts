import { toRadians } from "../../math/angle.js";
import { bestSide } from "../../scene/best-side.js";
import { type Orbit, openingOrbit } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import { shownExtent } from "../../scene/shown-extent.js";
import { FIELD_ROWS, type OptionValues, type ViewSettings } from "../options/table.js";
import { checkNames, listOf, type PartChoices } from "../parts/choices.js";
import { extentIn, partLooks } from "../parts/looks.js";
import { Script } from "./script.js";

/**
 * All that differs between two people who look at one scene. It is plain data that is never changed in place, so it can
 * be compared, copied and sent to another thread. The viewer and exports both draw from one, so they cannot disagree.
 */
export interface View extends OptionValues {
  readonly orbit: Orbit;
  /** Whether it is to fill whatever picture it is drawn in. If not, the user or the scene has chosen how near it is. */
  readonly fills: boolean;
}

function choicesIn({ hide, only, explode }: ViewSettings): PartChoices {
  return { hide: listOf(hide), only: listOf(only), explode };
}

/** The camera that a scene opens with, before it is fitted to any picture. */
export function cameraFor(settings: ViewSettings, scene: Scene): Pick<View, "orbit" | "fills"> {
  const [yaw, pitch, fov] = [settings.yaw, settings.pitch, settings.fov].map((angle) => angle && toRadians(angle));
  const { up, zoom, ortho: orthographic } = settings;
  const parts = partLooks(scene, choicesIn(settings));
  const { center: target, radius } = shownExtent(scene, parts).sphere;
  const whole = openingOrbit(scene, { up, yaw, pitch, fov, zoom, orthographic });
  const orbit = parts && scene.cameras.length === 0 ? { ...whole, target, radius } : whole;
  const fills = zoom === undefined && scene.cameras.length === 0;
  if (scene.cameras.length > 0 || scene.staged || yaw !== undefined || pitch !== undefined) return { orbit, fills };
  const side = bestSide(scene, orbit, parts);
  if (!side.isInside) return { orbit: side.orbit, fills };
  return fills && fov === undefined ? { orbit: side.orbit, fills: false } : { orbit, fills };
}

/** Throws if a setting does not suit the scene, with `inputName` before the cause. */
export function openingView(settings: ViewSettings, scene: Scene, inputName?: string): View {
  if (scene instanceof Script) return scriptedView(settings, scene, 0);
  // Paths are traced only while the view is still.
  if ((settings.mode ?? scene.mode) === "pathtrace") settings = { spin: 0, ...settings };
  const camera = cameraFor(settings, scene);
  const choices = choicesIn(settings);
  const context = { scene, orbit: camera.orbit, extent: extentIn(scene, choices) };
  try {
    checkNames(scene, choices);
    const fields = FIELD_ROWS.map(([name, row]) => [
      name,
      row.initial?.(settings[name as keyof ViewSettings], context),
    ]);
    return { ...camera, ...Object.fromEntries(fields) };
  } catch (cause) {
    throw inputName === undefined ? cause : new Error(`${inputName}: ${(cause as Error).message}`, { cause });
  }
}

/** The view that a script has at a moment, if nobody steers. */
export function scriptedView(settings: ViewSettings, script: Script, time: number): View {
  const { stage, settings: own, caption, sideBySide } = script.stepAt(time);
  return { ...openingView({ ...settings, ...own }, stage), time, caption, sideBySide };
}

/** The same view, of a new version of its scene. */
export function reloadedView(view: View, scene: Scene): View {
  const fields = FIELD_ROWS.map(([name, { reloaded }]) => [name, reloaded ? reloaded(view[name], scene) : view[name]]);
  return { orbit: view.orbit, fills: view.fills, ...Object.fromEntries(fields) };
}

/** The rows of the options in which two views differ. */
export function differences(a: View, b: View): typeof FIELD_ROWS {
  return FIELD_ROWS.filter(([name]) => a[name] !== b[name]);
}

/** A view's values for some rows. */
export function valuesIn(view: View, rows: typeof FIELD_ROWS): Partial<View> {
  return Object.fromEntries(rows.map(([name]) => [name, view[name]]));
}
