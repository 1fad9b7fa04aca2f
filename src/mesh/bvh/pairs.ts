// Finds triangles that touch, without comparing those that are known to belong together.
import { areaVector, type Triangles } from "../measure.js";
import type { Bvh } from "./bvh.js";
import { OrientedBoxes } from "./oriented-boxes.js";

const MIXED = -1;
/** Once the two halves of a node have taken this many steps to compare, oriented boxes are worth their cost. */
const CROWDED = 1024;

export interface PairSearch {
  /** The group that each triangle is in. */
  readonly groups: ArrayLike<number>;
  /** Boxes that are this close meet. */
  readonly gap: number;
  /** Whether the triangles of two different groups need comparing. Without it, all do. */
  matters?(group: number, other: number): boolean;
  visit(triangle: number, other: number): void;
  /** Asked now and then. */
  goesOn?(): boolean;
}

/** Visits each two triangles, of different groups, that are in leaves whose boxes meet. */
export function forEachClosePair(bvh: Bvh, { groups, gap, matters, visit, goesOn }: PairSearch): void {
  const { boxes, links, sizes, order } = bvh;
  const groupOf = groupsOfNodes(bvh, groups);
  const differ = (group: number, other: number): boolean => group !== other && matters?.(group, other) !== false;

  const oriented = new OrientedBoxes(bvh);
  let crowdedFrom = 0;
  const compare = (node: number, other: number): void => {
    if (!bvh.meets(node, boxes, 6 * other, gap)) return;
    if (groupOf[node] !== MIXED && groupOf[other] !== MIXED && !differ(groupOf[node], groupOf[other])) return;
    if (bvh.visits > crowdedFrom && (goesOn?.() === false || oriented.areApart(node, other, gap))) return;
    if (sizes[node] > 0 && sizes[other] > 0) {
      for (let at = links[node]; at < links[node] + sizes[node]; at++) {
        for (let next = node === other ? at + 1 : links[other]; next < links[other] + sizes[other]; next++) {
          if (differ(groups[order[at]], groups[order[next]])) visit(order[at], order[next]);
        }
      }
    } else if (sizes[other] > 0 || (sizes[node] === 0 && bvh.girthOf(node) > bvh.girthOf(other))) {
      compare(node + 1, other);
      compare(links[node], other);
    } else {
      compare(node, other + 1);
      compare(node, links[other]);
    }
  };

  for (let node = links.length - 1; node >= 0; node--) {
    if (groupOf[node] !== MIXED) continue;
    if (goesOn?.() === false) return;
    crowdedFrom = bvh.visits + CROWDED;
    if (sizes[node] > 0) compare(node, node);
    else compare(node + 1, links[node]);
  }
}

function groupsOfNodes({ links, sizes, order }: Bvh, groups: ArrayLike<number>): Int32Array {
  const groupOf = new Int32Array(links.length);
  for (let node = links.length - 1; node >= 0; node--) {
    const link = links[node];
    let group = sizes[node] > 0 ? groups[order[link]] : groupOf[node + 1] === groupOf[link] ? groupOf[link] : MIXED;
    for (let at = link + 1; at < link + sizes[node]; at++) if (groups[order[at]] !== group) group = MIXED;
    groupOf[node] = group;
  }
  return groupOf;
}

/** The corners of both triangles; then their six edges, their two normals and the x, y and z axes. */
const [ends, vectors] = [new Float64Array(18), new Float64Array(33)];
const [FIRST_NORMAL, SECOND_NORMAL, X, Y, Z] = [6, 7, 8, 9, 10];
vectors.set([1, 0, 0, 0, 1, 0, 0, 0, 1], 3 * X);
const [firstNormal, secondNormal] = [vectors.subarray(3 * FIRST_NORMAL), vectors.subarray(3 * SECOND_NORMAL)];

/** Two vectors for each direction in which triangles can be apart, which is their cross product. The likeliest are first. */
const DIRECTIONS = Uint8Array.from([
  ...[X, Y, Y, Z, Z, X],
  ...[0, 1, 2].flatMap((edge) => [edge, FIRST_NORMAL, edge + 3, SECOND_NORMAL]),
  ...[0, 1, 2].flatMap((edge) => [edge, 3, edge, 4, edge, 5]),
]);

/** The separating axis test. With a negative `gap`, they must reach that far into each other. */
export function trianglesMeet(triangles: Triangles, one: number, other: number, gap: number): boolean {
  if (isBeyondPlane(triangles, one, other, gap, firstNormal)) return false;
  if (isBeyondPlane(triangles, other, one, gap, secondNormal)) return false;
  const { points, corners } = triangles;
  for (let corner = 0; corner < 6; corner++) {
    const first = 3 * (corner < 3 ? one : other);
    const from = 3 * corners[first + (corner % 3)];
    const to = 3 * corners[first + ((corner + 1) % 3)];
    for (let axis = 0; axis < 3; axis++) {
      ends[3 * corner + axis] = points[from + axis];
      vectors[3 * corner + axis] = points[to + axis] - points[from + axis];
    }
  }
  for (let at = 0; at < DIRECTIONS.length; at += 2) {
    const u = 3 * DIRECTIONS[at];
    const v = 3 * DIRECTIONS[at + 1];
    const x = vectors[u + 1] * vectors[v + 2] - vectors[u + 2] * vectors[v + 1];
    const y = vectors[u + 2] * vectors[v] - vectors[u] * vectors[v + 2];
    const z = vectors[u] * vectors[v + 1] - vectors[u + 1] * vectors[v];
    if (distanceAlong(x, y, z) > gap * Math.sqrt(x * x + y * y + z * z)) return false;
  }
  return true;
}

/** Whether a triangle is more than `gap` to one side of the plane of another, whose area vector it writes. */
function isBeyondPlane(
  triangles: Triangles,
  plane: number,
  triangle: number,
  gap: number,
  normal: Float64Array,
): boolean {
  const { points, corners } = triangles;
  areaVector(triangles, plane, normal);
  const base = 3 * corners[3 * plane];
  let low = Infinity;
  let high = -Infinity;
  for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
    const at = 3 * corners[corner];
    const height =
      (points[at] - points[base]) * normal[0] +
      (points[at + 1] - points[base + 1]) * normal[1] +
      (points[at + 2] - points[base + 2]) * normal[2];
    if (height < low) low = height;
    if (height > high) high = height;
  }
  return Math.max(low, -high) > gap * Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
}

function distanceAlong(x: number, y: number, z: number): number {
  const a = ends[0] * x + ends[1] * y + ends[2] * z;
  const b = ends[3] * x + ends[4] * y + ends[5] * z;
  const c = ends[6] * x + ends[7] * y + ends[8] * z;
  const d = ends[9] * x + ends[10] * y + ends[11] * z;
  const e = ends[12] * x + ends[13] * y + ends[14] * z;
  const f = ends[15] * x + ends[16] * y + ends[17] * z;
  return Math.max(Math.min(a, b, c) - Math.max(d, e, f), Math.min(d, e, f) - Math.max(a, b, c));
}
