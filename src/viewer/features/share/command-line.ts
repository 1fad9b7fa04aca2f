// From a view back to the options that draw it.

import { isDeepStrictEqual } from "node:util";
import { type Color, toHex } from "../../../image/color.js";
import { toDegrees } from "../../../math/angle.js";
import { distanceOf, openingOrbit } from "../../../scene/orbit.js";
import type { Scene } from "../../../scene/scene.js";
import { viewpointsOf } from "../../../scene/viewpoints.js";
import type { Controls, PrintedSettings } from "../../commands/command.js";
import { nameFor } from "../../options/named.js";
import { flagName } from "../../options/option.js";
import type { ViewSettings } from "../../options/table.js";
import { printedLength, toDecimals } from "../../text/numbers.js";
import type { Shot } from "../../view/feature.js";
import { valuesIn } from "../../view/feature.js";
import { openingShot } from "../../view/opening.js";
import type { View } from "../../view/view.js";

/** These say how a picture is made or moves, and not what it shows. The camera is printed as an orbit. */
const NOT_PRINTED = ["camera", "spin", "detail", "device", "threads"];

/** The arguments with which `render` draws a shot. `settings` are those that the viewer was given. */
export function argumentsFor(shot: Shot, settings: ViewSettings, controls: readonly Controls[]): string[] {
  const { input, scene, view, features } = shot;
  const usual = openingShot(features, input, { step: input.index + 1, time: view.time }).view;
  // A talk's line may be pasted into a step, so it also has what the step itself sets.
  const bare = input.step?.place ? openingShot(features, input.model, {}).view : usual;
  const changed = [...new Set([usual, bare].flatMap((other) => features.differences(view, other)))].filter(
    ([name, { flag }]) => flag && typeof view[name] !== "object" && !NOT_PRINTED.includes(name),
  );
  const { background, environment, lightTurn } = view;
  const options: PrintedSettings = Object.assign(
    cameraOptions(scene, view),
    valuesIn(view, changed),
    ...controls.map(({ printed }) => printed?.(shot)),
    {
      lightTurn: lightTurn.some(degrees) ? lightTurn.map(degrees).join() : undefined,
      background: typeof background === "object" ? hexOf(background) : background,
      environment: environment === bare.environment ? undefined : environmentName(environment),
      step: input.step && input.index + 1,
      sequence: (input.step?.settings ?? settings).sequence || undefined,
    },
  );
  return Object.entries(options).flatMap(([name, value]) => [value ?? []].flat().flatMap((one) => wordsFor(name, one)));
}

/** For a POSIX shell. */
export const quoted = (word: string): string =>
  /^[\w.,:=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function wordsFor(name: string, value: string | number | boolean): string[] {
  const flag = flagName(name);
  if (typeof value === "boolean") return [value ? `--${flag}` : `--no-${flag}`];
  // On its own, a value that starts with a dash could be taken for an option.
  return String(value).startsWith("-") ? [`--${flag}=${value}`] : [`--${flag}`, String(value)];
}

const degrees = (angle: number): number => toDecimals(toDegrees(Math.atan2(Math.sin(angle), Math.cos(angle))), 3);
const hexOf = (color: Color): string => `#${toHex(color).toString(16).padStart(6, "0")}`;

function cameraOptions(scene: Scene, { orbit, camera }: View): PrintedSettings {
  // Only --camera can give a photograph's lens. The other options then move it.
  const viewpoints = viewpointsOf(scene);
  if (orbit.intrinsics && camera !== undefined) return { camera: nameFor(viewpoints, camera) };
  const lent = orbit.intrinsics
    ? viewpoints.findIndex(({ intrinsics }) => isDeepStrictEqual(intrinsics, orbit.intrinsics))
    : -1;
  const [usual, side] = [openingOrbit(scene), orbit.radius / orbit.zoom];
  return {
    camera: lent < 0 ? undefined : nameFor(viewpoints, lent),
    yaw: degrees(orbit.yaw),
    pitch: degrees(orbit.pitch),
    roll: degrees(orbit.roll ?? 0) || (lent < 0 ? undefined : 0),
    target: orbit.target.map((coordinate) => printedLength(coordinate, side)).join(),
    distance: printedLength(distanceOf(orbit), side),
    fov: orbit.fov === usual.fov && lent < 0 ? undefined : toDecimals(toDegrees(orbit.fov), 4),
    ortho: orbit.orthographic === usual.orthographic ? undefined : orbit.orthographic,
    up: orbit.up === usual.up ? undefined : orbit.up,
  };
}

function environmentName(environment: View["environment"]): string | undefined {
  if (typeof environment !== "object") return environment;
  return "width" in environment ? environment.path : hexOf(environment);
}
