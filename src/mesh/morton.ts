// A Morton code interleaves the bits of a grid cell's x, y and z. Things that are sorted by it lie next to their
// neighbours in space, and two codes agree in as many leading bits as there are halvings of space that keep them together.
import { boxAmong, sizeOf } from "../math/bounds.js";

/** Along each side of the grid, so that a code has 30 bits. */
const MORTON_CELLS = 1024;

/** An enum, so that the hot loops get literals: bundling turns a module's constants into variables. */
enum Radix {
  bits = 10,
  digits = 1 << 10,
}

/** A cell's number with two zeros after each bit. The code is `SPREAD[x] | (SPREAD[y] << 1) | (SPREAD[z] << 2)`. */
export const SPREAD = new Int32Array(MORTON_CELLS);
for (let cell = 1; cell < MORTON_CELLS; cell++) SPREAD[cell] = (SPREAD[cell >> 1] << 3) | (cell & 1);

/** Sorts some points' indices in place, by a grid over their own box, and writes the code of each. */
export function sortAlongCurve(points: Float64Array, order: Uint32Array, codes: Uint32Array): void {
  const box = boxAmong(points, order);
  const grid = Float64Array.of(...box.min, (MORTON_CELLS - 0.5) / (Math.max(...sizeOf(box)) || 1));
  sortByCodes(order, codesOf(points, order, grid), codes);
}

/** `grid` is its least corner, and its cells for each unit. */
function codesOf(points: Float64Array, order: Uint32Array, grid: Float64Array): Uint32Array {
  const [spread, codes] = [SPREAD, new Uint32Array(order.length)];
  for (let place = 0; place < order.length; place++) {
    const at = 3 * order[place];
    codes[place] =
      spread[((points[at] - grid[0]) * grid[3]) | 0] |
      (spread[((points[at + 1] - grid[1]) * grid[3]) | 0] << 1) |
      (spread[((points[at + 2] - grid[2]) * grid[3]) | 0] << 2);
  }
  return codes;
}

/** A radix sort of `items`, in place, by a code for each. It fills `sortedCodes`, and uses `codes` as scratch space. */
export function sortByCodes(items: Uint32Array, codes: Uint32Array, sortedCodes: Uint32Array): void {
  const spare = items.slice();
  sortByDigit(0, spare, codes, items, sortedCodes);
  sortByDigit(Radix.bits, items, sortedCodes, spare, codes);
  sortByDigit(2 * Radix.bits, spare, codes, items, sortedCodes);
}

function sortByDigit(
  shift: number,
  items: Uint32Array,
  codes: Uint32Array,
  toItems: Uint32Array,
  toCodes: Uint32Array,
): void {
  const places = new Uint32Array(Radix.digits + 1);
  for (let at = 0; at < codes.length; at++) places[((codes[at] >>> shift) & (Radix.digits - 1)) + 1]++;
  for (let digit = 1; digit < Radix.digits; digit++) places[digit] += places[digit - 1];
  for (let at = 0; at < codes.length; at++) {
    const place = places[(codes[at] >>> shift) & (Radix.digits - 1)]++;
    toItems[place] = items[at];
    toCodes[place] = codes[at];
  }
}

/** Between two places whose sorted codes differ: where the highest bit in which they do turns to 1. */
export function firstInUpperHalf(codes: Uint32Array, lower: number, upper: number): number {
  const bit = 0x80000000 >>> Math.clz32(codes[lower] ^ codes[upper]);
  while (upper - lower > 1) {
    const middle = (lower + upper) >>> 1;
    if (codes[middle] & bit) upper = middle;
    else lower = middle;
  }
  return upper;
}
