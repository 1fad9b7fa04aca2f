import { delimiter, dirname, resolve } from "node:path";
import { bufferOf } from "../../formats/byte.js";
import { identityOf, statOf } from "../paths.js";
import { readFile } from "../read-file.js";

/** Comments and other strings are matched to pass over them. */
const REFERENCE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\b(include|use)\s*<([^<>\r\n]+)>|\b(?:import\s*\(|surface\s*\(|file\s*=)\s*"([^"\r\n]+)"|"(?:\\.|[^"\\\r\n])*"?/g;
/** Where OpenSCAD keeps libraries on each system, for one user or for all. */
const LIBRARY_FOLDER = /[\\/]openscad[^\\/]*[\\/](Contents[\\/]Resources[\\/])?libraries[\\/]/i;

export const libraryFolders = (): string[] =>
  (process.env.OPENSCADPATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder));

export const isInstalledLibrary = (path: string): boolean => LIBRARY_FOLDER.test(path);

/**
 * The absolute paths of a program and of the files that its text names, whether or not they are there. OpenSCAD's own list
 * has computed names too, but lacks missing libraries, and is not written after a syntax error.
 */
export async function namedSources(program: string): Promise<Set<string>> {
  const paths = new Set([resolve(program)]);
  // Included text is part of the file that includes it, so its imports start from that file's folder.
  const queue = [{ path: resolve(program), importsFrom: dirname(resolve(program)) }];
  // Links can give one file any number of paths.
  const seen = new Set<string>();
  for (const { path, importsFrom } of queue) {
    const [stats, folder] = [statOf(path), statOf(importsFrom)];
    if (!stats?.isFile() || !folder) continue;
    const key = `${identityOf(stats)} ${identityOf(folder)}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const bytes = await readFile(path, path).catch(() => new Uint8Array());
    for (const [, keyword, source, imported] of bufferOf(bytes).toString().matchAll(REFERENCE)) {
      if (imported) paths.add(resolve(importsFrom, imported));
      if (!source) continue;
      const places = [dirname(path), ...libraryFolders()].map((folder) => resolve(folder, source));
      const found = places.find((place) => statOf(place)) ?? places[0];
      paths.add(places[0]).add(found);
      queue.push({ path: found, importsFrom: keyword === "use" ? dirname(found) : importsFrom });
    }
  }
  return paths;
}
