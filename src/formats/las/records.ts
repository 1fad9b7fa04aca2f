// The variable-length records between a LAS file's header and its points, and the extended ones after the points.
import { bufferOf } from "../byte.js";
import { rangesOf, readExactly } from "../ranges.js";
import type { InputFile } from "../reader.js";
import type { LasHeader } from "./header.js";

/** An extended record has a length of 64 bits in place of 16. */
enum At {
  user = 2,
  id = 18,
  length = 20,
  content = 54,
  extendedContent = 60,
}

/** Files have a handful of records, and each is under 64 kB. Larger extended ones hold waveforms or an index. */
const MOST_BYTES = 2 ** 24;
const MOST_EXTENDED = { records: 256, bytes: 2 ** 16 };

const nameOf = (record: Buffer): string =>
  `${record.toString("latin1", At.user, At.id).split("\0")[0]} ${record.readUInt16LE(At.id)}`;

/** Each record's content, by its user and id: "laszip encoded 22204". */
export async function readRecords(file: InputFile, header: LasHeader): Promise<Map<string, Buffer>> {
  const length = Math.min(MOST_BYTES, header.pointsStart - header.headerBytes);
  const bytes = bufferOf(await readExactly(file, header.headerBytes, length));
  const records = new Map<string, Buffer>();
  for (let index = 0, at = 0; index < header.recordCount && at + At.content <= bytes.length; index++) {
    const end = at + At.content + bytes.readUInt16LE(at + At.length);
    records.set(nameOf(bytes.subarray(at)), bytes.subarray(at + At.content, end));
    at = end;
  }
  return new Map([...records, ...(await readExtendedRecords(file, header))]);
}

/** The points can be shown without them, so any that are cut short are passed over. */
async function readExtendedRecords(
  file: InputFile,
  { extended, pointsStart }: LasHeader,
): Promise<Map<string, Buffer>> {
  const { size } = rangesOf(file);
  const records = new Map<string, Buffer>();
  const count = extended.start < pointsStart ? 0 : Math.min(extended.count, MOST_EXTENDED.records);
  for (let index = 0, at = extended.start; index < count && at + At.extendedContent <= size; index++) {
    const record = bufferOf(await readExactly(file, at, At.extendedContent));
    const [start, length] = [at + At.extendedContent, Number(record.readBigUInt64LE(At.length))];
    at = start + length;
    if (at <= size && length <= MOST_EXTENDED.bytes)
      records.set(nameOf(record), bufferOf(await readExactly(file, start, length)));
  }
  return records;
}
