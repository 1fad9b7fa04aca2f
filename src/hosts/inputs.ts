import { basename, dirname, join, resolve, sep } from "node:path";
import { formatAmongNamesakes, readScene } from "../formats/index.js";
import { FormatError } from "../formats/reader.js";
import { FOREIGN_FORMATS, FORMATS, findByName } from "../formats/table.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver, SourceLocation } from "../scene/source.js";
import { type Checkpoints, findRuns } from "./checkpoints.js";
import { allDemoInputs, demos } from "./demos.js";
import { findModels } from "./find-models.js";
import type { InputOptions, ListedInput } from "./listed-input.js";
import { type Access, Neighbors } from "./neighbors.js";
import { statOf } from "./paths.js";
import { outOfReach, Reach } from "./reach.js";
import type { OpenRanges } from "./read-file.js";
import { explainSystemError, openModel, readHead, readModelStream, unpackedHead } from "./read-file.js";

const STANDARD_INPUT = "stdin";
/** For a reading that only finds out which files a model names. */
export const UNSEEN: LoadObserver = { warn() {}, progress() {}, skipsPixels: true };

let piped: Promise<Uint8Array> | undefined;

/**
 * What a command's arguments stand for: files, folders and ZIP archives of them, `-` and demos; with none, every demo.
 * Nothing is opened yet, and a missing file fails only when it is, so that it does not take the others with it.
 */
export async function listInputs(args: readonly string[], options: InputOptions = {}): Promise<ListedInput[]> {
  const stray = options.roots?.find((root) => !statOf(root)?.isDirectory());
  if (stray !== undefined) throw new Error(`--root ${stray}: no such folder`);
  if (args.length === 0) return allDemoInputs();
  return (await Promise.all(args.map((arg) => (arg === "-" ? [pipedInput(options)] : expand(arg, options))))).flat();
}

/** What a path in a talk stands for. Unlike an argument, it must be there, and is never a demo, a pipe or a program. */
export async function namedInputs(path: string, options: InputOptions): Promise<ListedInput[]> {
  if (/\.scad$/i.test(path))
    throw new Error(`${path}: a talk runs no program, so export this model from OpenSCAD first`);
  const stats = statOf(path);
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Error(`${path}: not a regular file`);
  const inputs = stats ? await expand(path, options) : await entryInputs(path, options);
  if (!inputs) throw new Error(`${path}: no such file or directory`);
  return inputs;
}

/** One model or scene file that the user names. Messages name it by `path`, as given. */
export function fileInput(path: string, options: InputOptions = {}): ListedInput {
  if (/\.scad$/i.test(path)) return programInput(path, options);
  return modelInput(path, options);
}

/** The input at a location, for the user's eyes only. It never runs a program. */
export async function inputAt({ path, isDemo, entry, roots }: SourceLocation): Promise<ListedInput> {
  const demo = isDemo ? demos.find(({ name }) => name === path) : undefined;
  if (entry === undefined) return demo ?? modelInput(path, { unconfined: true, roots });
  await (await import("./zip-models.js")).openArchive(path);
  return entryInput(path, entry, path, entry);
}

/** A model that was `found` in a folder may be a link to a file that the user did not mean to show. */
function modelInput(path: string, options: InputOptions, found?: { name: string; folder?: Reach }): ListedInput {
  const accessOf = (model: string): Access => accessFrom(model, options);
  const [reach, where] = found ? [found.folder, "the folder"] : [options.within, "the talk's folder"];
  return bytesInput({ path, name: found?.name ?? basename(path), roots: options.roots }, async (observer) => {
    // Only now, since the file may have become a link after it was listed.
    const real = reach ? reach.admit(path) : path;
    if (real === undefined) throw new FormatError({ name: path }, `the link ${outOfReach(where)}`);
    const { bytes, ranges } = await openModel(real, path, observer);
    // The name and the content must agree: a "model" that is a scene file in disguise is not what the user asked for.
    const isScene =
      !reach &&
      !options.unconfined &&
      findByName(FORMATS, path)?.name === "scene" &&
      (await formatAmongNamesakes(path, await unpackedHead(bytes)))?.name === "scene";
    // A scene file that the user names may read any file. Its models are limited to their own folders, as usual.
    return { bytes, ranges, access: isScene ? { reach: undefined, ofNeighbor: accessOf } : accessOf(path) };
  });
}

