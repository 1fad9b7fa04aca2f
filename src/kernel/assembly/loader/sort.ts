// Morton codes, and the steps of a counting sort.
import { coordinate, increment, intAt, setIntAt } from "./arrays";

/** Along each side of the mesh's cube. */
const CELLS = 1024;

/** `side` is that of a cube about the origin that holds the vertices in use. */
export function findCodes(positions: usize, count: u32, side: f64, codes: usize): void {
  const scale = f64(CELLS - 1) / side;
  for (let vertex: u32 = 0; vertex < count; vertex++) {
    const x = spreadCell(coordinate(positions, vertex, 0) * scale);
    const y = spreadCell(coordinate(positions, vertex, 1) * scale);
    const z = spreadCell(coordinate(positions, vertex, 2) * scale);
    setIntAt(codes, vertex, x | (y << 1) | (z << 2));
  }
}

export function findFirstVertices(indices: usize, count: u32, cornersEach: u32, vertices: usize): void {
  for (let primitive: u32 = 0; primitive < count; primitive++) {
    setIntAt(vertices, primitive, intAt(indices, primitive * cornersEach));
  }
}

/** A cell's ten-bit number with two zeros after each bit. */
function spreadCell(fromMiddle: f64): u32 {
  let bits = i32(fromMiddle + f64(CELLS / 2)) & (CELLS - 1);
  bits = (bits | (bits << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}

export function writeSequence(items: usize, first: u32, end: u32): void {
  for (let item = first; item < end; item++) setIntAt(items, item, item);
}

/** Counts keys by the bits that `mask` leaves after `shift`. */
export function countKeys(keys: usize, shift: u32, mask: u32, counts: usize, first: u32, end: u32): void {
  for (let item = first; item < end; item++) increment(counts, (intAt(keys, item) >> shift) & mask);
}

/** Turns each key's count into where its items begin, with the keys in the order of a list, or of their values if that is 0. */
export function toPlaces(counts: usize, keys: usize, keyCount: u32): void {
  for (let index: u32 = 0, place: u32 = 0; index < keyCount; index++) {
    const key = keys ? intAt(keys, index) : index;
    const count = intAt(counts, key);
    setIntAt(counts, key, place);
    place += count;
  }
}

/** Each code moves with its item, since looking it up afresh for the next digit would miss the cache. */
export function moveByDigit(
  codes: usize,
  items: usize,
  shift: u32,
  mask: u32,
  places: usize,
  toCodes: usize,
  toItems: usize,
  first: u32,
  end: u32,
): void {
  for (let index = first; index < end; index++) {
    const code = intAt(codes, index);
    const place = increment(places, (code >> shift) & mask);
    setIntAt(toCodes, place, code);
    setIntAt(toItems, place, intAt(items, index));
  }
}

/** Places items by their keys, taking them in the order of a list, or of their numbers if that is 0. */
export function placeByKey(keys: usize, items: usize, places: usize, placed: usize, first: u32, end: u32): void {
  for (let index = first; index < end; index++) {
    const item = items ? intAt(items, index) : index;
    setIntAt(placed, increment(places, intAt(keys, item)), item);
  }
}
