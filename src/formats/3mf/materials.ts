import { decode } from "saxen";
import { fromHex } from "../../image/color.js";
import { decodeImage } from "../../image/decode.js";
import type { Bitmap } from "../../image/framebuffer.js";
import { CLAY, createMaterial, type Material, VERTEX_COLORED, type Wrap } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import type { Archive } from "./archive.js";
import type { Property } from "./properties.js";
import type { Attributes } from "./xml.js";

/** Properties with one key share a material: a texture, a base material, all colours of corners, or none. */
export function materialKey(property: Property | undefined): object {
  if (!property) return CLAY;
  return property.texture ?? (property.name === undefined ? VERTEX_COLORED : property);
}

export class Materials {
  readonly #known = new Map<object, Material>([
    [CLAY, CLAY],
    [VERTEX_COLORED, VERTEX_COLORED],
  ]);

  constructor(
    private readonly archive: Archive,
    private readonly observer: LoadObserver,
  ) {}

  async of(property: Property | undefined): Promise<Material> {
    const key = materialKey(property);
    const { name, color = 0xffffff, texture } = property ?? {};
    const material =
      this.#known.get(key) ??
      (texture ? await this.#textured(texture, property?.color) : createMaterial({ name, color: fromHex(color) }));
    this.#known.set(key, material);
    return material;
  }

  async #textured(attributes: Attributes, beneath: number | undefined): Promise<Material> {
    const path = decode(attributes.path ?? "");
    try {
      const image = await decodeImage(await this.archive.readWhole(path), this.archive.nameOf(path).name);
      if (beneath !== undefined) layOver(image, beneath);
      const wrap = [wrapOf(attributes.tilestyleu), wrapOf(attributes.tilestylev)] as const;
      return createMaterial({ ...VERTEX_COLORED, texture: { image, wrap, nearest: attributes.filter === "nearest" } });
    } catch (error) {
      this.observer.warn((error as Error).message);
      return CLAY;
    }
  }
}

function wrapOf(style = "wrap"): Wrap {
  return style === "wrap" ? "repeat" : style === "mirror" ? "mirror" : "clamp";
}

/** Lets a colour show through where the picture is transparent, as with a logo on a part. */
function layOver({ data }: Bitmap, color: number): void {
  for (let at = 0; at < data.length; at += 4) {
    for (let channel = 0; channel < 3; channel++) {
      const beneath = (color >> (16 - 8 * channel)) & 255;
      data[at + channel] = Math.round(beneath + ((data[at + channel] - beneath) * data[at + 3]) / 255);
    }
  }
}
