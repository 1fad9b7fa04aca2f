import type { Box } from "../math/bounds.js";
import type { Axis } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import * as vec4 from "../math/vec4.js";
import { type Orbit, orbitAxes } from "../scene/orbit.js";

/** A cut across one of the world's axes. */
export interface Section {
  readonly axis: Axis;
  /** The cut's coordinate on its axis, which holds when the model is reloaded with another size. */
  readonly position: number;
  /** Which side is taken away: 1 for the greater coordinates, -1 for the lesser. */
  readonly removes: 1 | -1;
}

/** Cuts `fraction` of the way along a box, and takes away the side nearer the camera, so that the cut is in view. */
export function sectionFacing(orbit: Orbit, box: Box, axis: Axis, fraction = 0.5): Section {
  const along = vec3.AXES[axis];
  const position = vec3.dot(along, vec3.lerp(box.min, box.max, fraction));
  return { axis, position, removes: vec3.dot(orbitAxes(orbit).back, along) < 0 ? -1 : 1 };
}

/** Moved by a fraction of the box's length, but not out of it. */
export function sectionMoved(section: Section, box: Box, fraction: number): Section {
  const [least, greatest] = [box.min, box.max].map((corner) => vec3.dot(vec3.AXES[section.axis], corner));
  const position = section.position + fraction * (greatest - least);
  return { ...section, position: Math.min(greatest, Math.max(least, position)) };
}

export function sectionPlane({ axis, position, removes }: Section): Vec4 {
  return vec4.plane(vec3.scale(vec3.AXES[axis], -removes), vec3.scale(vec3.AXES[axis], position));
}
