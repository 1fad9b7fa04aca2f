// KHR_materials_variants: named sets of materials, such as the colours that a product comes in.

import { z } from "zod";
import { createMaterial, TEXTURE_SLOT_NAMES } from "../../mesh/material.js";
import { valueAt } from "../json.js";
import type { GltfDocument } from "./document.js";
import type { MappedMaterial } from "./materials.js";
import { anyName, count, type GltfPrimitive } from "./schema.js";

const variantList = z.array(z.object({ name: anyName }).catch({ name: "" })).catch([]);
const mappingList = z.array(z.object({ material: count, variants: z.array(count) }));

export const readVariants = ({ json }: GltfDocument): { name: string }[] =>
  variantList.parse(valueAt(json, ["extensions", "KHR_materials_variants", "variants"]));

/** The index of a primitive's material in each variant that changes it. */
export function variantMaterials(document: GltfDocument, { extensions }: GltfPrimitive): Map<number, number> {
  const given = valueAt(extensions, ["KHR_materials_variants", "mappings"]);
  const mappings = document.optional("materials", mappingList, given, ["KHR_materials_variants", "mappings"]) ?? [];
  return new Map(mappings.flatMap(({ material, variants }) => variants.map((variant) => [variant, material])));
}

/** A material for a mesh that keeps these sets of texture coordinates, which another of its materials may have chosen. */
export function withUvSets({ material, uvSets: own }: MappedMaterial, uvSets: readonly number[]) {
  if (own.every((set, at) => set === uvSets[at])) return material;
  const textures = TEXTURE_SLOT_NAMES.map((slot) => {
    const texture = material[slot];
    return [slot, texture && { ...texture, uvSet: own[texture.uvSet ?? 0] === uvSets[1] ? 1 : 0 }];
  });
  return createMaterial({ ...material, ...Object.fromEntries(textures) });
}
