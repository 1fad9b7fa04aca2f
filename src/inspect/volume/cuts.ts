// Finds the lines along which triangles pass through each other.
import * as vec3 from "../../math/vec3.js";
import type { Bvh } from "../../mesh/bvh/bvh.js";
import { forEachClosePair } from "../../mesh/bvh/pairs.js";
import { areaVector, type Triangles } from "../../mesh/measure.js";
import { hash } from "../../mesh/weld.js";
import type { Budget } from "./budget.js";

/** As fractions of a shell's size: how far it moves as a whole, and how far each vertex moves besides. */
const [SHIFT, SHAKE] = [2e-9, 1e-10];

/**
 * Moves a shell by far less than float32 can tell, and far more than doubles can. Flush faces and edges that just meet
 * are the rule in CAD; after the nudge every two triangles clearly cross or clearly miss, and the volume is as good as
 * unchanged. Each shell needs a `seed` of its own.
 */
export function nudge(points: Float64Array, size: number, seed: number): void {
  const noise = (a: number, b: number): number => hash(seed + 1, a + 1, b + 1) / 2 ** 31;
  for (let axis = 0; axis < 3; axis++) {
    const shift = SHIFT * size * noise(axis, 0);
    for (let at = axis; at < points.length; at += 3) points[at] += shift + SHAKE * size * noise(at, 1);
  }
}

/** A ray runs nearly along an axis, where it meets few boxes, but not quite, or it would graze the edges of a grid. */
export const ASKEW = vec3.normalize([1, 0.0013, 0.0029]);

/** For each triangle that others pass through, the two ends of each line where one does. */
export type TriangleCuts = Map<number, number[]>;

/** What testing two triangles and keeping a cut cost, in the budget's steps. */
const [TEST_STEPS, CUT_STEPS] = [4, 100];

/**
 * Among nudged triangles that are in different groups. `bvh` may be over a turned copy of the `triangles`. It stops once
 * `enough` of them are cut.
 */
export function findCuts(
  bvh: Bvh,
  groups: ArrayLike<number>,
  budget: Budget,
  triangles = bvh.triangles,
  enough = Infinity,
): TriangleCuts {
  const cuts: TriangleCuts = new Map();
  let charged = bvh.visits;
  forEachClosePair(bvh, {
    groups,
    gap: 0,
    visit: (one, other) => budget.spend(cutEachOther(triangles, one, other, cuts) ? CUT_STEPS : TEST_STEPS),
    goesOn() {
      budget.spend(bvh.visits - charged);
      charged = bvh.visits;
      return cuts.size < enough;
    },
  });
  return cuts;
}

const [line, otherLine] = [new Float64Array(6), new Float64Array(6)];
const [normal, heights] = [new Float64Array(3), new Float64Array(3)];

/** Each triangle meets the other's plane in a stretch of the same line. The cut is what the two stretches share. */
function cutEachOther(triangles: Triangles, one: number, other: number, cuts: TriangleCuts): boolean {
  if (!meetPlane(triangles, one, other, line) || !meetPlane(triangles, other, one, otherLine)) return false;
  let [squared, start, end] = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const step = line[axis + 3] - line[axis];
    squared += step * step;
    start += step * (otherLine[axis] - line[axis]);
    end += step * (otherLine[axis + 3] - line[axis]);
  }
  const from = Math.max(0, Math.min(start, end)) / squared;
  const to = Math.min(squared, Math.max(start, end)) / squared;
  if (!(from < to)) return false;
  addCut(cuts, one, from, to);
  addCut(cuts, other, from, to);
  return true;
}

function addCut(cuts: TriangleCuts, triangle: number, from: number, to: number): void {
  const ends = cuts.get(triangle) ?? [];
  for (const along of [from, to]) {
    for (let axis = 0; axis < 3; axis++) ends.push(line[axis] + along * (line[axis + 3] - line[axis]));
  }
  cuts.set(triangle, ends);
}

/** Along `normal`, over the plane of three vertices. One of those is in the plane, whatever rounding says. */
function heightOver(points: Float64Array, vertex: number, a: number, b: number, c: number): number {
  if (vertex === a || vertex === b || vertex === c) return 0;
  return (
    normal[0] * (points[3 * vertex] - points[3 * a]) +
    normal[1] * (points[3 * vertex + 1] - points[3 * a + 1]) +
    normal[2] * (points[3 * vertex + 2] - points[3 * a + 2])
  );
}

/** If a triangle has corners on both sides of another's plane, writes the two points where its outline meets it. */
function meetPlane(triangles: Triangles, triangle: number, plane: number, out: Float64Array): boolean {
  const { points, corners } = triangles;
  const a = corners[3 * plane];
  const b = corners[3 * plane + 1];
  const c = corners[3 * plane + 2];
  areaVector(triangles, plane, normal);
  const first = heightOver(points, corners[3 * triangle], a, b, c);
  const second = heightOver(points, corners[3 * triangle + 1], a, b, c);
  const third = heightOver(points, corners[3 * triangle + 2], a, b, c);
  if ((first >= 0 && second >= 0 && third >= 0) || (first <= 0 && second <= 0 && third <= 0)) return false;
  heights[0] = first;
  heights[1] = second;
  heights[2] = third;
  for (let corner = 0, at = 0; corner < 3; corner++) {
    const next = (corner + 1) % 3;
    if (heights[corner] !== 0 && Math.sign(heights[corner]) !== -Math.sign(heights[next])) continue;
    const along = heights[corner] / (heights[corner] - heights[next]);
    const from = 3 * corners[3 * triangle + corner];
    const to = 3 * corners[3 * triangle + next];
    for (let axis = 0; axis < 3; axis++)
      out[at++] = points[from + axis] + along * (points[to + axis] - points[from + axis]);
  }
  return true;
}
