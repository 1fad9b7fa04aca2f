// Clusters limit a process's address space (`ulimit -v`). That counts what is only reserved, and V8 reserves freely:
// gigabytes for each WebAssembly memory, and hundreds of megabytes for each thread.
import { readFileSync } from "node:fs";

export const MEGABYTE = 2 ** 20;

let limit: number | undefined;

/** In bytes; Infinity if there is none. */
export function addressLimit(): number {
  limit ??= readNumber("/proc/self/limits", /^Max address space +(\d+)/m) ?? Infinity;
  return limit;
}

/** The bytes that can still be reserved. */
export function addressRoom(): number {
  if (addressLimit() === Infinity) return Infinity;
  return addressLimit() - 1024 * (readNumber("/proc/self/status", /^VmSize:\s+(\d+) kB/m) ?? 0);
}

/** `cause` says what did not fit. */
export function outOfMemory(cause: string): string {
  const megabytes = Math.round(addressLimit() / MEGABYTE);
  return `out of memory: ${cause}${megabytes === Infinity ? "" : ` (ulimit -v allows ${megabytes} MB)`}`;
}

/** Whether V8 or Node could not get an array, a WebAssembly memory or a thread's heap. */
export function isOutOfMemory(error: unknown): boolean {
  const wording = /^(Array buffer|Failed to) allocat|^WebAssembly\..*memory|^Worker terminated .* memory/i;
  return error instanceof Error && wording.test(error.message);
}

export function readNumber(path: string, pattern: RegExp): number | undefined {
  try {
    const digits = pattern.exec(readFileSync(path, "latin1"))?.[1];
    return digits === undefined ? undefined : Number(digits);
  } catch {
    // Only Linux has these files.
    return undefined;
  }
}
