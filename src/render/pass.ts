import { Frame } from "../kernel/layout.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Rectangle } from "../math/vec2.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import * as vec4 from "../math/vec4.js";
import type { Heap } from "./heap.js";
import type { Lens } from "./lens.js";

/** In scene radii. Clipping just in front of a mirror drops whatever lies flat against it. */
const MIRROR_CLEARANCE = 2e-6;

/** A flat mirror as a pass sees it. */
export interface Reflection {
  readonly mirror: number;
  /** In render space. */
  readonly plane: Vec4;
  /** What the samples that wait for this pass are marked with. */
  readonly key: number;
}

/** One look at the scene: from the camera, or from its image in a chain of flat mirrors. */
export class Pass {
  readonly toClip: Mat4;
  /** In clip space. */
  readonly mirrorPlane: Vec4 | undefined;
  readonly sectionPlane: Vec4 | undefined;

  constructor(
    readonly lens: Lens,
    /** In samples. */
    readonly area: Rectangle,
    readonly section: Vec4 | undefined,
    readonly toCamera: Mat4 = lens.toCamera,
    readonly fromCamera: Mat4 = lens.fromCamera,
    readonly bounces = 0,
    readonly reflection?: Reflection,
  ) {
    const inClipSpace = (plane: Vec4): Vec4 => mat4.pullBackPlane(lens.fromClip, mat4.pullBackPlane(fromCamera, plane));
    this.toClip = mat4.multiply(lens.toClip, toCamera);
    this.mirrorPlane = reflection && inClipSpace(vec4.add(reflection.plane, [0, 0, 0, -MIRROR_CLEARANCE]));
    this.sectionPlane = section && inClipSpace(section);
  }

  /** In render space. */
  get eye(): Vec4 {
    return mat4.transform(this.fromCamera, this.lens.eye);
  }

  /** The view in a mirror: from the camera's image behind it, with all that is behind it clipped away. */
  reflectedIn(reflection: Reflection, area: Rectangle): Pass {
    const plane = vec4.scale(reflection.plane, vec4.dot(reflection.plane, this.eye) < 0 ? -1 : 1);
    const flip = mat4.reflection(plane);
    const [toCamera, fromCamera] = [mat4.multiply(this.toCamera, flip), mat4.multiply(flip, this.fromCamera)];
    return new Pass(this.lens, area, this.section, toCamera, fromCamera, this.bounces + 1, { ...reflection, plane });
  }

  write(heap: Heap): void {
    const { lens, area } = this;
    const isOrthographic = lens.orthographicDepth > 0;
    heap.ints.set([area.left, area.top, area.right, area.bottom], Frame.area / 4);
    heap.ints.set(lens.middle, Frame.middle / 4);
    heap.setInt(Frame.passKey, this.reflection?.key ?? 0);
    heap.setInt(Frame.bounces, this.bounces);
    heap.setFloats(Frame.toCamera, this.toCamera);
    heap.setFloats(Frame.near, [lens.near]);
    heap.setFloats(Frame.far, [lens.far]);
    heap.setFloats(Frame.orthographicDepth, [lens.orthographicDepth]);
    heap.setFloats(Frame.sampleSize, [isOrthographic ? lens.sampleWidth : 0]);
    heap.setFloats(Frame.sampleSpread, [isOrthographic ? 0 : lens.sampleWidth]);
    heap.setFloats(Frame.sceneDistance, [lens.sceneDistance]);

    // The kernel always has eight planes, so the near one stands in for any that is missing.
    const { planes } = lens;
    heap.setFloats(Frame.clipPlanes, mat4.fromRows(planes[0], planes[1], planes[2], planes[3]));
    heap.setFloats(
      Frame.clipPlanes + 64,
      mat4.fromRows(planes[4], planes[5], this.mirrorPlane ?? planes[0], this.sectionPlane ?? planes[0]),
    );

    // Across the picture, a perspective view varies its rays' direction and an orthographic one their origin.
    const still: Vec3[] = [vec3.ZERO, vec3.ZERO, vec3.ZERO];
    this.#writeRays(heap, Frame.rayOrigin, isOrthographic ? lens.sampleGrid : still, [0, 0, 0, 1]);
    this.#writeRays(heap, Frame.rayDirection, isOrthographic ? still : lens.sampleGrid, [0, 0, -1, 0]);
  }

  #writeRays(heap: Heap, address: number, grid: readonly Vec3[], base: Vec4): void {
    heap.setFloats(address, mat4.transform(this.fromCamera, vec4.add(base, vec4.fromDirection(grid[0]))));
    heap.setFloats(address + 16, mat4.transformDirection(this.fromCamera, grid[1]));
    heap.setFloats(address + 32, mat4.transformDirection(this.fromCamera, grid[2]));
  }
}
