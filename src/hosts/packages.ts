// A robot names its meshes as `package://NAME/path`, where a ROS package is a folder whose package.xml has that name.
import { lstatSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { namesIn, statOf } from "./paths.js";
import { readHead } from "./read-file.js";

/** As in `workspace/src/repository/group/package`. */
const SEARCH_DEPTH = 4;

export function packageReference(reference: string): { name: string; path: string } | undefined {
  const [, name, path] = /^package:\/\/([^/]+)\/+(.*)$/s.exec(reference) ?? [];
  return name ? { name, path } : undefined;
}

/** The folder itself, and then each that holds it. */
export function foldersAround(folder: string): string[] {
  const own = resolve(folder);
  return dirname(own) === own ? [own] : [own, ...foldersAround(dirname(own))];
}

async function packageNameOf(folder: string): Promise<string | undefined> {
  const manifest = join(folder, "package.xml");
  if (!statOf(manifest)?.isFile()) return undefined;
  const text = await readHead(manifest).then(String, () => "");
  return /<name>\s*([^<\s]+)/.exec(text.replace(/<!--.*?(-->|$)/gs, ""))?.[1];
}

export async function enclosingPackage(folder: string, name: string): Promise<string | undefined> {
  for (const each of foldersAround(folder)) if ((await packageNameOf(each)) === name) return each;
  return undefined;
}

/** The folders in or below some roots that have a package's name, in their manifests or as their own. Nearest first. */
export async function packagesUnder(roots: readonly string[], name: string): Promise<string[]> {
  const found: string[] = [];
  const folders = roots.map((root) => ({ folder: resolve(root), depth: 0 }));
  for (const { folder, depth } of folders) {
    const stated = await packageNameOf(folder);
    if (stated === name || basename(folder) === name) found.push(folder);
    if (stated !== undefined || depth === SEARCH_DEPTH) continue;
    for (const entry of await namesIn(folder).catch(() => [])) {
      const path = join(folder, entry);
      const isSearched = !entry.startsWith(".") && statOf(path, lstatSync)?.isDirectory();
      if (isSearched) folders.push({ folder: path, depth: depth + 1 });
    }
  }
  return found;
}
