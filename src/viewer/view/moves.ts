import { type Box, centerOf, sizeOf } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { eyeOf, type Orbit, orbitAxes, seenFrom } from "../../scene/orbit.js";

const MIN_ZOOM = 1e-2;
const MAX_ZOOM = 1e4;
/** A walker cannot look quite straight up or down. */
const MAX_WALKING_PITCH = 1.55;
/** For a walker: the steps in a drag across the picture, and in a zoom by a factor of e. */
const STRIDES = { pan: 8, zoom: 7 };

/** Turns the side of the model that faces the camera rightwards and upwards, in radians. A walker looks that way. */
export function turned(orbit: Orbit, right: number, up: number): Orbit {
  if (orbit.stride) {
    const pitch = Math.max(-MAX_WALKING_PITCH, Math.min(MAX_WALKING_PITCH, orbit.pitch - up));
    return seenFrom({ ...orbit, yaw: orbit.yaw - right, pitch }, eyeOf(orbit));
  }
  const upsideDown = Math.cos(orbit.pitch) < -1e-9;
  return { ...orbit, yaw: orbit.yaw + (upsideDown ? right : -right), pitch: orbit.pitch - up };
}

/** Slides the model rightwards and upwards, by fractions of the picture's narrower side. */
export function panned(orbit: Orbit, right: number, up: number): Orbit {
  const side = (2 * orbit.radius) / orbit.zoom / (orbit.orthographic ? 1 : Math.cos(orbit.fov / 2));
  const axes = orbitAxes(orbit);
  const slide = vec3.addScaled(vec3.scale(axes.right, right), axes.up, up);
  return { ...orbit, target: vec3.addScaled(orbit.target, slide, orbit.stride ? -STRIDES.pan * orbit.stride : -side) };
}

/** Scales the camera's place about `anchor`, which therefore stays where it is in the picture. A walker goes towards it. */
export function zoomed(orbit: Orbit, factor: number, anchor: Vec3 = orbit.target): Orbit {
  if (orbit.stride) {
    const way = vec3.normalize(vec3.subtract(anchor, eyeOf(orbit)));
    return { ...orbit, target: vec3.addScaled(orbit.target, way, STRIDES.zoom * orbit.stride * Math.log(factor)) };
  }
  const [least, most] = [Math.min(MIN_ZOOM, orbit.zoom), Math.max(MAX_ZOOM, orbit.zoom)];
  const zoom = Math.min(most, Math.max(least, orbit.zoom * factor));
  return { ...orbit, zoom, target: vec3.lerp(anchor, orbit.target, orbit.zoom / zoom) };
}

/** The angle that equals `wanted` and is reached from `from` by the shortest way round. */
export function nearestTurn(from: number, wanted: number): number {
  return wanted + 2 * Math.PI * Math.round((from - wanted) / (2 * Math.PI));
}

export function facing(orbit: Orbit, yaw: number, pitch: number): Orbit {
  const { roll, ...level } = orbit;
  const faced = { ...level, yaw: nearestTurn(orbit.yaw, yaw), pitch: nearestTurn(orbit.pitch, pitch) };
  return orbit.stride ? seenFrom(faced, eyeOf(orbit)) : faced;
}

/** The picture takes in this many times the size of what is looked at. */
const SURROUNDINGS = 2.5;
/** The camera goes round to a side that faces it by less than this cosine, and stops this many radians off square. */
const [IN_SIGHT, OBLIQUE] = [0.2, 0.45];

function turnedTo(orbit: Orbit, side: Vec3 | undefined): Orbit {
  if (!side || vec3.dot(side, orbitAxes(orbit).back) > IN_SIGHT) return orbit;
  const { right, up, back } = orbitAxes({ up: orbit.up, yaw: 0, pitch: 0 });
  const height = vec3.dot(side, up);
  if (Math.abs(height) > 0.9) return facing(orbit, orbit.yaw, Math.sign(height) * 2 * OBLIQUE);
  return facing(orbit, Math.atan2(vec3.dot(side, right), vec3.dot(side, back)) + OBLIQUE, Math.asin(height) + OBLIQUE);
}

/** Looks at a box from near by, and from the `side` that it faces, if that is out of sight. */
export function closeUp(from: Orbit, box: Box, side?: Vec3): Orbit {
  const { stride, ...orbit } = turnedTo(from, side);
  const zoom = Math.max(1, (2 * orbit.radius) / (SURROUNDINGS * vec3.length(sizeOf(box))));
  return { ...orbit, target: centerOf(box), zoom };
}
