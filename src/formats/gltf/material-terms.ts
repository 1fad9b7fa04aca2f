// Where glTF keeps each property of a material. A new property is one row here.
import { z } from "zod";
import type { Material, TextureSlot } from "../../mesh/material.js";
import { anyName, fraction, rgb } from "./schema.js";

const PBR = "pbrMetallicRoughness";
const extension = (suffix: string): string => `extensions.KHR_materials_${suffix}`;
const GLOSSY = extension("pbrSpecularGlossiness");

const amount = z.number().transform((value) => Math.max(0, value));
const rgba = z.tuple([fraction, fraction, fraction, fraction.default(1)]);
const baseColor = rgba.transform(([red, green, blue]) => [red, green, blue] as const);
const baseAlpha = rgba.transform((color) => color[3]);
const ALPHA = { OPAQUE: "ignore", MASK: "mask", BLEND: "blend" } as const;
const alphaMode = z.enum(["OPAQUE", "MASK", "BLEND"]).transform((mode) => ALPHA[mode]);
const glossy = z
  .object({ specularFactor: rgb.default([1, 1, 1]), glossinessFactor: fraction.default(1) })
  .transform(({ specularFactor, glossinessFactor }) => ({ specular: specularFactor, glossiness: glossinessFactor }));

/** A material's own properties, and a factor that the reader multiplies in. */
export interface Terms extends Omit<Material, TextureSlot> {
  readonly emissiveStrength: number;
}

/** Where glTF's defaults differ from those of `createMaterial`. */
export const DEFAULT_TERMS: Partial<Terms> = {
  model: "physical",
  metallic: 1,
  roughness: 1,
  ior: 1.5,
  doubleSided: false,
};

/** The path to each value within a material, and how to read it. */
export const TERMS: { readonly [Name in keyof Terms]?: readonly [path: string, schema: z.ZodType<Terms[Name]>] } = {
  name: ["name", anyName],
  color: [`${PBR}.baseColorFactor`, baseColor],
  opacity: [`${PBR}.baseColorFactor`, baseAlpha],
  metallic: [`${PBR}.metallicFactor`, fraction],
  roughness: [`${PBR}.roughnessFactor`, fraction],
  emissive: ["emissiveFactor", rgb],
  alpha: ["alphaMode", alphaMode],
  alphaCutoff: ["alphaCutoff", z.number()],
  doubleSided: ["doubleSided", z.boolean()],
  specularGlossiness: [GLOSSY, glossy],
  unlit: [extension("unlit"), z.object({}).transform(() => true)],
  emissiveStrength: [extension("emissive_strength.emissiveStrength"), amount],
  ior: [extension("ior.ior"), amount],
  specularWeight: [extension("specular.specularFactor"), fraction],
  specularTint: [extension("specular.specularColorFactor"), z.tuple([amount, amount, amount])],
  clearcoat: [extension("clearcoat.clearcoatFactor"), fraction],
  clearcoatRoughness: [extension("clearcoat.clearcoatRoughnessFactor"), fraction],
  sheen: [extension("sheen.sheenColorFactor"), rgb],
  sheenRoughness: [extension("sheen.sheenRoughnessFactor"), fraction],
  transmission: [extension("transmission.transmissionFactor"), fraction],
  thickness: [extension("volume.thicknessFactor"), amount],
  attenuationColor: [extension("volume.attenuationColor"), rgb],
  attenuationDistance: [extension("volume.attenuationDistance"), amount.transform((distance) => distance || Infinity)],
  dispersion: [extension("dispersion.dispersion"), amount],
  iridescence: [extension("iridescence.iridescenceFactor"), fraction],
  iridescenceIor: [extension("iridescence.iridescenceIor"), amount],
  iridescenceThickness: [extension("iridescence.iridescenceThicknessMaximum"), amount],
  iridescenceThinnest: [extension("iridescence.iridescenceThicknessMinimum"), amount],
  anisotropy: [extension("anisotropy.anisotropyStrength"), fraction],
  anisotropyRotation: [extension("anisotropy.anisotropyRotation"), z.number()],
};

/** The path to each texture. The first that a material has gives its meshes their first set of texture coordinates. */
export const TEXTURE_PATHS: Readonly<Record<TextureSlot, string>> = {
  texture: `${PBR}.baseColorTexture`,
  emissiveTexture: "emissiveTexture",
  normalTexture: "normalTexture",
  metallicTexture: `${PBR}.metallicRoughnessTexture`,
  roughnessTexture: `${PBR}.metallicRoughnessTexture`,
  specularGlossinessTexture: `${GLOSSY}.specularGlossinessTexture`,
  occlusionTexture: "occlusionTexture",
  specularWeightTexture: extension("specular.specularTexture"),
  specularTintTexture: extension("specular.specularColorTexture"),
  clearcoatTexture: extension("clearcoat.clearcoatTexture"),
  clearcoatRoughnessTexture: extension("clearcoat.clearcoatRoughnessTexture"),
  clearcoatNormalTexture: extension("clearcoat.clearcoatNormalTexture"),
  sheenTexture: extension("sheen.sheenColorTexture"),
  sheenRoughnessTexture: extension("sheen.sheenRoughnessTexture"),
  transmissionTexture: extension("transmission.transmissionTexture"),
  thicknessTexture: extension("volume.thicknessTexture"),
  iridescenceTexture: extension("iridescence.iridescenceTexture"),
  iridescenceThicknessTexture: extension("iridescence.iridescenceThicknessTexture"),
  anisotropyTexture: extension("anisotropy.anisotropyTexture"),
};

/** A specular-glossiness material has a colour of its own. Its other terms of the core model are only a fallback. */
export function glossyPathFor(path: string): string | undefined {
  if (!path.startsWith(PBR)) return path;
  return path.startsWith(`${PBR}.baseColor`) ? path.replace(`${PBR}.baseColor`, `${GLOSSY}.diffuse`) : undefined;
}

export const GLOSSY_PATH: readonly string[] = GLOSSY.split(".");

export const MATERIAL_EXTENSIONS: readonly string[] = Object.values(TERMS).flatMap(
  ([path]) => /^extensions\.(\w+)/.exec(path)?.[1] ?? [],
);
