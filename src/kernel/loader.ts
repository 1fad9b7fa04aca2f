import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

type Address = number;

/**
 * The exports of `assembly/loader/index.ts`: the loops that open a model. They run once, and JavaScript would spend much
 * of that time waiting to be optimized. Those that end in `first` and `end` do that range of their items.
 */
export interface Loader {
  findLine(start: Address, end: Address, one: number, other: number): Address;
  greatestOf(array: Address, count: number): number;
  readVertexLines(start: Address, farthest: number, positions: Address, most: number): number;
  readFaceLines(start: Address, vertexCount: number, indices: Address, most: number): number;
  readVertexElements(start: Address, farthest: number, positions: Address, most: number): number;
  readTriangleElements(start: Address, vertexCount: number, indices: Address, most: number): number;
  runEnd(): Address;
  runLines(): number;
  moreAttributes(): Address;

  sumNormals(
    indices: Address,
    count: number,
    positions: Address,
    scale: number,
    least: number,
    sums: Address,
    creased: Address,
  ): void;

  packSums(sums: Address, packed: Address, first: number, end: number): void;

  findCodes(positions: Address, count: number, side: number, codes: Address): void;
  findFirstVertices(indices: Address, count: number, cornersEach: number, vertices: Address): void;
  writeSequence(items: Address, first: number, end: number): void;
  countKeys(keys: Address, shift: number, mask: number, counts: Address, first: number, end: number): void;
  toPlaces(counts: Address, keys: Address, keyCount: number): void;
  moveByDigit(
    codes: Address,
    items: Address,
    shift: number,
    mask: number,
    places: Address,
    toCodes: Address,
    toItems: Address,
    first: number,
    end: number,
  ): void;
  placeByKey(keys: Address, items: Address, places: Address, placed: Address, first: number, end: number): void;
  cutPatches(firstVertices: Address, order: Address, codes: Address, ends: Address, start: number, end: number): number;
}

let compiled: WebAssembly.Module | undefined;

export function startLoader(memory: WebAssembly.Memory): Loader {
  compiled ??= new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve("#dist/loader.wasm")));
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Loader;
}

/** V8 optimizes a function once it has been busy, but a call that is under way goes on in the slow code. */
export const ITEMS_A_CALL = 2 ** 12;

export function inRanges(count: number, call: (first: number, end: number) => void): void {
  for (let first = 0; first < count; first += ITEMS_A_CALL) call(first, Math.min(count, first + ITEMS_A_CALL));
}
