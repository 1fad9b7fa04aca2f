// One array in NumPy's own format: a header that is a Python literal, and then the numbers as they lay in memory.

import { NumberType, readNumberAt, TYPE_BYTES } from "../binary-number.js";
import { bufferOf } from "../byte.js";
import { type FileBytes, FormatError } from "../reader.js";
import { quote } from "../scanner.js";

/** A view of numbers with any number of axes. */
export interface StridedArray {
  readonly name: string;
  readonly shape: readonly number[];
  /** In bytes, for each axis. */
  readonly strides: readonly number[];
  readonly view: DataView;
  readonly start: number;
  readonly type: NumberType;
  readonly isLittleEndian: boolean;
}

/** It holds Python's objects, text or complex numbers. */
export class NoNumbersError extends FormatError {}

const TYPES: ReadonlyMap<string, NumberType> = new Map([
  ["b1", NumberType.uint8],
  ...["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8", "f2"].map((code, type) => [code, type] as const),
]);
/** NumPy itself refuses a header of over 10,000. */
const MOST_HEADER_BYTES = 2 ** 16;
/** As `('x', '<f4')`, or `('xyz', '<f4', (3,))` for a field that is itself an array. */
const FIELD = /\(\s*(['"])(.*?)\1\s*,\s*['"]([^'"]*)['"]\s*(?:,\s*\(([^()]*)\)\s*)?\)/g;

/** The array, called `name`. If it is one of records, then an array for each of their fields. */
export function readArrays(file: FileBytes, name: string): StridedArray[] {
  const { header, dataStart } = readHeader(file);
  const [, plain, fieldList] = /['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[(.*)\])/s.exec(header) ?? [];
  const shape = sizesIn(/['"]shape['"]\s*:\s*\(([\d,\sL]*)\)/.exec(header)?.[1]);
  if (!shape || (plain ?? fieldList) === undefined) throw new FormatError(file, "the header lacks a type or a shape");
  if (fieldList?.replaceAll(FIELD, "").includes("("))
    throw new NoNumbersError(file, "its records hold further records");
  const fields =
    plain === undefined
      ? [...fieldList.matchAll(FIELD)].map((field) => ({
          name: field[2],
          code: field[3],
          own: sizesIn(field[4]) ?? [],
        }))
      : [{ name, code: plain, own: [] }];
  if (fields.some(({ code }) => /^.?O/.test(code))) {
    throw new NoNumbersError(file, "it holds pickled Python objects, which are never run; save an array of numbers");
  }
  const sizes = fields.map(({ code, own }) => bytesOfType(code) * product(own));
  const itemBytes = sum(sizes);
  if (!(dataStart + itemBytes * product(shape) <= file.bytes.length)) {
    throw new FormatError(file, `cut short: the header states a shape of ${shapeText(shape)}`);
  }
  const isFortran = /['"]fortran_order['"]\s*:\s*True/.test(header);
  const strides = stridesOf(shape, itemBytes, isFortran);
  const view = new DataView(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const arrays = fields.flatMap(({ name, code, own }, at): StridedArray[] => {
    const type = TYPES.get(code.replace(/^[<>|=]/, ""));
    if (type === undefined) return [];
    return [
      {
        name,
        shape: [...shape, ...own],
        strides: [...strides, ...stridesOf(own, TYPE_BYTES[type], false)],
        view,
        start: dataStart + sum(sizes.slice(0, at)),
        type,
        isLittleEndian: !code.startsWith(">"),
      },
    ];
  });
  if (arrays.length > 0) return arrays;
  throw new NoNumbersError(file, `its type is ${quote(plain ?? fieldList)}, but real numbers were expected`);
}

function readHeader(file: FileBytes): { header: string; dataStart: number } {
  const bytes = bufferOf(file.bytes);
  if (bytes.toString("latin1", 0, 6) !== "\x93NUMPY")
    throw new FormatError(file, "it does not begin as NumPy's files do");
  const version = bytes[6];
  const start = version === 1 ? 10 : 12;
  const length = bytes.length < start ? Infinity : bytes.readUIntLE(8, start - 8);
  if (start + length > bytes.length) throw new FormatError(file, "the header is cut short");
  if (length > MOST_HEADER_BYTES) throw new FormatError(file, "the header is longer than the limit of 64 kB");
  return { header: bytes.toString(version > 2 ? "utf8" : "latin1", start, start + length), dataStart: start + length };
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
export const product = (numbers: readonly number[]): number => numbers.reduce((a, b) => a * b, 1);
const sizesIn = (text?: string): number[] | undefined =>
  text === undefined ? undefined : (text.match(/\d+/g) ?? []).map(Number);

/** A character of Unicode text takes four. */
const bytesOfType = (code: string): number => Number(/\d+/.exec(code)?.[0] ?? 0) * (code.includes("U") ? 4 : 1);

const stridesOf = (shape: readonly number[], itemBytes: number, isFortran: boolean): number[] =>
  shape.map((_, axis) => itemBytes * product(isFortran ? shape.slice(0, axis) : shape.slice(axis + 1)));

/** As Python prints it. */
export const shapeText = (shape: readonly number[]): string => `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;

/** The same numbers with only these axes, in this order. */
export function withAxes(array: StridedArray, axes: readonly number[]): StridedArray {
  return { ...array, shape: axes.map((at) => array.shape[at]), strides: axes.map((at) => array.strides[at]) };
}

/** One place along an axis, which the result lacks. */
export function atIndex(array: StridedArray, axis: number, index: number): StridedArray {
  const others = [...array.shape.keys()].filter((at) => at !== axis);
  return { ...withAxes(array, others), start: array.start + index * array.strides[axis] };
}

/** Of an array with one axis. */
export const numberAt = ({ view, start, strides, type, isLittleEndian }: StridedArray, index: number): number =>
  readNumberAt(view, start + index * strides[0], type, isLittleEndian);
