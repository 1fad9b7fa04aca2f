// Runs of 3MF's `<vertex/>` and `<triangle/>` elements. Each stops before the first element that is anything else, faults
// included, and returns how many it read.
import { endRun } from "./run";
import { byteAt, Char, readCoordinate, readIndex } from "./text";

/** Up to four bytes as one little-endian number. */
enum Word {
  /** `<ver` and `tex ` */
  vertexStart = 0x7265763c,
  vertexEnd = 0x20786574,
  /** `<tri`, `angl` and `e ` */
  triangleStart = 0x6972743c,
  triangleMiddle = 0x6c676e61,
  triangleEnd = 0x2065,
  /** `x="`; the axis is the first byte. */
  x = 0x223d78,
  /** `v1="`; the digit is the second byte. */
  v1 = 0x223d3176,
  /** `/>` */
  close = 0x3e2f,
}

export function readVertexElements(start: usize, farthest: f64, positions: usize, most: u32): u32 {
  let count: u32 = 0;
  let lines = 0;
  for (; count < most; count++) {
    for (; isSpace(byteAt(start)); start++) lines += i32(byteAt(start) === Char.lineFeed);
    if (load<i32>(start) !== Word.vertexStart || load<i32>(start, 4) !== Word.vertexEnd) break;
    let at = start + 8;
    for (let axis = 0; axis < 3 && at !== 0; axis++) {
      const isNamed = (load<i32>(at) & 0xffffff) === Word.x + axis;
      at = isNamed ? passQuote(readCoordinate(at + 3, farthest, positions + 24 * count + 8 * axis)) : 0;
    }
    if (at === 0 || i32(load<u16>(at)) !== Word.close) break;
    start = at + 2;
  }
  endRun(start, lines, 0);
  return count;
}

/** A triangle with further attributes ends the run, with its vertices stored but not counted; see `moreAttributes`. */
export function readTriangleElements(start: usize, vertexCount: u32, indices: usize, most: u32): u32 {
  let count: u32 = 0;
  let lines = 0;
  let more: usize = 0;
  for (; count < most; count++) {
    for (; isSpace(byteAt(start)); start++) lines += i32(byteAt(start) === Char.lineFeed);
    if (load<i32>(start) !== Word.triangleStart || load<i32>(start, 4) !== Word.triangleMiddle) break;
    let at = i32(load<u16>(start, 8)) === Word.triangleEnd ? start + 10 : 0;
    for (let corner = 0; corner < 3 && at !== 0; corner++) {
      const isNamed = load<i32>(at) === Word.v1 + (corner << 8);
      at = isNamed ? passQuote(readIndex(at + 4, 0, vertexCount, indices + 12 * count + 4 * corner)) : 0;
    }
    if (at === 0 || i32(load<u16>(at)) !== Word.close) {
      more = at;
      break;
    }
    start = at + 2;
  }
  endRun(start, lines, more);
  return count;
}

function isSpace(byte: i32): bool {
  return byte !== 0 && byte <= Char.space;
}

/** Passes the end of an attribute, and the spaces after it. */
function passQuote(at: usize): usize {
  if (at === 0 || byteAt(at) !== Char.quote) return 0;
  do at++;
  while (byteAt(at) === Char.space);
  return at;
}
