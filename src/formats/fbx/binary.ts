// A binary record is: where it ends, its number of values, their length in bytes, its name, the values, and its children.

import { promisify } from "node:util";
import { inflate, inflateSync } from "node:zlib";
import type { LoadObserver } from "../../scene/source.js";
import { whileWaiting } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { checkUnpacked } from "../limits.js";
import { type FileBytes, FormatError } from "../reader.js";
import {
  BYTES_A_STEP,
  checkFbxVersion,
  type FbxArray,
  type FbxRecord,
  isPropertyType,
  LONGEST_STRING,
  narrowed,
  RecordTree,
  UNUSED_ARRAYS,
  type Value,
} from "./records.js";

const MAGIC = "Kaydara FBX Binary";
const VERSION_AT = 23;
const FIRST_RECORD = 27;
/** From this version, a record's three counts have 64 bits. */
const WIDE_VERSION = 7500;
/** By a value's type. An array of them has the same letter in lower case. */
const SIZES: Readonly<Record<string, number>> = { B: 1, C: 1, Z: 1, Y: 2, I: 4, F: 4, L: 8, D: 8 };
const ARRAYS = { b: Uint8Array, c: Uint8Array, i: Int32Array, f: Float32Array, l: BigInt64Array, d: Float64Array };
/** An array of this many bytes would hold up keys if it were unpacked on this thread. */
const LARGE_ARRAY = 2 ** 20;

export const isBinary = ({ bytes }: FileBytes): boolean =>
  bufferOf(bytes).toString("latin1", 0, MAGIC.length) === MAGIC;

export async function readFbxBinary(file: FileBytes, observer: LoadObserver): Promise<FbxRecord> {
  const bytes = bufferOf(file.bytes);
  const need = (end: number): void => {
    if (end > bytes.length) throw new FormatError(file, `cut short at byte ${bytes.length}: a record ends at ${end}`);
  };
  need(FIRST_RECORD);
  const version = bytes.readUInt32LE(VERSION_AT);
  checkFbxVersion(file, version);
  const width = version >= WIDE_VERSION ? 8 : 4;
  const tree = new RecordTree(file);
  /** Where each record that is open ends. */
  const ends: number[] = [];
  let [at, start, end, unpacked, reported] = [FIRST_RECORD, 0, 0, 0, 0];

  const damaged = (): FormatError => new FormatError(file, `the record at byte ${start} is damaged`);
  const report = () => observer.progress(start / bytes.length);
  /** Returns where the bytes that it passes begin. */
  const pass = (length: number): number => {
    at += length;
    if (at > end) throw damaged();
    return at - length;
  };
  const readValue = (type: string, isUsed: boolean): Value => {
    if (type in SIZES) return numberAt(bytes, pass(SIZES[type]), type);
    if (type !== "S" && type !== "R") throw damaged();
    const from = pass(bytes.readUInt32LE(pass(4)));
    if (!isUsed) return "";
    return type === "R" ? bytes.subarray(from, at) : bytes.toString("utf8", from, Math.min(at, from + LONGEST_STRING));
  };
  const readArray = async (type: keyof typeof ARRAYS, isUsed: boolean): Promise<Value> => {
    const header = pass(12);
    const size = ARRAYS[type].BYTES_PER_ELEMENT * bytes.readUInt32LE(header);
    const stored = bytes.subarray(pass(bytes.readUInt32LE(header + 8)), at);
    if (!isUsed || size === 0) return new Uint8Array(0);
    unpacked += size;
    checkUnpacked(file, bytes.length, unpacked);
    const data = bytes.readUInt32LE(header + 4) === 0 ? stored : await unpack(stored, size, report);
    if (data?.length !== size) throw damaged();
    return arrayOf(data, type);
  };

  for (;;) {
    for (; at >= (ends.at(-1) ?? Infinity); ends.pop()) tree.close();
    start = at;
    const nameAt = start + 3 * width + 1;
    need(nameAt);
    end = bytes.readUInt32LE(start);
    at = nameAt + bytes[nameAt - 1];
    // An empty record closes each list of children, and the file.
    if (end === 0 && ends.length === 0) return tree.root;
    if (end === 0) continue;
    need(end);
    if (end < at || end > (ends.at(-1) ?? end)) throw damaged();
    const name = bytes.toString("latin1", nameAt, at);
    for (let index = 0, count = bytes.readUInt32LE(start + width); index < count; index++) {
      const type = String.fromCharCode(bytes[pass(1)]);
      const value =
        type in ARRAYS
          ? await readArray(type as keyof typeof ARRAYS, !UNUSED_ARRAYS.test(name))
          : readValue(type, !isPropertyType(name, index));
      if (!isPropertyType(name, index)) tree.addValue(value);
      if (at + unpacked - reported < BYTES_A_STEP) continue;
      reported = at + unpacked;
      await report();
    }
    tree.add(name, at < end);
    if (at < end) ends.push(end);
  }
}

function numberAt(bytes: Buffer, at: number, type: string): number | bigint {
  if (type === "L") return narrowed(bytes.readBigInt64LE(at));
  if (type === "D") return bytes.readDoubleLE(at);
  return type === "F" ? bytes.readFloatLE(at) : bytes.readIntLE(at, SIZES[type]);
}

/** Undefined if the data is damaged. A failure of the machine's, such as a lack of memory, is thrown as it is. */
async function unpack(packed: Buffer, size: number, report: () => void | Promise<void>): Promise<Buffer | undefined> {
  // With room for all of it in one piece, nothing is copied.
  const options = { maxOutputLength: size, chunkSize: size + 64 };
  try {
    if (size < LARGE_ARRAY) return inflateSync(packed, options);
    return await whileWaiting(promisify(inflate)(packed, options), report, 1);
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (/^(Z_(DATA_ERROR|BUF_ERROR|NEED_DICT)|ERR_BUFFER_TOO_LARGE)$/.test(code)) return undefined;
    throw error;
  }
}

function arrayOf(data: Uint8Array, type: keyof typeof ARRAYS): FbxArray {
  const { BYTES_PER_ELEMENT: size } = ARRAYS[type];
  const { buffer, byteOffset } = data.byteOffset % size === 0 ? data : new Uint8Array(data);
  const array = new ARRAYS[type](buffer as ArrayBuffer, byteOffset, data.length / size);
  if (!(array instanceof BigInt64Array)) return array;
  const numbers = new Float64Array(array.length);
  for (let at = 0; at < array.length; at++) numbers[at] = Number(array[at]);
  return numbers;
}
