import { MeshoptTangents } from "meshoptimizer/tangents";

await MeshoptTangents.ready;

/** MikkTSpace tangents, which most programs bake normal maps with: four numbers for each corner of the triangles. */
export function generateTangents(
  indices: Uint32Array,
  positions: Float32Array,
  normals: Float32Array,
  uvs: Float32Array,
): Float32Array {
  const atCorners = MeshoptTangents.generateTangents(indices, positions, 3, unitLength(normals), 3, uvs, 2, [
    "Compatible",
  ]);
  // MikkTSpace's bitangent follows v, but glTF's points up the picture, and its v runs down.
  for (let at = 3; at < atCorners.length; at += 4) atCorners[at] = -atCorners[at];
  return atCorners;
}

function unitLength(vectors: Float32Array): Float32Array {
  const units = new Float32Array(vectors.length);
  for (let at = 0; at < vectors.length; at += 3) {
    const length = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2) || 1;
    for (let axis = at; axis < at + 3; axis++) units[axis] = vectors[axis] / length;
  }
  return units;
}
