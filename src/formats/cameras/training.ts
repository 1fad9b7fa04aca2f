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
import { checkLimit, isPlace } from "../limits.js";
import type { NamedFile } from "../reader.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";

export interface TrainingCamera {
  readonly name: string;
  /** To the world from the camera, which looks down -z with +y up. */
  readonly matrix: Mat4;
  readonly intrinsics: Intrinsics;
}

/** Computer vision's cameras look down +z, with +y down. */
export const FROM_VISION = mat4.scaling([1, -1, -1]);

const COLOR = 0xf2a03d;
/** Among the eye, the photograph's corners from the top left, and a peak over its top edge that shows which way is up. */
const LINES = [0, 1, 0, 2, 0, 3, 0, 4, 1, 2, 2, 3, 3, 4, 4, 1, 1, 5, 5, 2];
const PEAK = 0.25;
/** A frustum's length, as a fraction of a typical camera's distance from the middle of them all. */
const LENGTH = 0.12;

/** Throws if its pose or its lens makes no view. */
export function trainingCamera(file: NamedFile, { name, matrix, intrinsics }: TrainingCamera): TrainingCamera {
  const fault = (cause: string): FormatError => new FormatError(file, `camera ${quote(name)}: ${cause}`);
  const [up, back, position] = [1, 2, 3].map((axis) => mat4.column(matrix, axis));
  const right = vec3.cross(up, back);
  if (!isPlace(...position) || !isPlace(...right) || vec3.length(right) < 1e-30) throw fault("its pose is not valid");
  // A scale in the matrix would change no ray.
  const [x, z] = [vec3.normalize(right), vec3.normalize(back)];
  try {
    return { name, matrix: mat4.fromColumns(x, vec3.cross(z, x), z, position), intrinsics: intrinsicsFrom(intrinsics) };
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
  scene.viewpoints = cameras.map(({ name, matrix, intrinsics }) => {
    const node = new SceneNode({ position: mat4.column(matrix, 3) });
    node.transform.setRotation(
      mat4.fromColumns(mat4.column(matrix, 0), mat4.column(matrix, 1), mat4.column(matrix, 2)),
    );
    return { name, node, fov: fovOf(intrinsics), intrinsics, frusta };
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
