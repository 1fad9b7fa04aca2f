// LAZ compresses its points in chunks that can be decoded apart. A table after the points says how long each is.
import { bufferOf } from "../byte.js";
import { checkLimit } from "../limits.js";
import { rangesOf, readExactly } from "../ranges.js";
import { FormatError, type InputFile } from "../reader.js";
import type { LasHeader } from "./header.js";
import { IntegerDecoder } from "./range-decoder.js";

export interface LazChunk {
  readonly start: number;
  readonly length: number;
  readonly count: number;
}

/** In LASzip's own record. */
enum At {
  compressor = 0,
  chunkPoints = 12,
  end = 16,
}
const UNCHUNKED = 1;
/** As in COPC, where each chunk is a node of an octree. */
const VARYING_CHUNKS = 2 ** 32 - 1;
const WAVEFORM_FORMATS = [4, 5, 9, 10];
/** No entry of the table takes more. */
const ENTRY_BYTES = 16;
/** Even a point that repeats the last takes a fraction of a bit. */
const MOST_POINTS_A_BYTE = 1000;

export async function readChunks(
  file: InputFile,
  header: LasHeader,
  settings: Buffer | undefined,
): Promise<LazChunk[]> {
  const { pointsStart, pointFormat, pointBytes } = header;
  const fault = (cause: string): FormatError => new FormatError(file, cause);
  if (!settings || settings.length < At.end)
    throw fault("its points are compressed, but it lacks the record that says how");
  const advice = "convert it with: laszip -i FILE -o cloud.las";
  if (WAVEFORM_FORMATS.includes(pointFormat))
    throw fault(`LAZ with waveforms (point format ${pointFormat}) cannot be read; ${advice}`);
  if (settings.readUInt16LE(At.compressor) === UNCHUNKED)
    throw fault(`LAZ from before LASzip 2.0 cannot be read; ${advice}`);

  const { size, read } = rangesOf(file);
  const offsetAt = async (start: number) => Number(bufferOf(await readExactly(file, start, 8)).readBigInt64LE());
  const stated = await offsetAt(pointsStart);
  // A writer that cannot seek puts the table's place at the very end.
  const tableStart = stated === -1 ? await offsetAt(size - 8) : stated;
  const first = pointsStart + 8;
  if (tableStart < first || tableStart + 8 > size) throw fault("cut short: the table of its chunks is missing");
  const chunkCount = bufferOf(await readExactly(file, tableStart, 8)).readUInt32LE(4);
  const damaged = fault("the table of its chunks does not match its points");
  // Each chunk begins with one point as it is, though a writer may close with an empty one.
  if ((chunkCount - 1) * pointBytes > tableStart - first) throw damaged;
  checkLimit(file, "chunks of LAZ", chunkCount);

  const decoder = new IntegerDecoder(
    await read(tableStart + 8, Math.min(size - tableStart - 8, ENTRY_BYTES * (chunkCount + 1))),
  );
  const chunkPoints = settings.readUInt32LE(At.chunkPoints);
  const chunks: LazChunk[] = [];
  let [start, length, count, left] = [first, 0, 0, header.count];
  for (let index = 0; index < chunkCount && left > 0; index++) {
    count = chunkPoints === VARYING_CHUNKS ? decoder.next(count, 0) : chunkPoints;
    length = decoder.next(length, 1);
    const chunk = { start, length, count: Math.min(count, left) };
    if (count > 0 && (length < pointBytes || chunk.count > MOST_POINTS_A_BYTE * length)) throw damaged;
    checkLimit(file, "bytes in one chunk of LAZ", Math.max(length, chunk.count * pointBytes));
    if (count > 0) chunks.push(chunk);
    start += length;
    left -= chunk.count;
  }
  if (left > 0 || start > tableStart) throw damaged;
  return chunks;
}
