// Cuts a mesh into clusters: patches of neighbouring primitives with their own small list of vertices.
import { TRIANGLE_BITS } from "../kernel/constants.js";
import { inRanges } from "../kernel/loader.js";
import { Workspace } from "../kernel/workspace.js";
import { CORNERS, type Mesh } from "./mesh.js";
import type { Normals } from "./normals.js";
import type { SpatialOrder } from "./spatial-order.js";

export const CLUSTER_SIZE = 2 ** TRIANGLE_BITS;
/** A patch's corners are too many for one cluster at worst, and never for two. */
const CLUSTERS_A_PATCH = 2;
const PATCHES_A_CALL = 64;

export interface Clusters {
  /** Where each cluster begins in `primitives` and in `corners`, and one entry more for the end. */
  readonly firstPrimitives: readonly number[];
  readonly firstVertices: readonly number[];
  readonly materials: readonly number[];
  /** Up to three of the cluster's vertices, a byte each from the lowest, and the diagonal bits in the top byte. */
  readonly primitives: Uint32Array;
  /** For each vertex of each cluster, a corner of the mesh that has its position and attributes. */
  readonly corners: Uint32Array;
}

/** Uses up `order`, whose memory it takes over. */
export function buildClusters(mesh: Mesh, { order, patchEnds }: SpatialOrder, normals: Normals): Clusters {
  const { indices, vertexCount } = mesh;
  const { diagonals, materialIndices, uvs, secondUvs, tangents, colors } = mesh.attributes;
  const startBytes = 4 * (CLUSTERS_A_PATCH * patchEnds.length + 1);
  const perCorner = {
    normals: normals.perCorner ? normals.values : undefined,
    uvs: uvs?.indices,
    secondUvs: secondUvs?.indices,
    tangents: tangents?.indices,
    colors: colors?.indices,
  };
  const names = Object.keys(perCorner) as (keyof typeof perCorner)[];
  const { space, at } = Workspace.layOut(mesh, {
    indices,
    diagonals,
    patchEnds,
    ...perCorner,
    perCorner: 4 * (names.length + 1),
    primitives: order.byteLength,
    latestCopy: 4 * vertexCount,
    firstPrimitives: startBytes,
    firstVertices: startBytes,
    corners: indices.byteLength,
  });
  const primitives = space.ints(at.primitives, order.length);
  primitives.set(order);
  space.ints(at.perCorner, names.length + 1).set([...names.map((name) => at[name]).filter(Boolean), 0]);
  space.ints(at.latestCopy, vertexCount).fill(-1);

  const { loader } = space;
  loader.beginClusters(
    at.indices,
    CORNERS[mesh.primitive],
    at.diagonals,
    at.primitives,
    at.perCorner,
    at.latestCopy,
    at.corners,
    at.firstPrimitives,
    at.firstVertices,
  );
  let count = 0;
  const addPatches = (first: number, end: number): void => {
    count = loader.addPatches(at.patchEnds, first, end);
  };
  inRanges(patchEnds.length, addPatches, PATCHES_A_CALL);

  const firstPrimitives = Array.from(space.ints(at.firstPrimitives, count + 1));
  const firstVertices = Array.from(space.ints(at.firstVertices, count + 1));
  const materials = firstPrimitives.slice(0, -1).map((first) => materialIndices?.[order[first]] ?? 0);
  order.set(primitives);
  const corners = space.ints(at.corners, firstVertices[count]).slice();
  return { firstPrimitives, firstVertices, materials, primitives: order, corners };
}
