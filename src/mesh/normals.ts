import { inRanges } from "../kernel/loader.js";
import { Workspace } from "../kernel/workspace.js";
import { toRadians } from "../math/angle.js";
import { blendCreasedCorners, type Faces } from "./creases.js";
import type { Attribute, Mesh } from "./mesh.js";
import { packNormal } from "./packed-normal.js";
import { weldPoints } from "./weld.js";

/** Packed normals, one for each vertex or one for each corner. A zero leaves a triangle its own normal. */
export interface Normals {
  readonly values: Int32Array;
  readonly perCorner: boolean;
}

/** Under 45 degrees, so that a chamfer stays sharp; over 36, so that a ten-sided rod is round. */
const CREASE_ANGLE = toRadians(40);

const noNormals = ({ vertexCount }: Mesh): Normals => ({ values: new Int32Array(vertexCount), perCorner: false });

/** A mesh's own normals, with computed ones wherever it has none. */
export function normalsOf(mesh: Mesh): Normals {
  if (mesh.primitive !== "triangles") return noNormals(mesh);
  const given = mesh.attributes.normals && packGiven(mesh.attributes.normals, mesh);
  if (!given) return computeNormals(mesh);
  if (!given.values.includes(0)) return given;
  const computed = computeNormals(mesh);
  const at = ({ values, perCorner }: Normals, corner: number): number =>
    values[perCorner ? corner : mesh.indices[corner]];
  const values = new Int32Array(mesh.indices.length).map((_, corner) => at(given, corner) || at(computed, corner));
  return { values, perCorner: true };
}

function packGiven({ values, indices }: Attribute<Float32Array>, mesh: Mesh): Normals {
  const packed = packAll(values);
  if (!indices || indices === mesh.indices) return { values: packed, perCorner: false };
  const perCorner = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) perCorner[corner] = packed[indices[corner]];
  return { values: perCorner, perCorner: true };
}

function packAll(vectors: Float32Array): Int32Array {
  const packed = new Int32Array(vectors.length / 3);
  for (let index = 0, at = 0; at < vectors.length; index++, at += 3) {
    packed[index] = packNormal(vectors[at], vectors[at + 1], vectors[at + 2]);
  }
  return packed;
}

/** Most vertices lie on no crease and get one normal, in one quick pass. Only the others are looked at closely. */
function computeNormals(mesh: Mesh): Normals {
  const { creaseAngle = CREASE_ANGLE, smoothingGroups } = mesh.attributes;
  if (creaseAngle === 0 && !smoothingGroups) return noNormals(mesh);
  const faces: Faces = { positions: mesh.positions, scale: 1 / (mesh.radius || 1), indices: weldSeams(mesh) };
  const { smooth, creased } = blendAroundVertices(mesh, faces, Math.cos(Math.min(creaseAngle, Math.PI) / 2) ** 2);
  if (smoothingGroups) creased.fill(1);
  if (faces.indices === mesh.indices && !creased.includes(1)) return { values: smooth, perCorner: false };

  const values = new Int32Array(faces.indices.length);
  for (let corner = 0; corner < values.length; corner++) values[corner] = smooth[faces.indices[corner]];
  blendCreasedCorners(faces, creased, smoothingGroups ?? Math.cos(creaseAngle), values);
  return { values, perCorner: true };
}

/** Files repeat a vertex wherever two patches meet, and the seam would show. */
function weldSeams({ positions, indices, count, vertexCount, radius }: Mesh): Uint32Array {
  // A closed surface has half as many vertices as triangles, so a large mesh with hardly more repeats next to none.
  if (count > 50_000 && vertexCount < 0.52 * count) return indices;
  const twins = weldPoints(positions, radius * 1e-7);
  return twins.every((twin, vertex) => twin === vertex) ? indices : indices.map((vertex) => twins[vertex]);
}

/** A normal for each vertex, and 1 for each at which the squared cosine between triangles falls under `least`. */
function blendAroundVertices(mesh: Mesh, { positions, indices, scale }: Faces, least: number) {
  const { vertexCount } = mesh;
  const inFours = 4 * Math.ceil(vertexCount / 4);
  const { space, at } = Workspace.layOut(mesh, { positions, sums: 16 * inFours, creased: vertexCount });
  space.bytes.fill(0, at.sums, at.sums + 16 * inFours);
  const creased = space.bytes.subarray(at.creased, at.creased + vertexCount).fill(0);
  space.stream(indices, 3, (some, count) =>
    space.loader.sumNormals(some, count, at.positions, scale, least, at.sums, at.creased),
  );
  inRanges(vertexCount, (first, end) => space.loader.packSums(at.sums, at.sums, first, end));
  return { smooth: new Int32Array(space.bytes.buffer, at.sums, vertexCount).slice(), creased: creased.slice() };
}
