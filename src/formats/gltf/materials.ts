import { z } from "zod";
import { BLACK, blendColors, type Color, gray, scaleColor } from "../../image/color.js";
import { createMaterial, type Material } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { validate } from "../json.js";
import type { InputFile } from "../reader.js";
import { type Gltf, name } from "./schema.js";
import { type Textures, textureUse, uvSetOf } from "./textures.js";

const share = z.number().transform((value) => Math.min(1, Math.max(0, value)));
const rgb = z.tuple([share, share, share]);
const rgba = z.tuple([share, share, share, share]).default([1, 1, 1, 1]);
const use = textureUse.optional();

const extensions = z
  .object({
    KHR_materials_unlit: z.object({}),
    KHR_materials_emissive_strength: z.object({ emissiveStrength: z.number().min(0).optional() }),
    KHR_materials_transmission: z.object({ transmissionFactor: share.optional() }),
    KHR_materials_ior: z.object({ ior: z.number().optional() }),
    KHR_materials_volume: z.object({ thicknessFactor: z.number().optional() }),
    KHR_materials_pbrSpecularGlossiness: z.object({
      diffuseFactor: rgba,
      diffuseTexture: use,
      specularFactor: rgb.default([1, 1, 1]),
      glossinessFactor: share.default(1),
      specularGlossinessTexture: use,
    }),
  })
  .partial();

export const MATERIAL_EXTENSIONS: readonly string[] = Object.keys(extensions.shape);

const schema = z.object({
  name,
  pbrMetallicRoughness: z
    .object({
      baseColorFactor: rgba,
      baseColorTexture: use,
      metallicFactor: share.default(1),
      roughnessFactor: share.default(1),
      metallicRoughnessTexture: use,
    })
    .prefault({}),
  emissiveFactor: rgb.default([0, 0, 0]),
  emissiveTexture: use,
  alphaMode: z.enum(["OPAQUE", "MASK", "BLEND"]).default("OPAQUE"),
  alphaCutoff: z.number().default(0.5),
  doubleSided: z.boolean().default(false),
  extensions: extensions.default({}),
});
type Definition = z.output<typeof schema>;

const ALPHA = { OPAQUE: "ignore", MASK: "mask", BLEND: "blend" } as const;
/** Clear glass keeps this much of its surface, or nothing would show that it is there. */
const GLASS_OPACITY = 0.25;

export interface Surface {
  readonly material: Material;
  /** The set of texture coordinates that it uses. */
  readonly uvSet: number;
}

/** Undefined, after a warning, if the material is missing or broken. */
export async function readMaterial(
  file: InputFile,
  gltf: Gltf,
  index: number,
  textures: Textures,
  observer: LoadObserver,
): Promise<Surface | undefined> {
  let definition: Definition;
  try {
    definition = validate(file, schema, gltf.materials[index], ["materials", index]);
  } catch (error) {
    observer.warn((error as Error).message);
    return undefined;
  }
  const { pbrMetallicRoughness: pbr, extensions, emissiveTexture: glow, alphaMode } = definition;
  const glossy = extensions.KHR_materials_pbrSpecularGlossiness;
  const [red, green, blue, alpha] = glossy?.diffuseFactor ?? pbr.baseColorFactor;
  const paint = glossy ? glossy.diffuseTexture : pbr.baseColorTexture;
  const [uvSet = 0, glowSet = uvSet] = [paint, glow].flatMap((given) => (given ? [uvSetOf(given)] : []));
  if (glowSet !== uvSet) {
    observer.warn(`${file.name}: an emissive texture with texture coordinates of its own is left out`);
  }
  const emissiveTexture = glowSet === uvSet ? await textures.open(glow) : undefined;
  const strength = extensions.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
  const [glowRed, glowGreen, glowBlue] = definition.emissiveFactor.map((part) => part * strength);
  const transmission = extensions.KHR_materials_transmission?.transmissionFactor ?? 0;
  const material = createMaterial({
    name: definition.name,
    color: [red, green, blue],
    texture: await textures.open(paint),
    ...highlightOf(definition, [red, green, blue]),
    // Without its texture the factor, usually white, would light up the whole surface.
    emissive: glow && !emissiveTexture ? BLACK : [glowRed, glowGreen, glowBlue],
    emissiveTexture,
    opacity: (alphaMode === "OPAQUE" ? 1 : alpha) * (alphaMode === "MASK" ? 1 : 1 - (1 - GLASS_OPACITY) * transmission),
    alpha: ALPHA[alphaMode],
    alphaCutoff: definition.alphaCutoff,
    // Only a material with a volume bends light; the others are thin walls.
    ior: extensions.KHR_materials_volume?.thicknessFactor ? extensions.KHR_materials_ior?.ior || 1.5 : 1,
    doubleSided: definition.doubleSided,
    unlit: extensions.KHR_materials_unlit !== undefined,
  });
  return { material, uvSet };
}

/**
 * Phong's terms for a physically based material. Smoother surfaces get a smaller, brighter highlight, and metal tints it.
 * Metal keeps most of its diffuse colour: it would be black without, since there are no surroundings for it to mirror.
 */
function highlightOf(definition: Definition, color: Color): Pick<Material, "diffuse" | "specular" | "shininess"> {
  const { metallicFactor, roughnessFactor, metallicRoughnessTexture } = definition.pbrMetallicRoughness;
  const glossy = definition.extensions.KHR_materials_pbrSpecularGlossiness;
  // Where a texture multiplies the factors they are usually 1, so a typical texel stands in for it.
  const mapped = glossy ? glossy.specularGlossinessTexture : metallicRoughnessTexture;
  const texel = mapped ? 0.5 : 1;
  const roughness = glossy ? 1 - texel * glossy.glossinessFactor : texel * roughnessFactor;
  const metal = glossy ? 0 : texel * texel * metallicFactor;
  const tint = glossy ? scaleColor(glossy.specularFactor, texel * texel) : blendColors(color, gray(0.4), metal);
  return {
    diffuse: 1 - 0.3 * metal * (1 - roughness),
    specular: scaleColor(tint, 1 - 0.9 * roughness),
    // A microfacet width of roughness squared is a Blinn exponent of 2 / width^2, and Phong's is a quarter of that.
    // The cap keeps a highlight wider than a terminal's pixel.
    shininess: Math.min(128, Math.max(4, 0.5 / roughness ** 4)),
  };
}
