import type { Material } from "../../mesh/material.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { LoadObserver } from "../../scene/source.js";
import { checkLimit } from "../limits.js";
import type { Archive } from "./archive.js";
import { Materials } from "./materials.js";
import { meshOf, type PaintedMesh } from "./mesh.js";
import { type ModelObject, NONE } from "./part.js";
import type { Project, SlicedObject } from "./project.js";
import { type SlicedMesh, slicedMeshOf } from "./sliced-mesh.js";

/** Makes each object's mesh once, however many copies are on the plate. */
export class Shapes {
  readonly #library: Materials;
  readonly #meshes = new Map<ModelObject, PaintedMesh | SlicedMesh>();
  readonly #materials = new Map<Mesh, Map<number, Material[]>>();
  #warned = false;

  constructor(
    private readonly archive: Archive,
    private readonly project: Project,
    private readonly observer: LoadObserver,
  ) {
    this.#library = new Materials(archive, observer);
  }

  /** `filament` is for the triangles that have no colour or filament of their own. */
  async of(object: ModelObject, volumes: SlicedObject["volumes"], filament: number) {
    const shape = this.#meshes.get(object) ?? this.#build(object, volumes);
    this.#meshes.set(object, shape);
    const byFilament = this.#materials.get(shape.mesh) ?? new Map<number, Material[]>();
    const materials = byFilament.get(filament) ?? (await this.#paint(shape, filament));
    this.#materials.set(shape.mesh, byFilament.set(filament, materials));
    return { mesh: shape.mesh, materials };
  }

  /** The format's own colours come before a slicer's. */
  #build(object: ModelObject, volumes: SlicedObject["volumes"]): PaintedMesh | SlicedMesh {
    const { part, id, property, painted } = object;
    if (property[0] === NONE && painted.length === 0) return slicedMeshOf(object, volumes);
    return meshOf(object, part.properties, (group) => {
      const cause = `object ${id} uses a colour or material of group ${group} that is missing or broken`;
      if (!this.#warned) this.observer.warn(`${this.archive.nameOf(part.path).name}: ${cause}`);
      this.#warned = true;
    });
  }

  async #paint(shape: PaintedMesh | SlicedMesh, filament: number): Promise<Material[]> {
    const { filaments } = this.project;
    // Slicers print with the first filament where a file names one that is not loaded.
    const properties =
      "materials" in shape
        ? shape.materials
        : shape.filaments.map((own) => filaments[(own || filament) - 1] ?? filaments[0]);
    checkLimit(this.archive.file, "materials", properties.length);
    const materials: Material[] = [];
    for (const property of properties) materials.push(await this.#library.of(property));
    return materials;
  }
}
