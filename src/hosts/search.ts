import { isAbsolute, join, posix, resolve } from "node:path";
import { FolderNames, isAscii } from "./folder-names.js";
import { namesIn, statOf } from "./paths.js";

/** Where downloaded models keep the textures that their files name without a folder. */
const TEXTURE_FOLDERS = [["textures"], ["maps"], ["..", "textures"]];
/** How many of a path's last parts are looked for beside the model. */
const LONGEST_TAIL = 8;

/** Lists the places where a file that a model names may have ended up since its author saved it. */
export class Search {
  readonly #listings = new Map<string, Promise<FolderNames>>();

  /** `listNames` stands in for the disk, where the files are in an archive. */
  constructor(private readonly listNames = listFolder) {}

  /** Likeliest first, and whether or not a file is there. A place is one absolute path, or several that fit alike. */
  async *places(folder: string, reference: string): AsyncGenerator<string[]> {
    const path = reference.replaceAll("\\", "/");
    // Windows logs in to a network share as soon as a path on it is looked at.
    const onShare = /^\/[/?]/.test(path);
    const rooted = /^(\/|[a-z]:)/i.test(path);
    const exact = !onShare && (!rooted || isAbsolute(path)) ? resolve(folder, path) : undefined;
    if (exact) yield [exact];
    for (const route of routesOf(path)) yield await this.#follow(folder, route, false);
    if (isAscii(path)) return;
    // The second byte of a character in an unknown encoding may also pass for a backslash.
    const joined = reference.replaceAll("\ufffd\\", "\ufffd").replaceAll("\\", "/");
    for (const spelling of new Set([path, joined])) {
      for (const route of routesOf(spelling)) yield await this.#follow(folder, route, true);
    }
  }

  /** Walks down from a folder. A part that is not found is taken as it is written. */
  async #follow(folder: string, route: readonly string[], byLetters: boolean): Promise<string[]> {
    let paths = [folder];
    for (const part of route) {
      const next: string[] = [];
      for (const path of paths) {
        const names = await this.#list(path);
        const spelled = names.spelled(part);
        const fits = spelled === undefined && byLetters ? names.fitting(part) : [];
        for (const name of fits.length > 0 ? fits : [spelled ?? part]) next.push(join(path, name));
      }
      paths = next;
    }
    return paths;
  }

  #list(folder: string): Promise<FolderNames> {
    const listing = this.#listings.get(folder) ?? this.listNames(folder);
    this.#listings.set(folder, listing);
    return listing;
  }
}

const NO_NAMES = new FolderNames([]);

async function listFolder(folder: string): Promise<FolderNames> {
  return statOf(folder)?.isDirectory() ? new FolderNames(await namesIn(folder).catch(() => [])) : NO_NAMES;
}

/** Each tail of a path, longest first, and then its last part in each of the texture folders. */
function routesOf(path: string): string[][] {
  const parts = posix
    .normalize(path)
    .split("/")
    .filter((part) => part !== "" && part !== ".");
  const tails = parts.slice(-LONGEST_TAIL).map((_, start, last) => last.slice(start));
  return [...tails, ...TEXTURE_FOLDERS.map((place) => [...place, ...parts.slice(-1)])];
}
