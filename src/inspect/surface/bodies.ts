import { boxOfPoints, separation, transformBox } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Memos } from "../../memo/memo.js";
import { Compactor, gather, type NumberArray, primitivesByPart } from "../../mesh/compact.js";
import { nextCorner, triangleOf } from "../../mesh/edges.js";
import { type MeshGeometry, surfacesOf } from "../../mesh/geometry.js";
import { longestEdge, writeOut } from "../../mesh/measure.js";
import type { WeightedFaces } from "../../mesh/topology/faces.js";
import { facesOf, findTopology, type MeshTopology } from "../../mesh/topology/index.js";
import { NEVER_SHUT } from "../../mesh/topology/seams.js";
import type { Instances } from "../../scene/instances.js";

/** How a mesh's triangles join, and the matrices that take its points into the world. */
export interface Body extends MeshTopology {
  readonly places: readonly Mat4[];
  /** Those of further copies, each of which is on one of the same spots. */
  readonly repeatedPlaces: readonly Mat4[];
  /** How many it was made from. */
  readonly triangles: number;
  /** Those that `bodiesOf` made it from. */
  readonly instances?: readonly Instances[];
}

/** Meshes that are alike make one body, and two copies on one spot are one. */
export function bodiesOf(instances: readonly Instances[]): Body[] {
  const distinct: { mesh: MeshGeometry; places: Map<string, Mat4>; repeatedPlaces: Mat4[]; all: Instances[] }[] = [];
  const lastAlike = new Map<string, (typeof distinct)[number]>();
  for (const { mesh, places } of surfacesOf(instances)) {
    if (mesh.indices.length === 0) continue;
    const key = `${mesh.indices.length} ${mesh.radius}`;
    let entry = lastAlike.get(key);
    if (!entry || !areEqual(entry.mesh.indices, mesh.indices) || !areEqual(entry.mesh.positions, mesh.positions)) {
      entry = { mesh, places: new Map(), repeatedPlaces: [], all: [] };
      distinct.push(entry);
      lastAlike.set(key, entry);
    }
    entry.all.push({ mesh, places });
    for (const place of places) {
      const matrix = mat4.multiply(place, mat4.translation(mesh.origin));
      if (entry.places.has(matrix.join())) entry.repeatedPlaces.push(matrix);
      else entry.places.set(matrix.join(), matrix);
    }
  }
  return distinct.map(({ mesh, places, repeatedPlaces, all }) => ({
    ...bodyOf(facesOf(mesh), [...places.values()], repeatedPlaces),
    instances: all,
  }));
}

export function bodyOf(faces: WeightedFaces, places: readonly Mat4[], repeatedPlaces: readonly Mat4[] = []): Body {
  return { places, repeatedPlaces, triangles: faces.weights.length, ...findTopology(faces) };
}

/** Each part's faces, with only its own vertices. `parts` has the part that each face is in. */
export function* facesByPart(whole: WeightedFaces, parts: Uint32Array | undefined): Generator<WeightedFaces> {
  if (!parts) return yield whole;
  const compactor = new Compactor();
  for (const faces of primitivesByPart(parts, 1 + parts.reduce((most, part) => Math.max(most, part), 0))) {
    const { points, corners, sources } = compactor.compact({ ...whole, corners: gather(whole.corners, 3, faces) });
    yield { ...whole, points, corners, sources, weights: gather(whole.weights, 1, faces) };
  }
}

export const isOpen = ({ rims }: Body): boolean => rims.length > 0;

export const areEqual = (one: NumberArray, other: NumberArray): boolean =>
  one.length === other.length && one.every((value, at) => value === other[at]);

/** Joining writes each instance out, so it may add only this many triangles to those that are stored. */
const MOST_ADDED = 2_000_000;

const joined = new Memos<readonly Body[], readonly Body[] | undefined>();

/** With the open bodies made one, since a solid is often split among meshes by material. Undefined if that is too large. */
export function joinOpen(bodies: readonly Body[]): readonly Body[] | undefined {
  return joined.of(bodies, [], () => {
    const open = bodies.filter(isOpen);
    const copies = open.flatMap(({ patches, places }) =>
      places.map((matrix) => ({ triangles: patches.faces, matrix })),
    );
    if (copies.length < 2) return bodies;
    const count = copies.reduce((sum, { triangles }) => sum + triangles.weights.length, 0);
    if (open.reduce((added, { patches }) => added - patches.faces.weights.length, count) > MOST_ADDED) return undefined;
    const [origin, weights] = [mat4.column(copies[0].matrix, 3), new Int32Array(count)];
    let [first, rounding] = [0, 0];
    for (const { triangles, matrix } of copies) {
      weights.set(triangles.weights, first);
      first += triangles.weights.length;
      rounding = Math.max(rounding, triangles.rounding * mat4.maxStretch(matrix));
    }
    const whole = bodyOf({ ...writeOut(copies, origin), weights, origin, rounding }, [mat4.translation(origin)]);
    return [...bodies.filter((body) => !isOpen(body)), whole];
  });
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
      ...endsOfEdge(piece.body, rims[Math.floor((tried * rims.length) / RIMS_TRIED)], piece.matrix),
      0.5,
    );
    const spot = { min: middle, max: middle };
    const isMet = pieces.some((other) => {
      const slack = Math.max(piece.slack, other.slack);
      const passesNear = (edge: number): boolean =>
        distanceToSegment(middle, ...endsOfEdge(other.body, edge, other.matrix)) <= slack;
      return other !== piece && separation(spot, other.box) <= slack && other.body.rims.some(passesNear);
    });
    if (!isMet) return true;
  }
  return false;
}

/** Where a half-edge starts and ends, in the world. */
export function endsOfEdge({ patches: { faces } }: Body, edge: number, matrix: Mat4): [Vec3, Vec3] {
  const place = (corner: number): Vec3 => mat4.transformPoint(matrix, vec3.at(faces.points, faces.corners[corner]));
  return [place(edge), place(nextCorner(edge))];
}

function distanceToSegment(point: Vec3, from: Vec3, to: Vec3): number {
  const step = vec3.subtract(to, from);
  const along = vec3.dot(vec3.subtract(point, from), step) / (vec3.dot(step, step) || 1);
  return vec3.distance(point, vec3.addScaled(from, step, Math.max(0, Math.min(1, along))));
}
