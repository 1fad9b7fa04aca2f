// UsdPreviewSurface, the material that every USD program writes, and the shaders that feed it textures.

import { BLACK, type Color, gray, saturate } from "../../image/color.js";
import { toRadians } from "../../math/angle.js";
import { createMaterial, type Material, type Texture, type TextureSlot, type Wrap } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { uvTransform } from "../classic-material.js";
import { checkLimit } from "../limits.js";
import type { InputFile } from "../reader.js";
import { Textures } from "../textures.js";
import { asNumbers, asText } from "./layer.js";
import type { Prim } from "./prim.js";
import { type Lookup, Repacker } from "./repack.js";

export interface UsdMaterial {
  readonly material: Material;
  /** The primvars that a mesh needs as its `uvs` and `secondUvs`, and as its vertex colours. */
  readonly uvSets: readonly string[];
  readonly colors?: string;
}

/** Where an input's value comes from: a shader's output, or else an attribute. */
interface Source {
  readonly prim: Prim;
  readonly attribute: string;
}

interface Mapped extends Lookup {
  readonly uvs: string;
  readonly placing: Pick<Texture, "wrap" | "transform">;
}

/** The slot for each input that may have a texture. `opacity` goes into the alpha of the first. */
const SLOTS = {
  diffuseColor: "texture",
  emissiveColor: "emissiveTexture",
  normal: "normalTexture",
  roughness: "roughnessTexture",
  metallic: "metallicTexture",
  occlusion: "occlusionTexture",
  clearcoat: "clearcoatTexture",
  clearcoatRoughness: "clearcoatRoughnessTexture",
} as const satisfies Record<string, TextureSlot>;
type Input = keyof typeof SLOTS | "opacity";

const BINDINGS = ["material:binding:preview", "material:binding", "material:binding:full"];
const LONGEST_CHAIN = 64;

/** The nearest binding wins, unless one above it says that it is stronger. */
export function boundMaterial(prim: Prim): Prim | undefined {
  for (const binding of BINDINGS) {
    const binders = prim.lineage.filter((one) => one.targets(binding).length > 0);
    const strong = binders.findLast((one) => one.detail(binding, "bindMaterialAs") === "strongerThanDescendants");
    if (binders.length > 0) return (strong ?? binders[0]).targets(binding)[0].prim;
  }
  return undefined;
}

/** Follows connections, through the inputs and outputs of materials and node graphs. */
function sourceOf(prim: Prim, attribute: string): Source {
  let source = { prim, attribute };
  for (let steps = 0; steps < LONGEST_CHAIN; steps++) {
    const [next] = source.prim.targets(source.attribute);
    if (!next?.prim) break;
    source = { prim: next.prim, attribute: next.property };
  }
  return source;
}

const kindOf = ({ prim, attribute }: Source): string =>
  attribute.startsWith("outputs:") ? (prim.text("info:id") ?? "") : "";

function inputOf(shader: Prim, name: string): unknown {
  const { prim, attribute } = sourceOf(shader, `inputs:${name}`);
  return prim.value(attribute) ?? shader.value(`inputs:${name}`);
}

/** As many finite numbers as there are defaults. */
function numbersOf(shader: Prim, name: string, defaults: readonly number[]): number[] {
  const given = asNumbers(inputOf(shader, name));
  return defaults.map((standard, at) => (Math.abs(given[at]) < 1e30 ? given[at] : standard));
}

const primvarOf = (source: Source): string | undefined =>
  kindOf(source).includes("UsdPrimvarReader") ? asText(inputOf(source.prim, "varname")) : undefined;

/** Those that can be read, by their prims. What cannot is noted in `unread`. */
export async function readUsdMaterials(
  file: InputFile,
  prims: ReadonlySet<Prim>,
  unread: Set<string>,
  observer: LoadObserver,
): Promise<Map<Prim | undefined, UsdMaterial>> {
  const textures = new Textures(file, observer);
  const surfaces = new Map<Prim, { shader: Prim; maps: Map<Input, Mapped> }>();
  for (const prim of prims) {
    await observer.progress(surfaces.size / prims.size);
    const sources = ["outputs:surface", "outputs:mtlx:surface"].map((output) => sourceOf(prim, output));
    const shader = sources.find((source) => kindOf(source).includes("UsdPreviewSurface"))?.prim;
    if (!shader) {
      if (prim.children.size > 0) unread.add("materials other than UsdPreviewSurface");
      continue;
    }
    const maps = new Map<Input, Mapped>();
    for (const input of [...Object.keys(SLOTS), "opacity"] as Input[]) {
      const source = sourceOf(shader, `inputs:${input}`);
      const isTexture = kindOf(source).includes("UsdUVTexture");
      if (kindOf(source) && !isTexture && !primvarOf(source)) unread.add("shaders other than UsdUVTexture");
      const map = isTexture && (await readMap(source, input.endsWith("Color"), textures));
      if (map) maps.set(input, map);
    }
    surfaces.set(prim, { shader, maps });
  }
  // Each instance of a model has its own copy of the prims, but they can share what is made of them.
  const [repacker, alike] = [new Repacker(), new Map<string, UsdMaterial>()];
  const materials = new Map<Prim | undefined, UsdMaterial>();
  for (const [prim, { shader, maps }] of surfaces) {
    await observer.progress(1);
    const made = materialOf(prim.name, shader, maps, repacker);
    const key = JSON.stringify(made, (name, value) => (name === "image" ? repacker.numberOf(value) : value));
    materials.set(prim, alike.get(key) ?? made);
    if (!alike.has(key)) checkLimit(file, "materials", alike.set(key, made).size);
  }
  return materials;
}

