import { decodeHdr, type HdrImage } from "../image/hdr.js";
import { readFile } from "./read-file.js";

/** A Radiance picture that the user names, to light a scene with. */
export async function openPanorama(path: string): Promise<HdrImage> {
  return { ...(await decodeHdr(await readFile(path, path), path)), path };
}
