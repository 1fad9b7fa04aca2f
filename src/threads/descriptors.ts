// A thread takes file descriptors to start, and more to load its code. Without them it fails as if its input were bad.
import { readdirSync } from "node:fs";
import { readNumber } from "./address-space.js";

let limit: number | undefined;

/** As set by `ulimit -n`; Infinity where that cannot be found out. */
function descriptorLimit(): number {
  limit ??= readNumber("/proc/self/limits", /^Max open files +(\d+)/m);
  return limit ?? Infinity;
}

/** How many more files can be opened. */
export function descriptorRoom(): number {
  try {
    return descriptorLimit() - readdirSync("/proc/self/fd").length;
  } catch (error) {
    return isOutOfDescriptors(error) ? 0 : Infinity;
  }
}

export function tooManyFiles(): string {
  return `too many open files${descriptorLimit() === Infinity ? "" : ` (ulimit -n allows ${descriptorLimit()})`}`;
}

/** By its words, since an error that has come from another thread or a library may have lost its code. */
export const isOutOfDescriptors = (error: unknown): boolean =>
  error instanceof Error && /\bE[MN]FILE\b/.test(error.message);