async function readMap({ prim, attribute }: Source, isColor: boolean, textures: Textures): Promise<Mapped | undefined> {
  const named = sourceOf(prim, "inputs:file");
  const path = named.prim.text(named.attribute);
  const namedIn = named.prim.find(named.attribute, "default", "timeSamples")[1]?.layer.file;
  if (!path) return undefined;
  namedIn?.mention(path);
  const image = await textures.load(path, namedIn, isColor ? "color" : "data");
  if (!image) return undefined;
  const coordinates = sourceOf(prim, "inputs:st");
  const isMoved = kindOf(coordinates).includes("UsdTransform2d");
  const wrapOf = (name: string): Wrap => {
    const wrap = inputOf(prim, name);
    return wrap === "clamp" || wrap === "black" ? "clamp" : wrap === "mirror" ? wrap : "repeat";
  };
  const space = inputOf(prim, "sourceColorSpace");
  return {
    image,
    channel: ["outputs:r", "outputs:g", "outputs:b", "outputs:a"].indexOf(attribute),
    scale: numbersOf(prim, "scale", [1, 1, 1, 1]),
    bias: numbersOf(prim, "bias", [0, 0, 0, 0]),
    isSrgb: isColor ? space !== "raw" : space === "sRGB",
    uvs: primvarOf(isMoved ? sourceOf(coordinates.prim, "inputs:in") : coordinates) ?? "st",
    placing: {
      wrap: [wrapOf("wrapS"), wrapOf("wrapT")],
      transform: isMoved ? transformOf(coordinates.prim) : undefined,
    },
  };
}

function transformOf(shader: Prim): Texture["transform"] {
  const turn = toRadians(numbersOf(shader, "rotation", [0])[0]);
  return uvTransform(numbersOf(shader, "scale", [1, 1]), numbersOf(shader, "translation", [0, 0]), turn);
}

function materialOf(name: string, shader: Prim, maps: ReadonlyMap<Input, Mapped>, repacker: Repacker): UsdMaterial {
  const colors = primvarOf(sourceOf(shader, "inputs:diffuseColor"));
  const fraction = (input: string, standard: number): number =>
    maps.has(input as Input) ? 1 : saturate(numbersOf(shader, input, [standard])[0]);
  const color = (input: string, standard: Color, most = 1): Color => {
    const given = maps.has(input as Input) ? factorOf(maps.get(input as Input)) : numbersOf(shader, input, standard);
    const [red, green, blue] = given.map((part) => Math.min(most, Math.max(0, part)));
    return [red, green, blue];
  };
  const uvSets = [...new Set([...maps.values()].map(({ uvs }) => uvs))].slice(0, 2);
  const textures: Partial<Record<TextureSlot, Texture>> = {};
  for (const [input, slot] of Object.entries(SLOTS) as [Input, TextureSlot][]) {
    const [own, alpha] = [maps.get(input), slot === "texture" ? maps.get("opacity") : undefined];
    const map = own ?? alpha;
    if (!map) continue;
    const image = repacker.imageFor(slot, own && input.endsWith("Color") ? withoutFactor(own) : own, alpha);
    textures[slot] = { image, ...map.placing, uvSet: map.uvs === uvSets[1] ? 1 : 0 };
  }
  const [opacity, alphaCutoff, roughness] = [
    fraction("opacity", 1),
    fraction("opacityThreshold", 0),
    fraction("roughness", 0.5),
  ];
  const isSpecular = inputOf(shader, "useSpecularWorkflow") === 1;
  const material = createMaterial({
    name,
    model: "physical",
    color: colors ? gray(1) : color("diffuseColor", gray(0.18)),
    emissive: color("emissiveColor", BLACK, Infinity),
    metallic: isSpecular ? 0 : fraction("metallic", 0),
    roughness,
    specularGlossiness:
      isSpecular && !maps.has("roughness")
        ? { specular: color("specularColor", BLACK), glossiness: 1 - roughness }
        : undefined,
    clearcoat: fraction("clearcoat", 0),
    clearcoatRoughness: fraction("clearcoatRoughness", 0.01),
    ior: Math.max(1, numbersOf(shader, "ior", [1.5])[0]),
    opacity,
    alpha: alphaCutoff > 0 ? "mask" : opacity < 1 || maps.has("opacity") ? "blend" : "ignore",
    alphaCutoff,
    ...textures,
  });
  return { material, uvSets, colors };
}

/** A colour map's scale becomes the material's colour where it can, so that the picture is used as it is. */
const hasFactor = (map?: Lookup): map is Lookup => map?.channel === -1 && map.bias.slice(0, 3).every((bias) => !bias);
const factorOf = (map?: Lookup): readonly number[] => (hasFactor(map) ? map.scale : gray(1));
const withoutFactor = (map: Lookup): Lookup => (hasFactor(map) ? { ...(map as Lookup), scale: [1, 1, 1, 1] } : map);
