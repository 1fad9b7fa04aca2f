import { open, rm, writeFile } from "node:fs/promises";
import { explainSystemError } from "../read-file.js";

const MAX_STEM = 60;

/** Writes a file such as `teapot-001.png` in the current folder, with the first number that is free. Returns its name. */
export async function writeNewFile(
  inputName: string,
  extension: string,
  content: Uint8Array | AsyncIterable<Uint8Array | string>,
): Promise<string> {
  const stem = inputName
    .replace(/^\.+/, "")
    .replace(/(\.[a-z\d]+)?(\.gz)?$/i, "")
    .replace(/[^\p{L}\p{M}\p{N}._ -]/gu, "_");
  for (let number = 1; ; number++) {
    const name = `${[...stem].slice(0, MAX_STEM).join("") || "rastty"}-${String(number).padStart(3, "0")}.${extension}`;
    try {
      await writeOnce(name, content);
      return name;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw explainSystemError(error, `cannot write ${name}`);
    }
  }
}

async function writeOnce(name: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  const file = await open(name, "wx");
  try {
    await writeFile(file, content);
  } catch (error) {
    await rm(name);
    throw error;
  } finally {
    await file.close();
  }
}
