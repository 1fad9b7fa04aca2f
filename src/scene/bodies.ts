import { type Box, boxOfPoints, transformBox } from "../math/bounds.js";
import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { nextCorner, triangleOf } from "../mesh/edges.js";
import { type MeshGeometry, surfacesOf } from "../mesh/geometry.js";
import { longestEdge, transformPoints } from "../mesh/measure.js";
import { facesOf, findTopology, type MeshTopology } from "../mesh/topology/index.js";
import { NEVER_SHUT } from "../mesh/topology/seams.js";
import { reverseWinding } from "../mesh/topology/shells.js";
import type { Instances } from "./instances.js";

/** How a mesh's triangles join, and the matrices that take its points into the world. */
export interface Body extends MeshTopology {
  readonly places: readonly Mat4[];
  /** Those of further copies, each of which is on one of the same spots. */
  readonly repeatedPlaces: readonly Mat4[];
  /** How many it was made from. */
  readonly triangles: number;
}

/** Meshes that are alike make one body, and two copies on one spot are one. */
export function bodiesOf(instances: readonly Instances[]): Body[] {
  const distinct: { mesh: MeshGeometry; places: Map<string, Mat4>; repeatedPlaces: Mat4[] }[] = [];
  const lastAlike = new Map<string, (typeof distinct)[number]>();
  for (const { mesh, places } of surfacesOf(instances)) {
    if (mesh.indices.length === 0) continue;
    const key = `${mesh.indices.length} ${mesh.radius}`;
    let entry = lastAlike.get(key);
    if (!entry || !areEqual(entry.mesh.indices, mesh.indices) || !areEqual(entry.mesh.positions, mesh.positions)) {
      entry = { mesh, places: new Map(), repeatedPlaces: [] };
      distinct.push(entry);
      lastAlike.set(key, entry);
    }
    for (const place of places) {
      const matrix = mat4.multiply(place, mat4.translation(mesh.origin));
      if (entry.places.has(matrix.join())) entry.repeatedPlaces.push(matrix);
      else entry.places.set(matrix.join(), matrix);
    }
  }
  return distinct.map(({ mesh, places, repeatedPlaces }) => {
    const triangles = mesh.indices.length / 3;
    return { ...findTopology(facesOf(mesh)), places: [...places.values()], repeatedPlaces, triangles };
  });
}

function areEqual(one: ArrayLike<number>, other: ArrayLike<number>): boolean {
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return true;
}

/** Joining writes each instance out, so it may add only this many triangles to those that are stored. */
const MOST_ADDED = 2_000_000;

/** Open bodies as one, since a solid is often split among meshes by material. Undefined if that would be too large. */
export function joinBodies(bodies: readonly Body[]): readonly Body[] | undefined {
  const pieces = bodies.flatMap(({ patches, places }) => places.map((matrix) => ({ faces: patches.faces, matrix })));
  if (pieces.length < 2) return bodies;
  const triangles = pieces.reduce((sum, { faces }) => sum + faces.weights.length, 0);
  if (triangles - bodies.reduce((sum, { patches }) => sum + patches.faces.weights.length, 0) > MOST_ADDED)
    return undefined;

  const origin = mat4.column(pieces[0].matrix, 3);
  const recenter = mat4.translation(vec3.scale(origin, -1));
  const points = new Float64Array(pieces.reduce((sum, { faces }) => sum + faces.points.length, 0));
  const [corners, weights] = [new Uint32Array(3 * triangles), new Int32Array(triangles)];
  let [firstVertex, firstFace, rounding] = [0, 0, 0];
  for (const { faces, matrix } of pieces) {
    points.set(transformPoints(faces.points, mat4.multiply(recenter, matrix)), 3 * firstVertex);
    const own = corners.subarray(3 * firstFace, 3 * firstFace + faces.corners.length);
    for (let at = 0; at < own.length; at++) own[at] = firstVertex + faces.corners[at];
    if (mat4.determinant(matrix) < 0) reverseWinding(own);
    weights.set(faces.weights, firstFace);
    firstVertex += faces.points.length / 3;
    firstFace += faces.weights.length;
    rounding = Math.max(rounding, faces.rounding * mat4.maxStretch(matrix));
  }
  const topology = findTopology({ points, corners, weights, origin, rounding });
  return [{ ...topology, places: [mat4.translation(origin)], repeatedPlaces: [], triangles }];
}

/** How many rims are tried. One is usually enough. */
const RIMS_TRIED = 8;

/** True if some rim is seen to have no other instance's rim near it, so that joining the bodies could not close it. */
export function hasLoneRim(bodies: readonly Body[]): boolean {
  const pieces = bodies.flatMap((body) => {
    const { faces } = body.patches;
    const box = boxOfPoints(faces.points);
    const longest = body.rims.reduce((most, edge) => Math.max(most, longestEdge(faces, triangleOf(edge))), 0);
    return body.places.map((matrix) => {
      return {
        body,
        matrix,
        box: transformBox(matrix, box),
        slack: 2 * NEVER_SHUT * longest * mat4.maxStretch(matrix),
      };
    });
  });
  for (let tried = 0; tried < RIMS_TRIED && pieces.length > 0; tried++) {
    const piece = pieces[Math.floor((tried * pieces.length) / RIMS_TRIED)];
    const { rims } = piece.body;
    const middle = vec3.lerp(
      ...endsOf(piece.body, rims[Math.floor((tried * rims.length) / RIMS_TRIED)], piece.matrix),
      0.5,
    );
    const isMet = pieces.some((other) => {
      const slack = Math.max(piece.slack, other.slack);
      const passesNear = (edge: number): boolean =>
        distanceToSegment(middle, ...endsOf(other.body, edge, other.matrix)) <= slack;
      return other !== piece && isNearBox(middle, other.box, slack) && other.body.rims.some(passesNear);
    });
    if (!isMet) return true;
  }
  return false;
}

/** Where a half-edge starts and ends, in the world. */
export function endsOf({ patches: { faces } }: Body, edge: number, matrix: Mat4): [Vec3, Vec3] {
  const place = (corner: number): Vec3 => mat4.transformPoint(matrix, vec3.at(faces.points, faces.corners[corner]));
  return [place(edge), place(nextCorner(edge))];
}

const isNearBox = (point: Vec3, { min, max }: Box, slack: number): boolean =>
  point.every((value, axis) => value >= min[axis] - slack && value <= max[axis] + slack);

function distanceToSegment(point: Vec3, from: Vec3, to: Vec3): number {
  const step = vec3.subtract(to, from);
  const along = vec3.dot(vec3.subtract(point, from), step) / (vec3.dot(step, step) || 1);
  return vec3.distance(point, vec3.addScaled(from, step, Math.max(0, Math.min(1, along))));
}
