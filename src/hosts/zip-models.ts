// A ZIP download as a folder of models, which find their materials and textures inside it and nowhere else.

import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { HEAD_BYTES, isModelFile, readScene } from "../formats/index.js";
import { FormatError, type InputFile } from "../formats/reader.js";
import { ZipFolder } from "../formats/zip/folder.js";
import { Memos } from "../memo/memo.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { stage } from "../threads/steps.js";
import { FolderNames } from "./folder-names.js";
import { foldersAround, packageReference } from "./packages.js";
import { naturalOrder, statOf, versionOf } from "./paths.js";
import { readFile, readRange, unpackedHead } from "./read-file.js";
import { Search } from "./search.js";

/** The search takes the archive for a whole file system, so that no path can lead out of it. */
const TOP = resolve("/");
/** The fraction of the progress bar that unpacking takes. */
const UNPACKING = 0.3;
/** An archive lists its files at its end, and a sliced one's list is far shorter than this. */
const LIST_BYTES = 2 ** 17;

/** The archive that was used last, so that stepping through its models does not read it again for each. */
let latest: { version: string; folder: Promise<ZipFolder> } | undefined;
const searches = new Memos<ZipFolder, Search>();

export function openArchive(path: string): Promise<ZipFolder> {
  const version = `${path} ${versionOf(statOf(path))}`;
  if (latest?.version !== version) {
    latest = { version, folder: readFile(path, path).then((bytes) => ZipFolder.open({ name: path, bytes })) };
  }
  return latest.folder;
}

export const headIn = (folder: ZipFolder, path: string): Promise<Buffer> =>
  folder.read(path, path, undefined, HEAD_BYTES);

/** Their paths in the archive, in the order that a folder has them. Undefined if the archive is itself a 3MF model. */
export async function modelsInArchive(archive: string): Promise<string[] | undefined> {
  const folder = await openArchive(archive);
  if (folder.is3mf) return undefined;
  const models: string[] = [];
  for (const path of folder.files.keys()) {
    if (/(^|\/)(\.|node_modules\/)/.test(path)) continue;
    const readStart = () => headIn(folder, path).then(unpackedHead);
    if (await isModelFile(path, readStart).catch(() => false)) models.push(path);
  }
  if (models.length === 0) {
    const inner = [...folder.files.keys()].find((path) => /\.(zip|rar|7z|scad)$/i.test(path));
    throw new FormatError({ name: archive }, `the archive has no models${inner ? `; unpack it to open ${inner}` : ""}`);
  }
  const folderOf = (path: string): string => posix.dirname(`/${path}`);
  return models.sort((a, b) => naturalOrder(folderOf(a), folderOf(b)) || naturalOrder(a, b));
}

/** The paths of a 3MF file's sliced plates, if it has several. Most have none, which is told without reading them whole. */
export async function platesInArchive(archive: string): Promise<string[] | undefined> {
  const start = Math.max(0, Number(statOf(archive)?.size) - LIST_BYTES);
  const buffer = await readRange(archive, start, LIST_BYTES);
  if (new Set(buffer.toString("latin1").match(/plate_\d+\.gcode/gi)).size < 2) return undefined;
  const { platesIn } = await import("../formats/3mf/plates.js");
  const plates = await platesIn(await openArchive(archive), archive);
  return plates.length > 1 ? plates : undefined;
}

export async function readFromArchive(archive: string, model: string, observer: LoadObserver): Promise<Scene> {
  const folder = await openArchive(archive);
  const search = searches.of(folder, [], () => searchIn(folder));
  const unpacked = new Map<string, Promise<Uint8Array>>();
  const open = async (path: string, progress?: LoadObserver["progress"]): Promise<InputFile> => {
    const name = join(archive, path);
    if (!unpacked.has(path)) unpacked.set(path, folder.read(path, name, progress));
    const openNeighbor = async (reference: string): Promise<InputFile> => {
      const [own, inPackage] = [dirname(join(TOP, path)), packageReference(reference)];
      // A package is one of the folders round the robot, or is in one of them.
      for (const start of inPackage ? foldersAround(own) : [own]) {
        for await (const places of search.places(
          start,
          inPackage ? `${inPackage.name}/${inPackage.path}` : reference,
        )) {
          const found = places.map(insidePath).filter((place) => folder.files.has(place));
          if (found.length === 1) return open(found[0]);
        }
      }
      throw new FormatError({ name: reference }, "no such file in the archive");
    };
    return { name, bytes: await (unpacked.get(path) as Promise<Uint8Array>), openNeighbor, mention() {} };
  };
  return readScene(await open(model, stage(observer, 0, UNPACKING).progress), stage(observer, UNPACKING, 1));
}

const insidePath = (absolute: string): string => relative(TOP, absolute).split(sep).join("/");

function searchIn(folder: ZipFolder): Search {
  const contents = new Map<string, Set<string>>();
  for (let path of folder.files.keys()) {
    for (let isNew = true; isNew && path; ) {
      const cut = path.lastIndexOf("/");
      const [parent, name] = [path.slice(0, Math.max(0, cut)), path.slice(cut + 1)];
      isNew = !contents.has(parent);
      contents.set(parent, (contents.get(parent) ?? new Set<string>()).add(name));
      path = parent;
    }
  }
  return new Search(async (path) => new FolderNames([...(contents.get(insidePath(path)) ?? [])]));
}
