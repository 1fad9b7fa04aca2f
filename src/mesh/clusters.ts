// Cuts a mesh into clusters: patches of neighbouring primitives with their own small list of vertices.
import { TRIANGLE_BITS } from "../kernel/constants.js";
import { getOrMake } from "../memo/get-or-make.js";
import { CORNERS, type Mesh } from "./mesh.js";
import { countIndexed } from "./mesh-input.js";
import type { Normals } from "./normals.js";
import type { SpatialOrder } from "./spatial-order.js";

export const CLUSTER_SIZE = 2 ** TRIANGLE_BITS;
/** A byte numbers them. */
const CLUSTER_VERTICES = 256;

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
  const builder = new ClusterBuilder(mesh, order, normals);
  const { materialIndices } = mesh.attributes;
  for (let patch = 0, start = 0; patch < patchEnds.length; start = patchEnds[patch++]) {
    builder.addPatch(start, patchEnds[patch], materialIndices?.[order[start]] ?? 0);
  }
  return builder.finish();
}

/** For `spatialOrder`: numbers that rise with the part that a primitive is in, and differ with its material. */
export function groupsByPart(
  { count, attributes: { materialIndices } }: Mesh,
  byPart: readonly Uint32Array[],
): Uint32Array {
  const groups = new Uint32Array(count);
  const latestGroups = new Int32Array(materialIndices ? countIndexed(materialIndices) : 1).fill(-1);
  let next = 0;
  for (const primitives of byPart) {
    const first = next;
    for (let at = 0; at < primitives.length; at++) {
      const material = materialIndices?.[primitives[at]] ?? 0;
      if (latestGroups[material] < first) latestGroups[material] = next++;
      groups[primitives[at]] = latestGroups[material];
    }
  }
  return groups;
}

const shortLists = new Map<string, readonly number[]>();

/** A copy with no room to grow. Lone clusters have few different lists, and share them, since a scene may have thousands. */
function kept(list: readonly number[]): readonly number[] {
  if (list.length > 2 || list[0] > 0 || list.some((value) => value > CLUSTER_VERTICES)) return list.slice();
  return getOrMake(shortLists, list.join(), () => list.slice());
}

/** Cuts a list of clusters into shorter ones, with so many primitives in each. */
export function* divideClusters(all: Clusters, counts: readonly number[]): Generator<Clusters> {
  const { firstPrimitives, firstVertices } = all;
  let end = 0;
  for (const count of counts) {
    const first = end;
    while (firstPrimitives[end] < firstPrimitives[first] + count) end++;
    const fromZero = (starts: readonly number[]) => starts.slice(first, end + 1).map((start) => start - starts[first]);
    yield {
      firstPrimitives: kept(fromZero(firstPrimitives)),
      firstVertices: kept(fromZero(firstVertices)),
      materials: kept(all.materials.slice(first, end)),
      primitives: all.primitives.subarray(firstPrimitives[first], firstPrimitives[end]),
      corners: all.corners.subarray(firstVertices[first], firstVertices[end]),
    };
  }
}

class ClusterBuilder {
  readonly #firstPrimitives: number[] = [0];
  readonly #firstVertices: number[] = [0];
  readonly #materials: number[] = [];
  readonly #mesh: Mesh;
  /** Each entry is overwritten, once read, with the primitive that it names. */
  readonly #order: Uint32Array;
  readonly #corners: Uint32Array;
  /** The attributes that can differ between corners at one position. */
  readonly #perCorner: (Uint32Array | Int32Array)[];
  /** For each of the mesh's vertices, its latest copy; and for each copy in this cluster, the one before it. */
  readonly #latestCopy: Int32Array;
  readonly #earlierCopy = new Int32Array(CLUSTER_VERTICES);

  constructor(mesh: Mesh, order: Uint32Array, normals: Normals) {
    const { uvs, secondUvs, tangents, colors } = mesh.attributes;
    this.#mesh = mesh;
    this.#order = order;
    this.#corners = new Uint32Array(mesh.indices.length);
    this.#latestCopy = new Int32Array(mesh.vertexCount).fill(-1);
    this.#perCorner = [
      normals.perCorner ? normals.values : undefined,
      uvs?.indices,
      secondUvs?.indices,
      tangents?.indices,
      colors?.indices,
    ].filter((values) => values !== undefined);
  }

  addPatch(start: number, end: number, material: number): void {
    while (start < end) {
      start = this.#addCluster(start, end);
      this.#firstPrimitives.push(start);
      this.#materials.push(material);
    }
  }

  /** Takes primitives for as long as their vertices fit, and returns where it stopped. */
  #addCluster(start: number, end: number): number {
    const { indices, attributes, primitive: kind } = this.#mesh;
    const { diagonals } = attributes;
    const cornerCount = CORNERS[kind];
    const order = this.#order;
    const corners = this.#corners;
    const latestCopy = this.#latestCopy;
    const earlierCopy = this.#earlierCopy;
    const mayDiffer = this.#perCorner.length > 0;
    const first = this.#firstVertices[this.#materials.length];
    let next = first;
    let index = start;
    for (; index < end && next - first <= CLUSTER_VERTICES - cornerCount; index++) {
      const primitive = order[index];
      let packed = diagonals ? diagonals[primitive] << 24 : 0;
      for (let place = 0; place < cornerCount; place++) {
        const corner = primitive * cornerCount + place;
        const vertex = indices[corner];
        let copy = latestCopy[vertex];
        while (mayDiffer && copy >= first && this.#differ(corners[copy], corner)) copy = earlierCopy[copy - first];
        if (copy < first) {
          copy = next++;
          earlierCopy[copy - first] = latestCopy[vertex];
          latestCopy[vertex] = copy;
          corners[copy] = corner;
        }
        packed |= (copy - first) << (8 * place);
      }
      order[index] = packed;
    }
    this.#firstVertices.push(next);
    return index;
  }

  #differ(a: number, b: number): boolean {
    const perCorner = this.#perCorner;
    for (let index = 0; index < perCorner.length; index++) if (perCorner[index][a] !== perCorner[index][b]) return true;
    return false;
  }

  finish(): Clusters {
    return {
      firstPrimitives: kept(this.#firstPrimitives),
      firstVertices: kept(this.#firstVertices),
      materials: kept(this.#materials),
      primitives: this.#order,
      corners: this.#corners.subarray(0, this.#firstVertices[this.#materials.length]),
    };
  }
}
