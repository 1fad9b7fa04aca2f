import { toRadians } from "../../math/angle.js";
import { MODES } from "../../render/options.js";
import { colorChoices } from "../../scene/color-by.js";
import { AXIS_NAMES } from "../guides.js";
import { panned, turned, zoomed } from "../moves.js";
import { sectionFacing, sectionMoved } from "../section.js";
import type { Subject } from "../subject.js";

/** What a key does to the open scene. `strength` is 1 for a tap. It may return a line to tell the user. */
export type Action = (subject: Subject, strength: number) => string | undefined;

const TURN_STEP = toRadians(15);
const PAN_STEP = 0.08;
const ZOOM_STEP = 1.2;
const SECTION_STEP = 0.05;

const onOrOff = (name: string, on: boolean): string => `${name} ${on ? "on" : "off"}`;

export const turn =
  (right: number, up: number): Action =>
  (subject, strength) => {
    const step = TURN_STEP * strength;
    const { orbit, lightTurn: [yaw, pitch] = [0, 0] } = subject.view;
    if (subject.steersLight) subject.glideTo({ lightTurn: [yaw + right * step, pitch + up * step] });
    else subject.steer(turned(orbit, right * step, up * step));
  };

export const pan =
  (right: number, up: number): Action =>
  (subject, strength) => {
    subject.steer(panned(subject.view.orbit, right * PAN_STEP * strength, up * PAN_STEP * strength));
  };

export const zoom =
  (way: 1 | -1): Action =>
  (subject, strength) => {
    subject.glideTo({ orbit: zoomed(subject.view.orbit, ZOOM_STEP ** (way * strength)) });
  };

export const face =
  (yawDegrees: number, pitchDegrees: number): Action =>
  (subject) => {
    subject.face(toRadians(yawDegrees), toRadians(pitchDegrees));
  };

export const reset: Action = (subject) => {
  subject.reset();
};

export const togglePause: Action = (subject) => {
  subject.togglePause();
};

export const nextUpAxis: Action = (subject) => {
  const { orbit } = subject.view;
  const up = AXIS_NAMES[(AXIS_NAMES.indexOf(orbit.up) + 1) % AXIS_NAMES.length];
  subject.set({ orbit: { ...orbit, up } });
  return `${up} is up`;
};

export const nextMode =
  (way: 1 | -1): Action =>
  (subject) => {
    subject.set({ mode: MODES.at((MODES.indexOf(subject.view.mode) + way) % MODES.length) });
  };

export const toggle =
  (name: "textures" | "shadows" | "grid" | "axes" | "edges"): Action =>
  (subject) => {
    subject.set({ [name]: !subject.view[name] });
    return onOrOff(name, subject.view[name]);
  };

export const toggleOrthographic: Action = (subject) => {
  const { orbit } = subject.view;
  subject.set({ orbit: { ...orbit, orthographic: !orbit.orthographic } });
  return orbit.orthographic ? "perspective" : "orthographic";
};

export const toggleLightSteering: Action = (subject) => {
  subject.steersLight = !subject.steersLight;
};

export const nextAnimation: Action = (subject) => {
  const { animations } = subject.source;
  if (animations.length === 0) return "no animations";
  subject.animation = (subject.animation + 1) % animations.length;
  subject.seconds = 0;
  subject.paused = false;
  return `animation ${subject.animation + 1}/${animations.length} ${animations[subject.animation].name}`;
};

/** Pauses too: nobody can click on a corner that moves. */
export const toggleMeasuring: Action = (subject) => {
  subject.measured = subject.measured ? undefined : [];
  if (subject.measured) subject.pause();
};

export const nextSection: Action = (subject) => {
  const { orbit, section } = subject.view;
  const axis = AXIS_NAMES.at(section ? AXIS_NAMES.indexOf(section.axis) + 1 : 0);
  subject.set({ section: axis && sectionFacing(orbit, subject.source.extent.box, axis) });
};

const NO_SECTION = "no section: c makes one";

export const flipSection: Action = (subject) => {
  const { section } = subject.view;
  if (!section) return NO_SECTION;
  subject.set({ section: { ...section, removes: section.removes > 0 ? -1 : 1 } });
};

export const moveSection =
  (way: 1 | -1): Action =>
  (subject, strength) => {
    const { section } = subject.view;
    if (!section) return NO_SECTION;
    subject.glideTo({ section: sectionMoved(section, subject.source.extent.box, way * SECTION_STEP * strength) });
  };

export const togglePrintCheck: Action = (subject) => {
  subject.set({ printCheck: !subject.view.printCheck });
};

export const nextColoring: Action = (subject) => {
  const choices = colorChoices(subject.source);
  subject.colorBy = choices.at(subject.colorBy === undefined ? 0 : choices.indexOf(subject.colorBy) + 1);
};
