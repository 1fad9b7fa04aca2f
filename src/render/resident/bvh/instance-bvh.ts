import type { Kernel } from "../../../kernel/kernel.js";
import { BvhItem, BvhNode, Instance } from "../../../kernel/layout.js";
import { writeFrame } from "../../../kernel/write.js";
import type { Heap } from "../../heap.js";
import type { ResidentInstance } from "../instance.js";
import { type MeshBvh, mostNodes } from "./mesh-bvh.js";

/** The BVHs of this many triangles take about 3 MB, of which the part that rays visit stays in the cache. */
const CACHED_TRIANGLES = 50_000;

/** The BVH over a scene's instances. It is built again only for a frame in which one has moved, deformed, come or gone. */
export class InstanceBvh {
  readonly #heap: Heap;
  #nodes = 0;
  /** What it was built from. An instance gets a new matrix whenever it moves or deforms. */
  #built: readonly { instance: ResidentInstance; moves: number; bvh: MeshBvh }[] | undefined;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  get isBuilt(): boolean {
    return this.#built !== undefined;
  }

  /** Points the frame record at a tree over these instances, whose meshes' own BVHs are ready. */
  attach(kernel: Kernel, { surfaces, triangles }: { surfaces: readonly ResidentInstance[]; triangles: number }): void {
    const isCurrent =
      this.#built?.length === surfaces.length &&
      this.#built.every(
        ({ instance, moves, bvh }, index) =>
          instance === surfaces[index] && moves === instance.moves && bvh === instance.mesh.bvh,
      );
    if (!isCurrent) this.#build(kernel, surfaces);
    writeFrame(this.#heap, { bvh: this.#nodes, isBvhLarge: triangles > CACHED_TRIANGLES });
  }

  free(): void {
    this.#heap.free(this.#nodes);
    this.#nodes = 0;
    this.#built = undefined;
  }

  #build(kernel: Kernel, surfaces: readonly ResidentInstance[]): void {
    const heap = this.#heap;
    const nodeBytes = Math.max(1, mostNodes(surfaces.length)) * BvhNode.size;
    this.free();
    this.#nodes = heap.allocate(nodeBytes + surfaces.length * BvhItem.size);
    const items = this.#nodes + nodeBytes;
    this.#built = surfaces.map((instance, index) => {
      const bvh = instance.mesh.bvh as MeshBvh;
      heap.setInt(instance.record + Instance.bvh, bvh.tree);
      heap.setInt(items + index * BvhItem.size + BvhItem.value, instance.record);
      return { instance, moves: instance.moves, bvh };
    });
    kernel.buildInstanceBvh(items, surfaces.length, this.#nodes);
  }
}
