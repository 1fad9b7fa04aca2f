// Lists of numbers, as text or as bytes.

import type { GridNumbers } from "../../mesh/cells/grid.js";
import { isInteger, NumberType, readNumberAt, TYPE_BYTES } from "../binary-number.js";
import { Byte, bufferOf } from "../byte.js";
import { Decimal, readDecimal } from "../decimal.js";
import { FormatError, type NamedFile } from "../reader.js";
import { quote } from "../scanner.js";

/** XML's names, and then those of legacy files, in the order of `NumberType`. */
const TYPE_NAMES = [
  "int8 char signed_char",
  "uint8 unsigned_char",
  "int16 short",
  "uint16 unsigned_short",
  "int32 int vtkidtype",
  "uint32 unsigned_int",
  "float32 float",
  "float64 double",
  "int64 long",
  "uint64 unsigned_long",
].map((names) => names.split(" "));

export function typeNamed(name = ""): NumberType | undefined {
  const type = TYPE_NAMES.findIndex((names) => names.includes(name.toLowerCase().replace(/^vtktype/, "")));
  return type < 0 ? undefined : type;
}

/** `areIndices` asks for a `Uint32Array`, which takes half the room of the 64 bits that indices are saved in. */
export interface Wanted {
  readonly type: NumberType;
  readonly areIndices?: boolean;
}

const NO_INDEX = 2 ** 32 - 1;
const asIndex = (value: number): number => (value >>> 0 === value ? value : NO_INDEX);

function listFor({ type, areIndices }: Wanted, count: number): GridNumbers {
  if (areIndices) return new Uint32Array(count);
  if (type === NumberType.uint8) return new Uint8Array(count);
  return type === NumberType.float32 || (isInteger(type) && TYPE_BYTES[type] < 4)
    ? new Float32Array(count)
    : new Float64Array(count);
}

export function binaryNumbers(bytes: Uint8Array, wanted: Wanted, isLittleEndian: boolean): GridNumbers {
  const { type, areIndices } = wanted;
  const [view, size] = [new DataView(bytes.buffer, bytes.byteOffset, bytes.length), TYPE_BYTES[type]];
  const list = listFor(wanted, Math.floor(bytes.length / size));
  if (list instanceof Uint32Array && areIndices) readIndices(view, type, isLittleEndian, list);
  else for (let at = 0; at < list.length; at++) list[at] = readNumberAt(view, size * at, type, isLittleEndian);
  return list;
}

/** Apart, since they are most of a file, and a loop that sees one kind of array is far faster. */
function readIndices(view: DataView, type: NumberType, isLittleEndian: boolean, list: Uint32Array): void {
  const size = TYPE_BYTES[type];
  if (size === 8 && isInteger(type)) {
    const [low, high] = isLittleEndian ? [0, 4] : [4, 0];
    for (let at = 0; at < list.length; at++) {
      list[at] = view.getInt32(8 * at + high) === 0 ? view.getUint32(8 * at + low, isLittleEndian) : NO_INDEX;
    }
  } else
    for (let at = 0; at < list.length; at++) list[at] = asIndex(readNumberAt(view, size * at, type, isLittleEndian));
}

/** Reads `count` numbers from `start`, and says where they end. */
export function textNumbers(
  file: NamedFile,
  bytes: Uint8Array,
  start: number,
  count: number,
  wanted: Wanted,
): { list: GridNumbers; end: number } {
  const cutShort = (): FormatError =>
    new FormatError(file, `cut short: ${count.toLocaleString("en")} numbers were expected`);
  if (!(2 * count - 1 <= bytes.length - start)) throw cutShort();
  const [list, number] = [listFor(wanted, count), new Float64Array(1)];
  let at = start;
  for (let index = 0; index < count; index++) {
    while (bytes[at] <= Byte.space) at++;
    if (at >= bytes.length) throw cutShort();
    let end = readDecimal(bytes, at, number, 0, Decimal.exponent);
    if (end === at || bytes[end] > Byte.space) {
      while (bytes[end] > Byte.space) end++;
      const word = bufferOf(bytes).toString("latin1", at, Math.min(end, at + 64));
      if (!/nan|inf|ind/i.test(word)) throw new FormatError(file, `${quote(word)} is not a number`);
      number[0] = Number.NaN;
    }
    list[index] = wanted.areIndices ? asIndex(number[0]) : number[0];
    at = end;
  }
  return { list, end: at };
}

export function countWords(bytes: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] > Byte.space && !(bytes[at + 1] > Byte.space)) count++;
  return count;
}
