// The closed surfaces of a model. Only they have an inside that a section can bare.
import { boxOfPoints, sizeOf } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import { triangleOf } from "../../mesh/edges.js";
import { geometryOf, type MeshGeometry } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import { findTopology } from "../../mesh/topology/index.js";
import { frontOf, patchOf, reverseOf } from "../../mesh/topology/patches.js";
import { withCracksFilled } from "./cracks.js";

/** Closed shells that share one list of vertices. */
export interface Body {
  /** Three vertices for each face, wound alike within a shell. */
  readonly shells: readonly Uint32Array[];
  /** For each vertex: which of the meshes it is from, and a corner of that mesh that has it. */
  readonly meshes: Uint32Array;
  readonly corners: Uint32Array;
}

/** As much of a mesh as finding bodies needs. It is plain data, so it can be sent to another thread. */
export interface PartedGeometry extends MeshGeometry {
  /** The part that each triangle belongs to. */
  readonly parts: ArrayLike<number> | undefined;
}

export const partedGeometryOf = (mesh: Mesh): PartedGeometry => ({
  ...geometryOf(mesh),
  parts: mesh.attributes.parts?.indices,
});

/** Some triangles of one of the meshes. */
interface Selection {
  readonly mesh: number;
  readonly triangles: number[];
}

/** In radii of the body. */
const WIDEST_CRACK = 0.003;

/** By the first of the meshes, which may be the first of several groups. */
const known = new WeakMap<Mesh, { meshes: readonly Mesh[]; bodies: readonly Body[] }[]>();

export function knownBodies(meshes: readonly Mesh[]): readonly Body[] | undefined {
  const isSame = (others: readonly Mesh[]): boolean =>
    others.length === meshes.length && meshes.every((mesh, at) => mesh === others[at]);
  return known.get(meshes[0])?.find((found) => isSame(found.meshes))?.bodies;
}

export function keepBodies(meshes: readonly Mesh[], bodies: readonly Body[]): readonly Body[] {
  if (!known.get(meshes[0])?.push({ meshes, bodies })) known.set(meshes[0], [{ meshes, bodies }]);
  return bodies;
}

export const bodiesOf = (meshes: readonly Mesh[]): readonly Body[] =>
  knownBodies(meshes) ?? keepBodies(meshes, findBodies(meshes.map(partedGeometryOf)));

/**
 * The meshes lie in one space, and may be one thing that a file has split by its materials. Each named part that is
 * closed is a body of its own. The rest are tried together, since some files name every face.
 */
export function findBodies(meshes: readonly PartedGeometry[]): Body[] {
  const numbers = meshes.map(({ used }) => new Int32Array(used.length).fill(-1));
  const selections = meshes.flatMap(selectionsOf);
  const alone = selections.map((selection) => closedShells(meshes, [selection], numbers));
  const open = selections.filter((_, index) => !alone[index].isWhole);
  const tried =
    open.length < 2 ? alone : [...alone.filter(({ isWhole }) => isWhole), closedShells(meshes, open, numbers)];
  return tried.filter(({ shells }) => shells.length > 0);
}

/** In the order of the parts. */
function selectionsOf({ indices, parts }: PartedGeometry, mesh: number): Selection[] {
  const selections: Selection[] = [];
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    const part = parts?.[triangle] ?? 0;
    selections[part] ??= { mesh, triangles: [] };
    selections[part].triangles.push(triangle);
  }
  return Object.values(selections);
}

function closedShells(
  meshes: readonly MeshGeometry[],
  selections: readonly Selection[],
  numbers: readonly Int32Array[],
): Body & { isWhole: boolean } {
  const { faces, ...sources } = gather(meshes, selections, numbers);
  const found = findTopology(faces);
  const filled = withCracksFilled(
    found.patches.faces,
    (WIDEST_CRACK * vec3.length(sizeOf(boxOfPoints(faces.points)))) / 2,
  );
  const { patches, rims } = filled === found.patches.faces ? found : findTopology(filled);
  const open = new Set(rims.map((edge) => patchOf(patches.sides[triangleOf(edge)])));
  const shells: Uint32Array[] = [];
  const joined: number[] = [];
  for (let patch = 0; patch < patches.count; patch++) {
    if (open.has(patch)) continue;
    const front = frontOf(patch);
    // Where two bodies touch, the copies of their common wall face opposite ways and cancel.
    const facing = patches.isBounded[patch] ? Math.round(patches.weightOf(front)) : patches.facingOf(front) || 1;
    const side = facing > 0 ? front : reverseOf(front);
    if (!patches.isBounded[patch]) shells.push(patches.trianglesOf([side]).corners);
    else if (facing !== 0) joined.push(side);
  }
  if (joined.length > 0) shells.push(patches.trianglesOf(joined).corners);
  return { ...sources, shells, isWhole: rims.length === 0 };
}

/** Numbers just the vertices that are used. `numbers` is all -1 before and after. */
function gather(all: readonly MeshGeometry[], selections: readonly Selection[], numbers: readonly Int32Array[]) {
  const { origin } = all[selections[0].mesh];
  const [meshes, corners]: number[][] = [[], []];
  const faceCorners = new Uint32Array(3 * selections.reduce((sum, { triangles }) => sum + triangles.length, 0));
  let [at, rounding] = [0, 0];
  for (const { mesh, triangles } of selections) {
    const { indices, radius, positions } = all[mesh];
    if (positions instanceof Float32Array) rounding = Math.max(rounding, radius * 2 ** -23);
    for (let step = 0; step < 3 * triangles.length; step++) {
      const corner = 3 * triangles[triangleOf(step)] + (step % 3);
      if (numbers[mesh][indices[corner]] < 0) {
        numbers[mesh][indices[corner]] = corners.push(corner) - 1;
        meshes.push(mesh);
      }
      faceCorners[at++] = numbers[mesh][indices[corner]];
    }
  }
  const geometries = all.map((mesh) => ({ ...mesh, shift: vec3.subtract(mesh.origin, origin) }));
  const points = new Float64Array(3 * corners.length);
  for (let vertex = 0; vertex < corners.length; vertex++) {
    const { positions, indices, shift } = geometries[meshes[vertex]];
    const own = indices[corners[vertex]];
    for (let axis = 0; axis < 3; axis++) points[3 * vertex + axis] = positions[3 * own + axis] + shift[axis];
    numbers[meshes[vertex]][own] = -1;
  }
  const weights = new Int32Array(faceCorners.length / 3).fill(1);
  const faces = { points, corners: faceCorners, weights, origin, rounding };
  return { meshes: new Uint32Array(meshes), corners: new Uint32Array(corners), faces };
}
