// The cameras of a capture, whatever file they came from: viewpoints to look through, and frusta to see.

import { fromHex } from "../../image/color.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { SignedAxis, Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { createMaterial } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { fovOf, type Intrinsics, intrinsicsFrom } from "../../scene/intrinsics.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import type { Scene } from "../../scene/scene.js";
import type { Viewpoint } from "../../scene/viewpoint.js";
import { checkLimit, isPlace } from "../limits.js";
import { FormatError, type InputFile, type NamedFile } from "../reader.js";
import { quote } from "../scanner.js";

export interface TrainingLens {
  readonly intrinsics: Intrinsics;
  readonly lacks?: Viewpoint["lacks"];
}

export interface TrainingCamera extends TrainingLens {
  readonly name: string;
  /** To the world from the camera, which looks down -z with +y up. */
  readonly matrix: Mat4;
}

/** Computer vision's cameras look down +z, with +y down. */
export const FROM_VISION = mat4.scaling([1, -1, -1]);

const COLOR = 0xf2a03d;
/** Among the eye, the photograph's corners from the top left, and a peak over its top edge that shows which way is up. */
const LINES = [0, 1, 0, 2, 0, 3, 0, 4, 1, 2, 2, 3, 3, 4, 4, 1, 1, 5, 5, 2];
const PEAK = 0.25;
/** A frustum's length, as a fraction of a typical camera's distance from the middle of them all. */
const LENGTH = 0.12;

/** A corner that distortion moves by less than this fraction of the photograph's diagonal looks in place. */
const UNSEEN_SHIFT = 0.005;

/** `model` is a name of COLMAP's. The coefficients are OpenCV's: radial k1 and k2, tangential p1 and p2, and k3. */
export function trainingLens(intrinsics: Intrinsics, model: string, coefficients: readonly number[]): TrainingLens {
  if (/FISHEYE|^FOV$|EUCM/.test(model)) return { intrinsics, lacks: "fisheye projection" };
  if (model === "EQUIRECTANGULAR") return { intrinsics, lacks: "panoramic projection" };
  const [k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0] = coefficients;
  // From the middle to a corner, in focal lengths.
  const radius = Math.hypot(intrinsics.width / intrinsics.fx, intrinsics.height / intrinsics.fy) / 2;
  const stretch = Math.abs(k1 * radius ** 2 + k2 * radius ** 4 + k3 * radius ** 6) + 3 * Math.hypot(p1, p2) * radius;
  return { intrinsics, lacks: stretch / 2 > UNSEEN_SHIFT ? "lens distortion" : undefined };
}

/** Throws if its pose or its lens makes no view. */
export function trainingCamera(file: NamedFile, { name, matrix, intrinsics, lacks }: TrainingCamera): TrainingCamera {
  const fault = (cause: string): FormatError => new FormatError(file, `camera ${quote(name)}: ${cause}`);
  const [up, back, position] = [1, 2, 3].map((axis) => mat4.column(matrix, axis));
  const right = vec3.cross(up, back);
  if (!isPlace(...position) || !isPlace(...right) || vec3.length(right) < 1e-30) throw fault("its pose is not valid");
  // A scale in the matrix would change no ray.
  const [x, z] = [vec3.normalize(right), vec3.normalize(back)];
  try {
    return {
      name,
      matrix: mat4.fromColumns(x, vec3.cross(z, x), z, position),
      intrinsics: intrinsicsFrom(intrinsics),
      lacks,
    };
  } catch (error) {
    throw fault((error as Error).message);
  }
}

export function addCameras(file: InputFile, scene: Scene, cameras: readonly TrainingCamera[]): void {
  if (cameras.length === 0) return;
  checkLimit(file, "training cameras", cameras.length);
  const length = LENGTH * (spreadOf(cameras) || scene.extent.sphere.radius);
  const positions = cameras.flatMap(({ matrix, intrinsics: { width, height, fx, fy, cx, cy } }) => {
    const depth = length / Math.max(1, width / fx, height / fy);
    const at = (x: number, y: number): Vec3 => [(depth * (x - cx)) / fx, (depth * (cy - y)) / fy, -depth];
    const corners = [at(0, 0), at(width, 0), at(width, height), at(0, height), at(width / 2, -PEAK * height)];
    return [vec3.ZERO, ...corners].flatMap((corner) => mat4.transformPoint(matrix, corner));
  });
  const indices = cameras.flatMap((_, camera) => LINES.map((corner) => 6 * camera + corner));
  const material = createMaterial({ color: fromHex(COLOR), unlit: true });
  const frusta = new SceneObject(new Mesh({ primitive: "lines", positions, indices }), material, { name: "cameras" });
  scene.add(frusta);
  if (scene.provenance?.objects) scene.provenance = { ...scene.provenance, objects: scene.provenance.objects + 1 };
  scene.viewpoints = cameras.map(({ name, matrix, intrinsics, lacks }) => {
    const node = new SceneNode({ position: mat4.column(matrix, 3) });
    node.transform.setRotation(
      mat4.fromColumns(mat4.column(matrix, 0), mat4.column(matrix, 1), mat4.column(matrix, 2)),
    );
    return { name, node, fov: fovOf(intrinsics), intrinsics, frusta, lacks };
  });
}

/** A capture's axes are arbitrary, but people hold cameras upright. */
export function upOf(cameras: readonly TrainingCamera[], usual: SignedAxis): SignedAxis {
  const sum = cameras.reduce((total, { matrix }) => vec3.add(total, mat4.column(matrix, 1)), vec3.ZERO);
  const along = (axis: SignedAxis): number => vec3.dot(sum, vec3.AXES[axis]);
  return vec3.SIGNED_AXES.reduce((best, axis) => (along(axis) > along(best) ? axis : best), usual);
}

/** By medians, since a camera that was placed wrongly may be anywhere. */
function spreadOf(cameras: readonly TrainingCamera[]): number {
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];
  const positions = cameras.map(({ matrix }) => mat4.column(matrix, 3));
  const middle = vec3.at(
    [0, 1, 2].map((axis) => median(positions.map((position) => position[axis]))),
    0,
  );
  return median(positions.map((position) => vec3.distance(position, middle)));
}
