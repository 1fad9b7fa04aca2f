import { Finish, Frame, Instance, Node, TRIANGLE_BITS } from "../../kernel/layout.js";
import { MultiLinkList, type SlotList } from "../../list/multi-link-list.js";
import type { Sphere } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Axis } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { CLAY } from "../../mesh/material.js";
import type { Mesh } from "../../mesh/mesh.js";
import { Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import type { Scene } from "../../scene/scene.js";
import { DetailLevels } from "../detail/levels.js";
import { createFloor, placeFloor } from "../floor.js";
import type { Heap } from "../heap.js";
import type { Lens } from "../lens.js";
import { MAX_THREADS } from "../options.js";
import { ResidentInstance } from "./instance.js";
import { ResidentMaterials } from "./materials.js";
import { type ResidentMesh, type Steps, uploadMesh } from "./mesh.js";

const SLOTS = 2 + MAX_THREADS;
const MOST_NODES = 2 ** (31 - TRIANGLE_BITS);

/** Every cluster of every instance is a node of one multi-link list, whose links the kernel walks. */
export interface ClusterLists {
  readonly all: SlotList;
  readonly visible: SlotList;
  /** One for each thread. A cluster on the border between two bands is in both. */
  readonly bands: readonly SlotList[];
}

/** A mesh is stored once for all its objects, unless it is a pose, which is its object's own. */
const ownerOf = (object: SceneObject): Mesh | SceneObject => (object.mesh.rest ? object : object.mesh);

const canHold = ({ mesh }: ResidentMesh, object: SceneObject): boolean =>
  (mesh.rest ?? mesh) === (object.mesh.rest ?? object.mesh) && !mesh.rest === !object.mesh.rest;

/** A scene's copy in the kernel's memory, which `update` keeps in step with it. */
export class ResidentScene {
  /** Places render space, in which the scene fits the unit sphere, in the world. */
  space = new Placement(mat4.IDENTITY, mat4.IDENTITY);
  /** Those to draw in this frame. */
  instances: readonly ResidentInstance[] = [];
  clusters: ClusterLists = createLists(new Int32Array());
  readonly detail: DetailLevels;
  /** Counts this scene's frames, for the kernel to tell which clusters showed in the last. */
  #stamp = 2;
  #sphere: Sphere | undefined;
  #floor: SceneObject | undefined;
  #byObject = new Map<SceneObject, ResidentInstance>();
  #blocks = { records: 0, nodes: 0, links: 0 };
  readonly #meshes = new Map<Mesh | SceneObject, ResidentMesh>();
  readonly #materials: ResidentMaterials;
  readonly #heap: Heap;

  constructor(heap: Heap) {
    this.#heap = heap;
    this.#materials = new ResidentMaterials(heap);
    this.detail = new DetailLevels(heap);
  }

  /** How far from the middle of render space anything may be. Objects can move out of the sphere it was fitted to. */
  get reach(): number {
    const reachOf = ({ toRender }: ResidentInstance): number =>
      vec3.length(mat4.column(toRender, 3)) + mat4.maxStretch(toRender);
    return this.instances.reduce((most, instance) => Math.max(most, reachOf(instance)), 1);
  }

  instanceOf(object: SceneObject): ResidentInstance {
    return this.#byObject.get(object) as ResidentInstance;
  }

  /** Uploads the meshes and pictures that are not here yet. */
  *upload(objects: readonly SceneObject[]): Steps<void> {
    const total = objects.reduce((sum, { mesh }) => sum + mesh.count, 1);
    let done = 0;
    for (const object of objects) {
      const stored = this.#meshes.get(ownerOf(object));
      if (!stored || !canHold(stored, object)) {
        const steps = uploadMesh(this.#heap, object.mesh);
        let step = steps.next();
        for (; !step.done; step = steps.next()) yield (done + step.value * object.mesh.count) / total;
        this.#drop(ownerOf(object));
        this.#meshes.set(ownerOf(object), step.value);
        this.#byObject.clear();
      }
      done += object.mesh.count;
      for (const material of object.materials) {
        this.#materials.addressOf(material);
        if (material.texture) yield done / total;
      }
    }
  }

  /** With `floorUp`, the frame has a floor at right angles to that axis. */
  update(scene: Scene, floorUp?: Axis): void {
    this.#fitSpace(scene.extent.sphere);
    if (floorUp) {
      this.#floor ??= createFloor();
      placeFloor(this.#floor, scene, floorUp);
    }
    for (const level of this.detail.takeArrived()) this.#meshes.set(level.mesh, level);
    const own = scene.objects.filter(({ mesh }) => mesh.count > 0);
    const floor = this.#floor ? [this.#floor] : [];
    const objects = [...own, ...floor, ...own.flatMap((object) => this.detail.standInsFor(object))];
    if (!this.#holds(objects)) this.#rebuild(objects);

    let repainted = false;
    for (const instance of this.#byObject.values()) {
      instance.mesh.pose(instance.object.mesh);
      repainted = instance.update(this.space, this.#materials) || repainted;
    }
    if (repainted) this.#materials.keepOnly(new Set([CLAY, ...objects.flatMap(({ materials }) => materials)]));
    this.instances = (floorUp ? [...own, ...floor] : own)
      .map((object) => this.instanceOf(object))
      .filter(({ hasSize }) => hasSize);
    scene.lists.clear("reflective");
    for (const { object, finish, isSurface } of this.instances) {
      if (finish & Finish.reflective && isSurface) scene.lists.link("reflective", object);
    }
    this.#heap.setInt(Frame.nodes, this.#blocks.nodes);
    this.#heap.setInt(Frame.stamp, ++this.#stamp);
  }

  /** Swaps this frame's instances for simpler ones where that cannot be seen. A mirror could magnify the difference. */
  reduceDetail(lens: Lens, aa: number): void {
    if (this.instances.some(({ finish }) => finish & Finish.reflective)) return;
    this.detail.order(this.instances);
    this.instances = this.instances.map((instance) => this.instanceOf(this.detail.choose(instance, lens, aa)));
  }

  /** The instance that a triangle's id belongs to. */
  instanceAt(id: number): ResidentInstance | undefined {
    const node = id >>> TRIANGLE_BITS;
    return this.instances.find(
      ({ place, mesh }) => node >= place.firstNode && node < place.firstNode + mesh.clusterCount,
    );
  }

  free(): void {
    for (const owner of this.#meshes.keys()) this.#drop(owner);
    this.#materials.keepOnly(new Set());
    this.#heap.free(...Object.values(this.#blocks));
  }

  #drop(owner: Mesh | SceneObject): void {
    const resident = this.#meshes.get(owner);
    if (!resident) return;
    this.detail.abandon(resident.mesh);
    resident.free();
    this.#meshes.delete(owner);
  }

  #fitSpace(sphere: Sphere): void {
    if (sphere === this.#sphere) return;
    const { center, radius } = sphere;
    this.#sphere = sphere;
    this.space = new Placement(
      mat4.multiply(mat4.translation(center), mat4.scaling([radius, radius, radius])),
      mat4.multiply(mat4.scaling([1 / radius, 1 / radius, 1 / radius]), mat4.translation(vec3.scale(center, -1))),
    );
  }

  #holds(objects: readonly SceneObject[]): boolean {
    const isHeld = (object: SceneObject): boolean =>
      this.#byObject.has(object) && canHold(this.instanceOf(object).mesh, object);
    return objects.length === this.#byObject.size && objects.every(isHeld);
  }

  #rebuild(objects: readonly SceneObject[]): void {
    const heap = this.#heap;
    const owners = new Set(objects.map(ownerOf));
    for (const owner of this.#meshes.keys()) if (!owners.has(owner)) this.#drop(owner);
    this.#byObject = new Map();
    Array.from(this.upload(objects));
    const meshes = objects.map((object) => this.#meshes.get(ownerOf(object)) as ResidentMesh);
    const nodeCount = meshes.reduce((sum, { clusterCount }) => sum + clusterCount, 0);
    if (nodeCount > MOST_NODES) throw new Error("the scene has more triangles than the renderer can number");

    const linkCount = 2 * SLOTS * nodeCount;
    heap.free(...Object.values(this.#blocks));
    const blocks = { records: 0, nodes: 0, links: 0 };
    this.#blocks = blocks;
    blocks.records = heap.allocate(objects.length * Instance.size);
    blocks.nodes = heap.allocate(nodeCount * Node.size);
    blocks.links = heap.allocate(4 * linkCount);
    this.clusters = createLists(new Int32Array(heap.memory.buffer, blocks.links, linkCount));

    let firstNode = 0;
    objects.forEach((object, index) => {
      const record = blocks.records + index * Instance.size;
      const place = {
        record,
        firstNode,
        nodes: blocks.nodes + firstNode * Node.size,
        isScenery: object === this.#floor,
      };
      this.#byObject.set(object, new ResidentInstance(heap, object, meshes[index], place));
      firstNode += meshes[index].clusterCount;
    });
  }
}

function createLists(links: Int32Array): ClusterLists {
  const list = new MultiLinkList(SLOTS, links);
  const [all, visible, ...bands] = list.slots;
  while (all.size < list.capacity) all.append(list.create());
  return { all, visible, bands };
}
