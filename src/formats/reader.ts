import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { isOutOfMemory, outOfMemory } from "../threads/address-space.js";
import { isOutOfDescriptors, tooManyFiles } from "../threads/descriptors.js";
import { JobError, NoThreadError } from "../threads/job.js";

/** A file that is read a range at a time. */
export interface Ranges {
  readonly size: number;
  /** Shorter than was asked for only at the end of the file. */
  readonly read: (start: number, length: number) => Promise<Uint8Array>;
}

export interface InputFile {
  /** How messages name the file. */
  readonly name: string;
  readonly bytes: Uint8Array;
  /** Given for a large file in a format that `readsRanges`. `bytes` is then only its head. */
  readonly ranges?: Ranges;
  /** Opens a file that this one names, relative to it. Rejects with an error that gives the cause. */
  openNeighbor(path: string): Promise<InputFile>;
  /** Notes a file that this one names, though it may never be opened, so that no export overwrites it. */
  mention(reference: string): void;
  /** If scene files led here: their names, outermost first, and every model that they have read so far. */
  readonly inclusion?: { readonly chain: readonly string[]; readonly loaded: Map<string, Scene> };
}

/** As much of a file as a message needs, and as much as a parser does. */
export type NamedFile = Pick<InputFile, "name">;
export type FileBytes = Pick<InputFile, "name" | "bytes">;

/** Reads a model that a scene file or a robot names. */
export type Includer = (path: string, observer: LoadObserver) => Promise<Scene>;

/** A fault in a file, as `part.obj:41: face uses vertex 90, but the file has 12`. */
export class FormatError extends Error {
  constructor(file: NamedFile, cause: string, line?: number) {
    super(`${file.name}${line === undefined ? "" : `:${line}`}: ${cause}`);
  }
}

/** For a `catch` that is meant only for faults in a file. Any other error is thrown again. */
export function asFault(error: unknown): FormatError {
  if (error instanceof FormatError) return error;
  throw error;
}

/** For the `catch` of something that a model can be shown without. `what` is a plural. */
export const leavingOut = (what: string, observer: LoadObserver) => (error: unknown) =>
  void observer.warn(`${asFault(error).message}; the ${what} are left out`);

/** What a reader throws when a job has rejected. `cause` blames the file, so it is used only if the process lacked nothing. */
export function faultOfJob(file: NamedFile, error: unknown, cause: string): unknown {
  if (!(error instanceof JobError)) return error;
  if (error instanceof NoThreadError) return new FormatError(file, `reading it ${error.message}`);
  if (isOutOfMemory(error)) return new FormatError(file, outOfMemory("its reader needs more"));
  if (isOutOfDescriptors(error)) return new FormatError(file, tooManyFiles());
  // A `FormatError` loses its class on the way from the thread.
  const isWorded = error.message.startsWith(`${file.name}:`);
  return Object.assign(new FormatError(file, cause), isWorded && { message: error.message });
}
