import { Instance, MAX_THREADS, Node, TRIANGLE_BITS } from "../../kernel/layout.js";
import { MultiLinkList, type SlotList } from "../../list/multi-link-list.js";
import type { SceneObject } from "../../scene/object.js";
import type { Heap } from "../heap.js";
import { ResidentInstance } from "./instance.js";
import type { ResidentMesh } from "./mesh.js";

const SLOTS = 2 + MAX_THREADS;
const MOST_NODES = 2 ** (31 - TRIANGLE_BITS);

/** Every cluster of every instance is a node of one multi-link list, whose links the kernel walks. */
export interface ClusterLists {
  readonly all: SlotList;
  readonly visible: SlotList;
  /** One for each thread. A cluster on the border between two bands is in both. */
  readonly bands: readonly SlotList[];
}

/** The ways in which one object can be drawn. A view chooses among them. */
export interface Versions<Version> {
  readonly object: SceneObject;
  readonly whole: Version;
  /** One for each of its mesh's parts, or none. */
  readonly pieces: readonly Version[];
  /** From fine to coarse. */
  readonly levels: readonly Version[];
}

/** The records of all the instances of a scene, side by side. It is made anew whenever there are more or fewer. */
export class InstanceTable {
  readonly objects: readonly Versions<ResidentInstance>[];
  readonly clusters: ClusterLists;
  /** The address of the `Node` records. */
  readonly nodes: number;
  readonly #heap: Heap;
  readonly #block: number;

  constructor(heap: Heap, meshes: readonly Versions<ResidentMesh>[], scenery?: SceneObject) {
    const all = meshes.flatMap(({ whole, pieces, levels }) => [whole, ...pieces, ...levels]);
    const nodeCount = all.reduce((sum, { clusterCount }) => sum + clusterCount, 0);
    if (nodeCount > MOST_NODES) throw new Error("the scene has more triangles than the renderer can number");
    const linkCount = 2 * SLOTS * nodeCount;
    this.#heap = heap;
    this.#block = heap.allocate(nodeCount * Node.size + all.length * Instance.size + 4 * linkCount);
    this.nodes = this.#block;
    let record = this.nodes + nodeCount * Node.size;
    this.clusters = createLists(new Int32Array(heap.memory.buffer, record + all.length * Instance.size, linkCount));

    let firstNode = 0;
    this.objects = meshes.map(({ object, whole, pieces, levels }) => {
      const instanceOf = (mesh: ResidentMesh, within?: number): ResidentInstance => {
        const place = { record, firstNode, nodes: this.nodes + firstNode * Node.size, isScenery: object === scenery };
        record += Instance.size;
        firstNode += mesh.clusterCount;
        return new ResidentInstance(heap, object, mesh, place, within);
      };
      return {
        object,
        whole: instanceOf(whole),
        pieces: pieces.map(instanceOf),
        levels: levels.map((level) => instanceOf(level)),
      };
    });
  }

  free(): void {
    this.#heap.free(this.#block);
  }
}

function createLists(links: Int32Array): ClusterLists {
  const list = new MultiLinkList(SLOTS, links);
  const [all, visible, ...bands] = list.slots;
  while (all.size < list.capacity) all.append(list.create());
  return { all, visible, bands };
}
