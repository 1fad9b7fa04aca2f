import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { type Demo, demos } from "../formats/demos/index.js";
import { formatOfName, HEAD_BYTES, readScene } from "../formats/index.js";
import { FormatError } from "../formats/reader.js";
import type { LoadObserver, SceneSource } from "../scene/source.js";
import { Neighbors } from "./neighbors.js";
import { explainSystemError, readFile, readHead, readStream } from "./read-file.js";

export interface Input extends SceneSource {
  /** The absolute paths that the last `open` read or looked for; before that, the file itself. */
  readonly files: ReadonlySet<string>;
  readonly demo?: Demo;
}

/** How many levels of subfolders are searched for models. */
const FOLDER_DEPTH = 3;
const STANDARD_INPUT = "stdin";

/**
 * What a command's arguments stand for: files, folders of them, `-` and demos; with none, every demo.
 * Nothing is opened yet, and a missing file fails only when it is, so that it does not take the others with it.
 */
export async function listInputs(args: readonly string[]): Promise<Input[]> {
  if (args.length === 0) return demos.map(demoInput);
  let piped: Promise<Uint8Array> | undefined;
  const readOnce = (): Promise<Uint8Array> => (piped ??= readStandardInput());
  const inputs = args.map((arg) => (arg === "-" ? [bytesInput(STANDARD_INPUT, [], readOnce)] : expand(arg)));
  return (await Promise.all(inputs)).flat();
}

/** One model or scene file. Messages name it by `path`, as given. */
export function fileInput(path: string): Input {
  return bytesInput(path, [resolve(path)], (observer) => readFile(path, path, observer));
}

async function expand(arg: string): Promise<Input[]> {
  const stats = await stat(arg).catch(() => undefined);
  const demo = demos.find(({ name }) => name === arg);
  if (!stats?.isDirectory()) return [demo && !stats ? demoInput(demo) : fileInput(arg)];
  const models = await findModels(arg, FOLDER_DEPTH).catch((error) => Promise.reject(explainSystemError(error, arg)));
  if (models.length > 0) return models.map(fileInput);
  // A folder of frames or textures often has a demo's name.
  if (demo) return [demoInput(demo)];
  throw new FormatError({ name: arg }, "the folder has no models");
}

/** A folder's own models in natural order, then those of each subfolder. */
async function findModels(folder: string, depth: number): Promise<string[]> {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const entries = (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => compare(a.name, b.name));
  const own: string[] = [];
  const below: string[][] = [];
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && depth > 0) below.push(await findModels(path, depth - 1).catch(() => []));
    else if (await isModel(path)) own.push(path);
  }
  return [own, ...below].flat();
}

async function isModel(path: string): Promise<boolean> {
  const format = formatOfName(path);
  if (!format || !(await stat(path).catch(() => undefined))?.isFile()) return false;
  if (!format.extensions.includes("json")) return true;
  // Most JSON files are not scenes.
  const head = await readHead(path, HEAD_BYTES).catch(() => Buffer.alloc(0));
  return format.recognizes(head.toString("latin1"), head);
}

function demoInput(demo: Demo): Input {
  return { name: demo.name, demo, files: new Set(), open: (observer) => demo.open(observer) };
}

function bytesInput(
  path: string,
  ownFiles: readonly string[],
  read: (observer: LoadObserver) => Promise<Uint8Array>,
): Input {
  let files = new Set(ownFiles);
  return {
    name: basename(path),
    get files() {
      return files;
    },
    async open(observer) {
      const neighbors = new Neighbors(new Set(ownFiles));
      files = neighbors.touched;
      return readScene(neighbors.file(path, await read(observer)), observer);
    },
  };
}

async function readStandardInput(): Promise<Uint8Array> {
  if (process.stdin.isTTY) throw new FormatError({ name: STANDARD_INPUT }, "pipe a model in, or name a file");
  return readStream(process.stdin, STANDARD_INPUT);
}
