// Every material has Phong's terms. 3ds Max and Maya add their own shaders' terms, which come first here.
import { asNormalMap } from "../../image/bump.js";
import { BLACK, type Color, gray, saturate, scaleColor, WHITE } from "../../image/color.js";
import { createMaterial, type Material, type Texture } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { interpretMaterial } from "../classic-material.js";
import { checkLimit } from "../limits.js";
import { type FbxDocument, type FbxObject, usable } from "./document.js";
import { textIn } from "./records.js";
import { FbxTextures, isTexture } from "./textures.js";

export interface FbxMaterial {
  readonly material: Material;
  /** The names of the sets of texture coordinates that a mesh needs as its `uvs` and `secondUvs`. */
  readonly uvSets: readonly string[];
}

/** For a mesh that has none. */
export const DEFAULT_MATERIAL = createMaterial({
  name: "DefaultMaterial",
  model: "physical",
  color: gray(0.8),
  metallic: 0,
  roughness: 1,
});

/** The properties that each map may be connected to, by `shortName`, the most telling first. */
const MAPS = {
  color: ["base_color_map", "TEX_color_map", "baseColor", "texmap_diffuse", "diffuse_color_map", "DiffuseColor"],
  emissive: ["emit_color_map", "TEX_emissive_map", "emissionColor", "texmap_self_illumination", "EmissiveColor"],
  opacity: ["cutout_map", "opacity_map", "texmap_opacity", "opacity", "TransparentColor", "TransparencyFactor"],
  normal: ["norm_map", "TEX_normal_map", "normalCamera", "NormalMap"],
  bump: ["bump_map", "texmap_bump", "Bump"],
  roughness: ["roughness_map", "TEX_roughness_map", "specularRoughness"],
  metallic: ["metalness_map", "TEX_metallic_map", "metalness"],
  occlusion: ["ao_map", "TEX_ao_map"],
};
type MapName = keyof typeof MAPS;
/** Blender puts its physical terms in the nearest of Phong's. */
const BLENDER_MAPS: Partial<typeof MAPS> = { roughness: ["ShininessExponent"], metallic: ["ReflectionFactor"] };
/** An opacity map is most often the same picture as the colour map. */
const COLOR_MAPS: readonly MapName[] = ["color", "emissive", "opacity"];

type Maps = Partial<Record<MapName, Texture>>;

/** "3dsMax|Parameters|roughness" is "roughness". */
const shortName = (name: string): string => name.slice(name.lastIndexOf("|") + 1);

export async function readFbxMaterials(
  document: FbxDocument,
  used: ReadonlySet<FbxObject>,
  observer: LoadObserver,
): Promise<Map<FbxObject, FbxMaterial>> {
  checkLimit(document.file, "materials", used.size);
  const textures = new FbxTextures(document, observer);
  const isBlender = /Blender/.test(document.creator);
  // A picture may shrink to make room for a later one, so nothing is made from any until all are loaded.
  const loaded = [];
  for (const object of used) loaded.push({ object, ...(await loadMaps(object, textures, isBlender)) });
  const layered = loaded.find(({ isLayered }) => isLayered)?.object;
  if (layered)
    observer.warn(document.fault("material", layered.name, "a layered texture shows only its first layer").message);
  const materials = new Map<FbxObject, FbxMaterial>();
  for (const { object, maps, uvSets } of loaded) {
    await observer.progress(1);
    materials.set(object, { material: buildMaterial(object, maps, isBlender), uvSets });
  }
  return materials;
}

async function loadMaps(object: FbxObject, textures: FbxTextures, isBlender: boolean) {
  const terms = new Terms(object);
  const connected = new Map<string, FbxObject>();
  for (const { source, property } of object.incoming) {
    const name = shortName(property);
    // Stingray and 3ds Max keep maps connected that are switched off.
    const isOn = terms.number(name.startsWith("TEX_") ? name.replace("TEX_", "use_") : `${name}_on`) !== 0;
    if (isOn && isTexture(source) && !connected.has(name) && textures.withPicture(source)) connected.set(name, source);
  }
  const maps: Maps = {};
  const uvSets: string[] = [];
  let isLayered = false;
  for (const map of Object.keys(MAPS) as MapName[]) {
    if (map === "bump" && maps.normal) continue;
    const names = [...MAPS[map], ...((isBlender && BLENDER_MAPS[map]) || [])];
    const source = names.map((name) => connected.get(name)).find(Boolean);
    const pictured = source && textures.withPicture(source);
    const texture = pictured && (await textures.load(pictured, COLOR_MAPS.includes(map) ? "color" : "data"));
    if (!texture) continue;
    if (source.type === "LayeredTexture" && source.sources("Texture").length > 1) isLayered = true;
    const uvSet = pictured.properties.text("UVSet");
    if (!uvSets.includes(uvSet)) uvSets.push(uvSet);
    maps[map] = { ...texture, uvSet: uvSets.indexOf(uvSet) === 1 ? 1 : 0 };
  }
  return { maps, uvSets, isLayered };
}

