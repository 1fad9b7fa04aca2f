import { Instance, Node, VERTEX_BYTES } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import { type Box, EMPTY_BOX, transformBox } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { CLAY, type Material } from "../../mesh/material.js";
import { CORNERS } from "../../mesh/mesh.js";
import type { Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import type { Heap } from "../heap.js";
import type { ClusterBounds } from "./cluster-bounds.js";
import type { ResidentMaterials } from "./materials.js";
import type { ResidentMesh } from "./mesh.js";

/** Where an instance's records are. Its nodes are consecutive, one for each cluster of its mesh. */
export interface InstancePlace {
  readonly record: number;
  readonly firstNode: number;
  readonly nodes: number;
  readonly isScenery: boolean;
}

/** How an instance is to appear in one frame. */
export interface Appearance {
  readonly world: Placement;
  /** Takes the place of the object's materials and of the mesh's vertex colours. */
  readonly override?: Material;
  readonly variant?: number;
  /** The address of the values that it is coloured by. */
  readonly values?: number;
}

/** Scratch space, so that updating an instance allocates nothing. */
const PRODUCT = mat4.blank();

const isAsInIdentity = (value: number, index: number): boolean => Math.abs(value - mat4.IDENTITY[index]) < 1e-8;

/** The inverse's transpose, scaled so that a normal fits float32 however large or small the object is. */
function normalMatrixOf(inverse: Mat4): Mat4 {
  for (let column = 0; column < 4; column++) {
    for (let row = 0; row < 4; row++) PRODUCT[4 * column + row] = column < 3 && row < 3 ? inverse[4 * row + column] : 0;
  }
  const shrink = 1 / (mat4.maxStretch(PRODUCT) || 1);
  for (let at = 0; at < 12; at++) PRODUCT[at] *= shrink;
  return PRODUCT;
}

/**
 * An object, or one part of it, or a simpler version of it, as the kernel sees it. Each record is rewritten only when
 * what it depends on has changed.
 */
export class ResidentInstance {
  /** From the kernel's object space to render space, and back; and to clip space, in the last pass that saw it. */
  readonly toRender = mat4.blank();
  readonly toObject = mat4.blank();
  readonly toClip = mat4.blank();
  /** Counts the changes to `toRender` and `toObject`, which are overwritten in place. */
  moves = 0;
  /** Of its bounding sphere in render space, whose centre is where `toRender` puts the origin. */
  radius = 0;
  /** Negative if `toRender` mirrors it. */
  handedness = 1;
  /** The `MaterialFlag` bits of all its materials together, and of each cluster's. */
  flags = 0;
  readonly clusterFlags: number[];
  appearance: Appearance | undefined;
  /** Those of its object, when they were last written. */
  materials: readonly Material[] = [];
  readonly #heap: Heap;
  #bounds: ClusterBounds | undefined;
  #space: Placement | undefined;
  #store: ResidentMaterials | undefined;

  /** `within` is given for one of the parts of the object's mesh. */
  constructor(
    heap: Heap,
    readonly object: SceneObject,
    readonly mesh: ResidentMesh,
    readonly place: InstancePlace,
    readonly within?: number,
  ) {
    const { record, firstNode, isScenery } = place;
    const { firstVertices, firstPrimitives, vertices, triangles, uvs, secondUvs, tangents } = mesh.stored;
    this.#heap = heap;
    this.clusterFlags = new Array(mesh.clusterCount).fill(0);
    const corners = CORNERS[mesh.mesh.primitive];
    writeRecord(heap, Instance, record, { vertices, uvs, secondUvs, tangents, firstNode, corners, scenery: isScenery });
    for (let cluster = 0; cluster < mesh.clusterCount; cluster++) {
      const node = this.nodeAddress(cluster);
      heap.setInt(node + Node.instance, record);
      heap.setInt(node + Node.vertices, vertices + VERTEX_BYTES * firstVertices[cluster]);
      heap.setInt(node + Node.vertexCount, firstVertices[cluster + 1] - firstVertices[cluster]);
      heap.setInt(node + Node.triangles, triangles + 4 * firstPrimitives[cluster]);
      heap.setInt(node + Node.triangleCount, firstPrimitives[cluster + 1] - firstPrimitives[cluster]);
    }
  }

  /** The world's box around the mesh's own box: quick, but loose when the object is turned. */
  get worldBounds(): Box {
    return this.appearance ? transformBox(this.appearance.world.matrix, this.mesh.mesh.bounds) : EMPTY_BOX;
  }

  nodeAddress(cluster: number): number {
    return this.place.nodes + cluster * Node.size;
  }

  /** `space` places render space in the world. */
  update(appearance: Appearance, space: Placement, materials: ResidentMaterials): void {
    const { world, override, variant, values = 0 } = appearance;
    const own = this.object.materialsIn(variant);
    const before = this.appearance;
    const isDeformed = this.#bounds !== this.mesh.bounds;
    const isRepainted = this.materials !== own || before?.override !== override || this.#store !== materials;
    if (isDeformed) this.#writeBoxes();
    if (isDeformed || before?.world !== world || this.#space !== space) this.#writeMatrices(world, space);
    if (isDeformed || isRepainted) this.#writeMaterials(materials, own, override);
    this.#heap.setInt(this.place.record + Instance.values, values);
    this.#bounds = this.mesh.bounds;
    this.#space = space;
    this.#store = materials;
    this.appearance = appearance;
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
    const { toRender, toObject } = this;
    const { unitSphere } = this.mesh;
    const { record } = this.place;
    const heap = this.#heap;
    mat4.multiplyInto(toRender, mat4.multiplyInto(PRODUCT, space.inverse, world.matrix), unitSphere.matrix);
    mat4.multiplyInto(toObject, mat4.multiplyInto(PRODUCT, unitSphere.inverse, world.inverse), space.matrix);
    this.moves++;
    this.radius = mat4.maxStretch(toRender);
    this.handedness = mat4.determinant(toRender) < 0 ? -1 : 1;
    heap.setFloats(record + Instance.toRender, toRender);
    heap.setFloats(record + Instance.toObject, toObject);
    heap.setFloats(record + Instance.normalToRender, normalMatrixOf(world.inverse));
    heap.setInt(record + Instance.unmoved, toRender.every(isAsInIdentity));
    heap.floats[(record + Instance.meshUnit) >>> 2] = mat4.maxStretch(world.matrix) / space.matrix[0];
    heap.floats[(record + Instance.handedness) >>> 2] = this.handedness;
  }

  #writeMaterials(resident: ResidentMaterials, materials: readonly Material[], override: Material | undefined): void {
    const { stored } = this.mesh;
    this.materials = materials;
    this.flags = 0;
    const keepsColors = !override || this.object.mesh.proxy.attributes.colorsAreShades;
    this.#heap.setInt(this.place.record + Instance.colors, keepsColors ? stored.colors : 0);
    let [address, flags] = [0, 0];
    stored.materials.forEach((index, cluster) => {
      if (index !== stored.materials[cluster - 1]) {
        const material = override ?? materials[index] ?? materials[0] ?? CLAY;
        ({ address, flags } = resident.entryOf(material));
      }
      this.#heap.setInt(this.nodeAddress(cluster) + Node.material, address);
      this.#heap.setInt(this.nodeAddress(cluster) + Node.mirror, -1);
      this.clusterFlags[cluster] = flags;
      this.flags |= flags;
    });
  }
}
