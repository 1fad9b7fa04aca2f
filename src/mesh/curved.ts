// Measures of curved triangles. A triangle with `bulges` is the quadratic patch through its corners and the true middles
// of its edges: with barycentric weights w, each edge from corner i to j moves a point by 4 w[i] w[j] times its bulge.
import type { Box } from "../math/bounds.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import type { MeshGeometry } from "./geometry.js";
import { transformPoints } from "./measure.js";

/** Measures of a curved surface are right to this fraction. */
export const CURVED_ACCURACY = 1e-3;

/** The point at (s, t) is `start + s S + t T + s² SS + s t ST + t² TT`, for s, t >= 0 and s + t <= 1. */
export type QuadraticPatch = readonly [start: Vec3, S: Vec3, T: Vec3, SS: Vec3, ST: Vec3, TT: Vec3];

export function quadraticPatchOf([a, b, c]: readonly Vec3[], [ab, bc, ca]: readonly Vec3[]): QuadraticPatch {
  const [S, T] = [vec3.addScaled(vec3.subtract(b, a), ab, 4), vec3.addScaled(vec3.subtract(c, a), ca, 4)];
  return [a, S, T, vec3.scale(ab, -4), vec3.scale(vec3.subtract(bc, vec3.add(ab, ca)), 4), vec3.scale(ca, -4)];
}

export function pointOn([start, S, T, SS, ST, TT]: QuadraticPatch, s: number, t: number): Vec3 {
  const along = (k: number): number => start[k] + s * (S[k] + s * SS[k] + t * ST[k]) + t * (T[k] + t * TT[k]);
  return [along(0), along(1), along(2)];
}

/** The derivatives by s and by t. */
export function tangentsOn([, S, T, SS, ST, TT]: QuadraticPatch, s: number, t: number): [Vec3, Vec3] {
  return [vec3.addScaled(vec3.addScaled(S, SS, 2 * s), ST, t), vec3.addScaled(vec3.addScaled(T, TT, 2 * t), ST, s)];
}

/** Visits the corners and the bulges of each triangle that has a vertex that `matters`, after a transform. */
export function forEachCurved(
  mesh: MeshGeometry,
  place: Mat4,
  visit: (corners: Vec3[], bulges: Vec3[], vertices: Uint32Array) => void,
  matters: (vertex: number) => boolean = () => true,
): void {
  const { positions, indices, origin, bulges } = mesh;
  const matrix = mat4.multiply(place, mat4.translation(origin));
  for (let at = 0; bulges && at < indices.length; at += 3) {
    if (!matters(indices[at]) && !matters(indices[at + 1]) && !matters(indices[at + 2])) continue;
    const corners = [at, at + 1, at + 2];
    visit(
      corners.map((corner) => mat4.transformPoint(matrix, vec3.at(positions, indices[corner]))),
      corners.map((corner) => mat4.transformDirection(matrix, vec3.at(bulges, corner))),
      indices.subarray(at, at + 3),
    );
  }
}

/** A rule of quadrature that is exact for quadratics. */
const NODES = [
  [1 / 6, 1 / 6],
  [2 / 3, 1 / 6],
  [1 / 6, 2 / 3],
];

export function curvedArea(mesh: MeshGeometry, place: Mat4): number {
  let area = 0;
  forEachCurved(mesh, place, (corners, bulges) => {
    const patch = quadraticPatchOf(corners, bulges);
    const facing = vec3.cross(vec3.subtract(corners[1], corners[0]), vec3.subtract(corners[2], corners[0]));
    for (const [s, t] of NODES) {
      const normal = vec3.cross(...tangentsOn(patch, s, t));
      // Beside a hole, an edge can bulge right across a thin triangle, which then takes area from its neighbour.
      area += ((vec3.dot(normal, facing) < 0 ? -1 : 1) * vec3.length(normal)) / 6;
    }
  });
  return area;
}

