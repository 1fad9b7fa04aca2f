import { createGunzip } from "node:zlib";
import type { LoadObserver } from "../scene/source.js";
import { checkUnpacked } from "./limits.js";
import { FormatError, type InputFile } from "./reader.js";

/**
 * Unpacks as a stream, because the size that a gzip file states wraps round at 4 GB and may be false. `checkStart` sees the
 * first piece of a longer file, and may reject to stop the rest from being unpacked.
 */
export async function gunzip(
  file: InputFile,
  observer: LoadObserver,
  checkStart: (start: Uint8Array) => Promise<void>,
): Promise<Uint8Array> {
  const stream = createGunzip({ chunkSize: 2 ** 20 });
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream.end(file.bytes)) {
      size += chunk.length;
      checkUnpacked(file, stream.bytesWritten, size);
      if (chunks.push(chunk) === 2) await checkStart(chunks[0]);
      await observer.progress(stream.bytesWritten / file.bytes.length);
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    throw new FormatError(file, `the gzip data is damaged near byte ${stream.bytesWritten}: ${message}`);
  }
  return Buffer.concat(chunks);
}
