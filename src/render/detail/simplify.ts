// Makes ever simpler versions of a mesh, a patch at a time, so that the simplifier's memory stays small.
import { VERTEX_BYTES } from "../../kernel/layout.js";
import type { Vec3 } from "../../math/vec3.js";
import type { MeshData, Primitive } from "../../mesh/mesh.js";
import { unpackAxis } from "../../mesh/packed-normal.js";
import type { StoredClusters } from "../stored-clusters.js";
import { type DetailPatch, joinPatches, simplifyPatch, VERTEX } from "./patch.js";

/** A mesh as it lies in the kernel's memory, where another thread can read it with no copy. */
export interface Original extends StoredClusters {
  readonly primitive: Primitive;
  readonly origin: Vec3;
  readonly radius: number;
  readonly creaseAngle: number | undefined;
}

export interface Simplified {
  readonly data: MeshData;
  /** In mesh radii. */
  readonly error: number;
}

const PATCH_TRIANGLES = 200_000;
const FIRST_FRACTION = 1 / 8;
const LATER_FRACTION = 1 / 4;
const FEWEST_TRIANGLES = 10_000;

const countOf = (patches: readonly DetailPatch[]): number =>
  patches.reduce((sum, { indices }) => sum + indices.length / 3, 0);

export function* simplify(original: Original, memory: ArrayBufferLike): Generator<Simplified> {
  const attributes = (original.uvs ? VERTEX.size : original.colors ? VERTEX.uv : VERTEX.color) - VERTEX.normal;
  let patches: Iterable<DetailPatch> = clusterPatches(original, memory);
  let before = original.firstPrimitives[original.materials.length];
  for (let fraction = FIRST_FRACTION; before > FEWEST_TRIANGLES; fraction = LATER_FRACTION) {
    const simpler = Array.from(regroup(patches), (patch) => simplifyPatch(patch, fraction, attributes));
    if (countOf(simpler) > before / 2 || countOf(simpler) === 0) return;
    yield toMeshData(simpler, original);
    [patches, before] = [simpler, countOf(simpler)];
  }
}

function* clusterPatches(original: Original, memory: ArrayBufferLike): Generator<DetailPatch> {
  const { firstPrimitives, firstVertices, materials, uvs, colors } = original;
  const [floats, ints, bytes] = [new Float32Array(memory), new Int32Array(memory), new Uint8Array(memory)];
  for (let cluster = 0; cluster < materials.length; cluster++) {
    const vertices = new Float32Array(VERTEX.size * (firstVertices[cluster + 1] - firstVertices[cluster]));
    for (let to = 0, vertex = firstVertices[cluster]; to < vertices.length; to += VERTEX.size, vertex++) {
      const from = (original.vertices + VERTEX_BYTES * vertex) / 4;
      for (let axis = 0; axis < 3; axis++) {
        vertices[to + axis] = floats[from + axis];
        vertices[to + VERTEX.normal + axis] = unpackAxis(ints[from + 3], axis);
      }
      for (let part = 0; colors && part < 4; part++)
        vertices[to + VERTEX.color + part] = bytes[colors + 4 * vertex + part] / 255;
      for (let part = 0; uvs && part < 2; part++) vertices[to + VERTEX.uv + part] = floats[uvs / 4 + 2 * vertex + part];
    }
    const indices = new Uint32Array(3 * (firstPrimitives[cluster + 1] - firstPrimitives[cluster]));
    for (let corner = 0, at = original.triangles + 4 * firstPrimitives[cluster]; corner < indices.length; at += 4) {
      for (let place = 0; place < 3; place++) indices[corner++] = bytes[at + place];
    }
    yield { material: materials[cluster], vertices, indices, error: 0 };
  }
}

/** Joins runs of patches with one material. They are in the clusters' order, so each run is a region of space. */
function* regroup(patches: Iterable<DetailPatch>): Generator<DetailPatch> {
  let run: DetailPatch[] = [];
  let triangles = 0;
  for (const patch of patches) {
    if (run.length > 0 && (triangles >= PATCH_TRIANGLES || patch.material !== run[0].material)) {
      yield joinPatches(run);
      [run, triangles] = [[], 0];
    }
    run.push(patch);
    triangles += patch.indices.length / 3;
  }
  yield joinPatches(run);
}

function toMeshData(
  patches: readonly DetailPatch[],
  { origin, radius, uvs, colors, creaseAngle }: Original,
): Simplified {
  const { vertices, indices, error } = joinPatches(patches);
  const column = (first: number, width: number): Float32Array =>
    new Float32Array((vertices.length / VERTEX.size) * width).map(
      (_, at) => vertices[Math.floor(at / width) * VERTEX.size + first + (at % width)],
    );
  const materialIndices = new Uint32Array(indices.length / 3);
  patches.reduce((first, patch) => {
    materialIndices.fill(patch.material, first, first + countOf([patch]));
    return first + countOf([patch]);
  }, 0);
  const data: MeshData = {
    positions: new Float64Array(column(0, 3)).map((value, at) => origin[at % 3] + value * radius),
    indices,
    materialIndices,
    creaseAngle,
    normals: { values: column(VERTEX.normal, 3) },
    colors: colors
      ? { values: new Uint8Array(column(VERTEX.color, 4).map((level) => Math.round(255 * level))) }
      : undefined,
    uvs: uvs ? { values: column(VERTEX.uv, 2) } : undefined,
  };
  return { data, error };
}