function accessFrom(model: string, { roots = [], unconfined, within }: InputOptions): Access {
  return within ? { reach: within } : { reach: unconfined ? undefined : new Reach(roots, model), roots };
}

async function expand(arg: string, options: InputOptions): Promise<ListedInput[]> {
  const { roots = [], unconfined, watched } = options;
  watched?.add(arg);
  const stats = statOf(arg);
  const demo = demos.find(({ name }) => name === arg);
  if (demo && !stats) return [demo];
  if (!stats?.isDirectory()) {
    const inputs = stats ? stats.isFile() && (await inputsInFile(arg, options)) : await entryInputs(arg, options);
    return inputs || [fileInput(arg, options)];
  }
  const inside = { ...options, roots: [...roots, arg] };
  const reach = options.within ?? (unconfined ? undefined : new Reach(inside.roots));
  const models = await findModels({ top: arg, reach, watched }).catch((error) =>
    Promise.reject(explainSystemError(error, arg)),
  );
  const inputOf = (name: string): ListedInput => modelInput(join(arg, name), inside, { name, folder: reach });
  const { runs, others } = watched ? await findRuns(arg, models) : { runs: [], others: models };
  const inputs = await Promise.all(runs.map((run) => runInput(run, inputOf)));
  for (const name of others) inputs.push(...(await byPlates(inputOf(name), reach, watched)));
  if (inputs.length > 0) return inputs;
  // A folder of frames or textures often has a demo's name.
  if (demo) return [demo];
  const empty = new FormatError({ name: arg }, "the folder has no models");
  if (!watched) throw empty;
  return [bytesInput({ path: arg, name: basename(resolve(arg)) + sep }, () => Promise.reject(empty))];
}

async function runInput(run: Checkpoints, inputOf: (name: string) => ListedInput): Promise<ListedInput> {
  const { path, name, location } = inputOf((await run.list())[0] ?? run.pattern);
  const open: ListedInput["open"] = (observer) => run.open(inputOf, observer);
  return { path, name, location, pattern: inputOf(run.pattern).path, files: () => run.files, open };
}

async function inputsInFile(path: string, options: InputOptions): Promise<ListedInput[]> {
  return (await archiveInputs(path)) ?? byPlates(fileInput(path, options));
}

/** The model or plate that a path such as `kit.zip/a.stl` names inside a file, if there is one. */
async function entryInputs(path: string, options: InputOptions): Promise<ListedInput[] | undefined> {
  let archive = path;
  while (!statOf(archive) && archive !== dirname(archive)) archive = dirname(archive);
  if (!statOf(archive)?.isFile()) return undefined;
  const entry = (await inputsInFile(archive, options)).find((input) => input.path === join(path));
  return entry && [entry];
}

/** The models in a ZIP archive. Undefined for any other file, and for formats that are themselves archives. */
async function archiveInputs(archive: string): Promise<ListedInput[] | undefined> {
  if (findByName(FORMATS, archive) ?? findByName(FOREIGN_FORMATS, archive)) return undefined;
  const head = await readHead(archive).catch(() => undefined);
  if (head?.toString("latin1", 0, 2) !== "PK") return undefined;
  const { modelsInArchive } = await import("./zip-models.js");
  try {
    return (await modelsInArchive(archive))?.map((model) =>
      entryInput(archive, model, join(archive, model), join(model)),
    );
  } catch (error) {
    return [bytesInput({ path: archive, name: basename(archive) }, () => Promise.reject(error))];
  }
}

