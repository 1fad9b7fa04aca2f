import { wrongArgument } from "../arguments/check.js";
import { type Box, transformBox } from "../math/bounds.js";
import type { Geometry } from "../mesh/geometry.js";
import { CLAY, type Material, VERTEX_COLORED } from "../mesh/material.js";
import { type GivenMaterials, materialsFrom } from "../mesh/material-list.js";
import { Mesh } from "../mesh/mesh.js";
import { type NodeSettings, type Placement, SceneNode } from "./node.js";

/** One instance of a mesh, a cloud or a set of splats. Many objects may share that, and it is then stored once. */
export class SceneObject<Shape extends Geometry = Geometry> extends SceneNode {
  /** Objects that name the same node here are one part, as when a file splits a part by its materials. */
  partOf: SceneNode = this;
  /** Its materials in those of the scene's `variants` that change them, by the variant's index. */
  variants: ReadonlyMap<number, readonly Material[]> | undefined;
  #mesh!: Shape;
  #materials!: readonly Material[];
  #cache: { mesh: Shape; world: Placement; bounds: Box } | undefined;

  constructor(mesh: Shape, materials?: GivenMaterials, settings?: NodeSettings) {
    super(settings);
    this.mesh = mesh;
    this.materials = materials ?? (mesh.proxy.attributes.colors ? VERTEX_COLORED : CLAY);
  }

  get mesh(): Shape {
    return this.#mesh;
  }

  set mesh(mesh: Shape) {
    if (!(mesh?.proxy instanceof Mesh)) throw wrongArgument("mesh", "a Mesh", mesh);
    this.#mesh = mesh;
    this.countEdit();
  }

  /** Chosen among by the mesh's `materialIndices`. To change one, assign a new array. */
  get materials(): readonly Material[] {
    return this.#materials;
  }

  set materials(materials: GivenMaterials) {
    this.#materials = materialsFrom(materials);
    this.countEdit();
  }

  materialsIn(variant: number | undefined): readonly Material[] {
    return this.variants?.get(variant ?? -1) ?? this.#materials;
  }

  /** The world's box around the mesh's own box: quick, but loose when the object is turned. */
  get worldBounds(): Box {
    const { mesh, world } = this;
    if (this.#cache?.mesh !== mesh || this.#cache.world !== world) {
      this.#cache = { mesh, world, bounds: transformBox(world.matrix, mesh.bounds) };
    }
    return this.#cache.bounds;
  }
}
