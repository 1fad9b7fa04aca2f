import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { type Orbit, orbitAxes } from "../../scene/orbit.js";

const MIN_ZOOM = 1e-2;
const MAX_ZOOM = 1e4;

/** Turns the side of the model that faces the camera rightwards and upwards, in radians. */
export function turned(orbit: Orbit, right: number, up: number): Orbit {
  const upsideDown = Math.cos(orbit.pitch) < -1e-9;
  return { ...orbit, yaw: orbit.yaw + (upsideDown ? right : -right), pitch: orbit.pitch - up };
}

/** Slides the model rightwards and upwards, by fractions of the picture's narrower side. */
export function panned(orbit: Orbit, right: number, up: number): Orbit {
  const side = (2 * orbit.radius) / orbit.zoom / (orbit.orthographic ? 1 : Math.cos(orbit.fov / 2));
  const axes = orbitAxes(orbit);
  const slide = vec3.addScaled(vec3.scale(axes.right, right), axes.up, up);
  return { ...orbit, target: vec3.addScaled(orbit.target, slide, -side) };
}

/** Scales the camera's place about `anchor`, which therefore stays where it is in the picture. */
export function zoomed(orbit: Orbit, factor: number, anchor: Vec3 = orbit.target): Orbit {
  const [least, most] = [Math.min(MIN_ZOOM, orbit.zoom), Math.max(MAX_ZOOM, orbit.zoom)];
  const zoom = Math.min(most, Math.max(least, orbit.zoom * factor));
  return { ...orbit, zoom, target: vec3.lerp(anchor, orbit.target, orbit.zoom / zoom) };
}

/** The angle that equals `wanted` and is reached from `from` by the shortest way round. */
export function nearestTurn(from: number, wanted: number): number {
  return wanted + 2 * Math.PI * Math.round((from - wanted) / (2 * Math.PI));
}

export function facing(orbit: Orbit, yaw: number, pitch: number): Orbit {
  return { ...orbit, yaw: nearestTurn(orbit.yaw, yaw), pitch: nearestTurn(orbit.pitch, pitch) };
}
