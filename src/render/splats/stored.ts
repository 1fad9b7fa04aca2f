import { HarmonicGroup, SPLAT_BITS, Splat, SplatCluster } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import { boxOfPoints, centerOf, reachOfPoints } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Mesh } from "../../mesh/mesh.js";
import { coreOf } from "../../mesh/splat-core.js";
import { LEAST_OPACITY, type Splats } from "../../mesh/splats.js";
import type { Heap } from "../heap.js";
import { type Steps, stretch } from "../steps.js";
import { orderSplats } from "./order.js";

export const CLUSTER_SPLATS = 1 << SPLAT_BITS;
const CLUSTERS_A_STEP = 256;
/** The fraction of an upload that sorting takes. */
const SORTING = 0.4;

/** `begin` is given the records before they are filled, so that they can be freed if the upload is never finished. */
export function* uploadSplats(heap: Heap, mesh: Mesh, begin: (stored: StoredSplats) => void): Steps<void> {
  const splats = mesh.attributes.splats as Splats;
  const { origin: center, radius } = coreOf(mesh);
  const visible = splats.select(LEAST_OPACITY);
  const order = yield* stretch(orderSplats(splats, visible, { center, radius: radius || 1 }), 0, SORTING);
  const stored = new StoredSplats(heap, order.length, splats.harmonicGroups);
  begin(stored);
  for (let cluster = 0; cluster < stored.clusterCount; cluster++) {
    if (cluster % CLUSTERS_A_STEP === 0) yield SORTING + ((1 - SORTING) * cluster) / stored.clusterCount;
    stored.fillCluster(cluster, splats, order.subarray(cluster * CLUSTER_SPLATS, (cluster + 1) * CLUSTER_SPLATS));
  }
  stored.isComplete = true;
}

/** A model's splats in the kernel's memory. */
export class StoredSplats {
  readonly clusterCount: number;
  /** The addresses of the records. */
  readonly splats: number;
  readonly harmonics: number;
  readonly clusters: number;
  isComplete = false;
  readonly #heap: Heap;
  readonly #centers = new Float32Array(3 * CLUSTER_SPLATS);

  constructor(
    heap: Heap,
    readonly count: number,
    readonly harmonicGroups: number,
  ) {
    this.#heap = heap;
    this.clusterCount = Math.ceil(count / CLUSTER_SPLATS);
    const room = this.clusterCount * CLUSTER_SPLATS;
    const harmonicBytes = room * harmonicGroups * HarmonicGroup.size;
    this.splats = heap.allocate(room * Splat.size + harmonicBytes + this.clusterCount * SplatCluster.size);
    this.harmonics = this.splats + room * Splat.size;
    this.clusters = this.harmonics + harmonicBytes;
  }

  centerOfSplat(index: number): Vec3 {
    return this.#vectorAt(this.splats + index * Splat.size + Splat.center);
  }

  centerOfCluster(cluster: number): Vec3 {
    return this.#vectorAt(this.clusters + cluster * SplatCluster.size + SplatCluster.center);
  }

  fillCluster(cluster: number, splats: Splats, indices: Uint32Array): void {
    const centers = this.#centers.subarray(0, 3 * indices.length);
    const largest = this.#copySplats(cluster * CLUSTER_SPLATS, splats, indices, centers);
    this.#copyHarmonics(cluster * CLUSTER_SPLATS, splats, indices);
    const center = centerOf(boxOfPoints(centers)).map(Math.fround) as unknown as Vec3;
    const radius = reachOfPoints(centers, undefined, mat4.translation(vec3.scale(center, -1)));
    const record = this.clusters + cluster * SplatCluster.size;
    writeRecord(this.#heap, SplatCluster, record, { center, radius, largest, count: indices.length });
  }

  free(): void {
    this.#heap.free(this.splats);
  }

  /** Also gathers their centres, and returns the size of the largest. */
  #copySplats(first: number, splats: Splats, indices: Uint32Array, gathered: Float32Array): number {
    const { floats, ints } = this.#heap;
    const { centers, covariances, opacities, colors, sizes } = splats;
    const { size, center, covariance, opacity, redAndGreen, blueAndScale } = Splat;
    let largest = 0;
    for (let place = 0; place < indices.length; place++) {
      const index = indices[place];
      const record = (this.splats + (first + place) * size) >>> 2;
      for (let axis = 0; axis < 3; axis++) {
        gathered[3 * place + axis] = floats[record + (center >> 2) + axis] = centers[3 * index + axis];
      }
      for (let term = 0; term < 6; term++) floats[record + (covariance >> 2) + term] = covariances[6 * index + term];
      floats[record + (opacity >> 2)] = opacities[index];
      ints[record + (redAndGreen >> 2)] = (colors[4 * index] & 0xffff) | (colors[4 * index + 1] << 16);
      ints[record + (blueAndScale >> 2)] = (colors[4 * index + 2] & 0xffff) | (colors[4 * index + 3] << 16);
      largest = Math.max(largest, sizes[index]);
    }
    return largest;
  }

  #copyHarmonics(first: number, { harmonics }: Splats, indices: Uint32Array): void {
    const { ints } = this.#heap;
    const words = new Int32Array(harmonics.buffer);
    const each = (this.harmonicGroups * HarmonicGroup.size) >> 2;
    let to = (this.harmonics >>> 2) + first * each;
    for (let place = 0; place < indices.length; place++) {
      for (let from = indices[place] * each, end = from + each; from < end; from++) ints[to++] = words[from];
    }
  }

  #vectorAt(address: number): Vec3 {
    return vec3.at(this.#heap.floats.subarray(address >>> 2), 0);
  }
}
