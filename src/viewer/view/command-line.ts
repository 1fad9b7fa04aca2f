// From a view back to the options that draw it.

import { type Color, toHex } from "../../image/color.js";
import { toDegrees } from "../../math/angle.js";
import * as vec3 from "../../math/vec3.js";
import { distanceOf, openingOrbit, orbitAxes } from "../../scene/orbit.js";
import { partTreeOf } from "../../scene/part-tree.js";
import type { Scene } from "../../scene/scene.js";
import { nameFor } from "../options/named.js";
import type { ViewSettings } from "../options/table.js";
import { hiddenParts } from "../parts/choices.js";
import { branchesNamed } from "../parts/names.js";
import { clipsOf, DEFAULT_RATE, momentOf, rateOf } from "../timeline/clips.js";
import { sequenceOf } from "../timeline/sequence.js";
import { Script, stageOf } from "./script.js";
import { EDGE_ON } from "./section.js";
import { openingView, type View } from "./view.js";

/** By the name of the setting. A list is an option that is repeated. */
type Options = Record<string, string | number | boolean | readonly string[] | undefined>;

/** The fields whose values are given just as they are. */
const PLAIN = [
  ...["mode", "aa", "cull", "textures", "shadows", "ao", "outline", "tone", "exposure", "samples"],
  ...["grid", "axes", "edges", "printCheck", "minWall", "colorBy", "explode", "partColors"],
] as (keyof View)[];

/** The arguments with which `render` draws this view of an input. `settings` are those that the viewer was given. */
export function argumentsFor(input: Scene, view: View, settings: ViewSettings): string[] {
  const scene = stageOf(input, view.time);
  const usual = openingView({ time: view.time }, input);
  const changed = PLAIN.filter((name) => view[name] !== usual[name]).map((name) => [name, view[name]]);
  const { background, environment, lightTurn } = view;
  const options: Options = {
    ...cameraOptions(scene, view),
    ...timeOptions(input, view),
    ...Object.fromEntries(changed),
    ...sectionOptions(scene, view),
    ...partOptions(scene, view),
    layer: view.layer?.number,
    bed: view.bed?.join("x"),
    lightTurn: lightTurn.some(degrees) ? lightTurn.map(degrees).join() : undefined,
    background: typeof background === "object" ? hexOf(background) : background,
    environment: environment === usual.environment ? undefined : environmentName(environment),
    sequence: settings.sequence || undefined,
  };
  return Object.entries(options).flatMap(([name, value]) => [value ?? []].flat().flatMap((one) => wordsFor(name, one)));
}

/** For a POSIX shell. */
export const quoted = (word: string): string =>
  /^[\w.,:=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function wordsFor(name: string, value: string | number | boolean): string[] {
  const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  if (typeof value === "boolean") return [value ? `--${flag}` : `--no-${flag}`];
  // On its own, a value that starts with a dash could be taken for an option.
  return String(value).startsWith("-") ? [`--${flag}=${value}`] : [`--${flag}`, String(value)];
}

const roundedTo = (value: number, decimals: number): number =>
  Number(value.toFixed(Math.max(0, Math.min(100, decimals))));
/** To a hundred-thousandth of `size` or finer, which is far less than a pixel. */
const length = (value: number, size: number): number => roundedTo(value, 5 - Math.floor(Math.log10(size)));
const degrees = (angle: number): number => roundedTo(toDegrees(Math.atan2(Math.sin(angle), Math.cos(angle))), 3);
const hexOf = (color: Color): string => `#${toHex(color).toString(16).padStart(6, "0")}`;

function cameraOptions(scene: Scene, { orbit }: View): Options {
  const [usual, side] = [openingOrbit(scene), orbit.radius / orbit.zoom];
  return {
    yaw: degrees(orbit.yaw),
    pitch: degrees(orbit.pitch),
    roll: degrees(orbit.roll ?? 0) || undefined,
    target: orbit.target.map((coordinate) => length(coordinate, side)).join(),
    distance: length(distanceOf(orbit), side),
    fov: orbit.fov === usual.fov ? undefined : roundedTo(toDegrees(orbit.fov), 4),
    ortho: orbit.orthographic === usual.orthographic ? undefined : orbit.orthographic,
    up: orbit.up === usual.up ? undefined : orbit.up,
  };
}

function timeOptions(input: Scene, view: View): Options {
  const clips = clipsOf(input);
  if (clips.length === 0) return {};
  // Rounded up, so that a time at the very start of a frame or a step stays within it.
  const time = Math.ceil((input instanceof Script ? view.time : momentOf(input, view)) * 1e5 - 1e-6) / 1e5;
  return {
    animation: view.animation > 0 ? nameFor(clips, view.animation) : undefined,
    time: Math.abs(time),
    fps: sequenceOf(input) && rateOf(input) !== DEFAULT_RATE ? rateOf(input) : undefined,
  };
}

function sectionOptions(scene: Scene, { section, orbit }: View): Options {
  if (!section) return {};
  const nearSide = vec3.dot(orbitAxes(orbit).back, vec3.AXES[section.axis]) < -EDGE_ON ? -1 : 1;
  return {
    section: `${section.axis}=${length(section.position, scene.extent.sphere.radius / 100)}`,
    flipSection: section.removes !== nearSide || undefined,
  };
}

/** Names as they were given, unless the user has switched parts since. Then the shorter of the two lists. */
function partOptions(scene: Scene, view: View): Options {
  if (!view.switched?.size && view.isolated === undefined) return { hide: view.hide, only: view.only };
  const tree = partTreeOf(scene);
  const isHidden = hiddenParts(tree, view);
  const [shown, hidden] = [0, 1].map((state) => tree.leaves.filter((_, index) => isHidden[index] === state));
  const namesOf = (leaves: typeof shown): string[] =>
    leaves.map((leaf) => {
      const number = (leaf.part?.index ?? 0) + 1;
      const isItsOwn = (name: string): boolean => {
        const [first, other] = branchesNamed(tree, name);
        return first === leaf && !other && /^\P{C}+$/u.test(name);
      };
      return [leaf.name, String(number)].find(isItsOwn) ?? `part ${number}`;
    });
  return hidden.length <= shown.length ? { hide: namesOf(hidden) } : { only: namesOf(shown) };
}

function environmentName(environment: View["environment"]): string | undefined {
  if (typeof environment !== "object") return environment;
  return "width" in environment ? environment.path : hexOf(environment);
}
