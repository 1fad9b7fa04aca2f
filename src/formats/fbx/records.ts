// Goes through an FBX file's records, in its binary or text form, for the few that assimp's glTF leaves out. This also
// finds where a file is cut or claims more than it holds, which assimp does not say.
import { bufferOf } from "../byte.js";
import { checkUnpacked } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";

export interface FbxRecord {
  readonly name: string;
  /** Strings and numbers, as text. */
  readonly values: readonly string[];
}

type File = Pick<InputFile, "name" | "bytes">;

const WANTED = /^(P|C|Material|Model|NodeAttribute|PropertyTemplate|RelativeFilename|FileName|Filename)$/;
const MAGIC = "Kaydara FBX Binary";
const VERSION_AT = 23;
const FIRST_RECORD = 27;
const OLDEST_VERSION = 7100;
/** From this version, a record's three counts have 64 bits. */
const WIDE_VERSION = 7500;
/** By a value's type. An array of them has the same letter in lower case. */
const SIZES: Readonly<Record<string, number>> = { B: 1, C: 1, Y: 2, I: 4, F: 4, L: 8, D: 8 };

export function readRecords(file: File): FbxRecord[] {
  const bytes = bufferOf(file.bytes);
  return bytes.toString("latin1", 0, MAGIC.length) === MAGIC ? binaryRecords(file, bytes) : textRecords(file, bytes);
}

function checkVersion(file: File, version: number): void {
  if (version >= OLDEST_VERSION) return;
  const advice = "convert it with Autodesk's FBX Converter, or export it again as FBX 2011 or later";
  throw new FormatError(file, `this is FBX ${(version / 1000).toFixed(1)}, but rastty reads 7.1 and later; ${advice}`);
}

function textRecords(file: File, bytes: Buffer): FbxRecord[] {
  const version = /FBXVersion:\s*(\d+)/.exec(bytes.toString("latin1", 0, 65_536))?.[1];
  if (!version) throw new FormatError(file, "the FBX header is missing or damaged");
  checkVersion(file, Number(version));
  const text = bytes.toString();
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"\r\n]*"?|;.*|[{}]/g)) depth += token === "{" ? 1 : token === "}" ? -1 : 0;
  if (depth > 0) throw new FormatError(file, "cut short: a block is not closed");
  return [...text.matchAll(/^[ \t]*(\w{1,16}):(.{0,4096})/gm)]
    .filter(([, name]) => WANTED.test(name))
    .map(([, name, rest]) => ({
      name,
      values: Array.from(rest.matchAll(/"([^"]*)"|[^\s,{]+/g), ([word, quoted]) => quoted ?? word),
    }));
}

/** A record is: where it ends, its number of values, their length in bytes, its name, the values, and its children. */
function binaryRecords(file: File, bytes: Buffer): FbxRecord[] {
  const need = (end: number): void => {
    if (end > bytes.length) throw new FormatError(file, `cut short at byte ${bytes.length}: a record ends at ${end}`);
  };
  need(FIRST_RECORD);
  const version = bytes.readUInt32LE(VERSION_AT);
  checkVersion(file, version);
  const width = version >= WIDE_VERSION ? 8 : 4;
  const records: FbxRecord[] = [];
  let unpacked = 0;
  let topEnd = FIRST_RECORD;
  for (let at = FIRST_RECORD; ; ) {
    const [start, nameAt] = [at, at + 3 * width + 1];
    need(nameAt);
    const [end, count] = [bytes.readUInt32LE(start), bytes.readUInt32LE(start + width)];
    at = nameAt + bytes[nameAt - 1];
    // An empty record closes each list of children, and the file.
    if (end === 0 && start >= topEnd) return records;
    if (end === 0) continue;
    need(end);
    topEnd = Math.max(topEnd, end);
    const name = bytes.toString("latin1", nameAt, at);
    const values: string[] = [];
    const pass = (length: number): number => {
      at += length;
      if (at > end) throw new FormatError(file, `the record at byte ${start} is damaged`);
      return at - length;
    };
    for (let index = 0; index < count; index++) {
      const type = String.fromCharCode(bytes[pass(1)]);
      const size = SIZES[type.toUpperCase()];
      if (type === "S" || type === "R") {
        const from = pass(bytes.readUInt32LE(pass(4)));
        values.push(type === "S" && WANTED.test(name) ? bytes.toString("utf8", from, Math.min(at, from + 4096)) : "");
      } else if (type in SIZES) values.push(numberAt(bytes, pass(size), type));
      else {
        const header = pass(size ? 12 : Infinity);
        pass(bytes.readUInt32LE(header + 8));
        unpacked += size * bytes.readUInt32LE(header);
        checkUnpacked(file, bytes.length, unpacked);
      }
    }
    if (WANTED.test(name)) records.push({ name, values });
  }
}

function numberAt(bytes: Buffer, at: number, type: string): string {
  if (type === "L") return String(bytes.readBigInt64LE(at));
  if (type === "D" || type === "F") return String(type === "D" ? bytes.readDoubleLE(at) : bytes.readFloatLE(at));
  return String(bytes.readIntLE(at, SIZES[type]));
}
