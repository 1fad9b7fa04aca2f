// Runs of OBJ lines that are just `v 1.5 2 3` or `f 1 2 3`. Each stops at the start of the first line that is anything else,
// faults included, and returns how many it read.
import { endRun } from "./run";
import { byteAt, Char, readCoordinate, readIndex } from "./text";

/** The start of the next line whose first word is either of two letters, or 0. It looks at 16 places at a time. */
export function findLine(start: usize, end: usize, one: u8, other: u8): usize {
  for (let at = start; at + 2 < end; at += 16) {
    const letters = v128.or(matches(at + 1, one), matches(at + 1, other));
    const found = v128.and(v128.and(matches(at, u8(Char.lineFeed)), letters), matches(at + 2, u8(Char.space)));
    if (!v128.any_true(found)) continue;
    const line = at + ctz(i8x16.bitmask(found)) + 1;
    return line + 1 < end ? line : 0;
  }
  return 0;
}

function matches(at: usize, byte: u8): v128 {
  return i8x16.eq(v128.load(at), i8x16.splat(byte));
}

export function readVertexLines(start: usize, farthest: f64, positions: usize, most: u32): u32 {
  let count: u32 = 0;
  for (; count < most && byteAt(start) === Char.v; count++) {
    let at = start + 1;
    for (let axis = 0; axis < 3 && at !== 0; axis++) {
      at = byteAt(at) === Char.space ? readCoordinate(at + 1, farthest, positions + 24 * count + 8 * axis) : 0;
    }
    at = passLineEnd(at);
    if (at === 0) break;
    start = at;
  }
  endRun(start, count, 0);
  return count;
}

export function readFaceLines(start: usize, vertexCount: u32, indices: usize, most: u32): u32 {
  let count: u32 = 0;
  for (; count < most && byteAt(start) === Char.f; count++) {
    let at = start + 1;
    for (let corner = 0; corner < 3 && at !== 0; corner++) {
      at = byteAt(at) === Char.space ? readIndex(at + 1, 1, vertexCount, indices + 12 * count + 4 * corner) : 0;
    }
    at = passLineEnd(at);
    if (at === 0) break;
    start = at;
  }
  endRun(start, count, 0);
  return count;
}

function passLineEnd(at: usize): usize {
  if (at === 0) return 0;
  if (byteAt(at) === Char.carriageReturn) at++;
  return byteAt(at) === Char.lineFeed ? at + 1 : 0;
}
