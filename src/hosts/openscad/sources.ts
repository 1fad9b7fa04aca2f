import { delimiter, dirname, resolve } from "node:path";
import { bufferOf } from "../../formats/byte.js";
import { identityOf, statOf } from "../paths.js";
import { readFile } from "../read-file.js";

/** Comments and other strings are matched to pass over them. */
const REFERENCE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\b(?:include|use)\s*<([^<>\r\n]+)>|\b(?:import\s*\(|surface\s*\(|file\s*=)\s*"([^"\r\n]+)"|"(?:\\.|[^"\\\r\n])*"?/g;
/** Where OpenSCAD keeps libraries on each system, for one user or for all. */
const LIBRARY_FOLDER = /[\\/]openscad[^\\/]*[\\/](Contents[\\/]Resources[\\/])?libraries[\\/]/i;

export const libraryFolders = (): string[] => (process.env.OPENSCADPATH ?? "").split(delimiter).filter(Boolean);

export const isInstalledLibrary = (path: string): boolean => LIBRARY_FOLDER.test(path);

/**
 * The absolute paths of a program and of the files that its text names, whether or not they are there. OpenSCAD's own list
 * has computed names too, but lacks missing libraries, and is not written after a syntax error.
 */
export async function namedSources(program: string): Promise<Set<string>> {
  const programs = new Set([resolve(program)]);
  const data = new Set<string>();
  // Links can give one file any number of paths.
  const seen = new Set<string>();
  for (const path of programs) {
    const stats = statOf(path);
    if (!stats?.isFile() || seen.has(identityOf(stats))) continue;
    seen.add(identityOf(stats));
    const bytes = await readFile(path, path).catch(() => new Uint8Array());
    for (const [, source, imported] of bufferOf(bytes).toString().matchAll(REFERENCE)) {
      if (imported) data.add(resolve(dirname(path), imported));
      if (!source) continue;
      const places = [dirname(path), ...libraryFolders()].map((folder) => resolve(folder, source));
      programs.add(places[0]).add(places.find((place) => statOf(place)) ?? places[0]);
    }
  }
  return new Set([...programs, ...data]);
}
