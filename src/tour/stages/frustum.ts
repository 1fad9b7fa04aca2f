// A camera seen from outside, with what it culls and what it clips.
import { toRadians } from "../../math/angle.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import { Mesh } from "../../mesh/mesh.js";
import { cube } from "../../mesh/shapes.js";
import { Camera } from "../../scene/camera.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import { COLORS, cameraModel, NOTHING, paint, type Stage } from "./props.js";

/** It stands at the origin, and looks along x. */
const SEEN = new Camera({ position: [0, 0, 0], target: [1, 0, 0], fov: toRadians(29), near: 0.9, far: 9 });
const PICTURE = { width: 1, height: 1 };
const CAROUSEL = { center: [5.6, 0, 0], radius: 2.6 } as const;
const CUBE = cube();
const BOX_RADIUS = 0.72;
const BOX_COLORS = [COLORS.red, COLORS.green, COLORS.blue, COLORS.purple];

/** Boxes circle through a frustum: whole for one step, then as ghosts where culled, then where clipped too. */
export function frustum(): Stage {
  const scene = new Scene();
  scene.add(cameraModel({ rotation: [0, -Math.PI / 2, 0] }));
  const { matrix, inverse } = SEEN.projection(PICTURE);
  const planes = planesOf(mat4.multiply(matrix, SEEN.world.inverse));
  const clipToWorld = mat4.multiply(SEEN.world.matrix, inverse);
  const pyramid = cubeCorners((corner) => vec4.toPoint(mat4.transform(clipToWorld, vec4.fromPoint(corner))));
  scene.add(new SceneObject(new Mesh({ positions: pyramid }), paint(COLORS.yellow, { opacity: 0.05, ambient: 3 })));

  const boxes = BOX_COLORS.map((hex) => ({
    solid: scene.add(new SceneObject(NOTHING, paint(hex))),
    ghost: scene.add(new SceneObject(NOTHING, paint(COLORS.gray, { opacity: 0.16 }))),
  }));
  return {
    scene,
    play(pose, seconds, step) {
      for (const [index, { solid, ghost }] of boxes.entries()) {
        const angle = 0.5 * seconds + (2 * Math.PI * index) / boxes.length;
        const center = vec3.add(CAROUSEL.center, vec3.rotate([CAROUSEL.radius, 0, 0], vec3.AXES.y, angle));
        const box = (radius: number): Vec3[] => cubeCorners((corner) => vec3.addScaled(center, corner, radius));
        const corners = box(BOX_RADIUS);
        const isCulled = planes.some((plane) => corners.every((corner) => heightAbove(plane, corner) < 0));
        pose.setMesh(solid, step >= 1 && isCulled ? NOTHING : clipped(corners, step >= 2 ? planes : []));
        // A little smaller, so that whatever is left of the solid box hides it.
        pose.setMesh(ghost, new Mesh({ positions: box(0.99 * BOX_RADIUS) }));
      }
    },
  };
}

/** The corners of each triangle of the cube from -1 to 1, after a change. */
function cubeCorners(change: (corner: Vec3) => Vec3): Vec3[] {
  return [...CUBE.indices].map((index) => change(CUBE.vertex(index)));
}

/** In clip space, the frustum is where -w <= x, y, z <= w. */
function planesOf(worldToClip: mat4.Mat4): Vec4[] {
  const w = mat4.row(worldToClip, 3);
  return [0, 1, 2].flatMap((axis) => [-1, 1].map((side) => vec4.add(w, vec4.scale(mat4.row(worldToClip, axis), side))));
}

const heightAbove = (plane: Vec4, point: Vec3): number => vec4.dot(plane, vec4.fromPoint(point));

/** Each three corners are a triangle. */
function clipped(corners: readonly Vec3[], planes: readonly Vec4[]): Mesh {
  const positions: Vec3[] = [];
  for (let first = 0; first < corners.length; first += 3) {
    const polygon = planes.reduce(clipPolygon, corners.slice(first, first + 3));
    for (let last = 2; last < polygon.length; last++) positions.push(polygon[0], polygon[last - 1], polygon[last]);
  }
  return new Mesh({ positions, creaseAngle: 0 });
}

/** One round of Sutherland and Hodgman's algorithm. */
function clipPolygon(polygon: Vec3[], plane: Vec4): Vec3[] {
  return polygon.flatMap((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    const [start, end] = [heightAbove(plane, from), heightAbove(plane, to)];
    const crossing = start < 0 === end < 0 ? [] : [vec3.lerp(from, to, start / (start - end))];
    return start < 0 ? crossing : [from, ...crossing];
  });
}
