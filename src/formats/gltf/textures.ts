import { z } from "zod";
import { decodeImage } from "../../image/decode.js";
import type { Bitmap } from "../../image/framebuffer.js";
import type { Texture, Wrap } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { validate } from "../json.js";
import { FormatError, type InputFile } from "../reader.js";
import { openUri } from "./container.js";
import { count, type Gltf } from "./schema.js";

const pair = z.tuple([z.number(), z.number()]);

/** How a material names a texture. */
export const textureUse = z.object({
  index: count,
  texCoord: count.default(0),
  extensions: z
    .object({
      KHR_texture_transform: z
        .object({
          offset: pair.default([0, 0]),
          rotation: z.number().default(0),
          scale: pair.default([1, 1]),
          texCoord: count.optional(),
        })
        .optional(),
    })
    .default({}),
});
export type TextureUse = z.output<typeof textureUse>;

export const uvSetOf = (use: TextureUse): number => use.extensions.KHR_texture_transform?.texCoord ?? use.texCoord;

const texture = z
  .object({
    source: count,
    sampler: count,
    extensions: z.object({ EXT_texture_webp: z.object({ source: count }).optional() }),
  })
  .partial();
const sampler = z.object({ wrapS: count, wrapT: count, magFilter: count }).partial().catch({});
const image = z.object({ uri: z.string().optional(), bufferView: count.optional() });

const NEAREST = 9728;
const wrapOf = (code?: number): Wrap => (code === 33071 ? "clamp" : code === 33648 ? "mirror" : "repeat");

/** Decodes a picture when a material first shows it, so normal maps and the like are never opened. */
export class Textures {
  readonly #pictures = new Map<string | number | undefined, Promise<Bitmap>>();

  constructor(
    private readonly file: InputFile,
    private readonly gltf: Gltf,
    private readonly buffers: ReadonlyMap<number, Uint8Array>,
    private readonly observer: LoadObserver,
  ) {}

  /** Undefined, after a warning, if it cannot be had. */
  async open(use: TextureUse | undefined): Promise<Texture | undefined> {
    if (!use) return undefined;
    try {
      return await this.#open(use);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.observer.warn(error.message);
      return undefined;
    }
  }

  async #open({ index, extensions }: TextureUse): Promise<Texture | undefined> {
    const { file, gltf } = this;
    const definition = validate(file, texture, gltf.textures[index], ["textures", index]);
    const { source = definition.extensions?.EXT_texture_webp?.source, sampler: chosen = -1 } = definition;
    // The picture is then in an unknown extension, which has had its warning.
    if (source === undefined) return undefined;
    const { wrapS, wrapT, magFilter } = sampler.parse(gltf.samplers[chosen]);
    return {
      image: await this.#picture(source),
      wrap: [wrapOf(wrapS), wrapOf(wrapT)],
      nearest: magFilter === NEAREST,
      transform: transformOf(extensions),
    };
  }

  #picture(index: number): Promise<Bitmap> {
    const { file, gltf } = this;
    const { uri, bufferView } = validate(file, image, gltf.images[index], ["images", index]);
    const decode = async (): Promise<Bitmap> => {
      if (uri !== undefined) return decodeImage(await openUri(file, uri), /^data:/i.test(uri) ? undefined : uri);
      const view = gltf.bufferViews[bufferView ?? -1];
      const bytes = this.buffers.get(view?.buffer);
      if (!bytes) throw new Error("it has neither a uri nor a valid bufferView");
      return decodeImage(bytes.subarray(view.byteOffset, view.byteOffset + view.byteLength));
    };
    const fail = ({ message }: Error) => Promise.reject(new FormatError(file, `images[${index}]: ${message}`));
    const picture = this.#pictures.get(uri ?? bufferView) ?? decode().catch(fail);
    this.#pictures.set(uri ?? bufferView, picture);
    return picture;
  }
}

/** Scales, turns, then shifts. Since v runs down, a counter-clockwise turn has its sines the other way about. */
function transformOf({ KHR_texture_transform: given }: TextureUse["extensions"]): Texture["transform"] {
  if (!given) return undefined;
  const { offset, rotation, scale } = given;
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return [cos * scale[0], sin * scale[1], offset[0], -sin * scale[0], cos * scale[1], offset[1]];
}
