import { openImage } from "../image/decode.js";
import type { Bitmap } from "../image/framebuffer.js";
import type { Averaging } from "../image/mipmaps.js";
import { TextureBudget } from "../image/texture-budget.js";
import { getOrMake } from "../memo/get-or-make.js";
import type { LoadObserver } from "../scene/source.js";
import type { InputFile } from "./reader.js";

/** Rejects with one line: the name, if given, and the cause. */
export type DecodeTexture = (bytes: Uint8Array, averaging: Averaging, name?: string) => Promise<Bitmap>;

/**
 * How every reader decodes a model's textures. A bitmap may shrink in place when a later one is decoded, so make
 * nothing from its pixels until all have been.
 */
export function textureDecoder({ skipsPixels, textureBudget = new TextureBudget() }: LoadObserver): DecodeTexture {
  return async (bytes, averaging, name) => {
    const image = await openImage(bytes, name);
    if (skipsPixels) return { width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) };
    return textureBudget.decode(image, averaging);
  };
}

/** The pictures that a model names. Each is decoded once, and one that is missing or broken is one warning. */
export class Textures {
  readonly #byReference = new Map<string, Promise<Bitmap | undefined>>();
  readonly #byFile = new Map<string, Promise<Bitmap>>();
  readonly #decode: DecodeTexture;

  constructor(
    private readonly model: InputFile,
    private readonly observer: LoadObserver,
  ) {
    this.#decode = textureDecoder(observer);
  }

  /** `namedIn` is the file that holds the reference, if that is not the model itself. */
  async load(reference: string, namedIn = this.model, averaging: Averaging = "color"): Promise<Bitmap | undefined> {
    await this.observer.progress(1);
    const key = `${namedIn.name}\0${reference}\0${averaging}`;
    return getOrMake(this.#byReference, key, () => this.#open(reference, namedIn, averaging));
  }

  async #open(reference: string, namedIn: InputFile, averaging: Averaging): Promise<Bitmap | undefined> {
    try {
      // Some exporters write the paths in a material library as seen from the model.
      const { name, bytes } = await namedIn.openNeighbor(reference).catch(() => this.model.openNeighbor(reference));
      return await getOrMake(this.#byFile, `${name}\0${averaging}`, () => this.#decode(bytes, averaging, reference));
    } catch (error) {
      this.observer.warn(`${namedIn.name}: texture ${(error as Error).message}`);
      return undefined;
    }
  }
}
