// Packs a batch of points into blocks. The result is plain data, so this can run on any thread.
import { sizeOf } from "../math/bounds.js";
import { type Block, type Column, columnLike, Packing, type Points, pointsAt } from "./cloud-block.js";
import { BLOCK_POINTS, PointOrder } from "./cloud-order.js";
import { type Footprint, footprintOf } from "./cloud-overlap.js";

/** Packing so many takes about as long as a frame. */
export const BATCH_POINTS = 2 ** 17;

export interface PointBatch {
  readonly blocks: readonly Block[];
  readonly footprints: readonly Footprint[];
  /** The points, just as they were given, that have the least and the greatest of each coordinate and property. */
  readonly extremes: Points;
  /** For each property that is a byte: 1 for each value that occurs. */
  readonly occurring: ReadonlyMap<string, Uint8Array>;
  /** False if all its colours are black, which is how files leave them unset. */
  readonly hasColor: boolean;
}

export function packBatch(points: Points): PointBatch {
  const { count, positions, colors, properties } = points;
  const sorted = new PointOrder(positions, count);
  const blocks = sorted.blockEnds.map((end, index) => packBlock(points, sorted, sorted.blockEnds[index - 1] ?? 0, end));
  const bytes = [...properties].filter(([, values]) => values instanceof Uint8Array);
  return {
    blocks,
    footprints: blocks.map(footprintOf),
    extremes: extremesOf(points),
    occurring: new Map(bytes.map(([name, values]) => [name, valuesIn(values.subarray(0, count))])),
    hasColor: colors?.subarray(0, 3 * count).some((level) => level > 0) ?? false,
  };
}

function packBlock({ positions, colors, properties }: Points, sorted: PointOrder, first: number, end: number): Block {
  const count = end - first;
  const box = sorted.boxOf(first, end);
  const step = Math.max(...sizeOf(box)) / Packing.axisMask || 1;
  const [order, spacings] = [sorted.order.subarray(first, end), sorted.spacings.subarray(first, end)];
  const { leastSpacing, greatestSpacing, meanSpacing } = summarize(spacings);
  const turns = spreadOrder(count);
  const indices = new Uint32Array(count);
  const words = new Uint32Array(2 * count);
  writePlaces(positions, order, Float64Array.of(...box.min, 1 / step), turns, words);
  writeSizes(spacings, leastSpacing, turns, words);
  for (let place = 0; place < count; place++) indices[turns[place]] = order[place];
  return {
    count,
    box,
    step,
    words,
    leastSpacing,
    greatestSpacing,
    meanSpacing,
    colors: colors && gatherColors(colors, indices),
    properties: new Map([...properties].map(([name, values]) => [name, gatherColumn(values, indices)])),
  };
}

/** `grid` is the block's least corner, and its steps for each unit. */
function writePlaces(
  positions: Float64Array,
  order: Uint32Array,
  grid: Float64Array,
  turns: Uint16Array,
  words: Uint32Array,
): void {
  for (let place = 0; place < order.length; place++) {
    const at = 3 * order[place];
    const x = ((positions[at] - grid[0]) * grid[3] + 0.5) | 0;
    const y = ((positions[at + 1] - grid[1]) * grid[3] + 0.5) | 0;
    const z = ((positions[at + 2] - grid[2]) * grid[3] + 0.5) | 0;
    words[2 * turns[place]] = x | (z << Packing.axisBits);
    words[2 * turns[place] + 1] = y | ((z >>> Packing.lowerZBits) << Packing.axisBits);
  }
}

function writeSizes(spacings: Float32Array, leastSpacing: number, turns: Uint16Array, words: Uint32Array): void {
  for (let place = 0, size = 0; place < spacings.length; place++) {
    if (place === 0 || spacings[place] !== spacings[place - 1]) {
      size = Math.max(0, Math.min(Packing.largestSize, (2 * Math.log2(spacings[place] / leastSpacing) + 0.5) | 0));
    }
    words[2 * turns[place] + 1] |= size << Packing.sizeShift;
  }
}

