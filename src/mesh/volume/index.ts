import { type Box, boxOfPoints, EMPTY_BOX, union } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { transformPoints } from "../measure.js";
import type { Patches } from "../topology/patches.js";
import { findShells, reverseWinding, UnknownVolume } from "../topology/shells.js";
import { groupOverlapping } from "./box-tree.js";
import { Budget } from "./budget.js";
import type { CheckedShell } from "./nudged-shell.js";
import { volumeOfOverlapping } from "./overlap.js";
import { isSimple } from "./simple.js";

/** A watertight surface, and the matrix that takes its points to each place where it is. */
export interface PlacedSurface {
  readonly patches: Patches;
  readonly places: readonly Mat4[];
}

/** Instances that may overlap are each written out, which takes about 200 bytes for a triangle. */
const MOST_TRIANGLES = 5_000_000;

/** The space that the surfaces enclose, counted once, less cavities. Throws `UnknownVolume`. */
export function enclosedVolume(surfaces: readonly PlacedSurface[]): number {
  const instances = surfaces.flatMap(({ patches, places }) => {
    const shells = findShells(patches).map((shell) => ({ ...shell, isSimple: isSimple(shell) }));
    const solid = { shells, triangles: patches.faces.weights.length, volume: undefined as number | undefined };
    return places.filter((matrix) => mat4.determinant(matrix) !== 0).map((matrix) => ({ solid, matrix }));
  });
  const triangles = (some: Readonly<typeof instances>): number =>
    some.reduce((sum, { solid }) => sum + solid.triangles, 0);
  const budget = new Budget(Math.min(MOST_TRIANGLES, triangles(instances)));
  const boxOf = ({ solid, matrix }: (typeof instances)[number]): Box =>
    solid.shells.reduce((box, { points }) => union(box, boxOfPoints(points, undefined, matrix)), EMPTY_BOX);

  let volume = 0;
  for (const group of groupByBoxes(instances, boxOf)) {
    const [{ solid, matrix }] = group;
    if (group.length === 1) {
      solid.volume ??= volumeOfShells(solid.shells, budget);
      volume += solid.volume * Math.abs(mat4.determinant(matrix));
      continue;
    }
    if (triangles(group) > MOST_TRIANGLES)
      throw new UnknownVolume("too many of its triangles are in parts that may overlap");
    // Near zero, where doubles are finest.
    const recenter = mat4.translation(vec3.scale(mat4.column(matrix, 3), -1));
    const shells = group.flatMap((each) => placeShells(each.solid.shells, mat4.multiply(recenter, each.matrix)));
    volume += volumeOfShells(shells, budget);
  }
  return volume;
}

function volumeOfShells(shells: readonly CheckedShell[], budget: Budget): number {
  let volume = 0;
  for (const group of groupByBoxes(shells, ({ points }) => boxOfPoints(points))) {
    volume += group.length === 1 && group[0].isSimple ? group[0].volume : volumeOfOverlapping(group, budget);
  }
  return volume;
}

function groupByBoxes<Item>(items: readonly Item[], boxOf: (item: Item) => Box): (readonly Item[])[] {
  if (items.length <= 1) return items.length === 0 ? [] : [items];
  const boxes = new Float64Array(6 * items.length);
  for (const [at, item] of items.entries()) {
    const { min, max } = boxOf(item);
    boxes.set(min, 6 * at);
    boxes.set(max, 6 * at + 3);
  }
  return groupOverlapping(boxes).map((group) => group.map((at) => items[at]));
}

/** A mirror image keeps its outside, as it does in the picture. */
function placeShells(shells: readonly CheckedShell[], matrix: Mat4): CheckedShell[] {
  const determinant = mat4.determinant(matrix);
  return shells.map((shell) => {
    const corners = determinant < 0 ? shell.corners.slice() : shell.corners;
    if (determinant < 0) reverseWinding(corners);
    return {
      ...shell,
      corners,
      points: transformPoints(shell.points, matrix),
      volume: shell.volume * Math.abs(determinant),
    };
  });
}
