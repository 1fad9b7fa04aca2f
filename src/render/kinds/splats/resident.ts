import type { SplatSet } from "../../../mesh/splat-set.js";
import { SharedSteps, type Steps, stretch } from "../../../threads/steps.js";
import type { Heap } from "../../heap.js";
import type { Placed } from "../../resident/looks.js";
import type { ResidentScene } from "../../resident/scene.js";
import type { StoredSplats } from "./stored.js";
import { uploadSplats } from "./upload.js";

/** One object's splats, where a view has them. */
export interface PlacedSplats extends Placed<SplatSet> {
  readonly stored: StoredSplats;
  /** The number of its first cluster among those of all the placed splats. */
  readonly firstCluster: number;
}

/** The splats that the last view draws, with their clusters numbered in one series. */
export function splatsIn(resident: ResidentScene): { placed: PlacedSplats[]; clusterCount: number; leafCount: number } {
  const all = { placed: [] as PlacedSplats[], clusterCount: 0, leafCount: 0 };
  for (const placed of resident.placed("splats")) {
    const stored = resident.storeOf(ResidentSplats).stored.get(placed.geometry);
    if (!stored?.count) continue;
    all.placed.push({ stored, firstCluster: all.clusterCount, ...placed });
    all.clusterCount += stored.clusterCount;
    all.leafCount += stored.leafCount;
  }
  return all;
}

/** The splats of one scene in the kernel's memory, each set once however many objects have it. */
export class ResidentSplats {
  readonly stored = new Map<SplatSet, StoredSplats>();
  readonly #heap: Heap;
  readonly #underWay = new SharedSteps<SplatSet>();
  #workingMemory = 0;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Uploads the sets that are missing. It yields before any work, and not at all if there is none. */
  *upload(sets: readonly SplatSet[]): Steps<void> {
    for (const [index, set] of sets.entries()) {
      const steps = this.#underWay.join(
        set,
        () => this.stored.get(set)?.isComplete === true,
        () => uploadSplats(this.#heap, set, (stored) => this.stored.set(set, stored)),
      );
      yield* stretch(steps, index / sets.length, (index + 1) / sets.length);
    }
  }

  keepOnly(used: ReadonlySet<SplatSet>): void {
    for (const [set, stored] of this.stored) {
      if (used.has(set) || !stored.isComplete) continue;
      stored.free();
      this.stored.delete(set);
    }
  }

  /** The address of memory for a frame to work in. It is kept for the next, since clearing it would take longer than a frame. */
  reserve(bytes: number): number {
    if (bytes > this.#heap.sizeOf(this.#workingMemory)) {
      this.#heap.free(this.#workingMemory);
      this.#workingMemory = 0;
    }
    this.#workingMemory ||= this.#heap.allocate(bytes);
    return this.#workingMemory;
  }

  free(): void {
    for (const stored of this.stored.values()) stored.free();
    this.#heap.free(this.#workingMemory);
  }
}
