import { Instance, Node, VERTEX_BYTES } from "../../kernel/layout.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { CLAY, type Material } from "../../mesh/material.js";
import { CORNERS } from "../../mesh/mesh.js";
import type { Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import type { Heap } from "../heap.js";
import type { ClusterBounds } from "./cluster-bounds.js";
import { finishOf, type ResidentMaterials } from "./materials.js";
import type { ResidentMesh } from "./mesh.js";

/** Where an instance's records are. Its nodes are consecutive, one for each cluster of its mesh. */
export interface InstancePlace {
  readonly record: number;
  readonly firstNode: number;
  readonly nodes: number;
  readonly isScenery: boolean;
}

/** One object as the kernel sees it. Each record is rewritten only when what it depends on has changed. */
export class ResidentInstance {
  /** From the kernel's object space to render space, and back. */
  toRender: Mat4 = mat4.IDENTITY;
  toObject: Mat4 = mat4.IDENTITY;
  hasSize = false;
  /** The `Finish` bits of all its materials together, and of each cluster's. */
  finish = 0;
  readonly clusterFinishes: Uint8Array;
  readonly #heap: Heap;
  #written: { bounds?: ClusterBounds; world?: Placement; space?: Placement; materials?: readonly Material[] } = {};

  constructor(
    heap: Heap,
    readonly object: SceneObject,
    readonly mesh: ResidentMesh,
    readonly place: InstancePlace,
  ) {
    const { record } = place;
    const { firstVertices, firstPrimitives, vertices, triangles, uvs, colors } = mesh.stored;
    this.#heap = heap;
    this.clusterFinishes = new Uint8Array(mesh.clusterCount);
    heap.setInt(record + Instance.vertices, vertices);
    heap.setInt(record + Instance.uvs, uvs);
    heap.setInt(record + Instance.colors, colors);
    heap.setInt(record + Instance.firstNode, place.firstNode);
    heap.setInt(record + Instance.corners, CORNERS[mesh.mesh.primitive]);
    heap.setInt(record + Instance.scenery, place.isScenery);
    for (let cluster = 0; cluster < mesh.clusterCount; cluster++) {
      const node = this.nodeAddress(cluster);
      heap.setInt(node + Node.instance, record);
      heap.setInt(node + Node.vertices, vertices + VERTEX_BYTES * firstVertices[cluster]);
      heap.setInt(node + Node.vertexCount, firstVertices[cluster + 1] - firstVertices[cluster]);
      heap.setInt(node + Node.triangles, triangles + 4 * firstPrimitives[cluster]);
      heap.setInt(node + Node.triangleCount, firstPrimitives[cluster + 1] - firstPrimitives[cluster]);
    }
  }

  get isSurface(): boolean {
    return this.mesh.mesh.primitive === "triangles";
  }

  nodeAddress(cluster: number): number {
    return this.place.nodes + cluster * Node.size;
  }

  /** `space` places render space in the world. Returns whether the materials changed. */
  update(space: Placement, materials: ResidentMaterials): boolean {
    const { object, mesh } = this;
    const { world } = object;
    const written = this.#written;
    const deformed = written.bounds !== mesh.bounds;
    const repainted = written.materials !== object.materials;
    if (deformed) this.#writeBoxes();
    if (deformed || written.world !== world || written.space !== space) this.#writeMatrices(world, space);
    if (deformed || repainted) this.#writeMaterials(materials);
    this.#written = { bounds: mesh.bounds, world, space, materials: object.materials };
    return repainted;
  }

  #writeBoxes(): void {
    const { spheres, reaches } = this.mesh.bounds;
    const { floats } = this.#heap;
    for (let cluster = 0; cluster < this.mesh.clusterCount; cluster++) {
      const node = this.nodeAddress(cluster) / 4;
      for (let axis = 0; axis < 3; axis++) {
        floats[node + Node.center / 4 + axis] = spheres[4 * cluster + axis];
        floats[node + Node.reach / 4 + axis] = reaches[3 * cluster + axis];
      }
    }
  }

  #writeMatrices(world: Placement, space: Placement): void {
    const { record } = this.place;
    this.toRender = mat4.multiply(space.inverse, world.matrix, this.mesh.toMesh);
    this.toObject = mat4.multiply(this.mesh.fromMesh, world.inverse, space.matrix);
    this.hasSize = mat4.maxStretch(this.toRender) > 0;
    const normalMatrix = world.normalMatrix.map((value, index) => (index % 4 === 3 ? 0 : value));
    const size = mat4.maxStretch(normalMatrix) || 1;
    const isUnmoved = this.toRender.every((value, index) => Math.abs(value - mat4.IDENTITY[index]) < 1e-8);
    this.#heap.setInt(record + Instance.unmoved, isUnmoved);
    this.#heap.setFloats(record + Instance.toRender, this.toRender);
    this.#heap.setFloats(record + Instance.toObject, this.toObject);
    this.#heap.setFloats(
      record + Instance.normalToRender,
      normalMatrix.map((value) => value / size),
    );
  }

  #writeMaterials(resident: ResidentMaterials): void {
    const { materials } = this.object;
    this.finish = 0;
    this.mesh.stored.materials.forEach((index, cluster) => {
      const material = materials[index] ?? materials[0] ?? CLAY;
      this.#heap.setInt(this.nodeAddress(cluster) + Node.material, resident.addressOf(material));
      this.#heap.setInt(this.nodeAddress(cluster) + Node.mirror, -1);
      this.clusterFinishes[cluster] = finishOf(material);
      this.finish |= this.clusterFinishes[cluster];
    });
  }
}
