import { checkedMaterials, createMaterial, type Material, type MaterialSettings } from "./material.js";

/** One material or several, each from `createMaterial` or as the settings for it. */
export type GivenMaterials = MaterialSettings | readonly MaterialSettings[];

/** Thousands of objects may share one list of thousands of materials, so each list is checked once. */
const checkedLists = new WeakSet<GivenMaterials>();

/** The renderer tells materials and lists apart by identity, so one that needs no change is kept as it is. */
export function materialsFrom(given: GivenMaterials): readonly Material[] {
  return Array.isArray(given) ? listFrom(given) : [materialFrom(given as MaterialSettings)];
}

function listFrom(given: readonly MaterialSettings[]): readonly Material[] {
  if (!checkedLists.has(given)) {
    const list = given.map(materialFrom);
    if (list.some((material, index) => material !== given[index])) return list;
    checkedLists.add(given);
  }
  return given as readonly Material[];
}

function materialFrom(given: MaterialSettings): Material {
  if (!checkedMaterials.has(given)) {
    const material = createMaterial(given);
    if (Object.entries(material).some(([key, value]) => given?.[key as keyof Material] !== value)) return material;
    checkedMaterials.add(given);
  }
  return given as Material;
}
