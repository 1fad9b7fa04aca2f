import { MeshoptTangents } from "meshoptimizer/tangents";
import type { Attribute } from "../../mesh/mesh.js";
import { zeroNonFinite } from "../finite.js";

await MeshoptTangents.ready;

/** One for each vertex, and after those one for each corner that differs, as where a texture is mirrored. */
export interface Tangents extends Attribute<Float32Array> {
  /** The vertex that each of those further tangents is at. */
  readonly splitVertices?: readonly number[];
}

/** MikkTSpace tangents, which glTF asks for where a file has none. `indices` are the corners of triangles. */
export function generateTangents(
  indices: Uint32Array,
  positions: Float32Array,
  normals: Float32Array,
  uvs: Float32Array,
): Tangents {
  const atCorners = MeshoptTangents.generateTangents(indices, positions, 3, unitLength(normals), 3, uvs, 2, [
    "Compatible",
  ]);
  // MikkTSpace's bitangent follows v, but glTF's points up the picture, and its v runs down.
  for (let at = 3; at < atCorners.length; at += 4) atCorners[at] = -atCorners[at];
  return shareByVertex(zeroNonFinite(atCorners), indices, positions.length / 3);
}

function unitLength(vectors: Float32Array): Float32Array {
  const units = new Float32Array(vectors.length);
  for (let at = 0; at < vectors.length; at += 3) {
    const length = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2) || 1;
    for (let axis = at; axis < at + 3; axis++) units[axis] = vectors[axis] / length;
  }
  return units;
}

function shareByVertex(atCorners: Float32Array, vertices: Uint32Array, vertexCount: number): Tangents {
  const firstCorners = new Int32Array(vertexCount).fill(-1);
  const indices = vertices.slice();
  const splitVertices: number[] = [];
  for (let corner = 0; corner < vertices.length; corner++) {
    const first = firstCorners[vertices[corner]];
    if (first < 0) firstCorners[vertices[corner]] = corner;
    else if (differ(atCorners, 4 * first, 4 * corner))
      indices[corner] = vertexCount + splitVertices.push(vertices[corner]) - 1;
  }
  const values = new Float32Array(4 * (vertexCount + splitVertices.length));
  for (let corner = 0; corner < indices.length; corner++) {
    for (let part = 0; part < 4; part++) values[4 * indices[corner] + part] = atCorners[4 * corner + part];
  }
  return splitVertices.length === 0 ? { values } : { values, indices, splitVertices };
}

const differ = (values: Float32Array, a: number, b: number): boolean =>
  values[a] !== values[b] ||
  values[a + 1] !== values[b + 1] ||
  values[a + 2] !== values[b + 2] ||
  values[a + 3] !== values[b + 3];
