// The common profile of an effect: Phong's terms, each a colour or a texture.

import { unescape as unescapeUrl } from "node:querystring";
import { type Color, luminance, saturate } from "../../image/color.js";
import type { Averaging } from "../../image/mipmaps.js";
import { createMaterial, type Material, type Texture, type Wrap } from "../../mesh/material.js";
import { interpretMaterial } from "../classic-material.js";
import type { Textures } from "../textures.js";
import type { XmlNode } from "../xml/document.js";
import { type Library, nameOf } from "./library.js";

const SHADERS = ["phong", "blinn", "lambert", "constant"];
const WRAPS = new Map<string | undefined, Wrap>([
  ["CLAMP", "clamp"],
  ["BORDER", "clamp"],
  ["MIRROR", "mirror"],
]);

/** Version 1.4 has the address in <init_from>, and 1.5 in a <ref> within that. */
export function pathOfImage(image: XmlNode | undefined): string | undefined {
  const address = (image?.find("init_from", "ref") ?? image?.find("init_from"))?.text;
  return address ? unescapeUrl(address.replace(/^file:(\/\/)?(\/(?=[a-z]:))?/i, "")) : undefined;
}

/** Decodes its textures. The result makes the material, and is to be called once all textures have been decoded. */
export async function loadMaterial(
  material: XmlNode,
  library: Library,
  textures: Textures,
): Promise<(() => Material) | undefined> {
  const effect = library.find("effect", material.find("instance_effect")?.attribute("url"));
  const shader = effect?.find("profile_COMMON", "technique")?.children.find(({ name }) => SHADERS.includes(name));
  if (!effect || !shader) return undefined;
  const params = new Map(
    effect.descendants().flatMap((node) => (node.name === "newparam" ? [[node.attribute("sid"), node]] : [])),
  );
  const numbersOf = (term: string, type: RegExp): number[] | undefined => {
    const holder = params.get(shader.find(term, "param")?.attribute("ref") ?? "") ?? shader.find(term);
    const numbers = holder?.children.find(({ name }) => type.test(name))?.numbers();
    return numbers?.every((value) => Math.abs(value) < 1e30) ? [...numbers.subarray(0, 4)] : undefined;
  };
  const levelsOf = (term: string): number[] | undefined => numbersOf(term, /^(color|float[34])$/)?.map(saturate);
  const colorOf = (term: string): Color | undefined => {
    const [red, green, blue] = levelsOf(term) ?? [];
    return blue === undefined ? undefined : [red, green, blue];
  };
  const amountOf = (term: string): number | undefined => numbersOf(term, /^float$/)?.[0];
  const textureOf = async (term: string, averaging: Averaging): Promise<Texture | undefined> => {
    const id = shader.find(term, "texture")?.attribute("texture");
    if (!id) return undefined;
    // A sampler leads to the image, in version 1.4 by way of a surface. Many exporters name the image directly.
    const sampler = params.get(id)?.find("sampler2D");
    const surface = params.get(sampler?.find("source")?.text ?? "")?.find("surface", "init_from");
    const path = pathOfImage(
      library.find("image", sampler?.find("instance_image")?.attribute("url") ?? surface?.text ?? id),
    );
    if (!path) library.omissions.add("textures", () => shader.fault(`the ${term} texture names no picture file`));
    const [u, v] = ["wrap_s", "wrap_t"].map((key) => WRAPS.get(sampler?.find(key)?.text) ?? "repeat");
    return path ? textures.open({ path, wrap: [u, v] }, undefined, averaging) : undefined;
  };

  // All the colour of a constant shader is its emission.
  const isUnlit = shader.name === "constant";
  const base = isUnlit ? "emission" : "diffuse";
  const opacityTexture = await textureOf("transparent", "coverage");
  const classic = {
    name: nameOf(material),
    ambient: colorOf("ambient"),
    diffuse: colorOf(base),
    texture: await textureOf(base, opacityTexture ? "coverage" : "color"),
    specular: colorOf("specular"),
    shininess: amountOf("shininess"),
    ...(!isUnlit && { emissive: colorOf("emission"), emissiveTexture: await textureOf("emission", "color") }),
    opacity: opacityTexture
      ? 1
      : opacityOf(shader.find("transparent"), levelsOf("transparent"), amountOf("transparency")),
    opacityTexture,
  };
  return () => createMaterial({ ...interpretMaterial(classic), unlit: isUnlit });
}

/** `opaque` says which channels count, and whether 0 or 1 in them hides what is behind. */
function opacityOf(
  transparent: XmlNode | undefined,
  [red = 1, green = 1, blue = 1, alpha = 1]: number[] = [],
  amount = 1,
): number {
  if (!transparent) return 1;
  const mode = transparent.attribute("opaque") ?? "A_ONE";
  const level = amount * (mode.startsWith("RGB") ? luminance([red, green, blue]) : alpha);
  // Rounded, so that luminance's weights, which sum to just under 1, leave nothing faintly clear or faintly there.
  return Number((mode.endsWith("ZERO") ? 1 - level : level).toFixed(4));
}
