import * as vec3 from "../../math/vec3.js";
import type { Viewport } from "../../scene/camera.js";
import { type Orbit, orbitAxes, orbitCamera } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";

type Sides = readonly [across: number, up: number];

/**
 * The presenter's camera for a window of another shape. It stays where it is, so that everyone has the same
 * perspective, and its lens widens until the window shows all of the model that the presenter's does.
 */
export function framedFor(window: Viewport, orbit: Orbit, presenters: Viewport, scene: Scene): Orbit {
  const [room, seen, reach] = [sidesOf(window), sidesOf(presenters), reachOf(scene, orbit)];
  const widening = Math.max(...room.map((side, axis) => Math.min(seen[axis], reach[axis]) / side));
  if (widening <= 1) return orbit;
  const fov = 2 * Math.atan(widening * Math.tan(orbit.fov / 2));
  const growth = orbit.orthographic ? widening : Math.sin(fov / 2) / Math.sin(orbit.fov / 2);
  return { ...orbit, fov, radius: orbit.radius * growth };
}

/** A picture's width and height, where the narrower is 1. */
function sidesOf({ width, height, pixelAspect = 1 }: Viewport): Sides {
  const narrower = Math.min(width * pixelAspect, height);
  return [(width * pixelAspect) / narrower, height / narrower];
}

/** The sides of the least picture that holds the model's bounding sphere, which a spin does not change. */
function reachOf(scene: Scene, orbit: Orbit): Sides {
  // An animation may carry the model anywhere.
  if (scene.animations.length > 0) return [Infinity, Infinity];
  const { center, radius } = scene.extent.sphere;
  const { right, up, back } = orbitAxes(orbit);
  const { distance } = orbitCamera(orbit);
  const offset = vec3.subtract(center, orbit.target);
  const depth = distance - vec3.dot(offset, back);
  const slopeAlong = (axis: vec3.Vec3): number => {
    const aside = Math.abs(vec3.dot(offset, axis));
    if (orbit.orthographic) return (aside + radius) / distance;
    if (depth <= radius) return Infinity;
    return Math.tan(Math.atan2(aside, depth) + Math.asin(radius / Math.hypot(aside, depth)));
  };
  const slope = Math.tan(orbit.fov / 2);
  return [slopeAlong(right) / slope, slopeAlong(up) / slope];
}
