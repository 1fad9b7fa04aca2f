// A value in a binary USD file has a handle of 64 bits: three flags, its type in bits 48 to 55, and below those either
// where it is in the file or, if it is small, the value itself.
import { fromHalfFloat } from "../binary-number.js";
import type { CrateCursor } from "./cursor.js";
import { asNumbers, CompositionArc, TimeSamples, type UsdNumbers } from "./layer.js";

export interface PathNode {
  readonly parent: PathNode | undefined;
  readonly name: string;
  readonly isProperty: boolean;
}

interface Tables {
  readonly tokens: readonly string[];
  readonly strings: readonly string[];
  readonly paths: ReadonlyMap<number, PathNode>;
}

enum Type {
  int64 = 5,
  string = 10,
  token = 11,
  asset = 12,
  matrix4 = 15,
  tokenEdits = 32,
  pathEdits = 34,
  referenceEdits = 35,
  tokens = 41,
  specifier = 42,
  variantSelection = 45,
  timeSamples = 46,
  payload = 47,
  doubles = 48,
  timings = 49,
  strings = 50,
  blocked = 51,
  payloadEdits = 55,
}

enum Flag {
  array = 0x80,
  inline = 0x40,
  packed = 0x20,
}

/** Half floats are read as `Uint16Array`, and then converted. */
type Storage = typeof Uint8Array | typeof Uint16Array | typeof Int32Array | typeof Float32Array | typeof Float64Array;
const [BYTE, HALF, INT, FLOAT, DOUBLE] = [Uint8Array, Uint16Array, Int32Array, Float32Array, Float64Array];

/** The types that are made of numbers: how each is stored, and how many make an element. */
const NUMERIC = new Map<number, readonly [Storage, number]>([
  ...[BYTE, BYTE, INT, INT].map((storage, at) => [1 + at, [storage, 1]] as const),
  ...[HALF, FLOAT, DOUBLE].map((storage, at) => [7 + at, [storage, 1]] as const),
  [Type.matrix4, [DOUBLE, 16]],
  ...[DOUBLE, FLOAT, HALF].map((storage, at) => [16 + at, [storage, 4]] as const),
  ...[2, 3, 4].flatMap((size) =>
    [DOUBLE, FLOAT, HALF, INT].map((storage, at) => [11 + 4 * size + at, [storage, size]] as const),
  ),
]);

/** The minor versions from which an array has no rank, an array's length has 64 bits, and a payload can be retimed. */
const SINCE = { noRank: 5, longLengths: 7, retimedPayloads: 8 };
const SHORTEST_PACKED = 16;
/** The bits that say which lists an edit has, in the order of those lists: explicit, added, prepended and appended. */
const ADDING_LISTS = [2, 4, 32, 64];
const LONGEST_PATH = 1024;

export class BinaryValues {
  readonly #known = new Map<bigint, unknown>();

  constructor(
    private readonly cursor: CrateCursor,
    private readonly version: number,
    private readonly tables: Tables,
  ) {}

  /** Undefined for a type that no picture needs. */
  of(handle: bigint): unknown {
    // Noted first, so that a value which names itself is undefined.
    if (!this.#known.has(handle)) this.#known.set(handle, undefined).set(handle, this.#read(handle));
    return this.#known.get(handle);
  }

  #read(handle: bigint): unknown {
    const { cursor, tables } = this;
    const [flags, type, payload] = [Number(handle >> 56n), typeOf(handle), Number(BigInt.asUintN(48, handle))];
    const [token, string] = [() => tables.tokens[cursor.uint32()], () => tables.strings[cursor.uint32()]];
    const numeric = NUMERIC.get(type);
    cursor.at = payload;
    if (flags & Flag.array) {
      const count = payload === 0 ? 0 : this.#length();
      if (type === Type.token || type === Type.string) return cursor.list(type === Type.token ? token : string, count);
      const isPacked = flags & Flag.packed && count >= SHORTEST_PACKED;
      // These are the ids of instances, which their low 32 bits tell apart.
      if (type === Type.int64)
        return isPacked ? cursor.integers(count, 8) : this.#numbers(INT, 2 * count).filter((_, at) => at % 2 === 0);
      if (!numeric) return undefined;
      return isPacked ? this.#packed(numeric[0], count) : this.#numbers(numeric[0], numeric[1] * count);
    }
    if (numeric) {
      const numbers = flags & Flag.inline ? inlineNumbers(payload, ...numeric) : this.#numbers(...numeric);
      return numeric[1] === 1 ? numbers[0] : numbers;
    }
    switch (type) {
      case Type.string:
        return tables.strings[payload];
      case Type.token:
      case Type.asset:
        return tables.tokens[payload];
      case Type.specifier:
        return payload;
      case Type.blocked:
        return null;
      case Type.tokens:
        return cursor.list(token);
      case Type.strings:
        return cursor.list(string);
      case Type.doubles:
        return this.#numbers(DOUBLE, cursor.int64());
      case Type.timings:
        return cursor.list(() => [cursor.double(), cursor.double()]);
      case Type.variantSelection:
        return new Map(cursor.list(() => [string(), string()]));
      case Type.tokenEdits:
        return this.#added(token);
      case Type.pathEdits:
        return this.#added(() => this.#path());
      case Type.referenceEdits:
      case Type.payloadEdits:
        return this.#added(() => this.#arc(type));
      case Type.payload:
        return [this.#arc(type)].filter(({ asset, path }) => asset || path);
      case Type.timeSamples:
        return this.#samples();
      default:
        return undefined;
    }
  }

  #length(): number {
    if (this.version < SINCE.noRank) this.cursor.uint32();
    return this.version < SINCE.longLengths ? this.cursor.uint32() : this.cursor.int64();
  }

