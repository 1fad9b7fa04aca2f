import type { z } from "zod";
import { BLACK, scaleColor } from "../../image/color.js";
import type { Averaging } from "../../image/mipmaps.js";
import { createMaterial, type Material, TEXTURE_SLOTS, type TextureSlot } from "../../mesh/material.js";
import { valueAt } from "../json.js";
import type { GltfDocument } from "./document.js";
import { DEFAULT_TERMS, GLOSSY_PATH, glossyPathFor, TERMS, TEXTURE_PATHS, type Terms } from "./material-terms.js";
import { type GltfTextures, type TextureUse, textureUse } from "./textures.js";

export interface MappedMaterial {
  readonly material: Material;
  /** The file's numbers for the sets of texture coordinates that a mesh needs as its `uvs` and `secondUvs`. */
  readonly uvSets: readonly number[];
}

interface Definition {
  readonly terms: Partial<Terms>;
  readonly uses: ReadonlyMap<TextureSlot, TextureUse>;
  readonly uvSets: readonly number[];
}

/** The materials with these indices, less those that are missing. */
export async function readMaterials(
  document: GltfDocument,
  indices: ReadonlySet<unknown>,
  textures: GltfTextures,
): Promise<Map<unknown, MappedMaterial>> {
  const definitions = new Map<unknown, Definition>();
  for (const index of indices) {
    const definition = document.omissions.attempt("materials", () => readDefinition(document, index as number));
    if (!definition) continue;
    definitions.set(index, definition);
    for (const [slot, use] of definition.uses) textures.request(use, averagingOf(slot, definition.terms));
  }
  await textures.decodeRequested();
  return new Map([...definitions].map(([index, definition]) => [index, build(definition, textures)]));
}

function readDefinition(document: GltfDocument, index: number): Definition {
  const json = document.item("materials", index);
  const isGlossy = valueAt(json, GLOSSY_PATH) !== undefined;
  const read = <Value>(corePath: string, schema: z.ZodType<Value>): Value | undefined => {
    const path = (isGlossy ? glossyPathFor(corePath) : corePath)?.split(".");
    return path && document.optional("material settings", schema, valueAt(json, path), ["materials", index, ...path]);
  };
  const terms: Record<string, unknown> = { ...DEFAULT_TERMS };
  for (const [name, [path, schema]] of Object.entries(TERMS)) terms[name] = read<unknown>(path, schema) ?? terms[name];

  const uses = new Map<TextureSlot, TextureUse>();
  const uvSets: number[] = [];
  for (const [slot, path] of Object.entries(TEXTURE_PATHS)) {
    const use = read(path, textureUse);
    if (!use) continue;
    uses.set(slot as TextureSlot, use);
    if (uvSets.includes(use.texCoord)) continue;
    if (uvSets.length < 2) uvSets.push(use.texCoord);
    else document.omit("textures", `materials[${index}] uses more than two sets of texture coordinates`);
  }
  return { terms, uses, uvSets };
}

function averagingOf(slot: TextureSlot, { alpha = "ignore" }: Partial<Terms>): Averaging {
  return slot === "texture" && alpha !== "ignore" ? "coverage" : TEXTURE_SLOTS[slot];
}

function build(
  { terms: { emissiveStrength = 1, ...terms }, uses, uvSets }: Definition,
  textures: GltfTextures,
): MappedMaterial {
  const [red, green, blue] = (terms.emissive ?? BLACK).map((part) => part * emissiveStrength);
  const opacity = (terms.alpha ?? "ignore") === "ignore" ? 1 : terms.opacity;
  const material = createMaterial({ ...terms, opacity, emissive: [red, green, blue] });
  for (const [slot, use] of uses) {
    const uvSet = uvSets.indexOf(use.texCoord);
    const texture = uvSet === 0 || uvSet === 1 ? textures.textureFor(use, uvSet) : undefined;
    Object.assign(material, texture ? { [slot]: texture } : TYPICAL_TEXELS[slot]?.(material));
  }
  return { material, uvSets };
}

/** Under a texture a factor is usually 1, which alone would make a white lamp or rough metal of a lost one's surface. */
const TYPICAL_TEXELS: { readonly [Slot in TextureSlot]?: (material: Material) => Partial<Material> } = {
  emissiveTexture: () => ({ emissive: BLACK }),
  metallicTexture: ({ metallic = 1 }) => ({ metallic: metallic / 4 }),
  roughnessTexture: ({ roughness = 1 }) => ({ roughness: roughness / 2 }),
  specularGlossinessTexture: ({ specularGlossiness: given }) => ({
    specularGlossiness: given && { specular: scaleColor(given.specular, 1 / 4), glossiness: given.glossiness / 2 },
  }),
};
