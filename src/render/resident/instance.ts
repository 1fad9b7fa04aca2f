import { Instance, Node, VERTEX_BYTES } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { CLAY, type Material } from "../../mesh/material.js";
import { CORNERS } from "../../mesh/mesh.js";
import { AT_ORIGIN, type Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import type { Heap } from "../heap.js";
import type { ClusterBounds } from "./cluster-bounds.js";
import type { ResidentMaterials } from "./materials.js";
import type { ResidentMesh } from "./mesh.js";

/** Where an instance's records are. Its nodes are consecutive, one for each cluster of its mesh. */
interface InstancePlace {
  readonly record: number;
  readonly firstNode: number;
  readonly nodes: number;
  readonly isScenery: boolean;
}

/** How an instance is to appear in one frame. */
export interface Appearance {
  /** Where its object is, and how far a view has moved it from there. */
  readonly world: Placement;
  readonly offset: Vec3 | undefined;
  /** Takes the place of the object's materials and of the mesh's vertex colours. */
  readonly override: Material | undefined;
  readonly variant: number | undefined;
  /** The address of the values that it is coloured by, or 0. */
  readonly values: number;
}

/** Scratch space, so that updating an instance allocates nothing. */
const TO_OBJECT = mat4.blank();

const isAsInIdentity = (value: number, index: number): boolean => Math.abs(value - mat4.IDENTITY[index]) < 1e-8;

/**
 * An object, or one part of it, or a simpler version of it, as the kernel sees it. Each record is rewritten only when
 * what it depends on has changed.
 */
export class ResidentInstance implements Appearance {
  readonly record: number;
  readonly firstNode: number;
  readonly isScenery: boolean;
  /** From the kernel's object space to render space. It is overwritten in place, and `moves` counts how often. */
  readonly toRender = mat4.blank();
  moves = 0;
  /** Of its bounding sphere in render space, whose centre is where `toRender` puts the origin. */
  radius = 0;
  /** Negative if `toRender` mirrors it. */
  handedness = 1;
  /** The `MaterialFlag` bits of all its materials together, and of each cluster's. */
  flags = 0;
  readonly clusterFlags: number[];
  /** Its mesh's. A pass over a crowded scene is slow if it has to visit each instance's mesh too. */
  readonly count: number;
  readonly clusterCount: number;
  readonly deforms: boolean;
  isSolid = false;
  /** The index of its part, once a view has told parts apart. */
  part = -1;
  world = AT_ORIGIN;
  offset: Vec3 | undefined;
  override: Material | undefined;
  variant: number | undefined;
  values = 0;
  /** Those of its object, when they were last written. */
  materials: readonly Material[] | undefined;
  readonly #heap: Heap;
  readonly #nodes: number;
  readonly #colors: number;
  #bounds: ClusterBounds | undefined;
  #space = AT_ORIGIN;
  #store: ResidentMaterials | undefined;

  constructor(
    heap: Heap,
    readonly object: SceneObject,
    readonly mesh: ResidentMesh,
    { record, firstNode, nodes, isScenery }: InstancePlace,
  ) {
    this.#heap = heap;
    this.#nodes = nodes;
    this.#colors = mesh.stored.colors;
    this.record = record;
    this.firstNode = firstNode;
    this.isScenery = isScenery;
    this.count = mesh.count;
    this.deforms = mesh.mesh.rest !== undefined;
    this.clusterCount = mesh.clusterCount;
    this.clusterFlags = new Array(mesh.clusterCount).fill(0);
  }

  /** The inverse of `toRender`, in an array that the next call overwrites. */
  get toObject(): Mat4 {
    const { inverse } = this.world;
    const { matrix: space } = this.#space;
    const { origin, radius } = this.mesh;
    const offset = this.offset ?? vec3.ZERO;
    const x = space[12] - offset[0];
    const y = space[13] - offset[1];
    const z = space[14] - offset[2];
    const scale = space[0] / radius;
    for (let row = 0; row < 3; row++) {
      TO_OBJECT[row] = inverse[row] * scale;
      TO_OBJECT[4 + row] = inverse[4 + row] * scale;
      TO_OBJECT[8 + row] = inverse[8 + row] * scale;
      TO_OBJECT[12 + row] =
        (inverse[row] * x + inverse[4 + row] * y + inverse[8 + row] * z + inverse[12 + row] - origin[row]) / radius;
    }
    TO_OBJECT[15] = 1;
    return TO_OBJECT;
  }

  nodeAddress(cluster: number): number {
    return this.#nodes + cluster * Node.size;
  }

  /** `space` places render space in the world, by a move and an even scale. */
  update({ world, offset, override, variant, values }: Appearance, space: Placement, store: ResidentMaterials): void {
    const own = this.object.materialsIn(variant);
    const bounds = this.deforms ? this.mesh.bounds : (this.#bounds ?? this.mesh.bounds);
    const isDeformed = this.#bounds !== bounds;
    // A program may change an offset in place.
    const isMoved = offset !== undefined || this.offset !== undefined || this.world !== world || this.#space !== space;
    const isRepainted = this.materials !== own || this.override !== override || this.#store !== store;
    if (this.values !== values) this.#heap.setInt(this.record + Instance.values, values);
    this.world = world;
    this.offset = offset;
    this.#space = space;
    if (!this.#bounds) this.#writeAddresses();
    if (isDeformed) this.#writeBoxes();
    if (isDeformed || isMoved) this.#writeMatrices();
    if (isDeformed || isRepainted) this.#writeMaterials(store, own, override);
    this.#bounds = bounds;
    this.#store = store;
    this.override = override;
    this.variant = variant;
    this.values = values;
  }

  /** Left until it is first shown, since a crowded scene's instances are all made in one step. */
  #writeAddresses(): void {
    const [heap, { record, firstNode, isScenery, mesh }] = [this.#heap, this];
    const { firstVertices, firstPrimitives, vertices, triangles, uvs, secondUvs, tangents } = mesh.stored;
    const corners = CORNERS[mesh.primitive];
    writeRecord(heap, Instance, record, { vertices, uvs, secondUvs, tangents, firstNode, corners, scenery: isScenery });
    for (let cluster = 0; cluster < this.clusterCount; cluster++) {
      const node = this.nodeAddress(cluster);
      heap.setInt(node + Node.instance, record);
      heap.setInt(node + Node.vertices, vertices + VERTEX_BYTES * firstVertices[cluster]);
      heap.setInt(node + Node.vertexCount, firstVertices[cluster + 1] - firstVertices[cluster]);
      heap.setInt(node + Node.triangles, triangles + 4 * firstPrimitives[cluster]);
      heap.setInt(node + Node.triangleCount, firstPrimitives[cluster + 1] - firstPrimitives[cluster]);
    }
  }

  #writeBoxes(): void {
    const { spheres, reaches } = this.mesh.bounds;
    const { floats } = this.#heap;
    this.isSolid = this.mesh.isSolid;
    for (let cluster = 0; cluster < this.clusterCount; cluster++) {
      const node = this.nodeAddress(cluster) / 4;
      for (let axis = 0; axis < 3; axis++) {
        floats[node + Node.center / 4 + axis] = spheres[4 * cluster + axis];
        floats[node + Node.reach / 4 + axis] = reaches[3 * cluster + axis];
      }
    }
  }

  /** `toRender` scales the unit sphere up to the mesh, places that in the world, and scales the world down to render space. */
  #writeMatrices(): void {
    const { toRender } = this;
    const { matrix, inverse } = this.world;
    const { matrix: space } = this.#space;
    const { origin, radius } = this.mesh;
    const offset = this.offset ?? vec3.ZERO;
    const scale = radius / space[0];
    for (let row = 0; row < 3; row++) {
      toRender[row] = matrix[row] * scale;
      toRender[4 + row] = matrix[4 + row] * scale;
      toRender[8 + row] = matrix[8 + row] * scale;
      const moved = matrix[row] * origin[0] + matrix[4 + row] * origin[1] + matrix[8 + row] * origin[2];
      toRender[12 + row] = (moved + (matrix[12 + row] + offset[row] - space[12 + row])) / space[0];
    }
    toRender[15] = 1;
    this.moves++;
    this.radius = mat4.maxStretch(toRender);
    this.handedness = mat4.determinant(toRender) < 0 ? -1 : 1;

    const { record } = this;
    const heap = this.#heap;
    const { floats } = heap;
    heap.setFloats(record + Instance.toRender, toRender);
    heap.setFloats(record + Instance.toObject, this.toObject);
    // The inverse's transpose, scaled so that a normal fits float32 however large or small the object is.
    const shrink = 1 / (mat4.maxStretch(inverse) || 1);
    for (let column = 0, at = (record + Instance.normalToRender) >>> 2; column < 3; column++, at += 4) {
      for (let row = 0; row < 3; row++) floats[at + row] = inverse[4 * row + column] * shrink;
    }
    heap.setInt(record + Instance.unmoved, isAsInIdentity(toRender[0], 0) && toRender.every(isAsInIdentity));
    floats[(record + Instance.meshUnit) >>> 2] = this.radius / radius;
    floats[(record + Instance.handedness) >>> 2] = this.handedness;
  }

  #writeMaterials(resident: ResidentMaterials, materials: readonly Material[], override: Material | undefined): void {
    this.materials = materials;
    this.flags = 0;
    if (this.#colors) {
      const dropsColors = override && !this.object.mesh.proxy.attributes.colorsAreShades;
      this.#heap.setInt(this.record + Instance.colors, dropsColors ? 0 : this.#colors);
    }
    for (let cluster = 0; cluster < this.clusterCount; cluster++) {
      const entry = resident.entryOf(
        override ?? materials[this.mesh.stored.materials[cluster]] ?? materials[0] ?? CLAY,
      );
      this.#heap.setInt(this.nodeAddress(cluster) + Node.material, entry.address);
      this.#heap.setInt(this.nodeAddress(cluster) + Node.mirror, -1);
      this.clusterFlags[cluster] = entry.flags;
      this.flags |= entry.flags;
    }
  }
}
