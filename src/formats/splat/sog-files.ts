// A SOG model is meta.json and the pictures that it names, in one zip file or side by side in a folder.
import { z } from "zod";
import { openImage } from "../../image/decode.js";
import type { Bitmap } from "../../image/framebuffer.js";
import { TextureBudget } from "../../image/texture-budget.js";
import { Archive } from "../3mf/archive.js";
import { parseJson, validate } from "../json.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";

const point = z.tuple([z.number(), z.number(), z.number()]);
const oneFile = z.array(z.string()).min(1);
const twoFiles = z.array(z.string()).min(2);
/** JSON has no way to write the logarithm of 0 but null. */
const codebook = z.array(z.number().nullable()).min(1).max(256);

const schema = z.object({
  version: z.literal([2, 3]),
  count: z.int().min(0),
  means: z.object({ mins: point, maxs: point, files: twoFiles }),
  scales: z.object({ codebook, files: oneFile }),
  quats: z.object({ files: oneFile }).optional(),
  sh0: z.object({ codebook, files: oneFile }),
  shN: z.object({ bands: z.int().min(1).max(3).optional(), codebook, files: twoFiles }).optional(),
});

export type SogMeta = z.output<typeof schema>;

/** A picture whose size has been checked. */
export interface SogPicture {
  readonly width: number;
  decode(): Promise<Bitmap>;
}

export interface SogFiles {
  readonly meta: SogMeta;
  openPicture(path: string, leastPixels: number): Promise<SogPicture>;
}

export async function openSog(file: InputFile): Promise<SogFiles> {
  const archive = file.bytes[0] === "P".charCodeAt(0) ? await Archive.open(file) : undefined;
  const read = async (path: string) => (archive ? archive.readWhole(path) : (await file.openNeighbor(path)).bytes);
  const json = await parseJson(file, archive ? await read("meta.json") : file.bytes);
  if (Object(json).means && Object(json).version === undefined) {
    throw new FormatError(
      file,
      "this is SOG version 1, which rastty does not read; convert it with: splat-transform FILE model.sog",
    );
  }
  const meta = validate(file, schema, json);
  checkLimit(file, "splats", meta.count);
  // The pictures hold numbers, so none may be shrunk. Large ones are still decoded on another thread.
  const decoder = new TextureBudget(Infinity);
  const fail = ({ message }: Error): never => {
    throw new FormatError(file, message);
  };
  return {
    meta,
    async openPicture(path, leastPixels) {
      const image = await openImage(await read(path), path).catch(fail);
      if (image.width * image.height < leastPixels) {
        throw new FormatError(
          file,
          `${path} has ${image.width}x${image.height} pixels, too few for ${leastPixels} splats`,
        );
      }
      return { width: image.width, decode: () => decoder.decode(image, "data").catch(fail) };
    },
  };
}
