import type { Bitmap } from "../../image/framebuffer.js";
import { type Averaging, mipmapsOf } from "../../image/mipmaps.js";
import { getOrMake } from "../../memo/get-or-make.js";
import type { Heap } from "../heap.js";

/** Levels with a longer side than this are left out: no picture is large enough to show them. */
const LARGEST_LEVEL = 8192;

export interface Level {
  readonly pixels: number;
  readonly width: number;
  readonly height: number;
}

/** How a picture's smaller levels are made. A number is the least alpha, as a byte, that counts as opaque. */
export type PictureUse = Averaging | number;

/** A scene's mipmapped pictures, in the kernel's memory. */
export class ResidentPictures {
  readonly #heap: Heap;
  readonly #pictures = new Map<Bitmap, Map<PictureUse, readonly Level[]>>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  has(image: Bitmap, use: PictureUse): boolean {
    return this.#pictures.get(image)?.has(use) ?? false;
  }

  levelsOf(image: Bitmap, use: PictureUse): readonly Level[] {
    const versions = getOrMake(this.#pictures, image, () => new Map());
    return getOrMake(versions, use, () => this.#upload(image, use));
  }

  keepOnly(used: ReadonlySet<Bitmap>): void {
    for (const [picture, versions] of this.#pictures) {
      if (used.has(picture)) continue;
      this.#heap.free(...[...versions.values()].flat().map(({ pixels }) => pixels));
      this.#pictures.delete(picture);
    }
  }

  #upload(image: Bitmap, use: PictureUse): Level[] {
    const averaging = typeof use === "string" ? use : new Uint8Array(256).map((_, alpha) => (alpha >= use ? 255 : 0));
    return mipmapsOf(image, averaging)
      .filter(({ width, height }) => Math.max(width, height) <= LARGEST_LEVEL)
      .map(({ width, height, data }) => ({ pixels: this.#heap.store(data), width, height }));
  }
}
