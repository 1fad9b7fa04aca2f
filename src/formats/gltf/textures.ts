import { z } from "zod";
import type { Bitmap } from "../../image/framebuffer.js";
import type { Averaging } from "../../image/mipmaps.js";
import { getOrMake } from "../../memo/get-or-make.js";
import type { Texture, Wrap } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { Textures } from "../textures.js";
import type { BufferViews } from "./buffers.js";
import { isDataUri, openUri } from "./container.js";
import type { GltfDocument } from "./document.js";
import { count, extensionsOf } from "./schema.js";

const pair = z.tuple([z.number(), z.number()]);
const textureTransform = z.object({
  offset: pair.default([0, 0]),
  rotation: z.number().default(0),
  scale: pair.default([1, 1]),
  texCoord: count.optional(),
});

/** How a material names a texture. A normal map has a `scale`, and an occlusion map a `strength`. */
export const textureUse = z
  .object({
    index: count,
    texCoord: count.catch(0),
    scale: z.number().optional().catch(undefined),
    strength: z.number().optional().catch(undefined),
    extensions: extensionsOf({ KHR_texture_transform: textureTransform }),
  })
  .transform(({ index, texCoord, scale, strength, extensions }) => ({
    index,
    texCoord: extensions?.KHR_texture_transform?.texCoord ?? texCoord,
    strength: scale ?? strength,
    transform: extensions?.KHR_texture_transform && matrixOf(extensions.KHR_texture_transform),
  }));
export type TextureUse = z.output<typeof textureUse>;

/** Scales, turns, then shifts. Since v runs down, a counter-clockwise turn has its sines the other way about. */
function matrixOf({ offset, rotation, scale }: z.output<typeof textureTransform>): Texture["transform"] {
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return [cos * scale[0], sin * scale[1], offset[0], -sin * scale[0], cos * scale[1], offset[1]];
}

const NEAREST = 9728;
const wrapOf = (code?: number): Wrap => (code === 33071 ? "clamp" : code === 33648 ? "mirror" : "repeat");

/** A picture with several uses is averaged in the first of these ways that one asks for. Alpha is the same in each. */
const PRECEDENCE: readonly Averaging[] = ["color", "coverage", "data"];

interface Picture {
  readonly index: number;
  readonly averagings: Set<Averaging>;
  bitmap?: Bitmap;
}

/** The pictures that the materials in use name. Each is decoded once, when all its uses are known. */
export class GltfTextures {
  /** By URI or buffer view, since several images may name the same. */
  readonly #pictures = new Map<string | number | undefined, Picture>();
  readonly #byTexture = new Map<number, Picture | undefined>();

  constructor(
    private readonly document: GltfDocument,
    private readonly views: BufferViews,
    private readonly observer: LoadObserver,
  ) {}

  request({ index }: TextureUse, averaging: Averaging): void {
    const find = () => this.document.omissions.attempt("textures", () => this.#pictureOf(index));
    getOrMake(this.#byTexture, index, find)?.averagings.add(averaging);
  }

  /** A picture that is missing or broken is one warning. */
  async decodeRequested(): Promise<void> {
    const { document, observer } = this;
    const textures = new Textures(document.file, observer);
    for (const [done, picture] of [...this.#pictures.values()].entries()) {
      await observer.progress(done / this.#pictures.size);
      const { uri, bufferView } = document.item("images", picture.index);
      const averaging = PRECEDENCE.find((way) => picture.averagings.has(way)) as Averaging;
      try {
        const bytes = uri === undefined ? this.views.bytesOf(bufferView as number) : await openUri(document.file, uri);
        picture.bitmap = await textures.decode(bytes, averaging, uri === undefined || isDataUri(uri) ? undefined : uri);
      } catch (error) {
        observer.warn(
          `${document.file.name}: images[${picture.index}]: ${(error as Error).message.replace(`${document.file.name}: `, "")}`,
        );
      }
    }
  }

  /** Undefined if its picture could not be had. */
  textureFor({ index, transform, strength }: TextureUse, uvSet: 0 | 1): Texture | undefined {
    const image = this.#byTexture.get(index)?.bitmap;
    if (!image) return undefined;
    const { document } = this;
    const { sampler } = document.item("textures", index);
    const { wrapS, wrapT, magFilter } = document.has("samplers", sampler) ? document.item("samplers", sampler) : {};
    return { image, wrap: [wrapOf(wrapS), wrapOf(wrapT)], nearest: magFilter === NEAREST, transform, uvSet, strength };
  }

  #pictureOf(texture: number): Picture | undefined {
    const { source, extensions } = this.document.item("textures", texture);
    const index = source ?? extensions?.EXT_texture_webp?.source ?? extensions?.KHR_texture_basisu?.source;
    // The picture is then in an unknown extension, which has a warning of its own.
    if (index === undefined) return undefined;
    const { uri, bufferView } = this.document.item("images", index);
    const key = uri ?? bufferView;
    if (key === undefined) throw this.document.fault(`images[${index}] has neither a uri nor a bufferView`);
    return getOrMake(this.#pictures, key, () => ({ index, averagings: new Set<Averaging>() }));
  }
}
