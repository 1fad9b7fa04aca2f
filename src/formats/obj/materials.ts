import { basename } from "node:path";
import type { Color } from "../../image/color.js";
import type { Bitmap } from "../../image/framebuffer.js";
import type { Material, Texture } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { interpretMaterial, placeTexture } from "../classic-material.js";
import { LIMITS } from "../limits.js";
import type { InputFile } from "../reader.js";
import { quote, textOf } from "../scanner.js";
import { Textures } from "../textures.js";
import { type Definition, fileName, readMtl, type TextureMap } from "./mtl.js";

/** What exporters write after `usemtl` for a face that has no material. */
const NO_MATERIAL = /^(none|\(null\)|default)$/i;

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
  const materials: (Material | undefined)[] = [];
  for (const name of names) {
    const definition = definitions.get(name);
    materials.push(definition && (await buildMaterial(textOf(name), definition, textures)));
  }
  return materials;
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
    try {
      const instead = (error: Error) => model.openNeighbor(namesake).catch(() => Promise.reject(error));
      libraries.push(await model.openNeighbor(name).catch(instead));
    } catch (error) {
      warn(`${model.name}: material library ${(error as Error).message}`);
    }
  }
  return libraries;
}

async function buildMaterial(name: string, definition: Definition, textures: Textures): Promise<Material> {
  const { library, fromBlender, colors, numbers, maps } = definition;
  const load = async (map: TextureMap | undefined): Promise<Texture | undefined> => {
    const image = map && (await textures.load(map.path, library));
    return image && { ...placeTexture(image, map.scale, map.offset), wrap: map.clamp ? ["clamp", "clamp"] : undefined };
  };
  const texture = await load(maps.map_kd);
  const emissiveTexture = await load(maps.map_ke);
  const isBlack = colors.kd?.every((value) => value === 0);
  const isReplaced = texture && colors.kd && (fromBlender || isAverageOf(texture.image, colors.kd));
  return interpretMaterial({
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
    opacityTexture: await load(maps.map_d),
  });
}

const AVERAGE = { samples: 4096, tolerance: 0.08 };

/** SketchUp gives a textured material its picture's average colour, which as a tint would apply twice. */
function isAverageOf({ data }: Bitmap, color: Color): boolean {
  // An odd step does not stay in the same columns of a picture whose width is a power of two.
  const step = 4 * (Math.floor(data.length / 4 / AVERAGE.samples) | 1);
  return color.every((value, channel) => {
    let [sum, count] = [0, 0];
    for (let at = channel; at < data.length; at += step, count++) sum += data[at];
    return Math.abs(sum / count / 255 - value) < AVERAGE.tolerance;
  });
}
