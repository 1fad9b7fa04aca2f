import { createLazPerf } from "laz-perf";
import type { LazChunk } from "./chunks.js";
import type { LasHeader } from "./header.js";
import { packRecords } from "./pack.js";
import type { Decoding } from "./points.js";

const library = await createLazPerf({ print() {}, printErr() {} });

/** For chunks that lie one after another. It must not run on the main thread, since the library takes over exceptions. */
export const packChunks = (decoding: Decoding, bytes: Uint8Array, chunks: readonly LazChunk[]) =>
  packRecords(decoding, decompress(decoding.header, bytes, chunks));

function decompress(
  { pointFormat, pointBytes }: LasHeader,
  bytes: Uint8Array,
  chunks: readonly LazChunk[],
): Uint8Array {
  const length = chunks.reduce((sum, { count }) => sum + count * pointBytes, 0);
  const output = library._malloc(length + bytes.length);
  if (output === 0) throw new RangeError("out of memory");
  const input = output + length;
  library.HEAPU8.set(bytes, input);
  let record = output;
  for (const { start, count } of chunks) {
    const decoder = new library.ChunkDecoder();
    decoder.open(pointFormat, pointBytes, input + start - chunks[0].start);
    for (let point = 0; point < count; point++, record += pointBytes) decoder.getPoint(record);
    decoder.delete();
  }
  const records = library.HEAPU8.slice(output, output + length);
  library._free(output);
  return records;
}
