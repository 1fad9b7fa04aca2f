// The variable-length records between a LAS file's header and its points.
import { bufferOf } from "../byte.js";
import { readExactly } from "../ranges.js";
import type { InputFile } from "../reader.js";
import type { LasHeader } from "./header.js";

enum At {
  user = 2,
  id = 18,
  length = 20,
  content = 54,
}

/** Files have a handful of records, and each is under 64 kB. */
const MOST_BYTES = 2 ** 24;

/** GeoTIFF's key for the unit of a projected coordinate system, and EPSG's codes for units. */
const LINEAR_UNITS_KEY = 3076;
const UNITS: Readonly<Record<number, string>> = { 9001: "m", 9002: "ft", 9003: "ft" };

/** Each record's content, by its user and id: "laszip encoded 22204". */
export async function readRecords(file: InputFile, header: LasHeader): Promise<Map<string, Buffer>> {
  const length = Math.min(MOST_BYTES, header.pointsStart - header.headerBytes);
  const bytes = bufferOf(await readExactly(file, header.headerBytes, length));
  const records = new Map<string, Buffer>();
  for (let index = 0, at = 0; index < header.recordCount && at + At.content <= bytes.length; index++) {
    const user = bytes.toString("latin1", at + At.user, at + At.id).split("\0")[0];
    const end = at + At.content + bytes.readUInt16LE(at + At.length);
    records.set(`${user} ${bytes.readUInt16LE(at + At.id)}`, bytes.subarray(at + At.content, end));
    at = end;
  }
  return records;
}

/** From the coordinate system, as GeoTIFF keys or as well-known text. */
export function unitOf(records: ReadonlyMap<string, Buffer>): string | undefined {
  const keys = records.get("LASF_Projection 34735") ?? Buffer.alloc(0);
  for (let at = 8; at + 8 <= keys.length; at += 8) {
    if (keys.readUInt16LE(at) === LINEAR_UNITS_KEY) return UNITS[keys.readUInt16LE(at + 6)];
  }
  const text = records.get("LASF_Projection 2112")?.toString("latin1") ?? "";
  const unit = /PROJCS\[.*?PROJECTION\[.*?UNIT\["([^"]*)"/s.exec(text.slice(0, 8192))?.[1] ?? "";
  return /foot|feet/i.test(unit) ? "ft" : /^met(er|re)/i.test(unit) ? "m" : undefined;
}
