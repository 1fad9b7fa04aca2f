// What keys do to the view, beyond those that the table of options binds.

import { toRadians } from "../../math/angle.js";
import type { SignedAxis } from "../../math/vec3.js";
import { neighbor } from "../options/option.js";
import type { LiveView } from "../state/live-view.js";
import { clipsOf } from "../timeline/clips.js";
import { AXIS_NAMES } from "../view/guides.js";
import { panned, turned, zoomed } from "../view/moves.js";
import { Script } from "../view/script.js";

/** `strength` is 1 for a tap, and less for each repeat of a held key. It may return a line to tell the user. */
export type Action = (live: LiveView, strength: number) => string | undefined;

const TURN_STEP = toRadians(15);
const PAN_STEP = 0.08;
const ZOOM_STEP = 1.2;

export const turn =
  (right: number, up: number): Action =>
  (live, strength) => {
    const step = TURN_STEP * strength;
    const { orbit, lightTurn } = live.view;
    if (live.steersLight) live.glideTo({ lightTurn: [lightTurn[0] + right * step, lightTurn[1] + up * step] });
    else live.steer(turned(orbit, right * step, up * step));
  };

export const pan =
  (right: number, up: number): Action =>
  (live, strength) => {
    live.steer(panned(live.view.orbit, right * PAN_STEP * strength, up * PAN_STEP * strength));
  };

export const zoom =
  (way: 1 | -1): Action =>
  (live, strength) => {
    live.glideTo({ orbit: zoomed(live.view.orbit, ZOOM_STEP ** (way * strength)) });
  };

export const face =
  (yawDegrees: number, pitchDegrees: number): Action =>
  (live) => {
    live.face(toRadians(yawDegrees), toRadians(pitchDegrees));
  };

export const reset: Action = (live) => {
  live.reset();
};

export const fit: Action = (live) => {
  live.fit();
};

export const togglePause: Action = (live) => {
  live.togglePause();
};

const changeUp =
  (change: (up: SignedAxis) => SignedAxis): Action =>
  (live) => {
    const { orbit } = live.view;
    const up = change(orbit.up);
    live.set({ orbit: { ...orbit, up } });
    return `${up} is up`;
  };

export const nextUpAxis = changeUp((up) =>
  neighbor<SignedAxis>(up.startsWith("-") ? ["-x", "-y", "-z"] : AXIS_NAMES, up),
);
export const reverseUpAxis = changeUp((up) => (up.startsWith("-") ? up.slice(1) : `-${up}`) as SignedAxis);

export const toggleOrthographic: Action = (live) => {
  const { orbit } = live.view;
  live.set({ orbit: { ...orbit, orthographic: !orbit.orthographic } });
  return orbit.orthographic ? "perspective" : "orthographic";
};

export const toggleLightSteering: Action = (live) => {
  live.steersLight = !live.steersLight;
};

/** Goes to the next or the previous of a script's steps, or else of the scene's animations. */
export const skip =
  (way: 1 | -1): Action =>
  (live) => {
    const { input, view } = live;
    if (input instanceof Script) {
      live.set({ time: neighbor(input.steps, input.stepAt(view.time), way).start, paused: false });
      return undefined;
    }
    const animations = clipsOf(input);
    if (animations.length === 0) return "no animations";
    const animation = neighbor([...animations.keys()], view.animation, way);
    live.set({ animation, time: 0, paused: false });
    return `animation ${animation + 1}/${animations.length} ${animations[animation].name}`;
  };

/** Pauses too: nobody can click on a corner that moves. */
export const toggleMeasuring: Action = (live) => {
  live.set({ measured: live.view.measured ? undefined : [] });
  if (live.view.measured) live.pause();
};
