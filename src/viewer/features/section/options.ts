// A cut across the model.

import type { Axis } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { AXIS_NAMES } from "../../../math/vec3.js";
import * as vec4 from "../../../math/vec4.js";
import type { Orbit } from "../../../scene/orbit.js";
import { orbitAxes } from "../../../scene/orbit.js";
import { onOrOff, option, valued } from "../../options/option.js";
import type { Parser } from "../../options/parsers.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";
import { extentOf } from "../../view/looks.js";

/** A cut that is seen edge on must not change sides with a rounding error. */
const EDGE_ON = 1e-4;

/** A cut across one of the world's axes. */
export interface Section {
  readonly axis: Axis;
  /** The cut's coordinate on its axis, which holds when the model is reloaded with another size. */
  readonly position: number;
  /** Which side is taken away: 1 for the greater coordinates, -1 for the lesser. */
  readonly removes: 1 | -1;
}

/** A cut as it is asked for: at a coordinate, or at a fraction of the model's extent along the axis, half by default. */
export interface SectionSetting {
  readonly axis: Axis;
  readonly fraction?: number;
  readonly position?: number;
}

export const sectionParser: Parser<SectionSetting> = {
  expected: "an axis, as in z, z=12.5 or z:0.25",
  read(text) {
    const [, axis, sign, amount = "0.5"] = /^([xyz])(?:([:=])(.+))?$/.exec(text) ?? [];
    const value = (sign === "=" ? parse.number(-1e30, 1e30) : parse.number(0, 1)).read(amount);
    if (!axis || value === undefined) return undefined;
    return sign === "=" ? { axis: axis as Axis, position: value } : { axis: axis as Axis, fraction: value };
  },
};

const options = {
  section: option({
    flag: {
      ...valued("Cut across an axis: z, z=12.5, or z:0.25 for a quarter of the way", sectionParser),
      complete: () => [...AXIS_NAMES],
    },
    // It is placed once the camera is known.
    initial: (): Section | undefined => undefined,
    glides: {
      read: (cut, radius) => (cut?.position ?? 0) / radius,
      write: (cut, position, radius) => cut && { ...cut, position: position * radius },
    },
    preparing: () => "finding closed bodies",
  }),
  flipSection: option({ flag: onOrOff("Take away the far side of the section instead") }),
};

export const section: Feature<typeof options> = {
  options,
  applied({ section: given, flipSection }, shot) {
    if (!given) return {};
    const { axis, fraction = 0.5 } = given;
    const { min, max } = extentOf(shot).box;
    const { position = vec3.dot(vec3.AXES[axis], vec3.lerp(min, max, fraction)) } = given;
    const cut = { axis, position, removes: nearSide(shot.view.orbit, axis) };
    return { section: flipSection ? flipped(cut) : cut };
  },
  unused: ({ view }) => ({ flipSection: !view.section && "there is no --section" }),
  clipPlane({ section: cut }) {
    return (
      cut && vec4.plane(vec3.scale(vec3.AXES[cut.axis], -cut.removes), vec3.scale(vec3.AXES[cut.axis], cut.position))
    );
  },
};

/** The side of a cut that is nearer the camera. Taking that away brings the cut into view. */
export const nearSide = (orbit: Orbit, axis: Axis): 1 | -1 =>
  vec3.dot(orbitAxes(orbit).back, vec3.AXES[axis]) < -EDGE_ON ? -1 : 1;

export const flipped = (cut: Section): Section => ({ ...cut, removes: cut.removes > 0 ? -1 : 1 });
