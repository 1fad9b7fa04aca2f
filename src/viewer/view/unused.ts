// An option that has no effect on a picture must not be passed over in silence.

import type { Mode } from "../../render/options.js";
import { styleOf } from "../../render/style.js";
import type { Scene } from "../../scene/scene.js";
import { viewpointsOf } from "../../scene/viewpoints.js";
import { flagName } from "../options/option.js";
import type { ViewSettings } from "../options/table.js";
import type { Reasons, Shot } from "./feature.js";

/** Why some of the settings that were given have no effect on a shot, a line for each. */
export function unusedSettings(shot: Shot, settings: ViewSettings): string[] {
  const { features, view } = shot;
  const reasons: Reasons = Object.assign(
    {
      zoom: settings.distance !== undefined && "--distance takes its place",
      // With a distance, it says how much an orthographic view takes in.
      fov: view.orbit.orthographic && settings.distance === undefined && "the view is orthographic",
      step: !shot.input.step && "it is for a talk or the tour",
      time: shot.input.clips.length === 0 && "nothing is animated",
    },
    ...features.all.map(({ unused }) => unused?.(shot)),
  );
  const unused = features.settings.flatMap(([name, { flag }]) => {
    // To switch off what is not there does no harm.
    if (settings[name] === undefined || settings[name] === false) return [];
    const modes = actsInAnyMode(name, shot.scene) ? undefined : flag?.modes;
    const isForOtherModes = modes && !(view.paneModes ?? [view.mode]).some((mode) => modes.includes(mode));
    const reason = isForOtherModes ? modesText(view.mode, modes) : reasons[name];
    return reason ? `--${flagName(name)} has no effect: ${reason}` : [];
  });
  const lacks = settings.camera !== undefined && viewpointsOf(shot.scene)[view.camera ?? -1]?.lacks;
  return lacks ? [...unused, `--camera shows the view without its photograph's ${lacks}`] : unused;
}

/** The same as a shot opens. The user's settings may be meant for any step of a script, so there the step's own are checked. */
export function unusedAtOpening(shot: Shot, settings: ViewSettings): string[] {
  const { step } = shot.input;
  if (!step) return unusedSettings(shot, settings);
  return step.place ? unusedSettings(shot, step.settings).map((line) => `${step.place}: ${line}`) : [];
}

/** Every mode smooths the edges of a cloud, and draws lines and points in their own colours. */
function actsInAnyMode(name: keyof ViewSettings, scene: Scene): boolean {
  if (name === "aa") return styleOf(scene, { mode: "points" }).aa > 1;
  const setsColors = name === "colorBy" || name === "colorRange" || name === "partColors";
  return setsColors && scene.objects.length > scene.surfaces.length;
}

function modesText(mode: Mode, modes: readonly Mode[]): string {
  return modes.length > 2 ? `the mode is ${mode}` : `it is for --mode ${modes.join(" or ")}`;
}