  #numbers(storage: Storage, count: number): UsdNumbers {
    const bytes = this.cursor.take(count * storage.BYTES_PER_ELEMENT);
    this.cursor.reserve(bytes.length);
    const numbers = new storage(new Uint8Array(bytes).buffer);
    return numbers instanceof HALF ? Float32Array.from(numbers, fromHalfFloat) : numbers;
  }

  /** Floats are packed as integers, or as a table of values and an index into it for each. */
  #packed(storage: Storage, count: number): UsdNumbers {
    const { cursor } = this;
    if (storage === INT || cursor.take(1).toString() === "i") return cursor.integers(count);
    const table = this.#numbers(storage, cursor.uint32());
    return Float64Array.from(cursor.integers(count), (index) => table[index]);
  }

  /** The items that an edit of a list puts in. */
  #added<Item>(read: () => Item): Item[] {
    const [lists] = this.cursor.take(1);
    return ADDING_LISTS.flatMap((bit) => (lists & bit ? this.cursor.list(read) : []));
  }

  #arc(type: Type): CompositionArc {
    const { cursor } = this;
    const [asset = "", path] = [this.tables.strings[cursor.uint32()], this.#path()];
    const isReference = type === Type.referenceEdits;
    const [offset, scale] =
      isReference || this.version >= SINCE.retimedPayloads ? [cursor.double(), cursor.double()] : [0, 1];
    // A reference ends with a dictionary for its author's own use.
    if (isReference) cursor.list(() => [cursor.uint32(), cursor.jump(), cursor.take(8)]);
    return new CompositionArc(asset, path, [offset, scale]);
  }

  #path(): string {
    let [path, steps] = ["", 0];
    for (let node = this.tables.paths.get(this.cursor.uint32()); node?.parent; node = node.parent) {
      if (++steps > LONGEST_PATH) this.cursor.fail("a path is too long");
      if (!node.name.startsWith("{")) path = `${node.isProperty ? "." : "/"}${node.name}${path}`;
    }
    return path;
  }

  #samples(): TimeSamples {
    const { cursor } = this;
    const handle = () => cursor.take(8).readBigUInt64LE();
    cursor.jump();
    const timesHandle = handle();
    cursor.jump();
    const handles = cursor.list(handle);
    if (typeOf(timesHandle) === Type.timeSamples) cursor.fail("an animation has no times");
    const times = asNumbers(this.of(timesHandle)).subarray(0, handles.length);
    const valueAt = (index: number) => this.of(handles[index]);
    // Read now, so that damage is found as the file opens rather than as it plays.
    for (const index of times.keys()) if (typeOf(handles[index]) !== Type.timeSamples) valueAt(index);
    return new TimeSamples(times, valueAt);
  }
}

const typeOf = (handle: bigint): number => Number((handle >> 48n) & 255n);

/** What fits in four bytes is there as it is, and a double as a float. A longer vector, or a matrix's diagonal, has a byte a number. */
function inlineNumbers(payload: number, storage: Storage, size: number): UsdNumbers {
  const { buffer } = Uint32Array.of(payload % 2 ** 32);
  if (storage === HALF && size <= 2) return Float32Array.from(new HALF(buffer, 0, size), fromHalfFloat);
  if (size === 1) return storage === DOUBLE || storage === FLOAT ? new FLOAT(buffer) : new INT(buffer);
  const bytes = new Int8Array(buffer);
  return new DOUBLE(size).map((_, at) => (size < 16 ? bytes[at] : at % 5 === 0 ? bytes[at / 5] : 0));
}
