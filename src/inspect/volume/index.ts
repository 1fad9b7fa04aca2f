import { type Box, EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { findShells, UnknownVolume } from "../../mesh/topology/shells.js";
import type { Body } from "../surface/bodies.js";
import { Budget } from "./budget.js";
import { combined, type Distribution, distributionWithin, NO_SPACE, transformed } from "./distribution.js";
import { boxOfPlaced, type PlacedShell, unionOfOverlapping } from "./overlap.js";
import { isSimple } from "./simple.js";

/** Instances that may overlap are each written out, which takes about 200 bytes for a triangle. */
const MOST_TRIANGLES = 5_000_000;

/** The space that watertight bodies enclose, counted once, less cavities. Throws `UnknownVolume`. */
export function enclosedSpace(bodies: readonly Pick<Body, "patches" | "places">[]): Distribution {
  const total = bodies.reduce((sum, { patches, places }) => sum + places.length * patches.faces.weights.length, 0);
  const budget = new Budget(Math.min(MOST_TRIANGLES, total));
  const instances = bodies.flatMap(({ patches, places }) => {
    const shells = findShells(patches).map((shell) => ({ shell, isSimple: isSimple(shell, budget) }));
    const solid = { shells, triangles: patches.faces.weights.length, space: undefined as Distribution | undefined };
    return places.filter((matrix) => mat4.determinant(matrix) !== 0).map((matrix) => ({ solid, matrix }));
  });
  const placed = ({ solid, matrix }: (typeof instances)[number]): PlacedShell[] =>
    solid.shells.map(({ shell, isSimple }) => ({ shell, isSimple, matrix }));

  let space = NO_SPACE;
  for (const group of groupOverlapping(instances, (each) => placed(each).map(boxOfPlaced).reduce(union, EMPTY_BOX))) {
    const [{ solid, matrix }] = group;
    if (group.length === 1) {
      solid.space ??= unionOfShells(placed({ solid, matrix: mat4.IDENTITY }), budget);
      space = combined(space, transformed(solid.space, matrix));
    } else if (group.reduce((sum, each) => sum + each.solid.triangles, 0) > MOST_TRIANGLES) {
      throw new UnknownVolume("too many of its triangles are in parts that may overlap");
    } else space = combined(space, unionOfShells(group.flatMap(placed), budget));
  }
  return space;
}

function unionOfShells(shells: readonly PlacedShell[], budget: Budget): Distribution {
  let space = NO_SPACE;
  for (const group of groupOverlapping(shells, boxOfPlaced)) {
    const [{ shell, isSimple, matrix }] = group;
    const alone = group.length === 1 && isSimple && { ...distributionWithin(shell), volume: shell.volume };
    space = combined(space, alone ? transformed(alone, matrix) : unionOfOverlapping(group, budget));
  }
  return space;
}

/** Boxes that overlap by less than this fraction of their sides only touch. */
const TOUCHING = 2e-7;

/** Sorts items into groups such that no box overlaps a box of another group. */
function groupOverlapping<Item>(items: readonly Item[], boxOf: (item: Item) => Box): (readonly Item[])[] {
  if (items.length <= 1) return items.length === 0 ? [] : [items];
  const shrunk = (box: Box): Box => ({
    min: vec3.addScaled(box.min, sizeOf(box), TOUCHING),
    max: vec3.addScaled(box.max, sizeOf(box), -TOUCHING),
  });
  const bvh = Bvh.ofBoxes(items, (item) => shrunk(boxOf(item)));
  const { links, sizes, order, triangles } = bvh;
  // A node is empty once all its items have a group, which keeps time linear where every box meets every other.
  const isEmpty = new Uint8Array(links.length);
  const takeNeighbors = (item: number, group: number[], node: number): number => {
    if (isEmpty[node] || !bvh.meets(node, triangles.points, 6 * item)) return isEmpty[node];
    if (sizes[node] > 0) group.push(order[links[node]]);
    isEmpty[node] = sizes[node] || takeNeighbors(item, group, node + 1) & takeNeighbors(item, group, links[node]);
    return isEmpty[node];
  };
  const groups: Item[][] = [];
  for (let node = 0; node < links.length; node++) {
    if (sizes[node] === 0 || isEmpty[node]) continue;
    const group = [order[links[node]]];
    isEmpty[node] = 1;
    for (const item of group) takeNeighbors(item, group, 0);
    groups.push(group.map((item) => items[item]));
  }
  return groups;
}
