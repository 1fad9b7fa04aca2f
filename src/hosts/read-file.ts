import { open, stat } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { checkLimit } from "../formats/limits.js";
import { FormatError } from "../formats/reader.js";

/** Reads a regular file or a pipe, up to the limit on size. `name` is what messages call it. */
export async function readFile(path: string, name: string): Promise<Uint8Array> {
  try {
    const stats = await stat(path);
    if (!stats.isFile() && !stats.isFIFO()) throw new FormatError({ name }, "not a regular file");
    checkLimit({ name }, "bytes", stats.size);
    const handle = await open(path);
    if (stats.isFIFO()) return await readStream(handle.createReadStream(), name);
    try {
      // One read into one buffer; `handle.readFile` would take turns with the event loop for each half megabyte.
      const bytes = Buffer.allocUnsafeSlow(stats.size);
      let size = 0;
      while (size < bytes.length) {
        const { bytesRead } = await handle.read(bytes, size);
        if (bytesRead === 0) break;
        size += bytesRead;
      }
      return bytes.subarray(0, size);
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw explainSystemError(error, name);
  }
}

export async function readStream(stream: AsyncIterable<Buffer>, name: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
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
