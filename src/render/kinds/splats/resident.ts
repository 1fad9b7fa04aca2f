import type { Mesh } from "../../../mesh/mesh.js";
import type { Placement } from "../../../scene/node.js";
import type { SceneObject } from "../../../scene/object.js";
import { SharedSteps, type Steps, stretch } from "../../../threads/steps.js";
import type { Heap } from "../../heap.js";
import type { StoredSplats } from "./stored.js";
import { uploadSplats } from "./upload.js";

/** One object's splats, where a view has them. */
export interface PlacedSplats {
  readonly object: SceneObject;
  readonly stored: StoredSplats;
  readonly world: Placement;
  /** The number of its first cluster among those of all the placed splats. */
  readonly firstCluster: number;
}

/** The splats of one scene in the kernel's memory, each model's once however many objects have it. */
export class ResidentSplats {
  /** What the last view draws. */
  placed: readonly PlacedSplats[] = [];
  clusterCount = 0;
  leafCount = 0;
  readonly #heap: Heap;
  readonly #stored = new Map<Mesh, StoredSplats>();
  #underWay = new SharedSteps<Mesh>();
  #workingMemory = { address: 0, bytes: 0 };

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** It yields before any work, and not at all if there is none. */
  *upload(objects: readonly SceneObject[]): Steps<void> {
    for (const [index, { mesh }] of objects.entries()) {
      const steps = this.#underWay.join(
        mesh,
        () => this.#stored.get(mesh)?.isComplete === true,
        () => uploadSplats(this.#heap, mesh, (stored) => this.#stored.set(mesh, stored)),
      );
      yield* stretch(steps, index / objects.length, (index + 1) / objects.length);
    }
  }

  /** `worldOf` says where each of the scene's objects with splats is, if they are to be drawn. */
  update(objects: readonly SceneObject[], worldOf: (object: SceneObject) => Placement | undefined): void {
    const used = new Set(objects.map(({ mesh }) => mesh));
    for (const [mesh, stored] of this.#stored) {
      if (used.has(mesh) || !stored.isComplete) continue;
      stored.free();
      this.#stored.delete(mesh);
    }
    this.clusterCount = 0;
    this.leafCount = 0;
    this.placed = objects.flatMap((object) => {
      const [world, stored] = [worldOf(object), this.#stored.get(object.mesh)];
      if (!world || !stored?.count) return [];
      const firstCluster = this.clusterCount;
      this.clusterCount += stored.clusterCount;
      this.leafCount += stored.leafCount;
      return { object, stored, world, firstCluster };
    });
  }

  /** The address of memory for a frame to work in. It is kept for the next, since clearing it would take longer than a frame. */
  reserve(bytes: number): number {
    if (bytes > this.#workingMemory.bytes) {
      this.#freeWorkingMemory();
      this.#workingMemory = { address: this.#heap.allocate(bytes), bytes };
    }
    return this.#workingMemory.address;
  }

  free(): void {
    for (const stored of this.#stored.values()) stored.free();
    this.#stored.clear();
    this.#underWay = new SharedSteps();
    this.#freeWorkingMemory();
  }

  #freeWorkingMemory(): void {
    this.#heap.free(this.#workingMemory.address);
    this.#workingMemory = { address: 0, bytes: 0 };
  }
}
