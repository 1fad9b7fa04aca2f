import { MessageChannel } from "node:worker_threads";
import { Job } from "../threads/job.js";
import { decodeImage, type OpenedImage } from "./decode.js";
import type { Bitmap } from "./framebuffer.js";
import { type Averaging, halfOf, shrinkTo } from "./mipmaps.js";

/** 384 MB: six pictures of 4096 by 4096, which is a full set of maps, or 96 of 1024 by 1024. */
const MOST_PIXELS = 6 * 4096 ** 2;

/** A picture with more pixels than this takes its codec enough time and memory to be worth a thread. */
const LARGE = 2048 ** 2;

type Size = Pick<Bitmap, "width" | "height">;

/**
 * Keeps textures to a total number of pixels by dropping the finest mipmap levels of the largest. All are held under
 * one cap, the highest power of two at which they fit, so the outcome is the same in whatever order they come.
 */
export class TextureBudget {
  /** As the files state them. */
  readonly #sizes: Size[] = [];
  readonly #decoded: { bitmap: Bitmap; averaging: Averaging }[] = [];
  /** The most pixels that one picture may have, and how many all have under that cap. */
  #cap = 2 ** 30;
  #total = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly mostPixels = MOST_PIXELS) {}

  /** Decodes one picture at a time. Those decoded before may shrink, in place, to make room for this one. */
  decode(image: OpenedImage, averaging: Averaging): Promise<Bitmap> {
    const decoding = this.#queue.then(async () => {
      this.#makeRoom(image);
      const bitmap =
        image.width * image.height > LARGE
          ? await decodingJob.run([image.bytes, image.name, this.#cap, averaging], { progress() {} })
          : shrinkTo(await image.decode(), this.#cap, averaging);
      this.#decoded.push({ bitmap, averaging });
      return bitmap;
    });
    this.#queue = decoding.catch(() => {});
    return decoding;
  }

  #makeRoom({ width, height }: Size): void {
    this.#sizes.push({ width, height });
    this.#total += this.#pixelsKept({ width, height });
    while (this.#total > this.mostPixels && this.#cap > 1) {
      this.#cap /= 2;
      this.#total = this.#sizes.reduce((sum, size) => sum + this.#pixelsKept(size), 0);
      for (const { bitmap, averaging } of this.#decoded) shrinkInPlace(bitmap, this.#cap, averaging);
    }
  }

  #pixelsKept({ width, height }: Size): number {
    while (width * height > this.#cap) [width, height] = [halfOf(width), halfOf(height)];
    return width * height;
  }
}

export async function decodeShrunk(
  bytes: Uint8Array,
  name: string | undefined,
  mostPixels: number,
  averaging: Averaging,
) {
  return shrinkTo(await decodeImage(bytes, name), mostPixels, averaging);
}

/** The thread ends at once, which gives back all the memory that the codec took. */
const decodingJob = new Job("decodeShrunk", { here: decodeShrunk, lingerMs: 0 });

function shrinkInPlace(bitmap: Bitmap, mostPixels: number, averaging: Averaging): void {
  const { data, width, height } = bitmap;
  if (width * height <= mostPixels) return;
  Object.assign(bitmap, shrinkTo(bitmap, mostPixels, averaging));
  if (width * height > LARGE) release(data.buffer as ArrayBuffer);
}

/** Frees an array at once, by sending it nowhere. This thread makes no garbage while it waits, so none is collected. */
function release(buffer: ArrayBuffer): void {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, [buffer]);
  port2.close();
}
