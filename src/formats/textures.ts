import { decodeImage } from "../image/decode.js";
import type { Bitmap } from "../image/framebuffer.js";
import type { LoadObserver } from "../scene/source.js";
import type { InputFile } from "./reader.js";

/** The pictures that a model names. Each is decoded once, and one that is missing or broken is one warning. */
export class Textures {
  readonly #byReference = new Map<string, Promise<Bitmap | undefined>>();
  readonly #byFile = new Map<string, Promise<Bitmap>>();

  constructor(
    private readonly model: InputFile,
    private readonly observer: LoadObserver,
  ) {}

  /** `namedIn` is the file that holds the reference, if that is not the model itself. */
  async load(reference: string, namedIn = this.model): Promise<Bitmap | undefined> {
    await this.observer.progress(1);
    const key = `${namedIn.name}\0${reference}`;
    if (!this.#byReference.has(key)) this.#byReference.set(key, this.#open(reference, namedIn));
    return this.#byReference.get(key);
  }

  async #open(reference: string, namedIn: InputFile): Promise<Bitmap | undefined> {
    try {
      // Some exporters write the paths in a material library as seen from the model.
      const { name, bytes } = await namedIn.openNeighbor(reference).catch(() => this.model.openNeighbor(reference));
      if (!this.#byFile.has(name)) this.#byFile.set(name, decodeImage(bytes, reference));
      return await this.#byFile.get(name);
    } catch (error) {
      this.observer.warn(`${namedIn.name}: texture ${(error as Error).message}`);
      return undefined;
    }
  }
}
