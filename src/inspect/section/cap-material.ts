// A cut face has its part's colour, and the hatching of a technical drawing.
import { BYTE_TO_LINEAR, type Color } from "../../image/color.js";
import type { Bitmap } from "../../image/framebuffer.js";
import * as vec3 from "../../math/vec3.js";
import { triangleOf } from "../../mesh/edges.js";
import { CLAY, createMaterial, type Material, TEXTURE_SLOTS } from "../../mesh/material.js";
import type { Attribute, Mesh } from "../../mesh/mesh.js";
import type { SceneObject } from "../../scene/object.js";

/** sRGB levels across one stripe and its gap. As a texture they fade, rather than crawl, when they get too fine. */
const STRIPE = [255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 240, 200, 195, 200, 240];
const HATCH: Bitmap = {
  width: STRIPE.length,
  height: STRIPE.length,
  data: Uint8Array.from(STRIPE.flatMap(() => STRIPE.flatMap((level) => [level, level, level, 255]))),
};
const COLOR_SAMPLES = 64;

/** A corner of an object's mesh. */
export interface MeshCorner {
  readonly object: SceneObject<Mesh>;
  readonly corner: number;
}

function materialAt({ object: { mesh, materials }, corner }: MeshCorner): Material {
  return materials[mesh.attributes.materialIndices?.[triangleOf(corner)] ?? 0] ?? materials[0] ?? CLAY;
}

function colorAt(spot: MeshCorner): Color {
  const { attributes, indices } = spot.object.mesh;
  const { color, texture } = materialAt(spot);
  const indexIn = (attribute: Attribute<unknown>): number => (attribute.indices ?? indices)[spot.corner];
  const times = ([red, green, blue]: Color, bytes: ArrayLike<number>, at: number): Color => [
    red * BYTE_TO_LINEAR[bytes[4 * at]],
    green * BYTE_TO_LINEAR[bytes[4 * at + 1]],
    blue * BYTE_TO_LINEAR[bytes[4 * at + 2]],
  ];
  const { colors, uvs } = attributes;
  const painted = colors ? times(color, colors.values, indexIn(colors)) : color;
  if (!texture || !uvs) return painted;
  const { image, transform: [a, b, c, d, e, f] = [1, 0, 0, 0, 1, 0] } = texture;
  const [u, v] = uvs.values.subarray(2 * indexIn(uvs));
  const texel = (place: number, size: number): number =>
    Math.min(size - 1, Math.floor((place - Math.floor(place)) * size)) || 0;
  return times(
    painted,
    image.data,
    texel(d * u + e * v + f, image.height) * image.width + texel(a * u + b * v + c, image.width),
  );
}

/** Gives caps that look alike the same material. */
export class CapMaterials {
  readonly #made = new Map<Material, Map<string, Material>>();

  /** The material that most of the cut's rim has, in the mean colour that it has there. */
  of(rim: readonly MeshCorner[], tint: Color | undefined): Material {
    if (tint) return this.#hatched(CLAY, tint);
    const first = materialAt(rim[0]);
    const isPlain = (spot: MeshCorner): boolean => materialAt(spot) === first && !spot.object.mesh.attributes.colors;
    if (!first.texture && rim.every(isPlain)) return this.#hatched(first, first.color);
    const spots = rim.filter((_, index) => index % Math.ceil(rim.length / COLOR_SAMPLES) === 0);
    const spotsOf = (material: Material): MeshCorner[] => spots.filter((spot) => materialAt(spot) === material);
    const [own] = [...new Set(spots.map(materialAt))].map(spotsOf).sort((a, b) => b.length - a.length);
    return this.#hatched(materialAt(own[0]), vec3.scale(own.map(colorAt).reduce(vec3.add), 1 / own.length));
  }

  #hatched(material: Material, color: Color): Material {
    const [byColor, key] = [this.#made.get(material) ?? new Map<string, Material>(), color.map(Math.fround).join()];
    const made = byColor.get(key) ?? hatched(material, color);
    this.#made.set(material, byColor.set(key, made));
    return made;
  }
}

function hatched(material: Material, color: Color): Material {
  const withoutTextures = Object.entries(material).filter(([name]) => !(name in TEXTURE_SLOTS));
  return createMaterial({
    ...Object.fromEntries(withoutTextures),
    color,
    texture: HATCH,
    // With a map, these factors are only what the map is scaled by.
    ...(material.metallicTexture && { metallic: 0 }),
    ...(material.emissiveTexture && { emissive: vec3.ZERO }),
    alpha: "ignore",
    opacity: material.alpha === "mask" ? 1 : material.opacity,
    reflect: 0,
  });
}
