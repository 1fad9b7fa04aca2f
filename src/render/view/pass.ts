import { writeFrame } from "../../kernel/write.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Rectangle } from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import type { Heap } from "../heap.js";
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
  readonly cutPlanes: readonly Vec4[];
  /** In render space: all that cuts what this pass sees, its mirror included. */
  readonly #allCuts: readonly Vec4[];
  #eye: Vec4 | undefined;

  constructor(
    readonly lens: Lens,
    /** In samples. */
    readonly area: Rectangle,
    /** The frame's clip planes, in render space. */
    readonly cuts: readonly Vec4[],
    readonly toCamera: Mat4 = lens.toCamera,
    readonly fromCamera: Mat4 = lens.fromCamera,
    readonly bounces = 0,
    readonly reflection?: Reflection,
  ) {
    const inClipSpace = (plane: Vec4): Vec4 => mat4.pullBackPlane(lens.fromClip, mat4.pullBackPlane(fromCamera, plane));
    this.toClip = mat4.multiply(lens.toClip, toCamera);
    const mirror = reflection && vec4.add(reflection.plane, [0, 0, 0, -MIRROR_CLEARANCE]);
    this.mirrorPlane = mirror && inClipSpace(mirror);
    this.#allCuts = mirror ? [...cuts, mirror] : cuts;
    this.cutPlanes = cuts.map(inClipSpace);
  }

  /** In render space. */
  get eye(): Vec4 {
    this.#eye ??= mat4.transform(this.fromCamera, this.lens.eye);
    return this.#eye;
  }

  /** The clip planes and any mirror's, in the space of something that a matrix places in render space. */
  cutsIn(toRender: Mat4): Vec4[] {
    return this.#allCuts.map((plane) => mat4.pullBackPlane(toRender, plane));
  }

  /** The view in a mirror: from the camera's image behind it, with all that is behind it clipped away. */
  reflectedIn(reflection: Reflection, area: Rectangle): Pass {
    const plane = vec4.scale(reflection.plane, vec4.dot(reflection.plane, this.eye) < 0 ? -1 : 1);
    const flip = mat4.reflection(plane);
    const [toCamera, fromCamera] = [mat4.multiply(this.toCamera, flip), mat4.multiply(flip, this.fromCamera)];
    return new Pass(this.lens, area, this.cuts, toCamera, fromCamera, this.bounces + 1, { ...reflection, plane });
  }

  write(heap: Heap): void {
    const { lens, area, toCamera } = this;
    const { planes, near, far, orthographicDepth, sceneDistance } = lens;
    const isOrthographic = orthographicDepth > 0;
    const planeGroups = inGroups([...planes, this.mirrorPlane ?? planes[0], ...this.cutPlanes]);
    const still: Vec3[] = [vec3.ZERO, vec3.ZERO, vec3.ZERO];
    writeFrame(heap, {
      area: [area.left, area.top, area.right, area.bottom],
      middle: lens.middle,
      firstRow: lens.firstRow,
      passKey: this.reflection?.key ?? 0,
      bounces: this.bounces,
      toCamera,
      forward: [-toCamera[2], -toCamera[6], -toCamera[10]],
      near,
      far,
      orthographicDepth,
      sampleSize: isOrthographic ? lens.sampleWidth : 0,
      sampleSpread: isOrthographic ? 0 : lens.sampleWidth,
      sceneDistance,
      planeGroupCount: planeGroups.length,
      planeGroups,
      // Across the picture, a perspective view varies its rays' direction and an orthographic one their origin.
      rayOrigin: this.#gradient(isOrthographic ? lens.sampleGrid : still, [0, 0, 0, 1]),
      rayDirection: this.#gradient(isOrthographic ? still : lens.sampleGrid, [0, 0, -1, 0]),
    });
  }

  #gradient(grid: readonly Vec3[], base: Vec4): { first: Vec4; perX: Vec3; perY: Vec3 } {
    return {
      first: mat4.transform(this.fromCamera, vec4.add(base, vec4.fromDirection(grid[0]))),
      perX: mat4.transformDirection(this.fromCamera, grid[1]),
      perY: mat4.transformDirection(this.fromCamera, grid[2]),
    };
  }
}

/** Four planes side by side in each. The first plane is repeated to fill the last group. */
function inGroups(planes: readonly Vec4[]): Record<"x" | "y" | "depth" | "w", Vec4>[] {
  const groups = [];
  for (let first = 0; first < planes.length; first += 4) {
    const [a, b = planes[0], c = planes[0], d = planes[0]] = planes.slice(first, first + 4);
    const factors = (index: number): Vec4 => [a[index], b[index], c[index], d[index]];
    groups.push({ x: factors(0), y: factors(1), depth: factors(2), w: factors(3) });
  }
  return groups;
}
