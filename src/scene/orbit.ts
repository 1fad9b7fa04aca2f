import { checkSettings } from "../arguments/check.js";
import { toRadians } from "../math/angle.js";
import * as mat4 from "../math/mat4.js";
import type { Vec2 } from "../math/vec2.js";
import type { SignedAxis, Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Viewport } from "./camera.js";
import { Camera, DEFAULT_FOV } from "./camera.js";
import type { Intrinsics } from "./intrinsics.js";
import type { Scene } from "./scene.js";

/** A camera as people handle it: circling a target. Angles are in radians. */
export interface Orbit {
  readonly target: Vec3;
  readonly up: SignedAxis;
  /** 0 faces the model's front, and more moves the camera to its own right. */
  readonly yaw: number;
  /** More looks down from above. */
  readonly pitch: number;
  /** About the line of sight. More leans the camera to its left. */
  readonly roll?: number;
  /** At zoom 1, a sphere of this radius about the target just fills the picture's narrower side. */
  readonly radius: number;
  readonly zoom: number;
  readonly fov: number;
  readonly orthographic: boolean;
  /** The lens of a photograph's camera, from when it is looked through until the view is fitted again. */
  readonly intrinsics?: Intrinsics;
  /** Only while walking: the length of a step. The camera then turns about itself. */
  readonly stride?: number;
}

/** The side from which a model is seen at yaw 0, for each up axis. */
const FRONT: Readonly<Record<SignedAxis, Vec3>> = {
  x: [0, 0, 1],
  y: [0, 0, 1],
  z: [0, -1, 0],
  "-x": [0, 0, -1],
  "-y": [0, 0, -1],
  "-z": [0, 1, 0],
};

const FIELDS = [
  "yaw",
  "pitch",
  "roll",
  "zoom",
  "fov",
  "orthographic",
  "target",
  "up",
  "radius",
  "stride",
  "intrinsics",
] satisfies (keyof Orbit)[];

/** The view that a scene opens with, from its camera or else fitted to it, with any `choices` in force. */
export function openingOrbit(scene: Scene, choices: Partial<Orbit> = {}): Orbit {
  checkSettings(choices, "an orbit", FIELDS);
  const up = choices.up ?? scene.up;
  const [camera] = scene.cameras;
  const given = Object.entries(choices).filter(([, value]) => value !== undefined);
  return { ...(camera ? orbitOf(camera, up) : fittedOrbit(scene, up)), ...Object.fromEntries(given) };
}

function fittedOrbit(scene: Scene, up: SignedAxis): Orbit {
  const { center: target, radius } = scene.extent.sphere;
  return {
    target,
    up,
    yaw: toRadians(30),
    pitch: toRadians(20),
    radius,
    zoom: 1,
    fov: DEFAULT_FOV,
    orthographic: false,
  };
}

export function orbitOf({ target, world, distance, fov, orthographic, intrinsics }: Camera, up: SignedAxis): Orbit {
  const back = vec3.normalize(vec3.subtract(world.position, target));
  const level = vec3.length(vec3.cross(vec3.AXES[up], back));
  // Straight above or below the target, only the camera's right shows which way it has turned.
  const facing = level > 1e-9 ? back : vec3.cross(mat4.column(world.matrix, 0), vec3.AXES[up]);
  const yaw = Math.atan2(vec3.dot(facing, vec3.cross(vec3.AXES[up], FRONT[up])), vec3.dot(facing, FRONT[up]));
  const pitch = Math.atan2(vec3.dot(back, vec3.AXES[up]), level);
  const radius = distance * (orthographic ? Math.tan(fov / 2) : Math.sin(fov / 2));
  return { target, up, yaw, pitch, radius, zoom: 1, fov, orthographic, ...(intrinsics && { intrinsics }) };
}

/** The camera's own axes in the world. */
export function orbitAxes({ up, yaw, pitch, roll }: Pick<Orbit, "up" | "yaw" | "pitch" | "roll">): {
  right: Vec3;
  up: Vec3;
  back: Vec3;
} {
  const level = vec3.rotate(FRONT[up], vec3.AXES[up], yaw);
  const side = vec3.cross(vec3.AXES[up], level);
  const back = vec3.rotate(level, side, -pitch);
  const right = roll ? vec3.rotate(side, back, roll) : side;
  return { right, up: vec3.cross(back, right), back };
}

/** From the camera to the target. */
export function distanceOf({ radius, zoom, fov, orthographic }: Orbit): number {
  return radius / zoom / (orthographic ? Math.tan(fov / 2) : Math.sin(fov / 2));
}

export const atDistance = (orbit: Orbit, distance: number): Orbit => ({
  ...orbit,
  zoom: (orbit.zoom * distanceOf(orbit)) / distance,
});

export const eyeOf = (orbit: Orbit): Vec3 => vec3.addScaled(orbit.target, orbitAxes(orbit).back, distanceOf(orbit));

/** Faces the same way from another place, with the target `distance` ahead. */
export function seenFrom(orbit: Orbit, eye: Vec3, distance = distanceOf(orbit)): Orbit {
  return { ...atDistance(orbit, distance), target: vec3.addScaled(eye, orbitAxes(orbit).back, -distance) };
}

export function orbitCamera(orbit: Orbit): Camera {
  checkSettings(orbit, "an orbit", FIELDS);
  const { target, radius, fov, orthographic, intrinsics } = orbit;
  const { up, back } = orbitAxes(orbit);
  const distance = distanceOf(orbit);
  // Zooming an orthographic view only magnifies, so its near plane stays behind the whole model.
  const clip = orthographic ? { near: -4 * radius, far: distance + 1e3 * radius } : {};
  return new Camera({
    position: vec3.addScaled(target, back, distance),
    target,
    up,
    fov,
    orthographic,
    intrinsics,
    ...clip,
  });
}

/** Where a point is in the picture. Undefined if it is behind the camera. */
export function pixelOf(point: Vec3, orbit: Orbit, viewport: Viewport): Vec2 | undefined {
  const [x, y, depth] = orbitCamera(orbit).project(point, viewport);
  return depth > 0 || orbit.orthographic ? [x, y] : undefined;
}