function summarize(spacings: Float32Array): Pick<Block, "leastSpacing" | "greatestSpacing" | "meanSpacing"> {
  let least = Infinity;
  let greatest = 0;
  let area = 0;
  for (let at = 0; at < spacings.length; at++) {
    least = Math.min(least, spacings[at]);
    greatest = Math.max(greatest, spacings[at]);
    area += spacings[at] * spacings[at];
  }
  const meanSpacing = Math.sqrt(area / spacings.length);
  if (meanSpacing === 0) return { leastSpacing: Infinity, greatestSpacing: Infinity, meanSpacing: Infinity };
  // Sizes span a limited range, which a heap of points in one spot must not drag down.
  return {
    leastSpacing: Math.max(least, Math.min(greatest, 16 * meanSpacing) / 2 ** (Packing.largestSize / 2)),
    greatestSpacing: greatest,
    meanSpacing,
  };
}

/** Each number's bits in reverse, for as many bits as a block's count has. */
const REVERSED = new Uint16Array(BLOCK_POINTS);
for (let number = 1; number < BLOCK_POINTS; number++) {
  REVERSED[number] = (REVERSED[number >> 1] >> 1) | (number & 1 ? BLOCK_POINTS / 2 : 0);
}

/** For each place along the curve, its turn when counting with the bits reversed: the middle, the quarters, and so on. */
function spreadOrder(count: number): Uint16Array {
  const length = 1 << (32 - Math.clz32(count - 1));
  const shift = Math.clz32(length) - Math.clz32(BLOCK_POINTS);
  const turns = new Uint16Array(length);
  const reversed = REVERSED;
  for (let number = 0, turn = 0; number < length; number++) {
    const place = reversed[number] >> shift;
    turns[place] = turn;
    // Places past the end take no turn. A branch here would be mispredicted half the time.
    turn += (place - count) >>> 31;
  }
  return turns;
}

// With these two in place of the general `gather`, a cloud loads some 7% sooner.
function gatherColumn(values: Column, indices: Uint32Array): Column {
  const gathered = columnLike(values, indices.length);
  for (let at = 0; at < indices.length; at++) gathered[at] = values[indices[at]];
  return gathered;
}

function gatherColors(colors: Uint8Array, indices: Uint32Array): Uint8Array {
  const gathered = new Uint8Array(3 * indices.length);
  for (let at = 0; at < indices.length; at++) {
    const from = 3 * indices[at];
    gathered[3 * at] = colors[from];
    gathered[3 * at + 1] = colors[from + 1];
    gathered[3 * at + 2] = colors[from + 2];
  }
  return gathered;
}

function extremesOf(points: Points): Points {
  const { count, positions, properties } = points;
  const ofAxes = [0, 1, 2].flatMap((axis) => leastAndGreatest(positions.subarray(axis), 3, count));
  const ofProperties = [...properties.values()].flatMap((values) => leastAndGreatest(values, 1, count));
  return pointsAt(points, Uint32Array.from(new Set(count > 0 ? [...ofAxes, ...ofProperties] : [])));
}

/** The indices of the least and the greatest finite one among every `stride`th value. */
function leastAndGreatest(values: Float64Array | Column, stride: number, count: number): number[] {
  let least = Infinity;
  let greatest = -Infinity;
  let lowest = 0;
  let highest = 0;
  for (let index = 0; index < count; index++) {
    const value = values[stride * index];
    if (value < least && value > -Infinity) {
      least = value;
      lowest = index;
    }
    if (value > greatest && value < Infinity) {
      greatest = value;
      highest = index;
    }
  }
  return [lowest, highest];
}

function valuesIn(bytes: Column): Uint8Array {
  const occurs = new Uint8Array(256);
  for (let at = 0; at < bytes.length; at++) occurs[bytes[at]] = 1;
  return occurs;
}
