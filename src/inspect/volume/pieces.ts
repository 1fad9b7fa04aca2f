// Divides shells into pieces that no cut crosses. All of one piece is inside the same shells.
import { findEdges, floodFill, triangleOf } from "../../mesh/edges.js";
import { areaVector, type Triangles } from "../../mesh/measure.js";
import { hash } from "../../mesh/weld.js";
import type { Budget } from "./budget.js";
import type { TriangleCuts } from "./cuts.js";
import { addCone, MOMENTS } from "./distribution.js";

export interface SurfacePiece {
  /** A point well within the piece, and the triangle that it is on. */
  readonly point: Float64Array;
  readonly triangle: number;
  /** As `addCone` writes them. */
  readonly moments: Float64Array;
}

/** Within a triangle, as a fraction of its sides, lines closer than this are one. */
const HAIR = 3e-8;

/** The piece that `visit` is given is only good during the call. */
export function forEachPiece(
  triangles: Triangles,
  cuts: TriangleCuts,
  budget: Budget,
  visit: (piece: SurfacePiece) => void,
): void {
  const { points, corners } = triangles;
  const piece = { point: new Float64Array(3), triangle: 0, moments: new Float64Array(MOMENTS) };
  const place = (triangle: number, s: number, t: number, out: Float64Array, at: number): void => {
    for (let axis = 0; axis < 3; axis++) {
      const start = points[3 * corners[3 * triangle] + axis];
      const alongS = points[3 * corners[3 * triangle + 1] + axis] - start;
      out[at + axis] = start + s * alongS + t * (points[3 * corners[3 * triangle + 2] + axis] - start);
    }
  };
  const visitAt = (triangle: number, s: number, t: number): void => {
    place(triangle, s, t, piece.point, 0);
    piece.triangle = triangle;
    visit(piece);
    piece.moments.fill(0);
  };

  const isCut = new Uint8Array(corners.length / 3);
  for (const [triangle, ends] of cuts) {
    isCut[triangle] = 1;
    splitPolygon([0, 0, 1, 0, 0, 1], toBarycentric(triangles, triangle, ends), budget, (polygon, s, t) => {
      place(triangle, polygon[0], polygon[1], fan, 0);
      for (let at = 2; at < polygon.length; at += 2) {
        fan.copyWithin(3, 6);
        place(triangle, polygon[at], polygon[at + 1], fan, 6);
        if (at > 2) addCone(fan, 0, 3, 6, piece.moments);
      }
      visitAt(triangle, s, t);
    });
  }

  // Triangles with no cut make one piece with their neighbours that have none. Faces with weights need not agree on their
  // winding, and a piece has one front.
  const { members, starts } = floodFill(
    findEdges(corners, points.length / 3).around,
    (edge, mate, seed) => corners[mate] !== corners[edge] && !isCut[seed] && !isCut[triangleOf(mate)],
  );
  for (let region = 0; region + 1 < starts.length; region++) {
    let [largest, mostArea] = [members[starts[region]], 0];
    if (isCut[largest]) continue;
    for (let at = starts[region]; at < starts[region + 1]; at++) {
      const first = 3 * members[at];
      const area = addCone(points, 3 * corners[first], 3 * corners[first + 1], 3 * corners[first + 2], piece.moments);
      if (area > mostArea) [largest, mostArea] = [members[at], area];
    }
    visitAt(largest, 0.31, 0.37);
  }
}

const [vector, fan] = [new Float64Array(3), new Float64Array(9)];

export function largestAxis(vector: Float64Array): number {
  const [x, y, z] = [Math.abs(vector[0]), Math.abs(vector[1]), Math.abs(vector[2])];
  return x >= y && x >= z ? 0 : y >= z ? 1 : 2;
}

