import { posix } from "node:path";
import { readScene } from "../../src/formats/index.js";
import { FormatError } from "../../src/formats/reader.js";

/** Reads the first of some files that are held in memory. An object that is not bytes stands for its JSON. */
export async function readFromMemory(files, options = {}) {
  const [warnings, opened, mentioned] = [[], [], []];
  const open = (name) => {
    if (!(name in files)) throw new FormatError({ name }, "no such file");
    opened.push(name);
    const content = files[name];
    const bytes = Buffer.from(
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    const beside = (path) => posix.join(posix.dirname(name), path);
    return {
      name,
      bytes,
      openNeighbor: async (path) => open(beside(path)),
      mention: (path) => mentioned.push(beside(path)),
    };
  };
  const scene = await readScene(open(Object.keys(files)[0]), {
    warn: (text) => warnings.push(text),
    progress() {},
    ...options,
  });
  return { scene, warnings, opened, mentioned };
}

/** Numbers to six places, however they are nested, so that `toEqual` can compare computed ones. */
export function rounded(value) {
  if (typeof value === "number") return Number(value.toFixed(6)) + 0;
  if (value.length !== undefined) return Array.from(value, rounded);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, rounded(part)]));
}
