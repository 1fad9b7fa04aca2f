import { toRadians } from "../math/angle.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import * as vec4 from "../math/vec4.js";
import { vectorFrom } from "../math/vector-from.js";
import { checkCameraSettings } from "./camera-settings.js";
import { fovOf, type Intrinsics, intrinsicsFrom } from "./intrinsics.js";
import { SceneNode } from "./node.js";

export interface CameraSettings {
  readonly name?: string;
  readonly position?: Vec3;
  readonly target?: Vec3;
  readonly up?: Vec3;
  /** Radians across the picture's narrower side. */
  readonly fov?: number;
  /** The whole photograph then fits in the middle of the picture. A `fov` that is given as well magnifies it. */
  readonly intrinsics?: Intrinsics;
  /** An orthographic camera frames what a perspective one would frame at the target's distance. */
  readonly orthographic?: boolean;
  /** By default a thousandth of the distance to the target. */
  readonly near?: number;
  /** By default a million times that distance. */
  readonly far?: number;
}

/** The picture that a camera projects onto. */
export interface Viewport {
  readonly width: number;
  readonly height: number;
  /** A pixel's width over its height; 1 by default. */
  readonly pixelAspect?: number;
}

/** From camera space to clip space, with depth from -1 to 1, and back. */
export interface Projection {
  readonly matrix: Mat4;
  readonly inverse: Mat4;
}

export const DEFAULT_FOV: number = toRadians(40);

/** Looks down its own -z, with +y up. */
export class Camera extends SceneNode {
  readonly fov: number;
  readonly orthographic: boolean;
  readonly intrinsics: Intrinsics | undefined;
  readonly #clip: Pick<CameraSettings, "near" | "far">;
  #distance = 1;
  #cache: { aspect: number; distance: number; projection: Projection } | undefined;

  constructor(settings: CameraSettings = {}) {
    checkCameraSettings(settings);
    const { name, position = [0, 0, 5], target = vec3.ZERO, up, fov, orthographic, near, far } = settings;
    super({ name });
    this.intrinsics = settings.intrinsics && intrinsicsFrom(settings.intrinsics);
    this.fov = fov ?? (this.intrinsics ? fovOf(this.intrinsics) : DEFAULT_FOV);
    this.orthographic = orthographic ?? false;
    this.#clip = { near, far };
    this.lookAt(position, target, up);
  }

  lookAt(position: Vec3, target: Vec3, up: Vec3 = vec3.AXES.y): this {
    [position, target, up] = [vectorFrom(position, "position"), vectorFrom(target, "target"), vectorFrom(up, "up")];
    const back = vec3.equals(position, target) ? vec3.AXES.z : vec3.normalize(vec3.subtract(position, target));
    const side = vec3.cross(up, back);
    const right = vec3.length(side) > 1e-12 ? vec3.normalize(side) : vec3.cross(vec3.perpendicular(back), back);
    this.transform.setRotation(mat4.fromColumns(right, vec3.cross(back, right), back)).set({ position });
    this.#distance = vec3.distance(position, target) || 1;
    return this;
  }

  /** To the target. */
  get distance(): number {
    return this.#distance;
  }

  get target(): Vec3 {
    return mat4.transformPoint(this.world.matrix, [0, 0, -this.#distance]);
  }

  get near(): number {
    return this.#clip.near ?? this.#distance / 1e3;
  }

  get far(): number {
    return Math.min(this.#clip.far ?? this.#distance * 1e6, this.#distance * 1e12);
  }

  projection({ width, height, pixelAspect = 1 }: Viewport): Projection {
    const aspect = (width * pixelAspect) / height;
    if (this.#cache?.aspect !== aspect || this.#cache.distance !== this.#distance) {
      const narrower = 2 * Math.tan(this.fov / 2) * (this.orthographic ? this.#distance : this.near);
      const [w, h] = aspect > 1 ? [narrower * aspect, narrower] : [narrower, narrower / aspect];
      const projection =
        this.intrinsics && !this.orthographic
          ? photographic(this.intrinsics, narrower, aspect, this.near, this.far)
          : (this.orthographic ? orthographic : perspective)(w, h, this.near, this.far);
      this.#cache = { aspect, distance: this.#distance, projection };
    }
    return this.#cache.projection;
  }

  /** A world point as pixel x and y, and its depth: how far in front of the camera it is. */
  project(point: Vec3, viewport: Viewport): Vec3 {
    const seen = mat4.transformPoint(this.world.inverse, point);
    const [x, y] = vec4.toPoint(mat4.transform(this.projection(viewport).matrix, vec4.fromPoint(seen)));
    return [((x + 1) / 2) * viewport.width, ((1 - y) / 2) * viewport.height, -seen[2]];
  }

  /** The world point at a pixel position and depth: the reverse of `project`. */
  unproject([x, y, depth]: Vec3, viewport: Viewport): Vec3 {
    const onNearPlane = vec4.fromPoint([(2 * x) / viewport.width - 1, 1 - (2 * y) / viewport.height, -1]);
    const [nearX, nearY] = vec4.toPoint(mat4.transform(this.projection(viewport).inverse, onNearPlane));
    const spread = this.orthographic ? 1 : depth / this.near;
    return mat4.transformPoint(this.world.matrix, [nearX * spread, nearY * spread, -depth]);
  }
}

/** For a near plane of w by h at distance n, and a far plane at f. */
function perspective(w: number, h: number, n: number, f: number): Projection {
  return {
    matrix: mat4.fromRows(
      [(2 * n) / w, 0, 0, 0],
      [0, (2 * n) / h, 0, 0],
      [0, 0, -(f + n) / (f - n), (-2 * f * n) / (f - n)],
      [0, 0, -1, 0],
    ),
    inverse: mat4.fromRows(
      [w / (2 * n), 0, 0, 0],
      [0, h / (2 * n), 0, 0],
      [0, 0, 0, -1],
      [0, 0, -(f - n) / (2 * f * n), (f + n) / (2 * f * n)],
    ),
  };
}

/** `narrower` is the photograph's narrower side on the near plane, and `aspect` the picture's width over its height. */
function photographic(lens: Intrinsics, narrower: number, aspect: number, n: number, f: number): Projection {
  const { width, height, fx, fy, cx, cy } = lens;
  // The picture's sides, in the photograph's pixels.
  const rows = Math.max(height, width / aspect);
  const [columns, pixel] = [rows * aspect, narrower / Math.min(width, height)];
  const centered = perspective((columns * pixel * fy) / fx, rows * pixel, n, f);
  const shift: Vec3 = [(2 * cx - width) / columns, (height - 2 * cy) / rows, 0];
  return {
    matrix: mat4.multiply(mat4.translation(shift), centered.matrix),
    inverse: mat4.multiply(centered.inverse, mat4.translation(vec3.scale(shift, -1))),
  };
}

function orthographic(w: number, h: number, n: number, f: number): Projection {
  return {
    matrix: mat4.multiply(mat4.scaling([2 / w, 2 / h, -2 / (f - n)]), mat4.translation([0, 0, (f + n) / 2])),
    inverse: mat4.multiply(mat4.translation([0, 0, -(f + n) / 2]), mat4.scaling([w / 2, h / 2, -(f - n) / 2])),
  };
}
