// The variable-length records between a LAS file's header and its points, and the extended ones after the points.
import { bufferOf } from "../byte.js";
import { rangesOf, readExactly } from "../ranges.js";
import type { InputFile } from "../reader.js";
import type { LasHeader } from "./header.js";

enum At {
  user = 2,
  id = 18,
  length = 20,
}

/** An extended record has a length of 64 bits in place of 16. */
const PLAIN = { contentAt: 54, lengthOf: (record: Buffer) => record.readUInt16LE(At.length) };
const EXTENDED = { contentAt: 60, lengthOf: (record: Buffer) => Number(record.readBigUInt64LE(At.length)) };

/** Files have a handful of records, and each is under 64 kB. Larger extended ones hold waveforms or an index. */
const MOST = { records: 1024, bytes: 2 ** 16 };

const nameOf = (record: Buffer): string =>
  `${record.toString("latin1", At.user, At.id).split("\0")[0]} ${record.readUInt16LE(At.id)}`;

/** Each record's content, by its user and id: "laszip encoded 22204". Any that are cut short are passed over. */
export async function readRecords(file: InputFile, header: LasHeader): Promise<Map<string, Buffer>> {
  const { headerBytes, recordCount, pointsStart, extended } = header;
  const { size } = rangesOf(file);
  const lists = [{ ...PLAIN, start: headerBytes, count: recordCount, end: pointsStart }];
  if (extended.start >= pointsStart) lists.push({ ...EXTENDED, ...extended, end: size });
  const records = new Map<string, Buffer>();
  for (const { contentAt, lengthOf, start, count, end } of lists) {
    for (let index = 0, at = start; index < Math.min(count, MOST.records) && at + contentAt <= end; index++) {
      const record = bufferOf(await readExactly(file, at, contentAt));
      const length = lengthOf(record);
      at += contentAt + length;
      if (at <= size && length <= MOST.bytes)
        records.set(nameOf(record), bufferOf(await readExactly(file, at - length, length)));
    }
  }
  return records;
}
