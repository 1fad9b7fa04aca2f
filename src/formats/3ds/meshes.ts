import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { Mesh } from "../../mesh/mesh.js";
import { omitLostVertices } from "../finite.js";
import type { Omissions } from "../omissions.js";
import type { Chunk } from "./chunks.js";

const ID = { vertices: 0x4110, faces: 0x4120, faceMaterial: 0x4130, uvs: 0x4140, smoothing: 0x4150, matrix: 0x4160 };
/** A face's flags have a bit for each edge that is drawn, which the diagonal of a quadrilateral is not. */
const EDGE_FLAGS = { ab: 4, bc: 2, ca: 1 };

export interface StoredMesh {
  /** In world space, as it stood when the file was saved. */
  readonly mesh: Mesh;
  /** From the object's own space to where its vertices are stored. Undefined if it is damaged. */
  readonly matrix: Mat4 | undefined;
  /** By the mesh's material indices. The first is undefined, for faces that have none. */
  readonly materials: readonly (string | undefined)[];
}

export function readMesh(parent: Chunk, omissions: Omissions): StoredMesh {
  const parts = parent.childrenById();
  const positions = readVertices(parts.get(ID.vertices), omissions);
  const [faceChunk, uvChunk, matrixChunk] = [ID.faces, ID.uvs, ID.matrix].map((id) => parts.get(id));
  const { materials, ...faces } = faceChunk
    ? readFaces(faceChunk, positions.length / 3, omissions)
    : { indices: new Uint32Array(), materials: [] };
  const uvs = uvChunk && omissions.attempt("values", () => ({ values: readUvs(uvChunk, positions.length / 3) }));
  const matrix = matrixChunk ? omissions.attempt("placements", () => readMatrix(matrixChunk)) : mat4.IDENTITY;
  return { mesh: new Mesh({ positions, uvs, ...faces }), matrix, materials };
}

function readMatrix(chunk: Chunk): Mat4 {
  const column = () => chunk.vector("the mesh's matrix");
  return mat4.fromColumns(column(), column(), column(), column());
}

function readVertices(chunk: Chunk | undefined, omissions: Omissions): Float32Array {
  const positions = new Float32Array(3 * (chunk?.count(12, "vertices") ?? 0));
  if (!chunk) return positions;
  const start = chunk.floats(positions);
  omitLostVertices(positions, omissions, (vertex, cause) => chunk.fault(`vertex ${cause}`, start + 12 * vertex));
  return positions;
}

function readUvs(chunk: Chunk, vertexCount: number): Float32Array {
  const uvs = new Float32Array(2 * vertexCount);
  const count = Math.min(vertexCount, chunk.count(8, "texture coordinates"));
  for (let at = 0; at < 2 * count; at += 2) {
    uvs[at] = chunk.float();
    uvs[at + 1] = 1 - chunk.float();
  }
  return uvs;
}

function readFaces(chunk: Chunk, vertexCount: number, omissions: Omissions) {
  const count = chunk.count(8, "faces");
  const indices = new Uint32Array(3 * count);
  const diagonals = new Uint8Array(count);
  for (let face = 0; face < count; face++) {
    for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
      indices[corner] = chunk.uint16();
      if (indices[corner] >= vertexCount) {
        throw chunk.fault(`face uses vertex ${indices[corner]}, but the mesh has ${vertexCount}, numbered from 0`);
      }
    }
    const hidden = ~chunk.uint16();
    diagonals[face] =
      (hidden & EDGE_FLAGS.ab ? 1 : 0) | (hidden & EDGE_FLAGS.bc ? 2 : 0) | (hidden & EDGE_FLAGS.ca ? 4 : 0);
  }

  const materials: (string | undefined)[] = [undefined];
  const materialIndices = new Uint32Array(count);
  let smoothingGroups: Uint32Array | undefined;
  const readChild = (child: Chunk): void => {
    if (child.id === ID.smoothing && !smoothingGroups) {
      smoothingGroups = new Uint32Array(count).map(() => (child.remaining >= 4 ? child.uint32() : 0));
    } else if (child.id === ID.faceMaterial) {
      materials.push(child.text());
      // A face that does not exist is passed over, since a typed array drops writes past its end.
      for (let left = child.count(2, "faces"); left > 0; left--) materialIndices[child.uint16()] = materials.length - 1;
    }
  };
  omissions.attempt("values", () => {
    for (const child of chunk.children()) readChild(child);
  });
  // Many exporters leave every flag clear, which would leave a wireframe with nothing to draw.
  const flagged = diagonals.some((bits) => bits !== 7);
  return { indices, diagonals: flagged ? diagonals : undefined, materialIndices, smoothingGroups, materials };
}
