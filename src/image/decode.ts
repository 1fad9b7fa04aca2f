import { isOutOfMemory, outOfMemory } from "../threads/address-space.js";
import { UnsupportedFeature } from "./decoders/faults.js";
import type { Bitmap } from "./framebuffer.js";

const MAX_TEXTURE_SIDE = 16_384;

export interface ImageCodec {
  /** From the header alone, so that it can be checked before anything is allocated. */
  readSize(bytes: Buffer): [width: number, height: number];
  decode(bytes: Buffer): Bitmap | Promise<Bitmap>;
}

const CODECS: readonly { name: string; signature: RegExp; load(): Promise<ImageCodec> }[] = [
  { name: "PNG", signature: /^89504e47/, load: () => import("./decoders/png.js") },
  { name: "JPEG", signature: /^ffd8ff/, load: () => import("./decoders/jpeg.js") },
  { name: "WebP", signature: /^52494646.{8}57454250/, load: () => import("./decoders/webp.js") },
  { name: "TIFF", signature: /^(49492a00|4d4d002a)/, load: () => import("./decoders/tiff.js") },
  { name: "BMP", signature: /^424d/, load: () => import("./decoders/bmp.js") },
  { name: "PPM", signature: /^503[2356]/, load: () => import("./decoders/ppm.js") },
  { name: "KTX2", signature: /^ab4b5458203230bb/, load: () => import("./decoders/ktx2.js") },
  // TGA has no signature, but its second and third bytes, the kinds of palette and of image, take few values.
  { name: "TGA", signature: /^..0[01]0[1239ab]/, load: () => import("./decoders/tga.js") },
];

export const PICTURE_FORMAT_NAMES = CODECS.map(({ name }) => name).join(", ");

const formatOf = (bytes: Buffer) => CODECS.find(({ signature }) => signature.test(bytes.toString("hex", 0, 12)));

export const isImage = (bytes: Buffer): boolean => formatOf(bytes) !== undefined;

/** A picture whose header has been read and checked. */
export interface OpenedImage {
  readonly width: number;
  readonly height: number;
  /** What it was opened from. */
  readonly bytes: Uint8Array;
  readonly name: string | undefined;
  decode(): Promise<Bitmap>;
}

/** Decodes a picture by its content, whatever it is called. Rejects with one line: the name, if given, and the cause. */
export async function decodeImage(data: Uint8Array, name?: string): Promise<Bitmap> {
  return (await openImage(data, name)).decode();
}

export async function openImage(data: Uint8Array, name?: string): Promise<OpenedImage> {
  const fault = (cause: string): Error => new Error(name === undefined ? cause : `${name}: ${cause}`);
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const format = formatOf(bytes);
  if (!format) throw fault(`not a picture in a format that rastty reads (${PICTURE_FORMAT_NAMES})`);
  const codec = await format.load();
  const attempt = async <Result>(step: () => Result): Promise<Result> => {
    try {
      return await step();
    } catch (error) {
      if (isOutOfMemory(error)) throw fault(outOfMemory(`no room to decode the ${format.name} picture`));
      if (error instanceof UnsupportedFeature)
        throw fault(`rastty does not read ${format.name} pictures with ${error.message}`);
      const cause = error instanceof RangeError ? "it is cut short" : ((error as Error).message ?? String(error));
      throw fault(`damaged ${format.name} picture: ${cause}`);
    }
  };
  const [width, height] = await attempt(() => codec.readSize(bytes));
  if (!(width > 0 && height > 0)) throw fault(`the ${format.name} picture has no pixels`);
  if (Math.max(width, height) > MAX_TEXTURE_SIDE) {
    throw fault(`${width}x${height} pixels is over the limit of ${MAX_TEXTURE_SIDE} a side`);
  }
  return { width, height, bytes, name, decode: async () => attempt(() => codec.decode(bytes)) };
}