/** The properties that a material states itself, by `shortName`. */
class Terms {
  readonly #numbers = new Map<string, number[]>();

  constructor({ properties }: FbxObject) {
    for (const [name, values] of properties.own) {
      const numbers = values.slice(1, 4).map((value) => usable(value, Number.NaN));
      if (numbers.length > 0 && !numbers.some(Number.isNaN)) this.#numbers.set(shortName(name), numbers);
    }
  }

  /** Of the first name that it has. For a colour, the mean. */
  number(...names: string[]): number | undefined {
    const numbers = names.map((name) => this.#numbers.get(name)).find(Boolean);
    return numbers && numbers.reduce((sum, value) => sum + value) / numbers.length;
  }

  color(...names: string[]): Color | undefined {
    const numbers = names.map((name) => this.#numbers.get(name)).find((values) => values?.length === 3);
    return numbers && [numbers[0], numbers[1], numbers[2]];
  }
}

function buildMaterial(object: FbxObject, maps: Maps, isBlender: boolean): Material {
  const { name, properties } = object;
  const terms = new Terms(object);
  const phong = (term: string, otherwise: Color): Color =>
    scaleColor(
      properties.vector(`${term}Color`, terms.color(term) ?? otherwise),
      properties.number(`${term}Factor`, 1),
    );
  const color = terms.color("base_color", "basecolor", "baseColor") ?? phong("Diffuse", gray(0.8));
  const glow = terms.color("emit_color", "emissive", "emissionColor");
  const strength = terms.number("emission", "emissive_intensity") ?? 1;
  const emissive = glow ? scaleColor(glow, strength) : phong("Emissive", BLACK);

  const isGlossiness = terms.number("roughness_inv") === 1 || terms.number("useGlossiness") === 1;
  const stated =
    terms.number("roughness", "specularRoughness") ?? (isGlossiness ? terms.number("glossiness") : undefined);
  // A file has one template for all its materials, which may give a Lambert one an exponent.
  const exponent = /lambert/i.test(textIn(object.record, "ShadingModel")) ? 0 : properties.number("ShininessExponent");
  // This undoes the rule by which Blender writes a roughness as an exponent.
  const fromExponent = 1 - Math.sqrt(Math.max(0, exponent)) / 10;
  const roughness = stated === undefined ? fromExponent : isGlossiness ? 1 - stated : stated;
  const roughnessTexture = isGlossiness ? undefined : maps.roughness;
  const metallic = terms.number("metalness", "metallic") ?? (isBlender ? properties.number("ReflectionFactor") : 0);

  const opacity = maps.opacity ? 1 : opacityOf(terms);
  const { texture, alpha } = interpretMaterial({ name, texture: maps.color, opacityTexture: maps.opacity });
  const bump = maps.bump && { ...maps.bump, image: asNormalMap(maps.bump.image) };
  // In FBX a map takes the place of a value, so the value that it multiplies here is 1.
  return createMaterial({
    name,
    model: "physical",
    color: maps.color ? WHITE : scaleColor(color, 1),
    texture,
    emissive: maps.emissive ? WHITE : scaleColor(emissive, 1),
    emissiveTexture: maps.emissive,
    roughness: roughnessTexture ? 1 : saturate(roughness),
    roughnessTexture,
    metallic: maps.metallic ? 1 : saturate(metallic),
    metallicTexture: maps.metallic,
    normalTexture: maps.normal ?? (bump && { ...bump, strength: terms.number("bump_map_amt", "BumpFactor") }),
    occlusionTexture: maps.occlusion,
    // A wholly clear surface is glass, which still reflects.
    opacity: opacity || 1,
    transmission: opacity === 0 ? 1 : saturate(terms.number("transmission") ?? 0),
    alpha,
    ior: 1.5,
  });
}

/** Maya leaves the factor at 1 and sets the colour, and others set only the factor. Most also write the result. */
function opacityOf(terms: Terms): number {
  const [factor, color] = [terms.number("TransparencyFactor"), terms.number("TransparentColor")];
  // A factor of 1 alone multiplies the default colour, which is black.
  const clear = (factor ?? 0) * (color ?? (factor === 1 ? 0 : 1));
  const stated = terms.number("Opacity");
  // Some exporters write an opacity of 0 for every material.
  return saturate(stated === undefined || (stated === 0 && factor !== 1) ? 1 - clear : stated);
}
