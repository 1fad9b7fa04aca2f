// Keys for walking. Looking round is in `view/moves.ts`, since arrows and drags turn any orbit.

import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { Memos } from "../../../memo/memo.js";
import { eyeOf, orbitAxes, seenFrom } from "../../../scene/orbit.js";
import type { Scene } from "../../../scene/scene.js";
import type { Command, Context, Controls } from "../../commands/command.js";
import { tool } from "../../commands/option-commands.js";
import type { LiveView } from "../../state/live-view.js";
import { unitOf } from "../../text/numbers.js";
import { keyName, muted, plain } from "../../text/spans.js";
import { extentOf, layoutOf } from "../../view/looks.js";
import { startWalking } from "./start.js";
import { Survey } from "./survey.js";

/** Rising and sinking take this much of a stride. */
const CLIMB = 0.5;
/** In the scene's radii. */
const STRIDE = { least: 1e-5, most: 0.5 };

/** Several, since each visitor may show other parts. */
const surveys = new Memos<Scene, Survey>(8);

function surveyOf({ wantedShot: shot }: LiveView): Survey {
  const [{ scene, view }, parts] = [shot, layoutOf(shot)];
  return surveys.of(scene, [scene.revision, view.orbit.up, parts], () => new Survey(scene, view.orbit.up, parts));
}

const isWalking = ({ live }: Context): boolean => live.view.orbit.stride !== undefined;

function walk(live: LiveView): void {
  const orbit = startWalking(live.view.orbit, surveyOf(live), extentOf(live.wantedShot));
  live.cutTo({ orbit, fills: false, spin: 0 });
}

/** The picture stays as it is, and the camera circles a point well ahead. */
function stopWalking(live: LiveView): void {
  const { stride, ...orbit } = live.view.orbit;
  const [eye, { center, radius }] = [eyeOf(orbit), extentOf(live.wantedShot).sphere];
  const depth = vec3.dot(orbitAxes(orbit).back, vec3.subtract(eye, center));
  live.cutTo({ orbit: seenFrom(orbit, eye, Math.max(depth, radius / 4)) });
}

/** Level wherever the walker looks. In the open, the eye keeps its height above the ground. */
const step = (way: string, key: string, [right, forward, rise]: Vec3): Command => ({
  name: `walk-${way}`,
  help: `walk ${way}`,
  keys: [key],
  when: isWalking,
  run({ live, strength }) {
    const { orbit } = live.view;
    const axes = orbitAxes({ ...orbit, pitch: 0 });
    const length = (orbit.stride ?? 0) * strength;
    const move = vec3.addScaled(vec3.scale(axes.right, right * length), axes.back, -forward * length);
    const [survey, eye] = [surveyOf(live), eyeOf(orbit)];
    const isOnLand = !survey.isRoom && !survey.isObject;
    const slope = isOnLand ? survey.groundUnder(vec3.add(eye, move)) - survey.groundUnder(eye) : 0;
    const target = vec3.addScaled(vec3.add(orbit.target, move), axes.up, slope + rise * CLIMB * length);
    live.steer({ ...orbit, target });
  },
});

const pace = (length: string, keys: string[], way: 1 | -1): Command => ({
  name: `${length}-steps`,
  help: `take ${length} steps`,
  keys,
  when: isWalking,
  run({ live }) {
    const { orbit } = live.view;
    const { radius } = live.scene.extent.sphere;
    const stride = Math.min(STRIDE.most * radius, Math.max(STRIDE.least * radius, (orbit.stride ?? 0) * 2 ** way));
    live.set({ orbit: { ...orbit, stride } });
    return `a step is ${Number(stride.toPrecision(2))}${unitOf(live.scene)}`;
  },
});

const HINTS = Object.entries({ wasd: "move", "Z z": "up, down", "+ -": "pace", W: "done" });

export const walkControls: Controls = {
  commands: [
    ...tool(
      "S-w",
      isWalking,
      { name: "walk", help: "walk through the model", run: ({ live }) => walk(live) },
      { name: "stop-walking", help: "stop walking", run: ({ live }) => stopWalking(live) },
    ),
    step("forwards", "w", [0, 1, 0]),
    step("backwards", "s", [0, -1, 0]),
    step("left", "a", [-1, 0, 0]),
    step("right", "d", [1, 0, 0]),
    step("up", "S-z", [0, 0, 1]),
    step("down", "z", [0, 0, -1]),
    pace("longer", ["+", "="], 1),
    pace("shorter", ["-", "_"], -1),
  ],
  reading: ({ view }) =>
    view.orbit.stride
      ? [[plain("walking"), ...HINTS.flatMap(([key, help]) => [keyName(`  ${key}`), muted(` ${help}`)])]]
      : [],
};
