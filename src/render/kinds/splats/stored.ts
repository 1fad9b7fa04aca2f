import { HarmonicGroup, SPLAT_BITS, Splat, SplatCluster } from "../../../kernel/layout.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import type { Heap } from "../../heap.js";

export const CLUSTER_SPLATS = 1 << SPLAT_BITS;
/** How many splats of one level of detail each splat of the next stands for, and so how many children a cluster has. */
export const MERGED = 4;

export interface SplatLevel {
  readonly firstCluster: number;
  readonly clusterCount: number;
  readonly splatCount: number;
}

/** A model's splats in the kernel's memory: its own, and then each coarser level of detail, down to one cluster. */
export class StoredSplats {
  readonly levels: readonly SplatLevel[];
  readonly clusterCount: number;
  /** The addresses of the records. */
  readonly splats: number;
  readonly harmonics: number;
  readonly clusters: number;
  isComplete = false;
  readonly #heap: Heap;

  constructor(
    heap: Heap,
    readonly count: number,
    readonly harmonicGroups: number,
    /** The standard deviation of a typical splat. */
    readonly typicalSize: number,
  ) {
    this.#heap = heap;
    this.levels = levelsFrom(0, count);
    this.clusterCount = this.levels.reduce((sum, { clusterCount }) => sum + clusterCount, 0);
    const room = this.clusterCount * CLUSTER_SPLATS;
    const harmonicBytes = room * harmonicGroups * HarmonicGroup.size;
    this.splats = heap.allocate(room * Splat.size + harmonicBytes + this.clusterCount * SplatCluster.size);
    this.harmonics = this.splats + room * Splat.size;
    this.clusters = this.harmonics + harmonicBytes;
  }

  get leafCount(): number {
    return this.levels[0].clusterCount;
  }

  clusterAt(cluster: number): number {
    return this.clusters + cluster * SplatCluster.size;
  }

  centerOfCluster(cluster: number): Vec3 {
    return vec3.at(this.#heap.floats.subarray((this.clusterAt(cluster) + SplatCluster.center) >>> 2), 0);
  }

  free(): void {
    this.#heap.free(this.splats);
  }
}

function levelsFrom(firstCluster: number, splatCount: number): SplatLevel[] {
  const clusterCount = Math.ceil(splatCount / CLUSTER_SPLATS);
  const coarser = clusterCount > 1 ? levelsFrom(firstCluster + clusterCount, Math.ceil(splatCount / MERGED)) : [];
  return [{ firstCluster, clusterCount, splatCount }, ...coarser];
}
