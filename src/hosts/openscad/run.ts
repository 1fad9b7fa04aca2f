import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { FormatError } from "../../formats/reader.js";
import type { LoadObserver } from "../../scene/source.js";
import { whileWaiting } from "../../threads/steps.js";
import { followLinks } from "../paths.js";
import { explainSystemError, readModelStream } from "../read-file.js";
import { beforeEnding, ENDING_SIGNALS } from "../signals.js";
import { findOpenscad } from "./find.js";
import { libraryFolders } from "./sources.js";

export interface RunRequest {
  /** OFF is the one form of a solid that every version writes, and in which newer ones keep colours. */
  readonly format: "off" | "svg";
  /** Sets `$preview`, as OpenSCAD's own window does. */
  readonly isPreview: boolean;
}

export interface Run {
  readonly model: Uint8Array | undefined;
  /** Its errors and warnings, without what the program echoes. */
  readonly complaints: readonly string[];
  /** What it echoes, as OpenSCAD words that. */
  readonly echoes: readonly string[];
  /** What the program read. It is empty after a syntax error. */
  readonly dependencies: readonly string[];
}

/** For the progress bar. */
const TYPICAL_SECONDS = 5;
const MOST_COMPLAINTS = 1000;
const MOST_ECHOES = 50;
const NOT_INSTALLED = "rastty builds .scad files with openscad, which is not on the PATH; install it from openscad.org";

/** Builds a program with the user's `openscad`, which is ended if the observer throws or this process ends. */
export async function runOpenscad(
  path: string,
  { format, isPreview }: RunRequest,
  assignments: readonly string[],
  observer: LoadObserver,
): Promise<Run> {
  const openscad = await findOpenscad();
  if (!openscad) throw new FormatError({ name: path }, NOT_INSTALLED);
  // OpenSCAD lists dependencies only into a file. One that has lost its name cannot be left behind, but Windows has no
  // path for a descriptor.
  const listPath = resolve(tmpdir(), `rastty-${randomUUID()}.d`);
  const list = createFile(listPath, path);
  const isNamed = process.platform === "win32";
  if (!isNamed) rmSync(listPath);
  // OpenSCAD gives some paths from the program's folder and some from the current one, where it also looks for files that
  // it misses. So the two are made the same.
  const cwd = followLinks(dirname(path)) ?? resolve(dirname(path));
  const env = { ...process.env, OPENSCADPATH: libraryFolders().join(delimiter) || undefined };
  const args = ["-d", isNamed ? listPath : "/dev/fd/3", "--export-format", format, "-o", "-"];
  if (isPreview) args.push("-D", "$preview=true");
  for (const assignment of assignments) args.push("-D", assignment);
  // An absolute path cannot be taken for an option.
  args.push(join(cwd, basename(path)));
  let child: ChildProcess | undefined;
  const stop = (): void => {
    child?.kill("SIGKILL");
    if (isNamed) rmSync(listPath, { force: true, maxRetries: 3 });
  };
  const forget = beforeEnding(ENDING_SIGNALS, stop);
  try {
    child = spawn(openscad, args, { cwd, env, stdio: ["ignore", "pipe", "pipe", list] });
    const { stdout, stderr } = child as { stdout: NodeJS.ReadableStream; stderr: NodeJS.ReadableStream };
    const outcome = Promise.all([
      readModelStream(stdout as AsyncIterable<Buffer>, path),
      messagesIn(stderr),
      once(child, "close"),
    ]);
    const [model, { complaints, echoes }, [status, signal]] = await whileWaiting(
      outcome,
      observer.progress,
      TYPICAL_SECONDS,
    );
    if (status !== 0) complaints.push(`openscad ended with ${signal ?? `status ${status}`}`);
    return { model: status === 0 ? model : undefined, complaints, echoes, dependencies: dependenciesIn(list, cwd) };
  } catch (error) {
    throw explainSystemError(error, `${path}: cannot run openscad`);
  } finally {
    stop();
    forget();
    closeSync(list);
  }
}

function createFile(temporary: string, program: string): number {
  try {
    return openSync(temporary, "wx+", 0o600);
  } catch (error) {
    throw explainSystemError(error, `${program}: cannot write in the temporary folder ${dirname(temporary)} (TMPDIR)`);
  }
}

async function messagesIn(stream: NodeJS.ReadableStream): Promise<{ complaints: string[]; echoes: string[] }> {
  const [complaints, echoes]: string[][] = [[], []];
  let echoCount = 0;
  let unfinished = "";
  for await (const text of stream.setEncoding("utf8")) {
    const lines = (unfinished + text).split(/\r?\n/);
    unfinished = (lines.pop() as string).slice(0, 1000);
    for (const line of lines) {
      if (line.startsWith("ECHO:") && ++echoCount <= MOST_ECHOES) echoes.push(line.slice(0, 1000));
      const isWanted =
        /^(ERROR|Current top level)/.test(line) || (/^WARNING/.test(line) && complaints.length < MOST_COMPLAINTS);
      if (isWanted && complaints.length < 2 * MOST_COMPLAINTS) complaints.push(line.slice(0, 1000));
    }
  }
  if (echoCount > MOST_ECHOES) echoes.push(`and ${echoCount - MOST_ECHOES} more lines of ECHO`);
  return { complaints, echoes };
}

/** The list is a rule for make: a target, and then a path on each line, with a backslash before each space. */
function dependenciesIn(list: number, folder: string): string[] {
  const bytes = Buffer.alloc(fstatSync(list).size);
  readSync(list, bytes, 0, bytes.length, 0);
  const lines = Array.from(bytes.toString().matchAll(/^\t(.+?)( \\)?\r?$/gm), ([, line]) => line);
  return lines.map((line) => resolve(folder, line.replaceAll("\\ ", " ")));
}
