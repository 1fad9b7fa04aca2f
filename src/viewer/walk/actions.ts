// Keys for walking. Looking round is in `view/moves.ts`, since arrows and drags turn any orbit.
import type { SignedAxis } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Memos } from "../../scene/memo.js";
import { eyeOf, orbitAxes, seenFrom } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import type { Action } from "../input/actions.js";
import { keyName, type Line, muted, plain } from "../panels/spans.js";
import type { LiveView } from "../state/live-view.js";
import { startWalking } from "./start.js";
import { Survey } from "./survey.js";

/** Rising and sinking take this much of a stride. */
const CLIMB = 0.5;
/** In the scene's radii. */
const STRIDE = { least: 1e-5, most: 0.5 };

const surveys = new Memos<Scene, Survey>();

function surveyOf(scene: Scene, up: SignedAxis): Survey {
  return surveys.of(scene, [scene.revision, up], () => new Survey(scene, up));
}

export const isWalking = ({ view }: LiveView): boolean => view.orbit.stride !== undefined;

export const toggleWalking: Action = (live) => {
  if (isWalking(live)) return void stopWalking(live);
  const { scene, view } = live;
  const orbit = startWalking(view.orbit, surveyOf(scene, view.orbit.up), scene.extent);
  live.cutTo({ orbit, fills: false, spin: 0 });
};

/** The picture stays as it is, and the camera circles a point well ahead. */
export function stopWalking(live: LiveView): void {
  const { stride, ...orbit } = live.view.orbit;
  const [eye, { center, radius }] = [eyeOf(orbit), live.scene.extent.sphere];
  const depth = vec3.dot(orbitAxes(orbit).back, vec3.subtract(eye, center));
  live.cutTo({ orbit: seenFrom(orbit, eye, Math.max(depth, radius / 4)) });
}

/** Level wherever the walker looks. In the open, the eye keeps its height above the ground. */
export const step =
  (right: number, forward: number, rise = 0): Action =>
  (live, strength) => {
    const { orbit } = live.view;
    const axes = orbitAxes({ ...orbit, pitch: 0 });
    const length = (orbit.stride ?? 0) * strength;
    const move = vec3.addScaled(vec3.scale(axes.right, right * length), axes.back, -forward * length);
    const [survey, eye] = [surveyOf(live.scene, orbit.up), eyeOf(orbit)];
    const isOnLand = !survey.isRoom && !survey.isObject;
    const slope = isOnLand ? survey.groundUnder(vec3.add(eye, move)) - survey.groundUnder(eye) : 0;
    const target = vec3.addScaled(vec3.add(orbit.target, move), axes.up, slope + rise * CLIMB * length);
    live.steer({ ...orbit, target });
  };

export const changeStride =
  (way: 1 | -1): Action =>
  (live) => {
    const { orbit } = live.view;
    const { radius } = live.scene.extent.sphere;
    const stride = Math.min(STRIDE.most * radius, Math.max(STRIDE.least * radius, (orbit.stride ?? 0) * 2 ** way));
    live.set({ orbit: { ...orbit, stride } });
    return `a step is ${Number(stride.toPrecision(2))} ${live.scene.provenance?.unit ?? ""}`.trim();
  };

export function walkReading(live: LiveView): Line[] {
  const hints = Object.entries({ wasd: "move", "Z z": "up, down", "+ -": "pace", W: "done" });
  const keys = hints.flatMap(([key, help]) => [keyName(`  ${key}`), muted(` ${help}`)]);
  return isWalking(live) ? [[plain("walking"), ...keys]] : [];
}
