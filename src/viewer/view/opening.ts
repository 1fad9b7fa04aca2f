import { toRadians } from "../../math/angle.js";
import { bestSide } from "../../scene/best-side.js";
import { atDistance, type Orbit, openingOrbit } from "../../scene/orbit.js";
import { shownExtent } from "../../scene/shown-extent.js";
import { orbitThrough, viewpointsOf } from "../../scene/viewpoints.js";
import { indexNamed } from "../options/named.js";
import type { ViewSettings } from "../options/table.js";
import type { Features, FieldRow, Shot } from "./feature.js";
import type { Input } from "./input.js";
import { layoutOf } from "./looks.js";
import type { View } from "./view.js";

/** The camera that a shot's scene opens with, before it is fitted to any picture. */
export function cameraFor(settings: ViewSettings, shot: Shot): Pick<View, "orbit" | "fills"> {
  const { target, distance, roll } = settings;
  const isPlaced = settings.camera !== undefined || target !== undefined || distance !== undefined;
  const usual = isPlaced ? { orbit: placedOrbit(settings, shot), fills: false } : framingCamera(settings, shot);
  const orbit = { ...usual.orbit, ...(target && { target }), ...(roll !== undefined && { roll: toRadians(roll) }) };
  return { ...usual, orbit: distance ? atDistance(orbit, distance) : orbit };
}

function orbitChoices({ up, yaw, pitch, fov, zoom, ortho: orthographic }: ViewSettings): Partial<Orbit> {
  const angles = Object.entries({ yaw, pitch, fov }).map(([name, angle]) => [name, angle && toRadians(angle)]);
  const choices = [...angles, ...Object.entries({ up, zoom, orthographic })];
  return Object.fromEntries(choices.filter(([, value]) => value !== undefined));
}

function placedOrbit(settings: ViewSettings, { scene, view: { animation } }: Shot): Orbit {
  const choices = orbitChoices(settings);
  const orbit = openingOrbit(scene, choices);
  if (settings.camera === undefined) return orbit;
  const camera = indexNamed(viewpointsOf(scene), settings.camera, "camera");
  const seen = orbitThrough(scene, camera, orbit.up, { time: settings.time ?? 0, animation });
  return { ...seen, ...choices, zoom: seen.zoom * (settings.zoom ?? 1) };
}

function framingCamera(settings: ViewSettings, shot: Shot): Pick<View, "orbit" | "fills"> {
  const { yaw, pitch, fov, zoom } = settings;
  const [{ scene }, parts] = [shot, layoutOf(shot)];
  const { center: target, radius } = shownExtent(scene, parts).sphere;
  const whole = openingOrbit(scene, orbitChoices(settings));
  const orbit = parts && scene.cameras.length === 0 ? { ...whole, target, radius } : whole;
  const fills = zoom === undefined && scene.cameras.length === 0;
  if (scene.cameras.length > 0 || scene.staged || yaw !== undefined || pitch !== undefined) return { orbit, fills };
  const side = bestSide(scene, orbit, parts);
  if (!side.isInside) return { orbit: side.orbit, fills };
  return fills && fov === undefined ? { orbit: side.orbit, fills: false } : { orbit, fills };
}

/** With any of these, a file's camera is only where the view starts, and is not followed. */
const ORBIT_SETTINGS = ["yaw", "pitch", "roll", "zoom", "fov", "ortho", "target", "distance"] as const;

/** The shot at the settings' time, if nobody steers. It throws if a setting does not suit, with `inputName` before the cause. */
export function openingShot(features: Features, input: Input, given: ViewSettings, inputName?: string): Shot {
  const { scene, step: { caption, paneModes, place = inputName } = {} } = input;
  const settings = { ...input.settingsWith(given) };
  // Paths are traced only while the view is still. A camera that was placed by hand holds too.
  const isHeld = settings.camera !== undefined || settings.target || (settings.mode ?? scene.mode) === "pathtrace";
  // A step shows the view that was written for it, and a sequence has its own motion.
  if (isHeld || input.step || input.sequence) settings.spin ??= 0;
  try {
    const view = { ...initialFields(features.fields, settings, { input, scene }), orbit: openingOrbit(scene) } as View;
    const shot = { input, scene, features, view };
    Object.assign(view, cameraFor(settings, shot), { caption, paneModes, paused: settings.time !== undefined });
    if (ORBIT_SETTINGS.some((name) => settings[name] !== undefined)) Object.assign(view, { camera: undefined });
    return { ...shot, view: applied(settings, shot) };
  } catch (cause) {
    throw place === undefined ? cause : new Error(`${place}: ${(cause as Error).message}`, { cause });
  }
}

/** The shot's view, with some settings given anew. It throws if one does not suit the scene. */
export function viewWith(settings: ViewSettings, shot: Shot): View {
  const rows = shot.features.fields.filter(([name]) => name in settings);
  return applied(settings, { ...shot, view: { ...shot.view, ...initialFields(rows, settings, shot) } });
}

function initialFields(
  rows: readonly FieldRow[],
  settings: ViewSettings,
  { input, scene }: Pick<Shot, "input" | "scene">,
): Partial<View> {
  const context = { scene, clips: input.clips };
  return Object.fromEntries(
    rows.map(([name, row]) => [name, row.initial?.(settings[name as keyof ViewSettings], context)]),
  );
}

function applied(settings: ViewSettings, shot: Shot): View {
  const parts = [shot.view, ...shot.features.all.map((feature) => feature.applied?.(settings, shot) ?? {})];
  // Assigning so many keys would make it a dictionary, which each frame would be slow to copy and to read.
  return Object.fromEntries(parts.flatMap(Object.entries)) as View;
}

/** The same view, of a new version of its input. */
export function reloadedShot({ features, view }: Pick<Shot, "features" | "view">, input: Input): Shot {
  const context = { scene: input.scene, clips: input.clips };
  const fields = features.fields.flatMap(([name, { reloaded }]) =>
    reloaded ? [[name, reloaded(view[name], context)]] : [],
  );
  return {
    input,
    scene: context.scene,
    features,
    view: { ...view, ...Object.fromEntries(fields), caption: input.step?.caption },
  };
}
