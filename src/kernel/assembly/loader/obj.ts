// Runs of OBJ lines that are just `v 1.5 2 3` or `f 1 2 3`. Each stops at the start of the first line that is anything else,
// faults included, and returns how many it read.
import { endRun } from "./run";
import { byteAt, Char, readCoordinate, readIndex } from "./text";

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
