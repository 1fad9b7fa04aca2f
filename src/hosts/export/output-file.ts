import * as fs from "node:fs";
import { constants } from "node:os";
import { dirname, join, resolve } from "node:path";
import { explainSystemError } from "../read-file.js";
import { beforeEnding, ENDING_SIGNALS } from "../signals.js";
import { writeOutput } from "../standard-output.js";
import type { KeptFiles } from "./kept-files.js";

export const STANDARD_OUTPUT = "-";

type Chunks = AsyncIterable<Uint8Array | string>;

/** The signals that end Node by default, apart from those that report a crash and the profiler's SIGPROF. */
const FATAL_SIGNALS = (
  [
    ...ENDING_SIGNALS,
    "SIGABRT",
    "SIGUSR2",
    "SIGALRM",
    "SIGVTALRM",
    "SIGXCPU",
    "SIGIO",
    "SIGPWR",
    "SIGSTKFLT",
    "SIGBREAK",
  ] as const
).filter((signal) => signal in constants.signals);

/** The temporary file that is being written. */
let unfinished: string | undefined;

/** Throws one line if `path` is to be kept or cannot be written. It leaves nothing behind, not even folders. */
export function checkWritable(path: string, kept: KeptFiles): void {
  if (path === STANDARD_OUTPUT || checkReplaceable(path, kept)?.isFile() === false) return;
  try {
    let folder = dirname(destinationOf(path));
    while (!fs.existsSync(folder)) folder = dirname(folder);
    const probe = temporaryIn(folder);
    try {
      fs.writeFileSync(probe, "\n", { flag: "wx" });
    } finally {
      if (fs.existsSync(probe)) fs.unlinkSync(probe);
    }
  } catch (error) {
    throw explainSystemError(error, `cannot write ${path}`);
  }
}

/** Throws one line if what is at `path` must stay, and else describes it. */
export function checkReplaceable(path: string, kept: KeptFiles): fs.BigIntStats | undefined {
  if (path === STANDARD_OUTPUT) return undefined;
  try {
    const existing = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error(`cannot write ${path}: it is a folder`);
    kept.check(path, existing);
    if (existing) fs.accessSync(path, fs.constants.W_OK);
    return existing;
  } catch (error) {
    throw explainSystemError(error, `cannot write ${path}`);
  }
}

/** Replaces the file only once all of it is written, so that a failure or Ctrl+C leaves the old one as it was. */
export async function writeOutputFile(path: string, chunks: Chunks): Promise<void> {
  if (path === STANDARD_OUTPUT) {
    for await (const chunk of chunks) if (!(await writeOutput(chunk))) break;
    return;
  }
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    // A pipe or a device is written into: renaming would put a file in its place.
    if (existing && !existing.isFile()) return await writeChunks(chunks, () => fs.openSync(path, "w"));
    const destination = destinationOf(path);
    const temporary = temporaryIn(dirname(destination));
    await writeChunks(chunks, () => begin(temporary, existing));
    fs.renameSync(temporary, destination);
    unfinished = undefined;
  } catch (error) {
    discard();
    throw explainSystemError(error, `cannot write ${path}`);
  }
}

/** Opens the file only when there is something to write: until then, a signal can end the process at once. */
async function writeChunks(chunks: Chunks, open: () => number): Promise<void> {
  let file: number | undefined;
  try {
    for await (const chunk of chunks) {
      file ??= open();
      fs.writeFileSync(file, chunk);
    }
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
}

function begin(temporary: string, replaced: fs.Stats | undefined): number {
  // The listeners stay for good, because Node drops a signal that is still queued when its listener is removed.
  if (!process.listeners("exit").includes(discard)) beforeEnding(FATAL_SIGNALS, discard);
  fs.mkdirSync(dirname(temporary), { recursive: true });
  const file = fs.openSync(temporary, "wx");
  unfinished = temporary;
  if (replaced && fs.fstatSync(file).mode !== replaced.mode) fs.fchmodSync(file, replaced.mode);
  return file;
}

function discard(): void {
  if (unfinished) fs.rmSync(unfinished, { force: true });
  unfinished = undefined;
}

/** A link stays a link, and what it points to is replaced, or made. */
function destinationOf(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return destinationOf(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

const temporaryIn = (folder: string): string => join(folder, `.rastty-${Math.random().toString(36).slice(2)}.tmp`);
