// Sorts points along a Morton curve, cuts them into blocks, and finds how far apart they lie.

import { type Box, boxAmong, sizeOf } from "../math/bounds.js";
import { sequence } from "./mesh-data.js";
import { firstInUpperHalf, sortAlongCurve } from "./morton.js";

export const BLOCK_POINTS = 2 ** 15;
/** Spacing is measured over patches of up to so many neighbours. Fewer than the least tell nothing, and may be strays. */
const PATCH_POINTS = { least: 7, most: 40 };
/** Over the median spacing: from where a patch is sparse. Over that of all but the sparsest tenth: the most for any point. */
const SPARSE = 2;
const SPARSEST = 2;
/** On a surface, about so many points lie within one and a half spacings of each. */
const NEIGHBORS = 6;
/** How far along the curve they are looked for, each way. */
const SEARCHED = 10;
/** Up to so many points in one cell of the grid are not worth a finer grid. */
const CROWDED_CELL = 128;
/** Each finer grid is a thousand times so, and doubles have no more digits than this many use up. */
const FINER_GRIDS = 5;

export class PointOrder {
  /** The points' indices, with neighbours in space next to each other. */
  readonly order: Uint32Array;
  /** Where in `order` each block ends. */
  readonly blockEnds: number[] = [];
  /** For each place in `order`, the distance between the points around there; 0 where nothing tells it. */
  readonly spacings: Float32Array;
  readonly #positions: Float64Array;
  readonly #codes: Uint32Array;

  readonly #patchEnds: number[] = [];

  constructor(positions: Float64Array, count: number) {
    this.#positions = positions;
    this.#codes = new Uint32Array(count);
    this.order = sequence(count);
    this.spacings = new Float32Array(count);
    if (count === 0) return;
    this.#sort(0, count);
    this.#divide(0, count, false, FINER_GRIDS);
    fillGaps(this.spacings);
    this.#reviseSparsePatches();
  }

  boxOf(first: number, end: number): Box {
    return boxAmong(this.#positions, this.order, first, end);
  }

  #sort(first: number, end: number): void {
    sortAlongCurve(this.#positions, this.order.subarray(first, end), this.#codes.subarray(first, end));
  }

  /** Halves space until each part is a block, and then a patch. */
  #divide(first: number, end: number, isInBlock: boolean, gridsLeft: number): void {
    const codes = this.#codes;
    if (!isInBlock && end - first <= BLOCK_POINTS) {
      this.blockEnds.push(end);
      isInBlock = true;
    }
    if (end - first <= PATCH_POINTS.most) {
      this.#patchEnds.push(end);
      if (end - first >= PATCH_POINTS.least) this.spacings.fill(this.#spacingOf(first, end), first, end);
      return;
    }
    if (codes[first] === codes[end - 1] && end - first > CROWDED_CELL && gridsLeft > 0) {
      this.#sort(first, end);
      gridsLeft--;
    }
    const middle = codes[first] === codes[end - 1] ? (first + end) >>> 1 : firstInUpperHalf(codes, first, end - 1);
    this.#divide(first, middle, isInBlock, gridsLeft);
    this.#divide(middle, end, isInBlock, gridsLeft);
  }

  /**
   * A sparse patch is often not a sparse surface but clumps with gaps between, such as twigs, or a few strays. So each
   * of its points is held to the distance of its own neighbours, and none is let grow far beyond the rest.
   */
  #reviseSparsePatches(): void {
    const spacings = this.spacings;
    const ends = this.#patchEnds;
    const sorted = Float32Array.from(ends, (end) => spacings[end - 1]).sort();
    const [sparse, most] = [SPARSE * sorted[sorted.length >> 1], SPARSEST * sorted[Math.floor(0.9 * sorted.length)]];
    const nearest = new Float64Array(NEIGHBORS);
    for (let patch = 0, first = 0; patch < ends.length; first = ends[patch++]) {
      for (let place = first, end = spacings[first] > sparse ? ends[patch] : first; place < end; place++) {
        this.#findNearest(place, Math.max(first, place - SEARCHED), Math.min(end, place + SEARCHED + 1), nearest);
        spacings[place] = Math.min(spacings[place], most, Math.sqrt(nearest[NEIGHBORS - 1]) / 1.5);
      }
    }
  }

  /** Fills `nearest` with the least squared distances from one point to those in a range of places, in rising order. */
  #findNearest(place: number, first: number, end: number, nearest: Float64Array): void {
    const positions = this.#positions;
    const order = this.order;
    const own = 3 * order[place];
    for (let rank = 0; rank < nearest.length; rank++) nearest[rank] = Infinity;
    for (let other = first; other < end; other++) {
      const at = 3 * order[other];
      const x = positions[at] - positions[own];
      const y = positions[at + 1] - positions[own + 1];
      const z = positions[at + 2] - positions[own + 2];
      const squared = x * x + y * y + z * z;
      let rank = nearest.length - 1;
      if (squared === 0 || squared >= nearest[rank]) continue;
      for (; rank > 0 && nearest[rank - 1] > squared; rank--) nearest[rank] = nearest[rank - 1];
      nearest[rank] = squared;
    }
  }

  /** The points are taken to cover a surface as large as the two longest sides of their box, or else to lie in a row. */
  #spacingOf(first: number, end: number): number {
    const { 0: x, 1: y, 2: z } = sizeOf(this.boxOf(first, end));
    const longest = Math.max(x, y, z);
    const second = x + y + z - longest - Math.min(x, y, z);
    // A grid with these sides has (longest / spacing + 1) * (second / spacing + 1) points.
    const sum = longest + second;
    const others = end - first - 1;
    return (sum + Math.sqrt(sum * sum + 4 * others * longest * second)) / (2 * others);
  }
}

/** Points whose spacing is not known take that of the points before them. */
function fillGaps(spacings: Float32Array): void {
  let known = spacings.find((spacing) => spacing > 0) ?? 0;
  for (let place = 0; place < spacings.length; place++) {
    if (spacings[place] > 0) known = spacings[place];
    else spacings[place] = known;
  }
}
