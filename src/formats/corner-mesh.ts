// The mesh of a format that gives its values corner by corner, as FBX and USD do.

import { gather } from "../mesh/compact.js";
import type { Material } from "../mesh/material.js";
import { Mesh } from "../mesh/mesh.js";
import { type MeshData, sequence } from "../mesh/mesh-data.js";
import type { MovingShape } from "../scene/animation/morph.js";
import type { LoadObserver } from "../scene/source.js";
import { runSteps } from "../threads/steps.js";
import { flipV, zeroNonFinite } from "./finite.js";
import { type SharedValues, shareByVertex } from "./share-by-vertex.js";

export interface CornerData extends Omit<MeshData, "normals" | "uvs" | "secondUvs"> {
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
  readonly normals?: SharedValues;
  /** Their v runs upwards, and is flipped in place. */
  readonly uvs?: SharedValues;
  readonly secondUvs?: SharedValues;
}

export interface CornerMesh {
  readonly mesh: Mesh;
  /** Made on demand, since only a mesh that bends needs it. */
  shape(): MovingShape;
}

/** It gets tangents if one of its `materials` has a normal map. */
export async function cornerMeshOf(
  data: CornerData,
  materials: readonly ({ material: Material } | undefined)[],
  { progress, skipsPixels }: LoadObserver,
): Promise<CornerMesh> {
  const { primitive = "triangles", positions, indices, normals, uvs, secondUvs } = data;
  for (const set of [uvs, secondUvs]) if (set) flipV(set.values);
  const normalMap = materials.find((one) => one?.material.normalTexture)?.material.normalTexture;
  const mappedBy = normalMap && (normalMap.uvSet === 1 ? secondUvs : uvs);
  const triangles = primitive === "triangles" ? indices : undefined;
  let tangents: SharedValues | undefined;
  if (normals && mappedBy && triangles && !skipsPixels) {
    const atCorners = (await import("./tangents.js")).generateTangents(
      sequence(indices.length),
      gather(zeroNonFinite(new Float32Array(positions)), 3, indices),
      gather(normals.values, 3, normals.indices ?? indices),
      gather(mappedBy.values, 2, mappedBy.indices ?? indices),
    );
    const corners = { vertices: indices, vertexCount: positions.length / 3 };
    tangents = await runSteps(
      shareByVertex(atCorners, 4, (corner) => corner, corners),
      progress,
    );
  }
  await progress(1);
  const shape = (): MovingShape => ({
    positions: new Float32Array(positions),
    normals: normals?.values,
    splitNormals: normals?.splitVertices,
    tangents: tangents?.values,
    splitVertices: tangents?.splitVertices,
    triangles,
  });
  return { mesh: new Mesh({ ...data, tangents }), shape };
}
