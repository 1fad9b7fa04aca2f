// Cuts sorted primitives into patches, each of which is one cluster unless it has too many vertices.
import { TRIANGLE_BITS } from "../layout";
import { intAt, setIntAt } from "./arrays";

const CLUSTER_SIZE = 1 << TRIANGLE_BITS;
/** A cell of space with up to so many clusters' worth is cut by count instead, which fills them better. */
const PATCHES_A_CELL = 3;

let firstVertices: usize = 0;
let order: usize = 0;
let codes: usize = 0;
/** Where the end of the next patch is to be written. */
let nextEnd: usize = 0;

/** Writes where in the order each patch from `start` to `end` ends, and returns how many there are. */
export function cutPatches(
  vertices: usize,
  sorted: usize,
  vertexCodes: usize,
  ends: usize,
  start: u32,
  end: u32,
): usize {
  firstVertices = vertices;
  order = sorted;
  codes = vertexCodes;
  nextEnd = ends;
  cut(start, end);
  return (nextEnd - ends) / 4;
}

/** Halves space until each part holds few enough, so that no patch spans one of the curve's long jumps. */
function cut(start: u32, end: u32): void {
  if (end - start <= u32(PATCHES_A_CELL * CLUSTER_SIZE)) {
    const size = divideUp(end - start, divideUp(end - start, CLUSTER_SIZE));
    for (let from = start; from < end; from += size, nextEnd += 4) setIntAt(nextEnd, 0, min(end, from + size));
    return;
  }
  const middle = codeAt(start) === codeAt(end - 1) ? (start + end) >> 1 : firstInUpperHalf(start, end - 1);
  cut(start, middle);
  cut(middle, end);
}

function divideUp(count: u32, by: u32): u32 {
  return (count + by - 1) / by;
}

/** Two codes have as many leading bits in common as halvings of the mesh's cube. */
function codeAt(index: u32): u32 {
  return intAt(codes, intAt(firstVertices, intAt(order, index)));
}

function firstInUpperHalf(lower: u32, upper: u32): u32 {
  const bit = u32(0x80000000) >> clz(codeAt(lower) ^ codeAt(upper));
  while (upper - lower > 1) {
    const middle = (lower + upper) >> 1;
    if (codeAt(middle) & bit) upper = middle;
    else lower = middle;
  }
  return upper;
}
