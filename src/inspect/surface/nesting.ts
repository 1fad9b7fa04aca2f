// Which of a surface's shells lie within which.
import { type Box, centerOf, grown } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import type { Crossings } from "../../mesh/bvh/crossings.js";
import type { Triangles } from "../../mesh/measure.js";
import { findNests, type Nest } from "./cavities.js";

/** Triangles that are joined by their edges: those of the surface from `first` up to `end`. It may have holes. */
export interface SurfaceShell {
  readonly first: number;
  readonly end: number;
  /** The triangles from here on are walls between two solids, or are in a patch with a hole. */
  readonly boundaryEnd: number;
  readonly box: Box;
  readonly isClosed: boolean;
  readonly area: number;
  /** As most of its triangles are wound in the file; negative if they face inwards. */
  readonly volume: number;
}

export interface Shelled extends Triangles {
  readonly shells: readonly SurfaceShell[];
  readonly shellOf: Uint32Array;
  readonly gap: number;
  readonly rays: Crossings;
}

export interface ShellNest extends Nest {
  /** Its box meets that of another shell. */
  readonly hasNeighbors: boolean;
}

export function nestsOf(surface: Shelled): ShellNest[] {
  const { shells, gap } = surface;
  const boxes = shells.map(({ box }) => grown(box, gap));
  const bvh = Bvh.ofBoxes(boxes, (box) => box);
  const neighbors = new Uint32Array(shells.length);
  const nests = findNests(shells, (inner) => {
    const { box, volume } = shells[inner];
    // An open shell that faces inwards is a room, and full of air.
    const couldHold = (outer: number): boolean =>
      (shells[outer].isClosed || shells[outer].volume > 0) &&
      Math.abs(shells[outer].volume) > Math.abs(volume) &&
      box.min.every((low, axis) => boxes[outer].min[axis] <= low && boxes[outer].max[axis] >= box.max[axis]);
    const near = bvh.neighborsOf(inner);
    neighbors[inner] = near.length;
    return thoseAround(surface, shells[inner], near.filter(couldHold));
  });
  return nests.map(({ holder, isCavity }, at) => ({ holder, isCavity, hasNeighbors: neighbors[at] > 0 }));
}

/** Those of the candidates that wind round all of a shell's outermost points. */
function thoseAround(surface: Shelled, shell: SurfaceShell, candidates: number[]): number[] {
  let left = candidates;
  for (const direction of vec3.CUBE_DIRECTIONS) {
    if (left.length === 0) break;
    const { rays, shellOf, gap } = surface;
    const point = farthestPoint(surface, shell, direction);
    // Drawn in a little, so that a point which is flush with another shell is within it.
    rays.castFrom(vec3.addScaled(point, vec3.normalize(vec3.subtract(centerOf(shell.box), point)), 2 * gap));
    const windings = new Map<number, number>();
    for (let at = 0; at < rays.count; at++) {
      const crossed = shellOf[rays.triangles[at]];
      windings.set(crossed, (windings.get(crossed) ?? 0) + rays.steps[at]);
    }
    left = left.filter((outer) => windings.get(outer));
  }
  return left;
}

export function farthestPoint({ points, corners }: Triangles, { first, end }: SurfaceShell, [x, y, z]: Vec3): Vec3 {
  let farthest = 0;
  let most = -Infinity;
  for (let corner = 3 * first; corner < 3 * end; corner++) {
    const at = 3 * corners[corner];
    const reach = points[at] * x + points[at + 1] * y + points[at + 2] * z;
    if (reach <= most) continue;
    farthest = corners[corner];
    most = reach;
  }
  return vec3.at(points, farthest);
}
