import { toRadians } from "../math/angle.js";
import { blendCreasedCorners, type Faces } from "./creases.js";
import type { Attribute, Mesh } from "./mesh.js";
import { dotPacked, packNormal } from "./packed-normal.js";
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

/** Most vertices lie on no crease and get one normal, in two quick passes. Only the others are looked at closely. */
function computeNormals(mesh: Mesh): Normals {
  const { creaseAngle = CREASE_ANGLE, smoothingGroups } = mesh.attributes;
  if (mesh.primitive !== "triangles" || (creaseAngle === 0 && !smoothingGroups)) {
    return { values: new Int32Array(mesh.vertexCount), perCorner: false };
  }
  const faces: Faces = { positions: mesh.positions, scale: 1 / (mesh.radius || 1), indices: weldSeams(mesh) };
  const smooth = packAll(sumAroundVertices(faces));
  const creased = smoothingGroups
    ? new Uint8Array(mesh.vertexCount).fill(1)
    : findCreases(faces, smooth, Math.cos(creaseAngle / 2));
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

/** Each triangle counts by its area times roughly its angle, so that how a face was cut up makes little difference. */
function sumAroundVertices({ positions, indices, scale }: Faces): Float32Array {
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
    addScaled(sums, a, x, y, z, facingA * share);
    addScaled(sums, b, x, y, z, facingB * share);
    addScaled(sums, c, x, y, z, facingC * share);
  }
  return sums;
}

function addScaled(sums: Float32Array, at: number, x: number, y: number, z: number, weight: number): void {
  sums[at] += x * weight;
  sums[at + 1] += y * weight;
  sums[at + 2] += z * weight;
}

/** Marks the vertices whose normal strays from that of one of their triangles. */
function findCreases({ positions, indices }: Faces, smooth: Int32Array, leastCosine: number): Uint8Array {
  const creased = new Uint8Array(smooth.length);
  for (let first = 0; first < indices.length; first += 3) {
    const a = 3 * indices[first];
    const b = 3 * indices[first + 1];
    const c = 3 * indices[first + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const least = Math.sqrt(x * x + y * y + z * z) * leastCosine;
    for (let corner = first; corner < first + 3; corner++) {
      if (dotPacked(smooth[indices[corner]], x, y, z) < least) creased[indices[corner]] = 1;
    }
  }
  return creased;
}
