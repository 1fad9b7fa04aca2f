// An FBX file is a tree of records, each a name and a list of values. It has a binary form and a text form.

import { LIMITS, overLimit } from "../limits.js";
import { type FileBytes, FormatError } from "../reader.js";
import { childOf } from "../tree.js";

export type FbxArray = Float64Array | Float32Array | Int32Array | Uint8Array;
/** A whole number is a bigint only where a double would round it. */
export type Value = number | bigint | string | Buffer | FbxArray;

export interface FbxRecord {
  readonly name: string;
  readonly values: readonly Value[];
  readonly children: readonly FbxRecord[];
}

const OLDEST_VERSION = 7100;
/** Names and paths are cut to this many bytes. */
export const LONGEST_STRING = 4096;
/** A few milliseconds of reading. */
export const BYTES_A_STEP = 2 ** 17;
/** Large arrays that nothing is drawn from. */
export const UNUSED_ARRAYS = /^(Edges|Smoothing|(Tangents|Binormals)(W|Index)?|NormalsW|ImageData)$/;

const NONE: readonly never[] = [];

/** Builds the tree as a parser finds its records, and holds it to the limits. */
export class RecordTree {
  /** The root, and the records within it whose children are being read. */
  readonly #open: { name: string; values: readonly Value[]; children: FbxRecord[] }[] = [
    { name: "", values: NONE, children: [] },
  ];
  readonly #values: Value[] = [];
  #count = 0;

  constructor(private readonly file: FileBytes) {}

  get depth(): number {
    return this.#open.length - 1;
  }

  get root(): FbxRecord {
    return this.#open[0];
  }

  /** For the record that is added next. */
  addValue(value: Value): void {
    this.#countOne();
    this.#values.push(value);
  }

  /** With `hasChildren`, the records that follow go into this one until `close` is called. */
  add(name: string, hasChildren: boolean): void {
    this.#countOne();
    const values = this.#values.length > 0 ? this.#values.splice(0) : NONE;
    if (!hasChildren) this.#open[this.depth].children.push({ name, values, children: NONE });
    else if (this.#open.push({ name, values, children: [] }) > LIMITS["levels of nesting"]) {
      throw new FormatError(this.file, overLimit("levels of nesting"));
    }
  }

  close(): void {
    const { name, values, children } = this.#open.pop() as FbxRecord;
    // A copy has no spare room, which in a short list is most of its memory.
    this.#open[this.depth].children.push({ name, values, children: children.slice() });
  }

  #countOne(): void {
    if (++this.#count > LIMITS["FBX records and values"]) {
      throw new FormatError(this.file, overLimit("FBX records and values"));
    }
  }
}

export function checkFbxVersion(file: FileBytes, version: number): void {
  if (version >= OLDEST_VERSION) return;
  const advice = "convert it with Autodesk's FBX Converter, or export it again as FBX 2011 or later";
  throw new FormatError(file, `this is FBX ${(version / 1000).toFixed(1)}, but rastty reads 7.1 and later; ${advice}`);
}

/** A property's second, third and fourth values name its type and flags, which its other values make plain enough. */
export const isPropertyType = (name: string, index: number): boolean => name === "P" && index >= 1 && index <= 3;

export const narrowed = (value: bigint): number | bigint =>
  Number.isSafeInteger(Number(value)) ? Number(value) : value;

export const textOfValue = (value: Value | undefined): string => (typeof value === "string" ? value : "");

export const numberOfValue = (value: Value | undefined): number =>
  typeof value === "number" || typeof value === "bigint" ? Number(value) : Number.NaN;

/** The first value of the child with this name. So are `numberIn` and `arrayIn`. */
export const textIn = (record: FbxRecord | undefined, name: string): string =>
  textOfValue(childOf(record, name)?.values[0]);

export const numberIn = (record: FbxRecord | undefined, name: string): number =>
  numberOfValue(childOf(record, name)?.values[0]);

export function arrayIn(record: FbxRecord | undefined, name: string): FbxArray {
  const values = childOf(record, name)?.values ?? NONE;
  return typeof values[0] === "object" ? values[0] : Float64Array.from(values, numberOfValue);
}
