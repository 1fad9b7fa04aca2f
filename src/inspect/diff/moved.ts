// Finds the bodies that are in both versions, but in different places or as mirror images.
import type { Triangles } from "../../mesh/measure.js";
import { sequence } from "../../mesh/mesh.js";
import { DisjointSets } from "../../mesh/topology/disjoint-sets.js";
import { Containment } from "./changes.js";
import { findLikeness, type Likeness, type Shape } from "./congruence.js";

/** Triangles that are joined by their vertices, of which some have changed. */
export interface ChangedBody {
  /** The number that its vertices have in `bodyOf`. */
  readonly id: number;
  readonly vertexCount: number;
}

export interface ChangedBodies {
  /** For each vertex. */
  readonly bodyOf: Uint32Array;
  readonly changed: readonly ChangedBody[];
}

export function findChangedBodies({ points, corners }: Triangles, containment: Uint8Array): ChangedBodies {
  const joined = new DisjointSets(points.length / 3);
  for (let at = 0; at < corners.length; at += 3) {
    joined.unite(corners[at], corners[at + 1]);
    joined.unite(corners[at], corners[at + 2]);
  }
  const bodyOf = sequence(points.length / 3).map((vertex) => joined.find(vertex));
  const sizes = new Uint32Array(bodyOf.length);
  for (let vertex = 0; vertex < bodyOf.length; vertex++) sizes[bodyOf[vertex]]++;
  const ids = new Set<number>();
  for (let at = 0; at < containment.length; at++)
    if (containment[at] !== Containment.on) ids.add(bodyOf[corners[3 * at]]);
  return { bodyOf, changed: Array.from(ids, (id) => ({ id, vertexCount: sizes[id] })) };
}

/** An old body and a new one that have the same shape, by their ids. */
export interface Pair {
  readonly old: number;
  readonly current: number;
  readonly likeness: Likeness;
}

/** A body is compared with at most this many others of its size, so that time stays linear. */
const MOST_TRIED = 64;
/** A turn that is found from rounded vertices puts the others off by a few times their rounding. */
const SLACK = 3;

export function findPairs(
  before: Triangles & ChangedBodies,
  after: Triangles & ChangedBodies,
  rounding: number,
): Pair[] {
  const tolerance = SLACK * rounding;
  const keyOf = ({ sortedRadii }: Shape, step = 0): string =>
    `${sortedRadii.length} ${Math.round(sortedRadii[sortedRadii.length - 1] / (tolerance || 1)) + step}`;
  const waiting = new Map<string, BodyShape[]>();
  for (const body of shapesOf(before, after))
    if (!waiting.get(keyOf(body))?.push(body)) waiting.set(keyOf(body), [body]);
  const pairs: Pair[] = [];
  let left = shapesOf(after, before);
  // Moves come first, so that a left and a right hand that have both moved are not taken for each other's images.
  for (const likeness of ["moved", "mirrored"] as const) {
    left = left.filter((body) => {
      const isPair = (old: BodyShape): boolean =>
        !isInPlace(old, body, tolerance) && findLikeness(old, body, tolerance) === likeness;
      for (const step of [0, -1, 1]) {
        const alike = waiting.get(keyOf(body, step)) ?? [];
        const old = alike.slice(-MOST_TRIED).findLast(isPair);
        if (!old) continue;
        alike.splice(alike.lastIndexOf(old), 1);
        pairs.push({ old: old.id, current: body.id, likeness });
        return false;
      }
      return true;
    });
  }
  return pairs;
}

interface BodyShape extends Shape {
  readonly id: number;
  readonly center: readonly number[];
}

/** Such a body was changed by less than the slack, and has not moved. */
const isInPlace = (old: BodyShape, current: BodyShape, tolerance: number): boolean =>
  old.center.every((value, axis) => Math.abs(value - current.center[axis]) <= tolerance) &&
  old.points.every((value, at) => Math.abs(value - current.points[at]) <= tolerance);

/** Of the changed bodies that have as many vertices as one of the other version's. */
function shapesOf({ points, corners, bodyOf, changed }: Triangles & ChangedBodies, other: ChangedBodies): BodyShape[] {
  const sizes = new Set(other.changed.map(({ vertexCount }) => vertexCount));
  const wanted = changed.filter(({ vertexCount }) => sizes.has(vertexCount));
  if (wanted.length === 0) return [];
  const lists = new Map(wanted.map(({ id }) => [id, { coordinates: [] as number[], indices: [] as number[] }]));
  const numbers = bodyOf.map((id, vertex) => {
    const length = lists.get(id)?.coordinates.push(points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2]);
    return length ? length / 3 - 1 : 0;
  });
  for (let at = 0; at < corners.length; at += 3) {
    lists
      .get(bodyOf[corners[at]])
      ?.indices.push(numbers[corners[at]], numbers[corners[at + 1]], numbers[corners[at + 2]]);
  }
  return Array.from(lists, ([id, { coordinates, indices }]) => {
    const own = new Float64Array(coordinates);
    const center = [0, 0, 0];
    for (let at = 0; at < own.length; at++) center[at % 3] += (3 * own[at]) / own.length;
    for (let at = 0; at < own.length; at++) own[at] -= center[at % 3];
    const radii = new Float64Array(own.length / 3).map((_, at) =>
      Math.sqrt(own[3 * at] ** 2 + own[3 * at + 1] ** 2 + own[3 * at + 2] ** 2),
    );
    return { id, center, points: own, corners: new Uint32Array(indices), radii, sortedRadii: radii.toSorted() };
  });
}
