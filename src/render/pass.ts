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

/** A plane that every point is in front of. */
const NO_PLANE: Vec4 = [0, 0, 0, 1];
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
  /** In clip space: the lens's six planes, the mirror and the section. */
  readonly planes: readonly Vec4[];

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
    const fromClip = mat4.multiply(fromCamera, lens.fromClip);
    const mirror = reflection && vec4.add(reflection.plane, [0, 0, 0, -MIRROR_CLEARANCE]);
    const inClipSpace = (plane = NO_PLANE): Vec4 => mat4.pullBackPlane(fromClip, plane);
    this.toClip = mat4.multiply(lens.toClip, toCamera);
    this.planes = [...lens.planes, inClipSpace(mirror), inClipSpace(section)];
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

    const [a, b, c, d, e, f, g, h] = this.planes;
    heap.setFloats(Frame.clipPlanes, [...mat4.fromRows(a, b, c, d), ...mat4.fromRows(e, f, g, h)]);

    // Across the picture, a perspective view varies its rays' direction and an orthographic one their origin.
    const still: Vec3[] = [vec3.ZERO, vec3.ZERO, vec3.ZERO];
    this.#writeRays(heap, Frame.rayOrigin, isOrthographic ? lens.sampleGrid : still, [0, 0, 0, 1]);
    this.#writeRays(heap, Frame.rayDirection, isOrthographic ? still : lens.sampleGrid, [0, 0, -1, 0]);
  }

  #writeRays(heap: Heap, address: number, grid: readonly Vec3[], base: Vec4): void {
    grid.forEach((vector, index) => {
      const value: Vec4 = index === 0 ? vec4.add(base, [...vector, 0]) : [...vector, 0];
      heap.setFloats(address + 16 * index, mat4.transform(this.fromCamera, value));
    });
  }
}
