import { decode } from "saxen";
import { fromHex } from "../../image/color.js";
import type { Bitmap } from "../../image/framebuffer.js";
import { shrinkTo } from "../../image/mipmaps.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { CLAY, createMaterial, type Material, type Texture, VERTEX_COLORED } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { Textures, whitePixel } from "../textures.js";
import type { Attributes } from "../xml/reader.js";
import type { ZipFolder } from "../zip/folder.js";
import { type Atlas, bakeStack, Margins, wrapsOf } from "./bake.js";
import type { Property, Stack } from "./properties.js";
import { partKey } from "./xml.js";

/** What a corner is drawn with: its property, or a place on an atlas. */
export type Paint = (Property & { readonly atlas?: Atlas }) | undefined;

/** Paints with one key share a material: a picture, a base material, all colours of corners, or none. */
export function materialKey(paint: Paint): object {
  if (!paint) return CLAY;
  return paint.atlas ?? paint.stack ?? paint.texture ?? (paint.name === undefined ? VERTEX_COLORED : paint);
}

/** The most that a texture baked over a colour may have. The nth has an nth of this. */
const FIRST_BAKE_PIXELS = 4096 ** 2;

export class Materials {
  readonly #known = new Map<object, Material | Promise<Material>>([
    [CLAY, CLAY],
    [VERTEX_COLORED, VERTEX_COLORED],
  ]);
  readonly #shrunk = new Map<Bitmap, Bitmap>();
  #bakes = 0;
  readonly #textures: Textures;

  constructor(
    archive: ZipFolder,
    private readonly observer: LoadObserver,
  ) {
    const openNeighbor = async (path: string) => ({ name: partKey(path), bytes: await archive.read(path, path) });
    this.#textures = new Textures({ name: archive.file.name, openNeighbor }, observer);
  }

  async of(paint: Paint): Promise<Material> {
    return getOrMake(this.#known, materialKey(paint), () => this.#make(paint ?? {}));
  }

  async #make({ name, color = 0xffffff, alpha, texture, stack, atlas }: NonNullable<Paint>): Promise<Material> {
    if (atlas) return this.#ofAtlas(atlas);
    if (stack) return this.#ofStack(stack);
    // Some exporters leave the alpha at zero, and nobody means a part to be invisible.
    if (!texture) return createMaterial({ name, color: fromHex(color), opacity: alpha || 1 });
    const image = await this.#imageOf(texture);
    return image ? textured({ image, ...samplingOf(texture) }) : CLAY;
  }

  async #ofStack(stack: Stack): Promise<Material> {
    const texture = stack.layers.find(({ texture }) => texture)?.texture as Attributes;
    const source = await this.#imageOf(texture);
    if (!source)
      return createMaterial({ color: fromHex(stack.layers.find(({ texture }) => !texture)?.color ?? 0xffffff) });
    const margins = new Margins(texture);
    // Many objects may each lay the same picture over a colour of their own, so the later copies are smaller.
    const working = shrinkTo(
      this.#shrunk.get(source) ?? source,
      Math.ceil(FIRST_BAKE_PIXELS / ++this.#bakes / margins.growth),
      "coverage",
    );
    this.#shrunk.set(source, working);
    const image = await this.#bake(() => bakeStack(stack, working, margins));
    return textured({ image, ...samplingOf(texture), transform: margins.transform });
  }

  async #ofAtlas(atlas: Atlas): Promise<Material> {
    const images = new Map<Attributes, Bitmap | undefined>();
    for (const { layers = [] } of atlas.corners) {
      for (const { texture } of layers)
        if (texture && !images.has(texture)) images.set(texture, await this.#imageOf(texture));
    }
    return textured({
      image: await this.#bake(() => atlas.bake(images)),
      wrap: ["clamp", "clamp"],
    });
  }

  async #bake(bake: () => Bitmap): Promise<Bitmap> {
    await this.observer.progress(1);
    return this.observer.skipsPixels ? whitePixel() : bake();
  }

  /** Undefined, after one warning, if it is missing or broken. */
  #imageOf(texture: Attributes): Promise<Bitmap | undefined> {
    return this.#textures.load(decode(texture.path ?? ""), undefined, "coverage");
  }
}

const samplingOf = (texture: Attributes) => ({ wrap: wrapsOf(texture), nearest: texture.filter === "nearest" });

const textured = (texture: Texture): Material => createMaterial({ ...VERTEX_COLORED, texture });
