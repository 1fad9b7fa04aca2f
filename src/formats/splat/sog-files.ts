// A SOG model is meta.json and the pictures that it names, in one zip file or side by side in a folder.

import { z } from "zod";
import { openImage } from "../../image/decode.js";
import type { Bitmap } from "../../image/framebuffer.js";
import { TextureBudget } from "../../image/texture-budget.js";
import { parseJson, validate } from "../json.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { ZipFolder } from "../zip/folder.js";

const point = z.tuple([z.number(), z.number(), z.number()]);
const oneFile = z.array(z.string()).min(1);
const twoFiles = z.array(z.string()).min(2);
/** JSON has no way to write the logarithm of 0 but null. */
const codebook = z.array(z.number().nullable()).min(1).max(256);

const means = z.object({ mins: point, maxs: point, files: twoFiles });
const quats = z.object({ files: oneFile });

/** Version 1 states no version, and has a range for each channel where the others have a codebook. */
const firstSchema = z
  .object({
    means: means.extend({ shape: z.array(z.int().min(0)).min(1) }),
    scales: z.object({ mins: point, maxs: point, files: oneFile }),
    quats,
    sh0: z.object({ mins: z.array(z.number()).length(4), maxs: z.array(z.number()).length(4), files: oneFile }),
    shN: z.object({ mins: z.number(), maxs: z.number(), files: twoFiles }).optional(),
  })
  .transform((meta) => ({ ...meta, version: 1 as const, count: meta.means.shape[0], antialias: false }));

const laterSchema = z.object({
  version: z.literal([2, 3]),
  count: z.int().min(0),
  antialias: z.boolean().default(false),
  means,
  scales: z.object({ codebook, files: oneFile }),
  quats: quats.optional(),
  sh0: z.object({ codebook, files: oneFile }),
  shN: z.object({ bands: z.int().min(1).max(3).optional(), codebook, files: twoFiles }).optional(),
});

export type SogMeta = z.output<typeof firstSchema | typeof laterSchema>;

/** Writers round a picture's sides up, at most to powers of two, and may give a few splats a palette of the usual size. */
const mostPixelsFor = (needed: number): number => 4 * needed + 2 ** 20;

/** A picture whose size has been checked. */
export interface SogPicture {
  readonly width: number;
  decode(): Promise<Bitmap>;
}

export interface SogFiles {
  readonly meta: SogMeta;
  openPicture(path: string, leastPixels: number, usablePixels?: number): Promise<SogPicture>;
}

export async function openSog(file: InputFile): Promise<SogFiles> {
  const archive = file.bytes[0] === "P".charCodeAt(0) ? await ZipFolder.open(file) : undefined;
  const read = async (path: string) => (archive ? archive.read(path) : (await file.openNeighbor(path)).bytes);
  const json = await parseJson(file, archive ? await read("meta.json") : file.bytes);
  const meta =
    (Object(json).version ?? 1) === 1 ? validate(file, firstSchema, json) : validate(file, laterSchema, json);
  checkLimit(file, "splats", meta.count);
  // The pictures hold numbers, so none may be shrunk. Large ones are still decoded on another thread.
  const decoder = new TextureBudget(Infinity);
  const fail = ({ message }: Error): never => {
    throw new FormatError(file, message);
  };
  return {
    meta,
    async openPicture(path, leastPixels, usablePixels = leastPixels) {
      const image = await openImage(await read(path), path).catch(fail);
      const { width, height } = image;
      const isTooSmall = width * height < leastPixels;
      if (isTooSmall || width * height > mostPixelsFor(usablePixels)) {
        const fault = isTooSmall ? "too few" : "far too many";
        throw new FormatError(file, `${path} has ${width}x${height} pixels, ${fault} for ${meta.count} splats`);
      }
      return { width, decode: () => decoder.decode(image, "data").catch(fail) };
    },
  };
}
