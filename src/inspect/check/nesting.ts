// Which shells lie within which, and so which are cavities and which way each should face.
import { centerOf } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { BoxTree } from "../../mesh/volume/box-tree.js";
import type { Model, ModelShell } from "./model.js";

export interface Nest {
  /** The smallest solid that it is buried in. */
  readonly holder?: number;
  readonly isCavity: boolean;
  /** Its box meets that of another shell. */
  readonly hasNeighbors: boolean;
}

/** As for the volume, a cavity lies wholly in solid, and faces the other way from the smallest solid that holds it. */
export function findNests(model: Model): Nest[] {
  const { shells, gap } = model;
  const boxes = new Float64Array(6 * shells.length);
  for (const [at, { box }] of shells.entries()) {
    boxes.set([...box.min.map((low) => low - gap), ...box.max.map((high) => high + gap)], 6 * at);
  }
  const tree = new BoxTree(boxes);
  const sizes = shells.map(({ volume }) => Math.abs(volume));
  const nests: Nest[] = Array(shells.length);
  for (const inner of [...shells.keys()].sort((a, b) => sizes[b] - sizes[a])) {
    const { min, max } = shells[inner].box;
    const couldHold = (outer: number): boolean =>
      sizes[outer] > sizes[inner] &&
      min.every((low, axis) => boxes[6 * outer + axis] <= low && boxes[6 * outer + 3 + axis] >= max[axis]);
    let hasNeighbors = false;
    const candidates: number[] = [];
    tree.search(boxes.subarray(6 * inner, 6 * inner + 6), (other) => {
      hasNeighbors ||= other !== inner;
      if (couldHold(other)) candidates.push(other);
    });
    const holders = candidates.length > 0 ? thoseAround(model, shells[inner], candidates) : [];
    const solids = holders.filter((outer) => !nests[outer].isCavity).sort((a, b) => sizes[a] - sizes[b]);
    const holder = 2 * solids.length > holders.length ? solids[0] : undefined;
    const isCavity = holder !== undefined && shells[inner].isClosed && shells[holder].volume * shells[inner].volume < 0;
    nests[inner] = { holder, isCavity, hasNeighbors };
  }
  return nests;
}

function thoseAround(model: Model, shell: ModelShell, candidates: number[]): number[] {
  const { rays, shellOf } = model;
  let left = candidates;
  for (const point of outermostPoints(model, shell)) {
    rays.castAway(point);
    const windings = new Map<number, number>();
    for (let at = 0; at < rays.count; at++) {
      const crossed = shellOf[rays.triangles[at]];
      windings.set(crossed, (windings.get(crossed) ?? 0) + rays.steps[at]);
    }
    left = left.filter((outer) => windings.get(outer));
    if (left.length === 0) break;
  }
  return left;
}

/** Towards the faces and the corners of a cube. */
const OUTWARDS: readonly Vec3[] = [
  ...Object.values(vec3.AXES),
  ...[0, 1, 2, 3, 4, 5, 6, 7].map((bits): Vec3 => [bits & 1 || -1, (bits >> 1) & 1 || -1, bits >> 2 || -1]),
];

/** Drawn in a little, so that one which is flush with another shell is within it. */
function outermostPoints(model: Model, shell: ModelShell): Vec3[] {
  const middle = centerOf(shell.box);
  return OUTWARDS.map((direction) => {
    const point = farthestPoint(model, shell, direction);
    return vec3.addScaled(point, vec3.normalize(vec3.subtract(middle, point)), 2 * model.gap);
  });
}

export function farthestPoint({ points, corners }: Model, { first, end }: ModelShell, [x, y, z]: Vec3): Vec3 {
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