/** Widens the box of a mesh's vertices to hold what bulges between them. */
export function curvedBounds(mesh: MeshGeometry, place: Mat4, box: Box): Box {
  const { positions, origin, bulges: all } = mesh;
  if (!all) return box;
  const [min, max] = [[...box.min], [...box.max]];
  let most = 0;
  for (let at = 0; at < all.length; at++) most = Math.max(most, Math.abs(all[at]));
  const margin = 3 * most * mat4.maxStretch(place);
  const points = transformPoints(Float64Array.from(positions), mat4.multiply(place, mat4.translation(origin)));
  const isNearSide = (vertex: number): boolean => {
    for (let k = 0; k < 3; k++)
      if (points[3 * vertex + k] - margin < min[k] || points[3 * vertex + k] + margin > max[k]) return true;
    return false;
  };
  const widen = (corners: Vec3[], bulges: Vec3[]): void => {
    for (let k = 0; k < 3; k++) {
      const reach = Math.abs(bulges[0][k]) + Math.abs(bulges[1][k]) + Math.abs(bulges[2][k]);
      if (corners.every((corner) => corner[k] - reach >= min[k] && corner[k] + reach <= max[k])) continue;
      const patch = quadraticPatchOf(corners, bulges);
      const [, S, T, SS, ST, TT] = patch.map((term) => term[k]);
      const [determinant, across] = [4 * SS * TT - ST * ST, (T - S + 2 * TT - ST) / (2 * (SS - ST + TT))];
      // Where the coordinate is stationary: along each edge, and within.
      for (const [s, t] of [
        [-S / (2 * SS), 0],
        [0, -T / (2 * TT)],
        [across, 1 - across],
        [(ST * T - 2 * TT * S) / determinant, (ST * S - 2 * SS * T) / determinant],
      ]) {
        if (!(s >= 0 && t >= 0 && t <= 1 - s)) continue;
        const value = pointOn(patch, s, t)[k];
        [min[k], max[k]] = [Math.min(min[k], value), Math.max(max[k], value)];
      }
    }
  };
  forEachCurved(mesh, place, widen, isNearSide);
  return { min: vec3.at(min, 0), max: vec3.at(max, 0) };
}

/**
 * Flat triangles that enclose as much as the curved ones. Each curved edge is split at 4/3 of its bulge, since a
 * parabola's segment has 4/3 of the area of the triangle within it.
 */
export function withEqualVolume(mesh: MeshGeometry): MeshGeometry {
  const { positions, indices, bulges } = mesh;
  if (!bulges) return mesh;
  const [points, corners]: number[][] = [Array.from(positions), []];
  for (let at = 0; at < indices.length; at += 3) {
    const own = indices.subarray(at, at + 3);
    const middles = [0, 1, 2].map((edge) => {
      const bulge = vec3.at(bulges, at + edge);
      if (vec3.equals(bulge, vec3.ZERO)) return -1;
      const sum = vec3.add(vec3.at(positions, own[edge]), vec3.at(positions, own[(edge + 1) % 3]));
      return points.push(...vec3.addScaled(vec3.scale(sum, 0.5), bulge, 4 / 3)) / 3 - 1;
    });
    const split = middles.filter((middle) => middle >= 0).length;
    // Turned so that the edges that are split come first.
    const turn = Math.max(
      0,
      middles.findIndex((middle, edge) => middle >= 0 && middles[(edge + 2) % 3] < 0),
    );
    const [[a, b, c], [ab, bc, ca]] = [own, middles].map((list) => [0, 1, 2].map((k) => list[(turn + k) % 3]));
    if (split === 0) corners.push(a, b, c);
    else if (split === 1) corners.push(a, ab, c, ab, b, c);
    else corners.push(ab, b, bc, ...(split === 2 ? [a, ab, c, ab, bc, c] : [a, ab, ca, bc, c, ca, ab, bc, ca]));
  }
  const used = new Uint8Array(points.length / 3).fill(1);
  return { ...mesh, positions: Float32Array.from(points), indices: Uint32Array.from(corners), used, bulges: undefined };
}
