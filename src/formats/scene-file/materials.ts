import { type Color, gray, parseColor, WHITE } from "../../image/color.js";
import { type Bitmap, hasTransparency } from "../../image/framebuffer.js";
import { CLAY, createMaterial, type Material, type Texture } from "../../mesh/material.js";
import type { MaterialDefinition } from "./schema.js";

export const colorOf = (text: string | undefined): Color | undefined => (text ? parseColor(text) : undefined);

/** `base` with the keys that a scene file gives, and with `image` as its texture if there is one. */
export function restyle(base: Material, definition: MaterialDefinition, image: Bitmap | undefined): Material {
  const { color, texture: _path, repeat, ambient, specular, ...asGiven } = definition;
  const level = (value: number | undefined): Color | undefined => (value === undefined ? undefined : gray(value));
  const texture = image ? { image } : base.texture;
  return createMaterial({
    ...base,
    ...asGiven,
    // Clay is only the want of a colour, and a new texture is not to be tinted by the colour of the old.
    color: colorOf(color) ?? (image || base === CLAY ? WHITE : base.color),
    texture: texture && repeat !== undefined ? repeated(texture, repeat) : texture,
    alpha: image ? (hasHoles(image) ? "blend" : "ignore") : base.alpha,
    ambient: level(ambient) ?? base.ambient,
    specular: level(specular) ?? base.specular,
  });
}

function repeated(texture: Texture, repeat: number | readonly [number, number]): Texture {
  const [across, down] = typeof repeat === "number" ? [repeat, repeat] : repeat;
  return { ...texture, transform: [across, 0, 0, 0, down, 0] };
}

const holes = new WeakMap<Bitmap, boolean>();

function hasHoles(image: Bitmap): boolean {
  const found = holes.get(image) ?? hasTransparency(image);
  holes.set(image, found);
  return found;
}
