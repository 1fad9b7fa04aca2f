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

/** A mesh's own normals, with computed ones wherever it has none. */
export function normalsOf(mesh: Mesh): Normals {
  const given = mesh.primitive === "triangles" && mesh.attributes.normals && packGiven(mesh.attributes.normals, mesh);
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
  if (mesh.primitive !== "triangles" || (creaseAngle === 0 && !smoothingGroups)) {
    return { values: new Int32Array(mesh.vertexCount), perCorner: false };
  }
  const faces: Faces = { positions: mesh.positions, scale: 1 / (mesh.radius || 1), indices: weldSeams(mesh) };
  const creased = new Uint8Array(mesh.vertexCount).fill(smoothingGroups ? 1 : 0);
  const smooth = packAll(sumAroundVertices(faces, Math.cos(Math.min(creaseAngle, Math.PI) / 2) ** 2, creased));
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

/**
 * Each triangle counts by its area times roughly its angle, so that how a face was cut up makes little difference.
 * A vertex is marked as creased if the squared cosine between a triangle and those before it is under `least`.
 */
function sumAroundVertices({ positions, indices, scale }: Faces, least: number, creased: Uint8Array): Float32Array {
  const sums = new Float32Array(positions.length);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = 3 * indices[corner];
    const b = 3 * indices[corner + 1];
    const c = 3 * indices[corner + 2];
    const ux = (positions[b] - positions[a]) * scale;
    const uy = (positions[b + 1] - positions[a + 1]) * scale;
    const uz = (positions[b + 2] - positions[a + 2]) * scale;
    const vx = (positions[c] - positions[a]) * scale;
    const vy = (positions[c + 1] - positions[a + 1]) * scale;
    const vz = (positions[c + 2] - positions[a + 2]) * scale;
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    // The square of the side that faces a corner stands in for its angle: exactly so, summed over a cut rectangle.
    const facingC = ux * ux + uy * uy + uz * uz;
    const facingB = vx * vx + vy * vy + vz * vz;
    const facingA = facingB + facingC - 2 * (ux * vx + uy * vy + uz * vz);
    const share = 1 / (facingA + facingB + facingC + 1e-300);
    const limit = least * (x * x + y * y + z * z);
    if (addStrays(sums, a, x, y, z, facingA * share, limit)) creased[a / 3] = 1;
    if (addStrays(sums, b, x, y, z, facingB * share, limit)) creased[b / 3] = 1;
    if (addStrays(sums, c, x, y, z, facingC * share, limit)) creased[c / 3] = 1;
  }
  return sums;
}

/** Adds a normal to a sum, and tells whether it strays from what was there. */
function addStrays(
  sums: Float32Array,
  at: number,
  x: number,
  y: number,
  z: number,
  weight: number,
  limit: number,
): boolean {
  const sumX = sums[at];
  const sumY = sums[at + 1];
  const sumZ = sums[at + 2];
  sums[at] = sumX + x * weight;
  sums[at + 1] = sumY + y * weight;
  sums[at + 2] = sumZ + z * weight;
  const along = sumX * x + sumY * y + sumZ * z;
  return along * Math.abs(along) < limit * (sumX * sumX + sumY * sumY + sumZ * sumZ);
}
