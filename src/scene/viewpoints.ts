// Looking through the cameras that a file holds.
import * as mat4 from "../math/mat4.js";
import type { SignedAxis } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { Camera } from "./camera.js";
import { type Orbit, orbitAxes, orbitOf } from "./orbit.js";
import { SeparatePose } from "./pose.js";
import type { Scene } from "./scene.js";
import type { Viewpoint } from "./viewpoint.js";

/** The least distance of the point that a camera then circles, in the scene's radii. */
const NEAREST_PIVOT = 0.1;

export function viewpointsOf({ cameras, viewpoints }: Scene): Viewpoint[] {
  const own = cameras.map((node): Viewpoint => {
    const { name, fov, intrinsics, orthographic, distance } = node;
    return { name, node, fov, intrinsics, halfSide: orthographic ? distance * Math.tan(fov / 2) : undefined };
  });
  return [...own, ...viewpoints];
}

/** The view from a camera, at a moment of an animation that may carry it. */
export function orbitThrough(
  scene: Scene,
  index: number,
  up: SignedAxis,
  { time, animation }: { time: number; animation: number },
): Orbit {
  const { node, fov, halfSide, intrinsics } = viewpointsOf(scene)[index];
  const pose = new SeparatePose();
  scene.pose(time, animation, pose);
  const { matrix, position } = pose.worldOf(node);
  const [top, back] = [1, 2].map((axis) => vec3.normalize(mat4.column(matrix, axis)));
  const { center, radius } = scene.extent.sphere;
  const depth = Math.max(NEAREST_PIVOT * radius, vec3.dot(back, vec3.subtract(position, center)));
  const distance = node instanceof Camera ? node.distance : depth;
  const target = vec3.addScaled(position, back, -distance);
  const level = orbitOf(
    new Camera({ position, target, up: top, fov, intrinsics, orthographic: halfSide !== undefined }),
    up,
  );
  const axes = orbitAxes(level);
  const roll = Math.atan2(-vec3.dot(top, axes.right), vec3.dot(top, axes.up));
  return { ...level, radius, zoom: radius / (halfSide ?? level.radius), ...(Math.abs(roll) > 1e-6 && { roll }) };
}
