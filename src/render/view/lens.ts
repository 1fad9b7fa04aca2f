import { SUBPIXELS } from "../../kernel/layout.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Rectangle, Vec2 } from "../../math/vec2.js";
import * as vec2 from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import type { Camera, Viewport } from "../../scene/camera.js";
import type { Placement } from "../../scene/node.js";

/** How far behind the scene's middle an orthographic view reaches, in scene radii. Further would cost precision. */
const ORTHOGRAPHIC_REACH = 16;
/** Triangles are clipped only this many samples outside the picture at most, so that few need it. */
const GUARD_BAND = 4096;

/** The rows of a picture that are drawn in one go, and how many samples a pixel has along each side. */
export interface Slice extends Viewport {
  readonly top: number;
  readonly rows: number;
  readonly aa: number;
}

/** A camera's projection, restated in the kernel's spaces (see `layout.ts`) and units. */
export class Lens {
  /** From render space to the camera's, in scene radii, and back. */
  readonly toCamera: Mat4;
  readonly fromCamera: Mat4;
  /** From the camera's space to clip space, and back. */
  readonly toClip: Mat4;
  readonly fromClip: Mat4;
  readonly near: number;
  readonly far: number;
  /** The depth at the camera; 0 in a perspective view, whose depth is 1/w. */
  readonly orthographicDepth: number;
  /** Where the line of sight meets the picture, which is usually its middle, in subpixels from the slice's first sample. */
  readonly middle: Vec2;
  /** How far right and down from the middle of the picture that is, in samples. */
  readonly shift: Vec2;
  /** The row of the whole picture's samples at which the slice begins. */
  readonly firstRow: number;
  /** Subpixels for each unit across and up, at distance 1. */
  readonly focal: Vec2;
  /** The near and far planes and the four of the guard band, in clip space. */
  readonly planes: readonly Vec4[];

  constructor(camera: Camera, resident: { readonly space: Placement; readonly reach: number }, slice: Slice) {
    const { space } = resident;
    const radius = space.matrix[0];
    this.toCamera = mat4.multiply(
      mat4.scaling([1 / radius, 1 / radius, 1 / radius]),
      camera.world.inverse,
      space.matrix,
    );
    this.fromCamera = mat4.multiply(space.inverse, camera.world.matrix, mat4.scaling([radius, radius, radius]));
    const perPixel = slice.aa * SUBPIXELS;
    const half: Vec2 = [(slice.width * perPixel) / 2, (slice.height * perPixel) / 2];
    this.firstRow = slice.top * slice.aa;
    const { matrix } = camera.projection(slice);
    // Whole subpixels, as the kernel adds them to snapped vertices.
    const [right, down] = [Math.round(-matrix[8] * half[0]), Math.round(matrix[9] * half[1])];
    this.shift = [right / SUBPIXELS, down / SUBPIXELS];
    this.middle = [half[0] + right - SUBPIXELS / 2, half[1] + down - SUBPIXELS / 2 - slice.top * perPixel];

    const unit = camera.orthographic ? radius : 1;
    const [x, y] = [matrix[0] * half[0] * unit, matrix[5] * half[1] * unit];
    const depth = camera.orthographic ? Math.max(0, this.sceneDistance) + ORTHOGRAPHIC_REACH * resident.reach : 0;
    this.focal = [x, y];
    this.orthographicDepth = depth;
    this.near = camera.near / radius;
    this.far = Math.min(camera.far / radius, camera.orthographic ? depth - 1 : Infinity);
    if (camera.orthographic) {
      this.toClip = mat4.fromRows([x, 0, 0, 0], [0, -y, 0, 0], [0, 0, 1, depth], [0, 0, 0, 1]);
      this.fromClip = mat4.fromRows([1 / x, 0, 0, 0], [0, -1 / y, 0, 0], [0, 0, 1, -depth], [0, 0, 0, 1]);
    } else {
      this.toClip = mat4.fromRows([x, 0, 0, 0], [0, -y, 0, 0], [0, 0, 0, 1], [0, 0, -1, 0]);
      this.fromClip = mat4.fromRows([1 / x, 0, 0, 0], [0, -1 / y, 0, 0], [0, 0, 0, -1], [0, 0, 1, 0]);
    }

    const [guardX, guardY] = half.map((size) => size + Math.min(size + 16 * perPixel, GUARD_BAND * SUBPIXELS));
    this.planes = [
      mat4.pullBackPlane(this.fromClip, [0, 0, -1, -this.near]),
      mat4.pullBackPlane(this.fromClip, [0, 0, 1, this.far]),
      ...sidePlanes({ left: -guardX - right, top: -guardY - down, right: guardX - right, bottom: guardY - down }),
    ];
  }

  /** A copy of this lens, with every sample moved by so many subpixels. */
  shifted(offset: Vec2): Lens {
    return Object.assign(Object.create(Lens.prototype), this, { middle: vec2.subtract(this.middle, offset) });
  }

  /** The camera's rotation, in render space. */
  get axes(): Mat4 {
    const [x, y, z] = [0, 1, 2].map((axis) => vec3.normalize(mat4.column(this.fromCamera, axis)));
    return mat4.fromColumns(x, y, z);
  }

  get sceneDistance(): number {
    return -this.toCamera[14];
  }

  /** Where all rays start, in the camera's space: a point, or for an orthographic view the direction to it. */
  get eye(): Vec4 {
    return this.orthographicDepth > 0 ? [0, 0, 1, 0] : [0, 0, 0, 1];
  }

  /** A sample's width at distance 1, or everywhere in an orthographic view. */
  get sampleWidth(): number {
    return SUBPIXELS / Math.min(...this.focal);
  }

  /** Unprojects samples: where the first lies in the camera's x and y, and the steps to the next along each side. */
  get sampleGrid(): [first: Vec3, right: Vec3, down: Vec3] {
    const sideways = (x: number, y: number): Vec3 => mat4.transformDirection(this.fromClip, [x, y, 0]);
    // From the picture's top and not the slice's, so that a ray is rounded alike in any slice.
    const top = -this.middle[1] - this.firstRow * SUBPIXELS;
    return [sideways(-this.middle[0], top), sideways(SUBPIXELS, 0), sideways(0, SUBPIXELS)];
  }

  /** How far in front of the camera a depth is, in scene radii. */
  distanceAt(depth: number): number {
    return this.orthographicDepth > 0 ? this.orthographicDepth - depth : 1 / depth;
  }

  /** The four planes in clip space around an area of samples and a margin. */
  planesAround({ left, top, right, bottom }: Rectangle, margin: number): Vec4[] {
    const [x, y] = this.middle;
    return sidePlanes({
      left: (left - margin) * SUBPIXELS - x,
      top: (top - margin) * SUBPIXELS - y,
      right: (right + margin) * SUBPIXELS - x,
      bottom: (bottom + margin) * SUBPIXELS - y,
    });
  }
}

function sidePlanes({ left, top, right, bottom }: Rectangle): Vec4[] {
  return [
    [1, 0, 0, -left],
    [-1, 0, 0, right],
    [0, 1, 0, -top],
    [0, -1, 0, bottom],
  ];
}
