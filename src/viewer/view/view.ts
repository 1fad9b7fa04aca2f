import { toRadians } from "../../math/angle.js";
import { bestSide } from "../../scene/best-side.js";
import { atDistance, type Orbit, openingOrbit } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import { shownExtent } from "../../scene/shown-extent.js";
import { indexNamed } from "../options/named.js";
import { FIELD_ROWS, type OptionValues, VIEW_OPTIONS, type ViewSettings } from "../options/table.js";
import { checkNames, listOf, type PartChoices } from "../parts/choices.js";
import { extentIn, partLooks } from "../parts/looks.js";
import { sequenceOf } from "../timeline/sequence.js";
import { orbitThrough } from "./cameras.js";
import { Script } from "./script.js";
import { flipSection } from "./section.js";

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
  const { target, distance, roll } = settings;
  const isPlaced = settings.camera !== undefined || target !== undefined || distance !== undefined;
  const usual = isPlaced ? { orbit: placedOrbit(settings, scene), fills: false } : framingCamera(settings, scene);
  const orbit = { ...usual.orbit, ...(target && { target }), ...(roll !== undefined && { roll: toRadians(roll) }) };
  return { ...usual, orbit: distance ? atDistance(orbit, distance) : orbit };
}

function orbitChoices({ up, yaw, pitch, fov, zoom, ortho: orthographic }: ViewSettings): Partial<Orbit> {
  const angles = Object.entries({ yaw, pitch, fov }).map(([name, angle]) => [name, angle && toRadians(angle)]);
  const choices = [...angles, ...Object.entries({ up, zoom, orthographic })];
  return Object.fromEntries(choices.filter(([, value]) => value !== undefined));
}

function placedOrbit(settings: ViewSettings, scene: Scene): Orbit {
  const choices = orbitChoices(settings);
  const orbit = openingOrbit(scene, choices);
  const context = { scene, orbit, extent: scene.extent };
  const camera = VIEW_OPTIONS.camera.initial?.(settings.camera, context);
  if (camera === undefined) return orbit;
  const animation = VIEW_OPTIONS.animation.initial?.(settings.animation, context) ?? 0;
  const seen = orbitThrough(scene, camera, orbit.up, { time: settings.time ?? 0, animation });
  return { ...seen, ...choices, zoom: seen.zoom * (settings.zoom ?? 1) };
}

function framingCamera(settings: ViewSettings, scene: Scene): Pick<View, "orbit" | "fills"> {
  const { yaw, pitch, fov, zoom } = settings;
  const parts = partLooks(scene, choicesIn(settings));
  const { center: target, radius } = shownExtent(scene, parts).sphere;
  const whole = openingOrbit(scene, orbitChoices(settings));
  const orbit = parts && scene.cameras.length === 0 ? { ...whole, target, radius } : whole;
  const fills = zoom === undefined && scene.cameras.length === 0;
  if (scene.cameras.length > 0 || scene.staged || yaw !== undefined || pitch !== undefined) return { orbit, fills };
  const side = bestSide(scene, orbit, parts);
  if (!side.isInside) return { orbit: side.orbit, fills };
  return fills && fov === undefined ? { orbit: side.orbit, fills: false } : { orbit, fills };
}

/** Throws if a setting does not suit the scene, with `inputName` before the cause. */
export function openingView(settings: ViewSettings, scene: Scene, inputName?: string): View {
  try {
    if (!(scene instanceof Script)) return viewOfStage(settings, scene);
    if (settings.animation !== undefined) indexNamed(scene.animations, settings.animation, "animation");
    return scriptedView(settings, scene, settings.time ?? 0);
  } catch (cause) {
    throw inputName === undefined ? cause : new Error(`${inputName}: ${(cause as Error).message}`, { cause });
  }
}

function viewOfStage(settings: ViewSettings, scene: Scene): View {
  // Paths are traced only while the view is still. A camera that was placed by hand, or that frames a sequence, holds too.
  const isHeld = settings.camera !== undefined || settings.target !== undefined || sequenceOf(scene) !== undefined;
  if (isHeld || (settings.mode ?? scene.mode) === "pathtrace") settings = { ...settings, spin: settings.spin ?? 0 };
  const camera = cameraFor(settings, scene);
  const choices = choicesIn(settings);
  const context = { scene, orbit: camera.orbit, extent: extentIn(scene, choices) };
  checkNames(scene, choices);
  const fields = FIELD_ROWS.map(([name, row]) => [name, row.initial?.(settings[name as keyof ViewSettings], context)]);
  const view: View = { ...camera, ...Object.fromEntries(fields) };
  const isAdjusted = ORBIT_SETTINGS.some((name) => settings[name] !== undefined);
  return {
    ...view,
    paused: settings.time !== undefined,
    camera: isAdjusted ? undefined : view.camera,
    section: settings.flipSection ? flipSection(view.section) : view.section,
  };
}

/** With any of these, a file's camera is only where the view starts, and is not followed. */
const ORBIT_SETTINGS = ["yaw", "pitch", "roll", "zoom", "fov", "ortho", "target", "distance"] as const;

/** The view that a script has at a moment, if nobody steers. */
export function scriptedView(settings: ViewSettings, script: Script, time: number): View {
  const { stage, settings: own, caption, sideBySide } = script.stepAt(time);
  // Options that place the camera by hand describe a whole view, and so overrule the step's own.
  const merged = settings.target ? { ...own, ...settings } : { ...settings, ...own };
  return { ...viewOfStage({ ...merged, animation: undefined }, stage), time, caption, sideBySide };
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
