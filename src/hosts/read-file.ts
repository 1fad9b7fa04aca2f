import { constants, openSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { checkHead, HEAD_BYTES, isGzip, isReadByRanges } from "../formats/index.js";
import { checkLimit } from "../formats/limits.js";
import type { Ranges } from "../formats/reader.js";
import { FormatError } from "../formats/reader.js";
import { FORMATS, findByName } from "../formats/table.js";
import type { LoadObserver } from "../scene/source.js";
import { whileWaiting } from "../threads/steps.js";
import { onDisk, statOf } from "./paths.js";

const PIECE_BYTES = 2 ** 23;
/** One thread reads about half this much text in the time that others take to start. */
const BYTES_WORTH_THREADS = 100e6;

export interface OpenRanges extends Ranges {
  close(): Promise<void>;
}

/** A large point cloud is read a range at a time, so that it need not fit in memory: its `bytes` are only its head. */
export async function openModel(
  path: string,
  name: string,
  observer: LoadObserver,
): Promise<{ bytes: Uint8Array; ranges?: OpenRanges }> {
  const explain = (error: unknown): never => {
    throw explainSystemError(error, name);
  };
  const stats = statOf(path);
  const size = Number(stats?.size);
  const bytes = stats?.isFile() && size >= PIECE_BYTES && (await readHead(path).catch(explain));
  if (!bytes || !(await isReadByRanges(name, bytes, size))) return { bytes: await readModel(path, name, observer) };
  const handle = await open(onDisk(path)).catch(explain);
  const read = (start: number, length: number) =>
    readInto(Buffer.allocUnsafeSlow(length), handle, start).catch(explain);
  return { bytes, ranges: { size, read, close: () => handle.close() } };
}

/**
 * Reads a model from a regular file or a pipe, up to the limit on size. `name` is what messages call it. A large one
 * whose header is invalid is refused without the rest being read.
 */
export async function readModel(path: string, name: string, observer?: LoadObserver): Promise<Uint8Array> {
  try {
    const stats = await stat(onDisk(path));
    if (stats.isFIFO()) return await readPipe(path, name, observer);
    checkLimit({ name }, "bytes", stats.size);
    if (stats.size > PIECE_BYTES) await checkHead(name, await readHead(path), stats.size);
  } catch (error) {
    throw explainSystemError(error, name);
  }
  return readFile(path, name);
}

/** Reads a regular file of any kind, up to the limit on size. */
export async function readFile(path: string, name: string): Promise<Uint8Array> {
  try {
    const stats = await stat(onDisk(path));
    if (!stats.isFile()) throw new FormatError({ name }, "not a regular file");
    checkLimit({ name }, "bytes", stats.size);
    const handle = await open(onDisk(path));
    return await readInto(allocate(name, stats.size), handle, 0).finally(() => handle.close());
  } catch (error) {
    throw explainSystemError(error, name);
  }
}

/** As a socket, because a thread that waited for a slow writer would keep the process from exiting. */
async function readPipe(path: string, name: string, observer?: LoadObserver): Promise<Uint8Array> {
  const { Socket } = await import("node:net");
  const pipe = new Socket({ fd: openSync(onDisk(path), constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  return whileWaiting(readModelStream(pipe, name), () => observer?.progress(0)).finally(() => pipe.destroy());
}

function allocate(name: string, size: number): Buffer {
  const isShared = size >= BYTES_WORTH_THREADS && findByName(FORMATS, name)?.readsOnThreads;
  return isShared ? Buffer.from(new SharedArrayBuffer(size)) : Buffer.allocUnsafeSlow(size);
}

/** Straight into one buffer, by several threads at once. `handle.readFile` takes twice as long on a large model. */
async function readInto(bytes: Buffer, handle: FileHandle, position: number): Promise<Buffer> {
  const size = bytes.length;
  let length = size;
  const readPiece = async (start: number): Promise<void> => {
    for (let at = start, end = Math.min(size, start + PIECE_BYTES); at < end; ) {
      const { bytesRead } = await handle.read(bytes, at, end - at, position + at);
      // A file that is being saved again may have shrunk.
      if (bytesRead === 0) length = end = Math.min(length, at);
      at += bytesRead;
    }
  };
  await Promise.all(
    Array.from({ length: Math.ceil(size / PIECE_BYTES) }, (_, piece) => readPiece(piece * PIECE_BYTES)),
  );
  return bytes.subarray(0, length);
}

export async function readRange(path: string, start: number, length: number): Promise<Buffer> {
  const handle = await open(onDisk(path));
  return readInto(Buffer.alloc(length), handle, start).finally(() => handle.close());
}

export const readHead = (path: string): Promise<Buffer> => readRange(path, 0, HEAD_BYTES);

/** The start of what the readers will see. */
export async function unpackedHead(bytes: Uint8Array): Promise<Buffer> {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES));
  if (!isGzip(head)) return head;
  const { constants, gunzip } = await import("node:zlib");
  return new Promise((done) =>
    gunzip(head, { finishFlush: constants.Z_SYNC_FLUSH }, (error, unpacked) =>
      done(error ? head : unpacked.subarray(0, HEAD_BYTES)),
    ),
  );
}

export async function readModelStream(stream: AsyncIterable<Buffer>, name: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if (size <= PIECE_BYTES && size + chunk.length > PIECE_BYTES) {
      await checkHead(name, Buffer.concat([...chunks, chunk], HEAD_BYTES));
    }
    size += chunk.length;
    checkLimit({ name }, "bytes", size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Turns `ENOENT: no such file or directory, open '/a/b.obj'` into `b.obj: no such file or directory`. */
export function explainSystemError(error: unknown, name: string): unknown {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return cause ? new FormatError({ name }, cause) : error;
}
