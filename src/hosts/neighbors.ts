import { readdir, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { FormatError, type InputFile } from "../formats/reader.js";
import { readFile } from "./read-file.js";

/** Where downloaded models keep the textures that their files name without a folder. */
const TEXTURE_FOLDERS = [["textures"], ["maps"], ["..", "textures"]];
/** How many of a path's last parts are looked for beside the model. */
const LONGEST_TAIL = 8;

/** Opens the files that one model names, wherever they have ended up since its author saved it. */
export class Neighbors {
  /** For each folder, its entries by their folded names. */
  readonly #listings = new Map<string, Promise<Map<string, string>>>();

  /** `touched` collects the absolute path of each file that is read, or that would be if it were there. */
  constructor(readonly touched: Set<string>) {}

  /** `name` is the file's path, as messages give it. */
  file(name: string, bytes: Uint8Array): InputFile {
    const folder = dirname(name);
    return {
      name,
      bytes,
      openNeighbor: (reference) => this.#open(folder, reference),
      mention: (reference) => void this.touched.add(resolve(folder, reference)),
    };
  }

  async #open(folder: string, reference: string): Promise<InputFile> {
    const refuse = (cause: string): Error => new FormatError({ name: reference }, cause);
    if (/^[a-z][a-z\d+.-]+:[/\\]{2}/i.test(reference)) throw refuse("URLs are never opened");
    if (reference.includes("\0")) throw refuse("not a file name");
    const path = await this.#find(resolve(folder), reference.replaceAll("\\", "/"));
    if (!path) throw refuse("no such file");
    this.touched.add(path);
    if (!(await stat(path)).isFile()) throw refuse("not a regular file");
    const name = join(folder, relative(folder, path));
    return this.file(name, await readFile(path, name));
  }

  async #find(folder: string, reference: string): Promise<string | undefined> {
    const parts = reference.split("/").filter((part) => part !== "" && part !== ".");
    // Windows logs in to a network share as soon as a path on it is looked at.
    const onShare = /^\/[/?]/.test(reference);
    const rooted = /^(\/|[a-z]:)/i.test(reference);
    if (!onShare && (!rooted || isAbsolute(reference))) {
      const exact = resolve(folder, reference);
      this.touched.add(exact);
      if (await stat(exact).catch(() => undefined)) return exact;
    }
    const tails = parts.slice(-LONGEST_TAIL).map((_, start, last) => last.slice(start));
    for (const candidate of [...tails, ...TEXTURE_FOLDERS.map((place) => [...place, ...parts.slice(-1)])]) {
      const found = await this.#follow(folder, candidate);
      if (found) return found;
    }
    this.touched.add(join(folder, ...parts.slice(-1)));
    return undefined;
  }

  /** Walks down from a folder without regard to case, as Windows and macOS do. */
  async #follow(folder: string, parts: readonly string[]): Promise<string | undefined> {
    let path = folder;
    for (const part of parts) {
      const listing = await this.#list(path);
      const entry = part === ".." ? part : (listing.get(part) ?? listing.get(fold(part)));
      if (entry === undefined) return undefined;
      path = join(path, entry);
    }
    return (await stat(path).catch(() => undefined))?.isFile() ? path : undefined;
  }

  #list(folder: string): Promise<Map<string, string>> {
    const listing = this.#listings.get(folder) ?? listFolder(folder);
    this.#listings.set(folder, listing);
    return listing;
  }
}

const fold = (name: string): string => name.normalize().toLowerCase();

async function listFolder(folder: string): Promise<Map<string, string>> {
  const names = await readdir(folder).catch((): string[] => []);
  // Exact names come last, so that they win over folded ones.
  return new Map([...names.map((name) => [fold(name), name] as const), ...names.map((name) => [name, name] as const)]);
}
