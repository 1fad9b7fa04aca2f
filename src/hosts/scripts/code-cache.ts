// Keeps V8's compiled code for the command's scripts in the user's cache folder. Any failure here costs only time.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, isAbsolute, join } from "node:path";
import { Script } from "node:vm";

/** A smaller script is compiled in the time that it takes to open another file. */
const LEAST_BYTES = 1500;
/** Enough for a few versions of rastty and of Node. The oldest go first. */
const MOST_FILES = 500;

/**
 * A file holds a script's compiled code twice, and then its source. V8 checks only the length of the source, and may
 * crash on damaged code, so both are compared here. That takes a fraction of the time of any checksum that Node has.
 */
export class CodeCache {
  readonly #folder: string | undefined;
  #mayWrite = true;
  #hasPruned = false;

  /** `home` is where programs keep their caches. Without one, nothing is kept. */
  constructor(home: string | undefined) {
    const folder = home && join(home, "rastty");
    this.#folder = folder && attempt(() => isPrivate(lstatSync(madeIfMissing(folder)))) ? folder : undefined;
  }

  compile(filename: string, source: Buffer): Script {
    const text = source.toString();
    if (!this.#folder || source.length < LEAST_BYTES) return new Script(text, { filename });
    const path = join(this.#folder, `${basename(filename, ".js")}-${process.version}-${process.arch}`);
    const cached = attempt(() => withCode(path, source, (cachedData) => new Script(text, { filename, cachedData })));
    if (cached && !cached.cachedDataRejected) return cached;
    // V8 would answer a second request for one name with what it has just compiled.
    const made = this.#mayWrite && attempt(() => this.#write(path, source, cached ? `${filename} ` : filename));
    this.#mayWrite = Boolean(made);
    return made || cached || new Script(text, { filename });
  }

  /** Under another name first, so that no other process reads half a file. */
  #write(path: string, source: Buffer, filename: string): Script {
    if (!this.#hasPruned) attempt(() => prune(dirname(path)));
    this.#hasPruned = true;
    const partial = `${path}.${process.pid}`;
    // Before the slow part, which is wasted where the folder is read-only or the disk is full.
    try {
      writeFileSync(partial, source, { flag: "wx", mode: 0o600 });
      const script = compileWhole(source.toString(), filename);
      const code = script.createCachedData();
      writeFileSync(partial, Buffer.concat([code, code, source]));
      renameSync(partial, path);
      return script;
    } catch (error) {
      rmSync(partial, { force: true });
      throw error;
    }
  }
}

/** Undefined under flags of Node's, since V8 refuses code that was compiled under others. */
export function cacheHome({ env, execArgv, platform }: Pick<NodeJS.Process, "env" | "execArgv" | "platform">) {
  const usual = platform === "win32" ? env.LOCALAPPDATA : env.HOME && join(env.HOME, ".cache");
  return execArgv.length > 0 ? undefined : [env.XDG_CACHE_HOME, usual].find((path) => path && isAbsolute(path));
}

/**
 * The bytes are read into a resizable buffer, which is kept outside malloc's heap. Once glibc has freed one block of
 * megabytes, it stops giving smaller ones back to the system, and the viewer would hold 10 MB more.
 */
function withCode(path: string, source: Buffer, use: (code: Buffer) => Script): Script | undefined {
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW);
  let memory: ArrayBuffer | undefined;
  try {
    const stats = fstatSync(file);
    if (!isPrivate(stats)) return undefined;
    memory = new ArrayBuffer(stats.size, { maxByteLength: stats.size });
    const bytes = Buffer.from(memory, 0, stats.size);
    const end = readSync(file, bytes) - source.length;
    if (end <= 0 || !source.equals(bytes.subarray(end))) return undefined;
    const code = bytes.subarray(0, end / 2);
    return code.equals(bytes.subarray(code.length, end)) ? use(code) : undefined;
  } finally {
    memory?.resize(0);
    closeSync(file);
  }
}

/** V8 leaves each function until it is called, so the code would suit only the command line that came first. */
function compileWhole(text: string, filename: string): Script {
  const { setFlagsFromString } = createRequire(filename)("node:v8") as typeof import("node:v8");
  setFlagsFromString("--no-lazy");
  try {
    return new Script(text, { filename });
  } finally {
    setFlagsFromString("--lazy");
  }
}

/** Whether it is this user's, and no other can write to it. Windows has no such modes, but guards the whole folder. */
function isPrivate({ uid, mode }: Stats): boolean {
  return !process.geteuid || (uid === process.geteuid() && (mode & 0o022) === 0);
}

/** Makes up to `levels` folders, but none in another user's, as it would under `sudo`. */
function madeIfMissing(folder: string, levels = 2): string {
  if (levels === 0 || existsSync(folder)) return folder;
  const { uid } = statSync(madeIfMissing(dirname(folder), levels - 1));
  if (!process.geteuid || uid === process.geteuid()) mkdirSync(folder, { mode: 0o700 });
  return folder;
}

function prune(folder: string): void {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  if (paths.length <= MOST_FILES) return;
  const files = paths.map((path) => ({ path, time: lstatSync(path).mtimeMs })).sort((a, b) => b.time - a.time);
  for (const { path } of files.slice(MOST_FILES / 2)) rmSync(path, { force: true });
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
