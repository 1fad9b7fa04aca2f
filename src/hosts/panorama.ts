import type { HdrImage } from "../image/hdr.js";
import { decodePanorama } from "../image/panorama.js";
import { readFile } from "./read-file.js";

/** A picture that the user names, to light a scene with. */
export async function openPanorama(path: string): Promise<HdrImage> {
  return { ...(await decodePanorama(await readFile(path, path), path)), path };
}
