import type { Box } from "../../math/bounds.js";
import type { Axis } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import { type Orbit, orbitAxes } from "../../scene/orbit.js";
import type { OptionContext } from "../options/option.js";
import type { SectionSetting } from "../options/parsers.js";
import { AXIS_NAMES, roundStep } from "./guides.js";

/** The longest step, as a fraction of the model's length. */
const STEP = 0.05;

/** A cut that is seen edge on must not change sides with a rounding error. */
export const EDGE_ON = 1e-4;

/** A cut across one of the world's axes. */
export interface Section {
  readonly axis: Axis;
  /** The cut's coordinate on its axis, which holds when the model is reloaded with another size. */
  readonly position: number;
  /** Which side is taken away: 1 for the greater coordinates, -1 for the lesser. */
  readonly removes: 1 | -1;
}

/** Cuts `fraction` of the way along a box, and takes away the side nearer the camera, so that the cut is in view. */
function sectionFacing(orbit: Orbit, box: Box, axis: Axis, fraction = 0.5): Section {
  const along = vec3.AXES[axis];
  const position = vec3.dot(along, vec3.lerp(box.min, box.max, fraction));
  return { axis, position, removes: vec3.dot(orbitAxes(orbit).back, along) < -EDGE_ON ? -1 : 1 };
}

export function sectionAt(orbit: Orbit, box: Box, { axis, fraction, position }: SectionSetting): Section {
  const section = sectionFacing(orbit, box, axis, fraction);
  return { ...section, position: position ?? section.position };
}

/** Across x, then y, then z, and then not at all. */
export function nextSection(section: Section | undefined, { extent, orbit }: OptionContext): Section | undefined {
  const axis = AXIS_NAMES.at(section ? AXIS_NAMES.indexOf(section.axis) + 1 : 0);
  return axis && sectionFacing(orbit, extent.box, axis);
}

export function flipSection(section: Section | undefined): Section | undefined {
  return section && { ...section, removes: section.removes > 0 ? -1 : 1 };
}

/** To the next round coordinate on its axis, but not out of the model. */
export const moveSection =
  (way: 1 | -1) =>
  (section: Section | undefined, { extent }: OptionContext, strength: number): Section | undefined => {
    if (!section) return undefined;
    const { min, max } = extent.box;
    const [least, greatest] = [min, max].map((corner) => vec3.dot(vec3.AXES[section.axis], corner));
    if (!(greatest > least)) return section;
    // A model a rounding error short of a round length takes that length's steps.
    const step = roundStep(1.001 * strength * STEP * (greatest - least));
    const steps = way * (Math.floor((way * section.position) / step + 0.01) + 1);
    const position = Number((steps * step).toPrecision(15));
    return { ...section, position: Math.min(greatest, Math.max(least, position)) };
  };

export function sectionPlane({ axis, position, removes }: Section): Vec4 {
  return vec4.plane(vec3.scale(vec3.AXES[axis], -removes), vec3.scale(vec3.AXES[axis], position));
}
