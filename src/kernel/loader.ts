import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

type Address = number;

/**
 * The exports of `assembly/loader/index.ts`: the loops that open a model. They run once, and JavaScript would spend much
 * of that time waiting to be optimized. Those that end in `first` and `end` do that range of their items.
 */
export interface Loader {
  readVertexLines(start: Address, farthest: number, positions: Address, most: number): number;
  readFaceLines(start: Address, vertexCount: number, indices: Address, most: number): number;
  readVertexElements(start: Address, farthest: number, positions: Address, most: number): number;
  readTriangleElements(start: Address, vertexCount: number, indices: Address, most: number): number;
  runEnd(): Address;
  runLines(): number;
  moreAttributes(): Address;

  sumNormals(
    positions: Address,
    indices: Address,
    scale: number,
    least: number,
    sums: Address,
    creased: Address,
    first: number,
    end: number,
  ): void;

  findCodes(positions: Address, side: number, codes: Address, first: number, end: number): void;
  writeSequence(items: Address, first: number, end: number): void;
  countKeys(
    keys: Address,
    step: number,
    shift: number,
    mask: number,
    counts: Address,
    first: number,
    end: number,
  ): void;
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
  placeByKey(
    keys: Address,
    step: number,
    items: Address,
    places: Address,
    placed: Address,
    first: number,
    end: number,
  ): void;
  cutPatches(
    indices: Address,
    cornersEach: number,
    order: Address,
    codes: Address,
    ends: Address,
    start: number,
    end: number,
  ): number;

  beginClusters(
    indices: Address,
    cornersEach: number,
    diagonals: Address,
    order: Address,
    perCorner: Address,
    latestCopy: Address,
    corners: Address,
    firstPrimitives: Address,
    firstVertices: Address,
  ): void;
  addPatches(patchEnds: Address, first: number, end: number): number;
}

let compiled: WebAssembly.Module | undefined;

export function startLoader(memory: WebAssembly.Memory): Loader {
  compiled ??= new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve("#dist/loader.wasm")));
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Loader;
}

/** V8 optimizes a function once it has been busy, but a call that is under way goes on in the slow code. */
export function inRanges(count: number, call: (first: number, end: number) => void, itemsACall = 2 ** 13): void {
  for (let first = 0; first < count; first += itemsACall) call(first, Math.min(count, first + itemsACall));
}
