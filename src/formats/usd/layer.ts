// A layer is one USD file: a tree of specs, each with its opinions about one prim. Text and binary files give the same.
import { getOrMake } from "../../memo/get-or-make.js";

/** Named values. Tuples and arrays of numbers are one flat typed array, quaternions are x, y, z, w, and null blocks a value. */
export interface SpecFields {
  get(name: string): unknown;
}

export class PrimSpec {
  static #count = 0;
  readonly id = PrimSpec.#count++;
  fields: SpecFields = new Map();
  readonly properties = new Map<string, SpecFields>();
  readonly children = new Map<string, PrimSpec>();
  /** By `set=name`. */
  readonly variants = new Map<string, PrimSpec>();
}

/** The one of that name, which is added if there is none. */
export const specIn = (specs: Map<string, PrimSpec>, name: string) => getOrMake(specs, name, () => new PrimSpec());

/** A time in one layer, times `scale` and plus `offset`, is the time in the layer that uses it. */
export type Timing = readonly [offset: number, scale: number];
export const ON_TIME: Timing = [0, 1];

/** Those of the layers on the way to one, the outermost first. A damaged one changes nothing. */
export const joinTimings = (...timings: readonly Timing[]): Timing =>
  timings
    .filter(([offset, scale]) => Number.isFinite(offset + scale) && scale > 0)
    .reduce(([offset, scale], inner) => [offset + scale * inner[0], scale * inner[1]], ON_TIME);

/** How many of its units of time a layer has in a second. */
export const rateOf = ({ fields }: PrimSpec): number =>
  ["timeCodesPerSecond", "framesPerSecond"].map((name) => asNumber(fields.get(name))).find((rate = 0) => rate > 0) ??
  24;

/** A reference or a payload. With no `asset` it stays in its layer, and with no `path` it takes the default prim. */
export class CompositionArc {
  constructor(
    readonly asset: string,
    readonly path: string,
    readonly timing = ON_TIME,
  ) {}
}

export class TimeSamples {
  constructor(
    /** Rising. */
    readonly times: ArrayLike<number>,
    readonly valueAt: (index: number) => unknown,
  ) {}
}

export type UsdNumbers = Float64Array | Float32Array | Int32Array | Uint32Array | Uint8Array;

const NO_NUMBERS = new Float64Array();

// A file may give any field a value of any type, so each is taken through one of these.
export const asNumbers = (value: unknown): UsdNumbers =>
  typeof value === "number" ? Float64Array.of(value) : ArrayBuffer.isView(value) ? (value as UsdNumbers) : NO_NUMBERS;
export const asText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
export const asTexts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");
export const asNumber = (value: unknown): number | undefined =>
  Number.isFinite(value) ? (value as number) : undefined;
