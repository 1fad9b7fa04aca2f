import { basename } from "node:path";
import { asNormalMap, averageOf } from "../../image/bump.js";
import { type Color, gray, saturate } from "../../image/color.js";
import type { Bitmap } from "../../image/framebuffer.js";
import type { Material, Texture } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { interpretMaterial } from "../classic-material.js";
import { LIMITS } from "../limits.js";
import type { InputFile } from "../reader.js";
import { quote, textOf } from "../scanner.js";
import { Textures } from "../textures.js";
import { type Definition, fileName, MAPS, type MapKeyword, readMtl } from "./mtl.js";

/** What exporters write after `usemtl` for a face that has no material. */
const NO_MATERIAL = /^(none|\(null\)|default)$/i;

/** The format has no word for it. This is where Blender's own setting starts. */
const SHEEN_ROUGHNESS = 0.5;

/** The material of each name, or undefined where the libraries lack it. `statements` are those of `mtllib`. */
export async function loadMaterials(
  model: InputFile,
  statements: Iterable<string>,
  names: readonly string[],
  observer: LoadObserver,
): Promise<(Material | undefined)[]> {
  let warned = false;
  const warn = (message: string): void => {
    warned = true;
    observer.warn(message);
  };
  const definitions = new Map<string, Definition>();
  const read = new Set<string>();
  for (const statement of [...statements].slice(0, LIMITS.materials)) {
    await observer.progress(1);
    for (const library of await openLibraries(model, statement, warn)) {
      if (read.has(library.name)) continue;
      read.add(library.name);
      // The format has the first library that defines a name win.
      for (const [name, found] of readMtl(library, warn)) if (!definitions.has(name)) definitions.set(name, found);
    }
  }
  const missing = names.filter((name) => !definitions.has(name) && !NO_MATERIAL.test(name));
  if (missing.length > 0 && !warned) {
    const more = missing.length > 1 ? ` and ${missing.length - 1} more are` : " is";
    observer.warn(`${model.name}: material ${quote(textOf(missing[0]))}${more} not defined in any material library`);
  }
  const textures = new Textures(model, observer);
  const used = names.map((name) => definitions.get(name));
  // A picture may shrink to make room for a later one, so nothing is made from any until all are loaded.
  const loaded: Maps[] = [];
  for (const definition of used) loaded.push(definition ? await loadMaps(definition, textures) : {});
  return used.map((definition, at) => definition && buildMaterial(textOf(names[at]), definition, loaded[at]));
}

/** The format separates several names with spaces, but one name with spaces in it is more common. */
async function openLibraries(model: InputFile, statement: string, warn: (message: string) => void) {
  const whole = fileName(statement);
  if (whole === "") return [];
  const several = whole.split(/(?<=\.mtl"?)\s+/i).map(fileName);
  // People rename a model and its library together, which leaves the old name in the model.
  const namesake = `${basename(model.name).replace(/\.obj(\.gz)?$/i, "")}.mtl`;
  const libraries: InputFile[] = [];
  for (const name of several) {
    model.mention(name);
    try {
      const instead = (error: Error) => model.openNeighbor(namesake).catch(() => Promise.reject(error));
      libraries.push(await model.openNeighbor(name).catch(instead));
    } catch (error) {
      warn(`${model.name}: material library ${(error as Error).message}`);
    }
  }
  return libraries;
}

type Maps = Partial<Record<MapKeyword, Texture>>;

/** The other maps hold plain numbers. `map_d` is most often the same picture as `map_Kd`. */
const COLOR_MAPS: readonly MapKeyword[] = ["map_kd", "map_ke", "map_d"];

async function loadMaps({ library, maps }: Definition, textures: Textures): Promise<Maps> {
  const loaded: Maps = {};
  for (const keyword of MAPS) {
    const map = keyword === "bump" && loaded.norm ? undefined : maps[keyword];
    if (map) loaded[keyword] = await textures.open(map, library, COLOR_MAPS.includes(keyword) ? "color" : "data");
  }
  return loaded;
}

function buildMaterial(name: string, definition: Definition, loaded: Maps): Material {
  const { fromBlender, colors, numbers, maps } = definition;
  const { map_kd: texture, map_ke: emissiveTexture } = loaded;
  const isBlack = colors.kd?.every((value) => value === 0);
  const isReplaced = texture && colors.kd && (fromBlender || isAverageOf(texture.image, colors.kd));
  const phong = interpretMaterial({
    name,
    ambient: colors.ka,
    // A colour that only stood under a texture would turn the model black when that texture is lost.
    diffuse: (maps.map_kd && isBlack) || isReplaced ? undefined : colors.kd,
    // Illumination models 0 and 1 have no highlights.
    specular: (numbers.illum ?? 2) >= 2 ? colors.ks : undefined,
    emissive: maps.map_ke && !emissiveTexture ? undefined : colors.ke,
    shininess: numbers.ns,
    opacity: numbers.d ?? 1 - (numbers.tr ?? 0),
    ior: numbers.ni,
    texture,
    emissiveTexture,
    opacityTexture: loaded.map_d,
  });
  return { ...phong, ...physicalTerms(definition, loaded) };
}

/** Those of MTL's physically based extension that the file states. Phong's formula uses none of them. */
function physicalTerms({ numbers }: Definition, loaded: Maps): Partial<Material> {
  const fraction = (value: number | undefined) => value && saturate(value);
  // A map is multiplied by its number, which exporters leave out or leave at zero.
  const factor = (value: number | undefined, map: Texture | undefined) =>
    map ? fraction(value) || 1 : fraction(value);
  const sheen = fraction(numbers.ps);
  const terms: Partial<Material> = {
    roughness: factor(numbers.pr, loaded.map_pr),
    roughnessTexture: loaded.map_pr,
    metallic: factor(numbers.pm, loaded.map_pm),
    metallicTexture: loaded.map_pm,
    normalTexture: loaded.norm ?? (loaded.bump && { ...loaded.bump, image: asNormalMap(loaded.bump.image) }),
    ...(sheen && { sheen: gray(sheen), sheenRoughness: SHEEN_ROUGHNESS }),
    clearcoat: fraction(numbers.pc),
    clearcoatRoughness: fraction(numbers.pcr),
  };
  return Object.fromEntries(Object.entries(terms).filter(([, value]) => value !== undefined));
}

const AVERAGE_TOLERANCE = 0.08;

/** SketchUp gives a textured material its picture's average colour, which as a tint would apply twice. */
function isAverageOf(image: Bitmap, color: Color): boolean {
  return averageOf(image).every((value, channel) => Math.abs(value - color[channel]) < AVERAGE_TOLERANCE);
}
