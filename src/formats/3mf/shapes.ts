import { getOrMake } from "../../memo/get-or-make.js";
import type { Material } from "../../mesh/material.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { LoadObserver } from "../../scene/source.js";
import { checkLimit } from "../limits.js";
import type { ZipFolder } from "../zip/folder.js";
import { Materials, type Paint } from "./materials.js";
import { asMaterial, type PaintedMesh, type Palette, paintedMeshOf, slicedMeshOf } from "./mesh.js";
import type { ModelParts } from "./model.js";
import type { ModelObject } from "./model-part.js";
import type { Project } from "./project.js";
import { GROUP_OFFSET, NONE, type TriangleList } from "./triangle-list.js";

export interface PaintedShape {
  readonly mesh: Mesh;
  readonly materials: readonly Material[];
  /** What shows where the shape is cut into. */
  readonly inside: Material;
}

/** Makes each mesh once, however many copies are on the plate. */
export class Shapes {
  readonly #library: Materials;
  readonly #meshes = new Map<TriangleList, PaintedMesh>();
  #layeredCount: number | undefined;
  #warned = false;

  constructor(
    private readonly archive: ZipFolder,
    private readonly model: ModelParts,
    private readonly project: Project,
    private readonly observer: LoadObserver,
  ) {
    this.#library = new Materials(archive, observer);
  }

  /** `list` is the object's triangles, or some of them. `filament` is for those with no colour or filament of their own. */
  async of(object: ModelObject, list: TriangleList, filament: number): Promise<PaintedShape> {
    const palette = this.#paletteOf(object);
    // The format's own colours come before a slicer's.
    const hasColors = object.property[0] !== NONE || list.properties.length > 0;
    const made = getOrMake(this.#meshes, list, () => (hasColors ? paintedMeshOf(list, palette) : slicedMeshOf(list)));
    const { filaments } = this.project;
    // Slicers print with the first filament where a file names one that is not loaded.
    const paintOf = (own: number): Paint => filaments[(own || filament) - 1] ?? filaments[0];
    const paints = made.paints.map((paint) => (typeof paint === "number" ? paintOf(paint) : paint));
    checkLimit(this.archive.file, "materials", paints.length);
    const materials: Material[] = [];
    for (const paint of paints) materials.push(await this.#library.of(paint));
    const base = palette.whole?.layers?.[0] ?? palette.whole;
    const inside = await this.#library.of(base?.color === undefined ? paintOf(0) : asMaterial(base));
    return { mesh: made.mesh, materials, inside };
  }

  #paletteOf({ part, id, property }: ModelObject): Palette {
    const find: Palette["find"] = (group, index) => {
      const found = part.properties.get(group, index);
      if (found || group === NONE || this.#warned) return found;
      this.#warned = true;
      const cause = `object ${id} uses a colour or material of group ${group} that is missing or broken`;
      this.observer.warn(`${this.archive.nameOf(part.path).name}: ${cause}`);
      return undefined;
    };
    return { whole: find(...property), find, countLayered: () => (this.#layeredCount ??= this.#countLayered()) };
  }

  #countLayered(): number {
    let count = 0;
    for (const { objects, properties } of this.model.parts.values()) {
      for (const { triangles, property } of objects.values()) {
        const { indices, properties: own } = triangles.finish();
        for (let at = 0; at < (4 * indices.length) / 3; at += 4) {
          if ((own[at] ? properties.get(own[at] - GROUP_OFFSET, own[at + 1]) : properties.get(...property))?.stack)
            count++;
        }
      }
    }
    return count;
  }
}
