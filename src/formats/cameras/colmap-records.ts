// What a COLMAP model holds, whether it is saved as text or in binary.

import type { Vec3 } from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import type { LoadObserver } from "../../scene/source.js";
import type { InputFile } from "../reader.js";
import { type TrainingLens, trainingLens } from "./training.js";

export interface LensModel {
  readonly name: string;
  /** The parameters begin with this many focal lengths, then the principal point. The rest are distortion. */
  readonly focals: number;
  readonly parameters: number;
}

/** In the order of their numbers. */
export const LENS_MODELS: readonly LensModel[] = (
  [
    ["SIMPLE_PINHOLE", 1, 3],
    ["PINHOLE", 2, 4],
    ["SIMPLE_RADIAL", 1, 4],
    ["RADIAL", 1, 5],
    ["OPENCV", 2, 8],
    ["OPENCV_FISHEYE", 2, 8],
    ["FULL_OPENCV", 2, 12],
    ["FOV", 2, 5],
    ["SIMPLE_RADIAL_FISHEYE", 1, 4],
    ["RADIAL_FISHEYE", 1, 5],
    ["THIN_PRISM_FISHEYE", 2, 12],
    ["RAD_TAN_THIN_PRISM_FISHEYE", 2, 16],
    ["SIMPLE_DIVISION", 1, 4],
    ["DIVISION", 2, 5],
    ["SIMPLE_FISHEYE", 1, 3],
    ["FISHEYE", 2, 4],
    ["EUCM", 2, 6],
    ["EQUIRECTANGULAR", 0, 2],
  ] as const
).map(([name, focals, parameters]) => ({ name, focals, parameters }));

/** A panorama has no focal length, and is given a right angle from top to bottom. */
export function lensOf(
  { name, focals }: LensModel,
  width: number,
  height: number,
  values: readonly number[],
): TrainingLens {
  const [fx, fy, cx, cy] =
    focals === 0 ? [height / 2, height / 2, width / 2, height / 2] : [values[0], ...values.slice(focals - 1)];
  return trainingLens({ width, height, fx, fy, cx, cy }, name, values.slice(focals + 2));
}

export interface Photograph {
  readonly name: string;
  readonly lens: number;
  /** From the world to the camera. The quaternion is x, y, z, w, though files have w first. */
  readonly rotation: Vec4;
  readonly translation: Vec3;
}

export interface SparsePoints {
  readonly positions: Float64Array;
  /** Red, green, blue and alpha. */
  readonly colors: Uint8Array;
  /** How far each is from where the photographs show it, in pixels. */
  readonly errors: Float32Array;
}

export interface Encoding {
  lenses(file: InputFile): Map<number, TrainingLens>;
  photographs(file: InputFile): Photograph[];
  points(file: InputFile, observer: LoadObserver): Promise<SparsePoints>;
}