/** A model or a plate inside an archive. */
function entryInput(archive: string, entry: string, path: string, name: string): ListedInput {
  const open: ListedInput["open"] = async (observer) =>
    (await import("./zip-models.js")).readFromArchive(archive, entry, observer);
  return { path, name, location: { path: archive, entry }, files: () => [resolve(archive)], open };
}

/** An input for each plate of a sliced 3MF file that has several, and otherwise the input itself. */
async function byPlates(input: ListedInput, folder?: Reach, watched?: Set<string>): Promise<ListedInput[]> {
  const { path, name } = input;
  if (!/\.3mf$/i.test(path) || (folder && !folder.admit(path))) return [input];
  watched?.add(path);
  const { platesInArchive } = await import("./zip-models.js");
  // Opening the file itself will say what is wrong with it.
  const plates = await platesInArchive(path).catch(() => undefined);
  if (!plates) return [input];
  return plates.map((entry) => {
    const plate = entryInput(path, entry, join(path, basename(entry)), join(name, basename(entry)));
    // The file may since have become a link out of its folder.
    return { ...plate, open: (observer) => (folder && !folder.admit(path) ? input : plate).open(observer) };
  });
}

/** Only a program that the user names comes here: the table of formats refuses any that is reached in another way. */
function programInput(path: string, { roots = [], define = [], unconfined }: InputOptions): ListedInput {
  let files = new Set([resolve(path)]);
  const open = async (observer: LoadObserver): Promise<Scene> => {
    const neighbors = new Neighbors();
    files = neighbors.touched.add(resolve(path));
    const { buildProgram } = await import("./openscad/index.js");
    return buildProgram(path, define, neighbors, unconfined ? undefined : roots, observer);
  };
  return { path, name: basename(path), files: () => [...files], open };
}

/** Its name has no folder, so its neighbours are looked for in the current one. */
function pipedInput(options: InputOptions): ListedInput {
  return bytesInput({ path: "-", name: STANDARD_INPUT }, async () => {
    if (process.stdin.isTTY) throw new FormatError({ name: STANDARD_INPUT }, "pipe a model in, or name a file");
    piped ??= readModelStream(process.stdin, STANDARD_INPUT);
    return { bytes: await piped, access: accessFrom(STANDARD_INPUT, options) };
  });
}

function bytesInput(
  { path, name, roots }: Pick<ListedInput, "path" | "name"> & Pick<InputOptions, "roots">,
  read: (observer: LoadObserver) => Promise<{ bytes: Uint8Array; ranges?: OpenRanges; access: Access }>,
): ListedInput {
  const isPiped = path === "-";
  const shownAs = isPiped ? name : path;
  const begin = (): Neighbors => {
    const fresh = new Neighbors();
    if (!isPiped) fresh.touched.add(resolve(path));
    return fresh;
  };
  let latest: Neighbors | undefined;
  return {
    name,
    path,
    location: isPiped ? undefined : { path, roots },
    files: () => [...(latest ?? begin()).touched],
    async mentions() {
      const neighbors = latest ?? begin();
      const named = await neighbors.named();
      const isUnreadLibrary = (file: string): boolean =>
        /\.mtl$/i.test(file) && !neighbors.touched.has(file) && statOf(file) !== undefined;
      // A material library that is out of reach names files too. They are learnt by a reading that nobody sees.
      if ([...named].some(isUnreadLibrary) && !statOf(path)?.isFIFO()) {
        const unconfined = begin();
        const { bytes } = await read(UNSEEN);
        await readScene(unconfined.file(shownAs, bytes, { reach: undefined }), UNSEEN).catch(() => {});
        for (const file of await unconfined.named()) named.add(file);
      }
      // The shell may have joined standard input to a file.
      return [...named, isPiped ? "/dev/stdin" : path];
    },
    async open(observer) {
      const neighbors = begin();
      latest = neighbors;
      const { bytes, ranges, access } = await read(observer);
      return readScene({ ...neighbors.file(shownAs, bytes, access), ranges }, observer).finally(() => ranges?.close());
    },
  };
}
