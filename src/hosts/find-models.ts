import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isModelFile } from "../formats/index.js";
import { FORMATS, findByName } from "../formats/table.js";
import { namesIn, naturalOrder, statOf } from "./paths.js";
import type { Reach } from "./reach.js";
import { readHead, unpackedHead } from "./read-file.js";

/** How many levels of subfolders are searched for models. */
const FOLDER_DEPTH = 3;

interface FolderSearch {
  readonly top: string;
  readonly reach: Reach | undefined;
  readonly watched: Set<string> | undefined;
}

/** A folder's own models in natural order, then those of each subfolder, by their paths below the top one. */
export async function findModels(search: FolderSearch, folder = "", depth = FOLDER_DEPTH): Promise<string[]> {
  search.watched?.add(join(search.top, folder));
  const names = await namesIn(join(search.top, folder));
  const own: string[] = [];
  const below: string[][] = [];
  for (const name of names.filter((name) => !name.startsWith(".") && name !== "node_modules").sort(naturalOrder)) {
    const path = join(search.top, folder, name);
    if (depth > 0 && statOf(path, lstatSync)?.isDirectory()) {
      below.push(await findModels(search, join(folder, name), depth - 1).catch(() => []));
    } else if (await isModel(path, search)) own.push(join(folder, name));
  }
  return [own, ...below].flat();
}

async function isModel(path: string, { reach, watched }: FolderSearch): Promise<boolean> {
  if (!findByName(FORMATS, path)) return false;
  const isLink = statOf(path, lstatSync)?.isSymbolicLink();
  // These can become models, or stop being models, with no change to their folder.
  if (isLink || findByName(FORMATS, path)?.genericExtension) watched?.add(path);
  // It is listed without being read, so that opening it can say why it is refused.
  if (isLink && reach && !reach.admit(path)) return true;
  if (!statOf(path)?.isFile()) return false;
  return isModelFile(path, () => readHead(path).then(unpackedHead)).catch(() => false);
}