/** Each point as s and t: how far it is along the triangle's edges from its first corner to its second and its third. */
function toBarycentric(triangles: Triangles, triangle: number, ends: number[]): number[] {
  const { points, corners } = triangles;
  areaVector(triangles, triangle, vector);
  const axis = largestAxis(vector);
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const [a, b, c] = [3 * corners[3 * triangle], 3 * corners[3 * triangle + 1], 3 * corners[3 * triangle + 2]];
  const flat: number[] = [];
  for (let at = 0; at < ends.length; at += 3) {
    const [x, y] = [ends[at + u] - points[a + u], ends[at + v] - points[a + v]];
    flat.push(
      (x * (points[c + v] - points[a + v]) - y * (points[c + u] - points[a + u])) / (2 * vector[axis]),
      (y * (points[b + u] - points[a + u]) - x * (points[b + v] - points[a + v])) / (2 * vector[axis]),
    );
  }
  return flat;
}

/** What a piece costs, apart from its rays, in the budget's steps. */
const PIECE_STEPS = 100;

/**
 * A binary space partition of a convex polygon by the lines of the cuts, each of which is four numbers. Visits each
 * leaf with its centroid.
 */
function splitPolygon(
  whole: number[],
  allCuts: number[],
  budget: Budget,
  visit: (polygon: number[], s: number, t: number) => void,
): void {
  const waiting = [[whole, allCuts]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [polygon, cuts] = next;
    budget.spend(PIECE_STEPS + cuts.length);
    if (cuts.length === 0) {
      visitLeaf(polygon, visit);
      continue;
    }
    // One at random, since cuts come in order along a curve, and taking them so would peel off one at a time.
    const chosen = 4 * ((hash(cuts.length, polygon.length, 1) >>> 0) % (cuts.length / 4));
    const [s, t, endS, endT] = cuts.splice(chosen, 4);
    const length = Math.sqrt((endS - s) ** 2 + (endT - t) ** 2);
    if (!(length > HAIR)) {
      waiting.push(next);
      continue;
    }
    for (const sign of [1, -1]) {
      const [a, b] = [(sign * (t - endT)) / length, (sign * (endS - s)) / length];
      const half = clipPolygon(polygon, a, b, a * s + b * t);
      if (half.length >= 6) waiting.push([half, clipCuts(cuts, a, b, a * s + b * t)]);
    }
  }
}

/** What has `a * s + b * t` above `level`. */
function clipPolygon(polygon: number[], a: number, b: number, level: number): number[] {
  const kept: number[] = [];
  for (let at = 0; at < polygon.length; at += 2) {
    const next = (at + 2) % polygon.length;
    const height = a * polygon[at] + b * polygon[at + 1] - level;
    const nextHeight = a * polygon[next] + b * polygon[next + 1] - level;
    if (height > 0) kept.push(polygon[at], polygon[at + 1]);
    if (height > 0 !== nextHeight > 0) pushBetween(polygon, at, next, height / (height - nextHeight), kept);
  }
  return kept;
}

function clipCuts(cuts: number[], a: number, b: number, level: number): number[] {
  const kept: number[] = [];
  for (let at = 0; at < cuts.length; at += 4) {
    const start = a * cuts[at] + b * cuts[at + 1] - level;
    const end = a * cuts[at + 2] + b * cuts[at + 3] - level;
    if (Math.max(start, end) <= HAIR) continue;
    pushBetween(cuts, at, at + 2, start < 0 ? start / (start - end) : 0, kept);
    pushBetween(cuts, at, at + 2, end < 0 ? start / (start - end) : 1, kept);
  }
  return kept;
}

function pushBetween(flat: number[], from: number, to: number, along: number, out: number[]): void {
  out.push(flat[from] + along * (flat[to] - flat[from]), flat[from + 1] + along * (flat[to + 1] - flat[from + 1]));
}

function visitLeaf(polygon: number[], visit: (polygon: number[], s: number, t: number) => void): void {
  const [s, t] = polygon;
  let [fraction, sumS, sumT] = [0, 0, 0];
  for (let at = 2; at + 2 < polygon.length; at += 2) {
    const part = (polygon[at] - s) * (polygon[at + 3] - t) - (polygon[at + 1] - t) * (polygon[at + 2] - s);
    fraction += part;
    sumS += part * (s + polygon[at] + polygon[at + 2]);
    sumT += part * (t + polygon[at + 1] + polygon[at + 3]);
  }
  if (fraction > HAIR / 1000) visit(polygon, sumS / (3 * fraction), sumT / (3 * fraction));
}
