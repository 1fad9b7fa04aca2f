import { Instance, MAX_THREADS, Node, TRIANGLE_BITS } from "../../kernel/layout.js";
import { MultiLinkList, type SlotList } from "../../list/multi-link-list.js";
import { surfacesOf } from "../../mesh/geometry.js";
import type { SceneObject } from "../../scene/object.js";
import type { Heap } from "../heap.js";
import { ResidentInstance } from "./instance.js";
import type { ResidentMesh } from "./mesh.js";

const SLOTS = 2 + MAX_THREADS;
const MOST_NODES = 2 ** (31 - TRIANGLE_BITS);
/** How much room is left for more instances, as a fraction of those that there are. */
const SPARE = 1 / 8;
const NONE: readonly never[] = [];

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

export function forEachInstance<Version>(
  objects: readonly Versions<Version>[],
  visit: (version: Version) => void,
): void {
  for (const { whole, pieces, levels } of objects) {
    visit(whole);
    for (const piece of pieces) visit(piece);
    for (const level of levels) visit(level);
  }
}

export interface SortedInstances {
  /** Those that are made of triangles, how many they have in all, and the `MaterialFlag` bits of all their materials. */
  readonly surfaces: readonly ResidentInstance[];
  readonly triangles: number;
  readonly flags: number;
  /** Those that are made of lines or points. */
  readonly strokes: readonly ResidentInstance[];
}

export function sortInstances(instances: readonly ResidentInstance[]): SortedInstances {
  const [surfaces, strokes]: ResidentInstance[][] = [surfacesOf(instances), []];
  let [triangles, flags] = [0, 0];
  for (let at = 0; at < instances.length; at++) {
    const instance = instances[at];
    // Both lists are in one order, so all that came before it are in one or the other.
    if (instance === surfaces[at - strokes.length]) {
      triangles += instance.count;
      flags |= instance.flags;
    } else strokes.push(instance);
  }
  return { surfaces, triangles, flags, strokes };
}

interface Amount {
  nodes: number;
  instances: number;
}

function amountIn(objects: readonly Versions<ResidentMesh>[]): Amount {
  const amount = { nodes: 0, instances: 0 };
  forEachInstance(objects, ({ clusterCount }) => {
    amount.nodes += clusterCount;
    amount.instances++;
  });
  return amount;
}

/** The records of all the instances of a scene, side by side. Those at the end can be replaced, as a section's caps are. */
export class InstanceTable {
  objects: readonly Versions<ResidentInstance>[] = [];
  readonly clusters: ClusterLists;
  /** The address of the `Node` records. */
  readonly nodes: number;
  readonly #heap: Heap;
  readonly #records: number;
  readonly #room: Amount;

  constructor(heap: Heap, meshes: readonly Versions<ResidentMesh>[], scenery?: SceneObject) {
    const { nodes, instances } = amountIn(meshes);
    if (nodes > MOST_NODES) throw new Error("the scene has more triangles than the renderer can number");
    const spare = Math.floor(SPARE * instances);
    const room = { nodes: Math.min(MOST_NODES, nodes + spare), instances: instances + spare };
    const linkCount = 2 * SLOTS * room.nodes;
    this.#heap = heap;
    this.#room = room;
    this.nodes = heap.allocate(room.nodes * Node.size + room.instances * Instance.size + 4 * linkCount);
    this.#records = this.nodes + room.nodes * Node.size;
    const links = this.#records + room.instances * Instance.size;
    this.clusters = createLists(new Int32Array(heap.memory.buffer, links, linkCount));
    this.objects = this.#instancesOf(meshes, { nodes: 0, instances: 0 }, scenery);
  }

  /** Keeps the objects before `first`, at least one, and puts these after them. It does nothing and returns false if they do not fit. */
  replaceFrom(first: number, meshes: readonly Versions<ResidentMesh>[], scenery?: SceneObject): boolean {
    const kept = this.objects.slice(0, first);
    const { whole, pieces, levels } = kept[first - 1];
    const { record, firstNode, clusterCount } = levels.at(-1) ?? pieces.at(-1) ?? whole;
    const before = { nodes: firstNode + clusterCount, instances: (record - this.#records) / Instance.size + 1 };
    const added = amountIn(meshes);
    const room = this.#room;
    if (before.nodes + added.nodes > room.nodes || before.instances + added.instances > room.instances) return false;
    const firstFree = this.nodes + before.nodes * Node.size;
    this.#heap.zero(firstFree, this.#records - firstFree);
    const freeInstances = room.instances - before.instances;
    this.#heap.zero(this.#records + before.instances * Instance.size, freeInstances * Instance.size);
    this.objects = kept.concat(this.#instancesOf(meshes, before, scenery));
    return true;
  }

  #instancesOf(meshes: readonly Versions<ResidentMesh>[], before: Amount, scenery: SceneObject | undefined) {
    const heap = this.#heap;
    let [firstNode, record] = [before.nodes, this.#records + before.instances * Instance.size];
    return meshes.map(({ object, whole, pieces, levels }): Versions<ResidentInstance> => {
      const instanceOf = (mesh: ResidentMesh): ResidentInstance => {
        const place = { record, firstNode, nodes: this.nodes + firstNode * Node.size, isScenery: object === scenery };
        record += Instance.size;
        firstNode += mesh.clusterCount;
        return new ResidentInstance(heap, object, mesh, place);
      };
      return {
        object,
        whole: instanceOf(whole),
        pieces: pieces.length > 0 ? pieces.map(instanceOf) : NONE,
        levels: levels.length > 0 ? levels.map(instanceOf) : NONE,
      };
    });
  }

  free(): void {
    this.#heap.free(this.nodes);
  }
}

function createLists(links: Int32Array): ClusterLists {
  const list = new MultiLinkList(SLOTS, links);
  const [all, visible, ...bands] = list.slots;
  while (all.size < list.capacity) all.append(list.create());
  return { all, visible, bands };
}
