// Finds the bodies that are in both versions, but in different places.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Triangles } from "../../mesh/measure.js";
import { sequence } from "../../mesh/mesh.js";
import { DisjointSets } from "../../mesh/topology/disjoint-sets.js";
import { Containment } from "./changes.js";

/** Triangles that are joined by their vertices, of which some have changed. */
export interface ChangedBody {
  /** The number that its vertices have in `bodyOf`. */
  readonly id: number;
  readonly center: Vec3;
  /** Its vertices' distances from its centre, sorted. No move, turn or order of the triangles changes them. */
  readonly radii: Float64Array;
}

export interface Bodies {
  /** For each vertex. */
  readonly bodyOf: Uint32Array;
  readonly changed: readonly ChangedBody[];
}

export function findBodies({ points, corners }: Triangles, containment: Uint8Array): Bodies {
  const joined = new DisjointSets(points.length / 3);
  for (let at = 0; at < corners.length; at += 3) {
    joined.unite(corners[at], corners[at + 1]);
    joined.unite(corners[at], corners[at + 2]);
  }
  const bodyOf = sequence(points.length / 3).map((vertex) => joined.find(vertex));
  const isChanged = new Uint8Array(bodyOf.length);
  for (let at = 0; at < containment.length; at++)
    if (containment[at] !== Containment.on) isChanged[bodyOf[corners[3 * at]]] = 1;
  const changed = joined
    .group(sequence(bodyOf.length).filter((vertex) => isChanged[bodyOf[vertex]]))
    .map((vertices) => {
      const mean = (axis: number): number =>
        vertices.reduce((sum, vertex) => sum + points[3 * vertex + axis], 0) / vertices.length;
      const center: Vec3 = [mean(0), mean(1), mean(2)];
      const radii = Float64Array.from(vertices).map((vertex) => vec3.distance(vec3.at(points, vertex), center));
      return { id: bodyOf[vertices[0]], center, radii: radii.sort() };
    });
  return { bodyOf, changed };
}

/** A body is compared with at most this many others of its size, so that time stays linear. */
const MOST_TRIED = 64;

/** Pairs of an old body and a new one that have the same shape. */
export function findMoved(before: Bodies, after: Bodies, tolerance: number): [ChangedBody, ChangedBody][] {
  const keyOf = ({ radii }: ChangedBody, step = 0): string =>
    `${radii.length} ${Math.round(radii[radii.length - 1] / (tolerance || 1)) + step}`;
  const waiting = new Map<string, ChangedBody[]>();
  for (const body of before.changed) if (!waiting.get(keyOf(body))?.push(body)) waiting.set(keyOf(body), [body]);
  const pairs: [ChangedBody, ChangedBody][] = [];
  for (const body of after.changed) {
    const isSame = ({ center, radii }: ChangedBody): boolean =>
      vec3.distance(center, body.center) > tolerance &&
      radii.every((radius, at) => Math.abs(radius - body.radii[at]) <= tolerance);
    for (const step of [0, -1, 1]) {
      const alike = waiting.get(keyOf(body, step)) ?? [];
      const old = alike.slice(-MOST_TRIED).findLast(isSame);
      if (!old) continue;
      alike.splice(alike.lastIndexOf(old), 1);
      pairs.push([old, body]);
      break;
    }
  }
  return pairs;
}
