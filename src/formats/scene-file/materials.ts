import { isDeepStrictEqual } from "node:util";
import { type Color, gray, parseColor, WHITE } from "../../image/color.js";
import { type Bitmap, hasTransparency } from "../../image/framebuffer.js";
import { Memos } from "../../memo/memo.js";
import { CLAY, createMaterial, type Material, TEXTURE_SLOT_NAMES, type Texture } from "../../mesh/material.js";
import { asPhong } from "../../mesh/phong-terms.js";
import type { MaterialDefinition } from "./schema.js";

const colorIfGiven = (text: string | undefined): Color | undefined => (text ? parseColor(text) : undefined);

const PHONG_TERMS = ["diffuse", "specular", "shininess", "opacity", "ior"] as const;

/** `base` with the keys that a scene file gives, and with `image` as its texture if there is one. */
export function restyle(base: Material, definition: MaterialDefinition, image: Bitmap | undefined): Material {
  const finished = withFinish(base, definition);
  // Clay is only the want of a colour, and a new texture is not to be tinted by the colour of the old.
  const color = colorIfGiven(definition.color) ?? (image || base === CLAY ? WHITE : base.color);
  const styled = withKeys(finished, color, definition, image);
  if (base.model === "phong") return styled;
  // A key replaces one term and leaves the rest. Where Phong's terms would not follow from the others, they are stated.
  const stated = withKeys({ ...asPhong(finished), model: "phong" }, color, definition, image);
  const derived = asPhong(styled);
  return PHONG_TERMS.every((term) => isDeepStrictEqual(derived[term], stated[term])) ? styled : stated;
}

/** `metallic` and `roughness` hold for the whole surface, so they replace a model's maps as well as its factors. */
function withFinish(base: Material, { metallic, roughness }: MaterialDefinition): Material {
  if (metallic === undefined && roughness === undefined) return base;
  const glossy = base.specularGlossiness;
  return {
    ...base,
    ...(glossy && { metallic: 0, roughness: 1 - glossy.glossiness }),
    ...(metallic !== undefined && { metallic, metallicTexture: undefined }),
    ...(roughness !== undefined && { roughness, roughnessTexture: undefined }),
    specularGlossiness: undefined,
    specularGlossinessTexture: undefined,
  };
}

function withKeys(base: Material, color: Color, definition: MaterialDefinition, image: Bitmap | undefined): Material {
  const { texture: _path, repeat, ambient, specular, emissive, ...asGiven } = definition;
  const level = (value: number | undefined): Color | undefined => (value === undefined ? undefined : gray(value));
  const texture = image ? { image } : base.texture;
  const material = {
    ...base,
    ...asGiven,
    color,
    texture,
    alpha: image ? (hasHoles(image) ? "blend" : "ignore") : base.alpha,
    ambient: level(ambient) ?? base.ambient,
    specular: level(specular) ?? base.specular,
  };
  if (repeat !== undefined) {
    // A model's own maps were painted to match its texture, so they repeat with it.
    for (const slot of image ? (["texture"] as const) : SURFACE_SLOTS) {
      const map = material[slot];
      if (map && map.uvSet !== 1) material[slot] = repeated(map, repeat);
    }
  }
  return createMaterial({ ...material, ...(emissive !== undefined && glowOf(material, emissive)) });
}

const SURFACE_SLOTS = TEXTURE_SLOT_NAMES.filter((slot) => slot !== "emissiveTexture");

/** A number makes the surface glow in its own colours. */
function glowOf({ color, texture }: Material, emissive: string | number): Partial<Material> {
  if (typeof emissive === "string") return { emissive: colorIfGiven(emissive), emissiveTexture: undefined };
  return { emissive: [emissive * color[0], emissive * color[1], emissive * color[2]], emissiveTexture: texture };
}

function repeated(texture: Texture, repeat: number | readonly [number, number]): Texture {
  const [across, down] = typeof repeat === "number" ? [repeat, repeat] : repeat;
  return { ...texture, transform: [across, 0, 0, 0, down, 0] };
}

const holes = new Memos<Bitmap, boolean>();

function hasHoles(image: Bitmap): boolean {
  return holes.of(image, [], () => hasTransparency(image));
}
