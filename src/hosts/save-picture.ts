import { open, rm } from "node:fs/promises";
import type { Bitmap } from "../image/framebuffer.js";
import { encodePng } from "../image/png.js";
import { explainSystemError } from "./read-file.js";

const MAX_STEM = 60;

/** Writes `teapot-001.png` in the current folder, or the first higher number that is free, and returns its name. */
export async function savePicture(picture: Bitmap, inputName: string): Promise<string> {
  const bytes = encodePng(picture);
  const stem = inputName
    .replace(/^\.+/, "")
    .replace(/(\.[a-z\d]+)?(\.gz)?$/i, "")
    .replace(/[^\p{L}\p{M}\p{N}._ -]/gu, "_");
  for (let number = 1; ; number++) {
    const name = `${[...stem].slice(0, MAX_STEM).join("") || "rastty"}-${String(number).padStart(3, "0")}.png`;
    try {
      await writeNewFile(name, bytes);
      return name;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw explainSystemError(error, `cannot write ${name}`);
    }
  }
}

async function writeNewFile(name: string, bytes: Uint8Array): Promise<void> {
  const file = await open(name, "wx");
  try {
    await file.writeFile(bytes);
  } catch (error) {
    await rm(name);
    throw error;
  } finally {
    await file.close();
  }
}
