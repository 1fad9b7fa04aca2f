import type { Box } from "../math/bounds.js";
import type { Axis } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import * as vec4 from "../math/vec4.js";
import { type Orbit, orbitAxes } from "../scene/orbit.js";

/** A cut across one of the world's axes. */
export interface Section {
  readonly axis: Axis;
  /** Where, from the model's least coordinate (0) to its greatest (1). */
  readonly share: number;
  /** Which side is taken away: 1 for the greater coordinates, -1 for the lesser. */
  readonly removes: 1 | -1;
}

/** Takes away the side nearer the camera, so that the cut is in view. */
export function sectionFacing(orbit: Orbit, axis: Axis, share = 0.5): Section {
  return { axis, share, removes: vec3.dot(orbitAxes(orbit).back, vec3.AXES[axis]) < 0 ? -1 : 1 };
}

/** The cut's coordinate on its axis. */
export function sectionPosition({ axis, share }: Section, box: Box): number {
  return vec3.dot(vec3.AXES[axis], vec3.lerp(box.min, box.max, share));
}

export function sectionPlane(section: Section, box: Box): Vec4 {
  const through = vec3.lerp(box.min, box.max, section.share);
  return vec4.plane(vec3.scale(vec3.AXES[section.axis], -section.removes), through);
}
