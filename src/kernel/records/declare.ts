// A record is declared once, by its fields and their types. Its offsets, its size and its writer follow from that.
import { HEAP_START } from "../constants.js";

/** The kernel's memory, as four-byte words. */
export interface MemoryWords {
  readonly ints: Int32Array;
  readonly floats: Float32Array;
}

export interface FieldType<Value> {
  readonly bytes: number;
  readonly alignment: number;
  write(words: MemoryWords, address: number, value: Value): void;
}

type Fields = Readonly<Record<string, FieldType<never>>>;

/** Some of a record's fields. */
export type Values<Declared extends Fields> = {
  readonly [Name in keyof Declared]?: Declared[Name] extends FieldType<infer Value> ? Value : never;
};

/** The byte offset of each field, and the record's `size`. `type` makes it a field of another record. */
export type Layout<Declared extends Fields> = { readonly [Name in keyof Declared | "size"]: number } & {
  readonly type: FieldType<Values<Declared>> & { readonly end: number };
};

const VECTOR_BYTES = 16;

const roundUp = (bytes: number, step: number): number => Math.ceil(bytes / step) * step;

export const int: FieldType<number | boolean> = {
  bytes: 4,
  alignment: 4,
  write({ ints }, at, value) {
    ints[at >>> 2] = Number(value);
  },
};
/** Of something else in the kernel's memory, or 0 for nothing. */
export const address = int;

export const float: FieldType<number> = {
  bytes: 4,
  alignment: 4,
  write({ floats }, at, value) {
    floats[at >>> 2] = value;
  },
};

/** Numbers that the kernel loads as a vector. A scalar after three of them fills the vector's fourth lane. */
function numbers(view: keyof MemoryWords, count: number): FieldType<ArrayLike<number>> {
  return {
    bytes: 4 * count,
    alignment: VECTOR_BYTES,
    write(words, at, values) {
      const target = words[view];
      for (let index = 0; index < count; index++) target[(at >>> 2) + index] = values[index] ?? 0;
    },
  };
}

export const floats = (count: number): FieldType<ArrayLike<number>> => numbers("floats", count);
export const ints = (count: number): FieldType<ArrayLike<number>> => numbers("ints", count);
export const vec3 = floats(3);
export const vec4 = floats(4);
/** Column after column. */
export const mat4 = floats(16);

/** Room that only the kernel fills. */
export const space = (bytes: number): FieldType<never> => ({ bytes, alignment: VECTOR_BYTES, write() {} });

export function array<Value>(item: FieldType<Value>, length: number): FieldType<readonly Value[]> {
  const stride = roundUp(item.bytes, item.alignment);
  return {
    bytes: stride * length,
    alignment: item.alignment,
    write(words, at, values) {
      if (values.length > length) throw new RangeError(`${values.length} items do not fit in room for ${length}`);
      for (let index = 0; index < values.length; index++) item.write(words, at + stride * index, values[index]);
    },
  };
}

export interface Placing {
  /** For a record of which there is only one: its address, which is then part of each offset. */
  readonly at?: number;
  /** The address or size that it must stay within. The build fails if it does not. */
  readonly within?: number;
}

export function record<Declared extends Fields>(fields: Declared, { at = 0, within }: Placing = {}): Layout<Declared> {
  const offsets: Record<string, number> = {};
  let [end, alignment] = [at, 4];
  for (const [name, field] of Object.entries(fields)) {
    if (name === "size" || name === "type") throw new Error(`a field cannot be called "${name}"`);
    offsets[name] = roundUp(end, field.alignment);
    end = offsets[name] + field.bytes;
    alignment = Math.max(alignment, field.alignment);
  }
  if (within !== undefined && end > within) {
    throw new RangeError(`the record of ${Object.keys(fields).join(", ")} ends at ${end}, past ${within}`);
  }
  const size = roundUp(end - at, alignment);
  const write = (words: MemoryWords, start: number, values: Values<Declared>): void => {
    for (const name in values) {
      const value = values[name];
      if (value !== undefined) fields[name]?.write(words, start + offsets[name], value as never);
    }
  };
  return { ...offsets, size, type: { bytes: size, alignment, write, end } } as Layout<Declared>;
}

/** A record of which there is only one, at the fixed address where another such record ends. */
export function recordAfter<Declared extends Fields>(before: { type: { end: number } }, fields: Declared) {
  return record(fields, { at: before.type.end, within: HEAP_START });
}

/** Writes the given fields and leaves the others. Any value that the record has no field for is passed over. */
export function writeRecord<Declared extends Fields>(
  words: MemoryWords,
  layout: Layout<Declared>,
  at: number,
  values: NoInfer<Values<Declared>>,
): void {
  layout.type.write(words, at, values);
}
