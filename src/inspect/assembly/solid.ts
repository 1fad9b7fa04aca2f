// A part, or one body of a model that names no parts, made ready to be compared with others.
import { groupBy } from "../../list/group-by.js";
import { type Box, boxOfPoints, EMPTY_BOX, separation, sizeOf, union } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { Crossings } from "../../mesh/bvh/crossings.js";
import { OrientedBoxes } from "../../mesh/bvh/oriented-boxes.js";
import { Compactor, gather } from "../../mesh/compact.js";
import { transformPoints, unitNormal } from "../../mesh/measure.js";
import type { Instances } from "../../scene/instances.js";
import { Curves } from "../check/curves.js";
import { instancesOfShapes, labelOfPart, type PartShape } from "../shapes.js";
import { type Body, bodiesOf } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { ASKEW, nudge } from "../volume/cuts.js";
import { mainFrameOf } from "../volume/frame.js";

const compactor = new Compactor();
const facing = new Float64Array(3);

/** Solids that are compared must have surfaces with one origin, and different seeds. */
export class Solid {
  /** Relative to the surface's origin, as is all else. */
  readonly box: Box;
  readonly isClosed: boolean;
  #skin: { readonly bvh: Bvh; readonly sources: Uint32Array } | undefined;
  #frame: Mat4 | undefined;
  #upright: { readonly rays: Crossings; readonly turn: Mat4 } | undefined;
  #oriented: OrientedBoxes | undefined;
  #uprightBox: Box | undefined;

  constructor(
    readonly name: string,
    readonly surface: Surface,
    readonly curves: Curves,
    readonly seed: number,
    readonly shells: readonly number[] = [...surface.shells.keys()],
  ) {
    this.box = shells.reduce((box, at) => union(box, surface.shells[at].box), EMPTY_BOX);
    this.isClosed = shells.every((at) => surface.shells[at].isClosed);
  }

  /** Over a nudged copy of its triangles, so that none is flush with another solid's. */
  get bvh(): Bvh {
    this.#skin ??= this.#copy();
    return this.#skin.bvh;
  }

  /** As `mainFrameOf` gives it. */
  get frame(): Mat4 {
    this.#frame ??= mainFrameOf(this.bvh.triangles);
    return this.#frame;
  }

  /** How often it winds round a point. If that is on its own triangle `on`, it is taken to be just in front. */
  windingAt(point: Vec3, on = -1): number {
    if (!this.#upright) {
      const [turn, { points, corners }] = [mat4.transpose(this.frame), this.bvh.triangles];
      this.#upright = { turn, rays: new Crossings(new Bvh({ points: transformPoints(points, turn), corners })) };
    }
    const { rays, turn } = this.#upright;
    if (on >= 0) unitNormal(rays.bvh.triangles, on, facing);
    const direction = on < 0 ? ASKEW : vec3.normalize(vec3.add(vec3.at(facing, 0), [0.013, 0.029, 0.047]));
    return rays.windingAt(mat4.transformPoint(turn, point), direction, (triangle) => Number(triangle !== on));
  }

  get oriented(): OrientedBoxes {
    this.#oriented ??= new OrientedBoxes(this.bvh);
    return this.#oriented;
  }

  /** The surface's number for a triangle of the copy. */
  sourceOf(triangle: number): number {
    this.#skin ??= this.#copy();
    return this.#skin.sources[triangle];
  }

  /**
   * At least how far it is from a solid with fewer triangles, as seen along its main faces; negative if they overlap so.
   * That spares most of the search between parts that are stacked askew, whose upright boxes say little.
   */
  clearanceFrom(smaller: Solid): number {
    const turn = mat4.transpose(this.frame);
    this.#uprightBox ??= boxOfPoints(this.bvh.triangles.points, undefined, turn);
    return separation(this.#uprightBox, boxOfPoints(smaller.bvh.triangles.points, undefined, turn));
  }

  /** A vertex of each shell. */
  get landmarks(): Vec3[] {
    const { points, corners, shells } = this.surface;
    return this.shells.map((at) => vec3.at(points, corners[3 * shells[at].first]));
  }

  #copy() {
    const { surface } = this;
    const ranges = this.shells.map((at) => {
      const { first, end, boundaryEnd, isClosed } = surface.shells[at];
      return [first, isClosed && boundaryEnd > first ? boundaryEnd : end];
    });
    const sources = new Uint32Array(ranges.reduce((sum, [first, end]) => sum + end - first, 0));
    let count = 0;
    for (const [first, end] of ranges)
      for (let triangle = first; triangle < end; triangle++) sources[count++] = triangle;
    const { points, corners } = compactor.compact({
      points: surface.points,
      corners: gather(surface.corners, 3, sources),
    });
    // Vertices are numbered as they are met, so each shell's follow those of the one before.
    const size = Math.max(vec3.length(sizeOf(this.box)), 1e-3 * vec3.length(this.box.max));
    let [corner, start] = [0, 0];
    for (const [at, [first, end]] of ranges.entries()) {
      let next = start;
      for (const last = corner + 3 * (end - first); corner < last; corner++) next = Math.max(next, corners[corner] + 1);
      nudge(points.subarray(3 * start, 3 * next), size, 65_599 * this.seed + at);
      start = next;
    }
    return { bvh: new Bvh({ points, corners }), sources };
  }
}

export interface PartSurface {
  readonly name: string;
  readonly instances: readonly Instances[];
  readonly bodies: readonly Body[];
  readonly surface: Surface;
}

export function partSurfaceOf(shape: PartShape, origin: Vec3): PartSurface {
  const instances = instancesOfShapes([shape]);
  const bodies = bodiesOf(instances);
  return { name: labelOfPart(shape, shape.index), instances, bodies, surface: new Surface(bodies, origin) };
}

export function solidsOf(parts: readonly PartSurface[]): Solid[] {
  if (parts.length === 1) return solidsWithin(parts[0].surface, new Curves(parts[0].surface, parts[0].instances));
  return parts
    .filter(({ surface }) => surface.shells.length > 0)
    .map(({ name, surface, instances }, at) => new Solid(name, surface, new Curves(surface, instances), at));
}

/** An STL file names no parts, so each closed shell stands for one, with its cavities. */
export function solidsWithin(surface: Surface, curves: Curves): Solid[] {
  const closed = [...surface.shells.keys()].filter((at) => surface.shells[at].isClosed);
  const bodies = [...groupBy(closed, (at) => surface.holderOfCavity(at) ?? at)];
  return bodies
    .filter(([holder]) => surface.shells[holder].isClosed)
    .map(([, shells], at) => new Solid(`body ${at + 1}`, surface, curves, at, shells));
}
