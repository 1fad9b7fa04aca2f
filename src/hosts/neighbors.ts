import { basename, dirname, join, relative, resolve } from "node:path";
import { FormatError, type InputFile } from "../formats/reader.js";
import { FORMATS, findByName } from "../formats/table.js";
import { enclosingPackage, foldersAround, packageReference, packagesUnder } from "./packages.js";
import { statOf } from "./paths.js";
import { outOfReach, type Reach } from "./reach.js";
import { readFile, readModel } from "./read-file.js";
import { Search } from "./search.js";

/** As on Linux. */
const LONGEST_PATH = 4096;

/** What a file may read: undefined for anything. */
export interface Access {
  readonly reach: Reach | undefined;
  /** Where a robot's packages are looked for. Without this, not even the package that holds it comes within reach. */
  readonly roots?: readonly string[];
  /** What the file at this path may read in its turn, if that differs. */
  readonly ofNeighbor?: (path: string) => Access;
}

/** A file that names others. */
interface Origin extends Access {
  /** As messages give it. */
  readonly folder: string;
  readonly openedBy?: Origin;
  /** Every reference that it has made, opened or not. */
  readonly references: Set<string>;
}

/** `cause` is given where there is more to say than that the file is missing. */
type Outcome =
  | { readonly path: string; readonly real: string; readonly reach: Reach | undefined }
  | { readonly path?: undefined; readonly cause?: string };

/** Opens the files that one model names, and keeps track of them. */
export class Neighbors {
  /** The absolute path of each file that has been read, or that would have been if it were there. */
  readonly touched = new Set<string>();
  readonly #search = new Search();
  readonly #packages = new Map<string, Promise<string[]>>();
  readonly #origins: Origin[] = [];
  /** A reader may try one reference from several files and report only the last failure, which should not say less. */
  readonly #causes = new Map<string, string>();

  /** `name` is the file's path, as messages give it. */
  file(name: string, bytes: Uint8Array, access: Access, openedBy?: Origin): InputFile {
    const origin = { ...access, folder: dirname(name), openedBy, references: new Set<string>() };
    this.#origins.push(origin);
    return {
      name,
      bytes,
      openNeighbor: (reference) => this.#open(origin, reference),
      mention: (reference) => void origin.references.add(reference),
    };
  }

  /** Every path at which a file that has been named is, or would be found. Those out of reach are among them. */
  async named(): Promise<Set<string>> {
    const paths = new Set(this.touched);
    for (const { folder, reach, roots, openedBy, references } of this.#origins) {
      for (const reference of references) {
        if (whyNotAFile(reference)) continue;
        for (const limit of new Set([reach, undefined])) {
          const { path } = await this.#locate({ folder, reach: limit, roots }, reference, paths);
          // Some exporters write the paths in a material library as seen from the model.
          if (!path && openedBy) await this.#find(openedBy.folder, reference, limit, paths);
        }
      }
    }
    return paths;
  }

  async #open(origin: Origin, reference: string): Promise<InputFile> {
    const { folder, roots, ofNeighbor } = origin;
    const refuse = (cause: string): Error => new FormatError({ name: reference }, cause);
    const fault = whyNotAFile(reference);
    if (fault) throw refuse(fault);
    origin.references.add(reference);
    const found = await this.#locate(origin, reference, this.touched);
    if (found.path === undefined) {
      if (found.cause) this.#causes.set(reference, found.cause);
      throw refuse(this.#causes.get(reference) ?? "no such file");
    }
    const name = join(folder, relative(folder, found.path));
    const read = findByName(FORMATS, name) ? readModel : readFile;
    return this.file(name, await read(found.real, name), ofNeighbor?.(name) ?? { reach: found.reach, roots }, origin);
  }

  async #locate(
    { folder, reach, roots }: Access & { folder: string },
    reference: string,
    tried: Set<string>,
  ): Promise<Outcome> {
    const { name, path } = packageReference(reference) ?? {};
    if (name === undefined || path === undefined) return this.#find(folder, reference, reach, tried);
    const own = await enclosingPackage(folder, name);
    if (own) return this.#find(own, path, roots ? reach?.with(own) : reach, tried);
    const key = [name, ...(roots ?? [])].join("\0");
    if (!this.#packages.has(key)) this.#packages.set(key, packagesUnder(roots ?? [], name));
    // A package may have been copied without its manifest, or with its meshes moved next to the robot.
    const namesakes = foldersAround(folder).filter((each) => basename(each) === name);
    for (const place of [...((await this.#packages.get(key)) ?? []), ...namesakes, ...(roots ?? []), folder]) {
      const found = await this.#find(place, path, reach, tried);
      if (found.path !== undefined) return found;
    }
    return { cause: `not found; name the folder that holds the package ${name} with --root DIR` };
  }

  /** Adds each path within reach that it tries to `tried`. Paths out of reach are never looked at. */
  async #find(folder: string, reference: string, reach: Reach | undefined, tried: Set<string>): Promise<Outcome> {
    let cause: string | undefined;
    for await (const paths of this.#search.places(resolve(folder), reference)) {
      const files: { path: string; real: string }[] = [];
      for (const path of paths) {
        const real = reach ? reach.admit(path) : path;
        if (real === undefined) {
          cause ??= outOfReach("the model's folder");
          continue;
        }
        tried.add(path);
        const stats = statOf(real);
        if (stats?.isFile()) files.push({ path, real });
        else if (stats) cause ??= "not a regular file";
      }
      if (files.length === 1) return { ...files[0], reach };
      if (files.length > 1) return { cause: severalFit(files.map(({ path }) => basename(path))) };
    }
    return { cause };
  }
}

function whyNotAFile(reference: string): string | undefined {
  if (/^[a-z][a-z\d+.-]+:[/\\]{2}/i.test(reference) && !packageReference(reference)) return "URLs are never opened";
  return reference.includes("\0") || reference.length > LONGEST_PATH ? "not a file name" : undefined;
}

function severalFit(names: string[]): string {
  const examples = names.sort().slice(0, 2).join(", ") + (names.length > 2 ? ", …" : "");
  return `its name is in another encoding, and ${names.length} files fit it (${examples}); spell it in UTF-8 in both places`;
}
