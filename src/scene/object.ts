import { type Box, transformBox } from "../math/bounds.js";
import { CLAY, type Material, VERTEX_COLORED } from "../mesh/material.js";
import type { Mesh } from "../mesh/mesh.js";
import { type NodeSettings, type Placement, SceneNode } from "./node.js";

/** One instance of a mesh. Many objects may share a mesh, which is then stored once. */
export class SceneObject extends SceneNode {
  mesh: Mesh;
  /** Chosen among by the mesh's `materialIndices`. To change one, assign a new array. */
  materials: readonly Material[];
  /** Objects that name the same node here are one part, as when a file splits a part by its materials. */
  partOf: SceneNode = this;
  #cache: { mesh: Mesh; world: Placement; bounds: Box } | undefined;

  constructor(mesh: Mesh, materials?: Material | readonly Material[], settings?: NodeSettings) {
    super(settings);
    this.mesh = mesh;
    const given = materials ?? (mesh.attributes.colors ? VERTEX_COLORED : CLAY);
    this.materials = "color" in given ? [given] : given;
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
