import { CLAY, type Material, texturesOf } from "../../mesh/material.js";
import type { Heap } from "../heap.js";
import { forEachInstance, type InstanceTable } from "./instances.js";
import { ResidentMaterials } from "./materials.js";
import { ResidentPictures } from "./pictures.js";

/** A scene's materials in the terms of each lighting model, and the pictures that they share. */
export class SceneMaterials {
  readonly byModel: Readonly<Record<Material["model"], ResidentMaterials>>;
  /** Set when an object has been given other materials. */
  isRepainted = false;
  readonly #pictures: ResidentPictures;
  /** How many were left when those that nothing uses were last freed. */
  #kept = 0;

  constructor(heap: Heap) {
    this.#pictures = new ResidentPictures(heap);
    const of = (model: Material["model"]) => new ResidentMaterials(heap, this.#pictures, model);
    this.byModel = { phong: of("phong"), physical: of("physical") };
  }

  /** Frees those that nothing uses, if an object has been repainted or their number has doubled. */
  tidy(model: Material["model"], objects: InstanceTable["objects"]): void {
    if (!this.isRepainted && this.byModel[model].count <= 2 * this.#kept) return;
    const used = new Set([CLAY]);
    const use = (material: Material) => used.add(material);
    for (const { object } of objects) {
      object.materials.forEach(use);
      if (object.variants) for (const materials of object.variants.values()) materials.forEach(use);
    }
    forEachInstance(objects, (instance) => {
      // One that this view does not draw may still point at a material that its object has since lost.
      if (instance.materials !== instance.object.materialsIn(instance.variant)) instance.materials = undefined;
      if (instance.override) use(instance.override);
    });
    this.keepOnly(used);
  }

  keepOnly(used: ReadonlySet<Material>): void {
    for (const materials of Object.values(this.byModel)) materials.keepOnly(used);
    this.#pictures.keepOnly(new Set([...used].flatMap(texturesOf).map(({ image }) => image)));
    this.#kept = used.size;
    this.isRepainted = false;
  }
}
