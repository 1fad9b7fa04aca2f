import { openImage } from "../image/decode.js";
import type { Bitmap } from "../image/framebuffer.js";
import type { Averaging } from "../image/mipmaps.js";
import { TextureBudget } from "../image/texture-budget.js";
import { getOrMake } from "../memo/get-or-make.js";
import type { Texture } from "../mesh/material.js";
import type { LoadObserver } from "../scene/source.js";
import type { FileBytes, NamedFile } from "./reader.js";

/** A texture as a material states it, before its picture is opened. */
export type NamedTexture = Omit<Texture, "image"> & { readonly path: string };

/** A file that names pictures. */
type Referrer = NamedFile & { openNeighbor(path: string): Promise<FileBytes> };

/**
 * A model's pictures. Each is decoded once, and one that is missing or broken is one warning. A bitmap may shrink in
 * place when a later one is decoded, so make nothing from its pixels until all have been.
 */
export class Textures {
  readonly #byReference = new Map<string, Promise<Bitmap | undefined>>();
  readonly #byFile = new Map<string, Promise<Bitmap>>();
  readonly #budget: TextureBudget;

  constructor(
    private readonly model: Referrer,
    private readonly observer: LoadObserver,
  ) {
    this.#budget = observer.textureBudget ?? new TextureBudget();
  }

  /** `namedIn` is the file that holds the reference, if that is not the model itself. */
  async load(reference: string, namedIn = this.model, averaging: Averaging = "color"): Promise<Bitmap | undefined> {
    await this.observer.progress(1);
    const key = `${namedIn.name}\0${reference}\0${averaging}`;
    return getOrMake(this.#byReference, key, () => this.#open(reference, namedIn, averaging));
  }

  /** Like `load`, for a whole texture. */
  async open(
    { path, ...settings }: NamedTexture,
    namedIn?: Referrer,
    averaging?: Averaging,
  ): Promise<Texture | undefined> {
    const image = await this.load(path, namedIn, averaging);
    return image && { image, ...settings };
  }

  /** For a picture that the model holds itself. Rejects with one line: the name, if given, and the cause. */
  async decode(bytes: Uint8Array, averaging: Averaging, name?: string): Promise<Bitmap> {
    const image = await openImage(bytes, name);
    return this.observer.skipsPixels ? whitePixel() : this.#budget.decode(image, averaging);
  }

  async #open(reference: string, namedIn: Referrer, averaging: Averaging): Promise<Bitmap | undefined> {
    try {
      // Some exporters write the paths in a material library as seen from the model.
      const { name, bytes } = await namedIn.openNeighbor(reference).catch(() => this.model.openNeighbor(reference));
      return await getOrMake(this.#byFile, `${name}\0${averaging}`, () => this.decode(bytes, averaging, reference));
    } catch (error) {
      this.observer.warn(`${namedIn.name}: texture ${(error as Error).message}`);
      return undefined;
    }
  }
}

export const whitePixel = (): Bitmap => ({ width: 1, height: 1, data: new Uint8Array(4).fill(255) });
