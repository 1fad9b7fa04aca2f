// Large point clouds are read a range at a time, so that they need not fit in memory.
import { type FileHandle, open } from "node:fs/promises";
import { isReadByRanges } from "../formats/index.js";
import type { Ranges } from "../formats/reader.js";
import { onDisk, statOf } from "./paths.js";
import { explainSystemError, readHead } from "./read-file.js";

/** A smaller file is as quickly read whole. */
const LEAST_BYTES = 2 ** 23;

export interface OpenRanges extends Ranges {
  close(): Promise<void>;
}

/** The file's head, and the means to read the rest. Undefined for a file that is to be read whole. */
export async function openRanges(
  path: string,
  name: string,
): Promise<{ bytes: Uint8Array; ranges: OpenRanges } | undefined> {
  const stats = statOf(path);
  const size = Number(stats?.size);
  if (!stats?.isFile() || size < LEAST_BYTES) return undefined;
  const explain = (error: unknown): never => {
    throw explainSystemError(error, name);
  };
  const bytes = await readHead(path).catch(explain);
  if (!(await isReadByRanges(name, bytes, size))) return undefined;
  const handle = await open(onDisk(path)).catch(explain);
  const read = (start: number, length: number) => readRange(handle, start, length).catch(explain);
  return { bytes, ranges: { size, read, close: () => handle.close() } };
}

async function readRange(handle: FileHandle, start: number, length: number): Promise<Uint8Array> {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let filled = 0; filled < length; ) {
    const { bytesRead } = await handle.read(bytes, filled, length - filled, start + filled);
    if (bytesRead === 0) return bytes.subarray(0, filled);
    filled += bytesRead;
  }
  return bytes;
}
