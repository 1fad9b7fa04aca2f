// A sample that shows a flat mirror is marked with a key, and waits for the pass that has that key.

import { bottomOf, flagsOf, leftOf, nodeOf, rightOf, sampleOffset, tileArea, tileIndex, topOf } from "../frame";
import { splat, splatAt } from "../lanes";
import { Frame, MaterialFlag, Node, TILE_HEIGHT, TILE_WIDTH } from "../layout";
import { filmTile } from "./places";
import { addUnderlay, underlayAt } from "./underlay";

/** A bit for each mirror that the tile's samples have been left to. */
let mirrorsSeen = 0;

/** The number of the flat mirror that a triangle is part of, or -1. */
export function mirrorOf(id: i32): i32 {
  const node = nodeOf(id);
  return flagsOf(load<usize>(node, Node.material)) & MaterialFlag.reflective ? load<i32>(node, Node.mirror) : -1;
}

/** Marks a sample that shows a triangle, if that is a mirror which will have a pass. Returns whether it is. */
export function leaveToMirrorPass(id: i32, offset: usize, weight: f32): bool {
  const mirror = mirrorOf(id);
  if (mirror < 0 || !load<bool>(Frame.givesMirrorsPasses)) return false;
  store<i32>(load<usize>(Frame.mirrorKeys) + offset, load<i32>(Frame.childKey) + mirror);
  store<f32>(load<usize>(Frame.mirrorWeights) + offset, weight);
  mirrorsSeen |= 1 << mirror;
  return true;
}

export function noteMirrorsSeen(column: i32, row: i32): void {
  store<i32>(load<usize>(Frame.tileMirrors) + 4 * tileIndex(column, row), mirrorsSeen);
  mirrorsSeen = 0;
}

/** Marks the samples that show a flat mirror, without shading any. */
export function markMirrors(column: i32, row: i32): void {
  const area = tileArea(column, row);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    for (let x = leftOf(area); x < rightOf(area); x++) {
      const offset = sampleOffset(x, y);
      const depth = load<f32>(load<usize>(Frame.depths) + offset);
      if (depth > 0 && depth < Infinity) leaveToMirrorPass(load<i32>(load<usize>(Frame.ids) + offset), offset, 1);
    }
  }
  noteMirrorsSeen(column, row);
}

function isInThisMirror(x: i32, y: i32): bool {
  return load<i32>(load<usize>(Frame.mirrorKeys) + sampleOffset(x, y)) === load<i32>(Frame.passKey);
}

/** Which of four samples wait for the mirror pass being drawn. */
export function awaitsThisMirror(offset: usize): v128 {
  return i32x4.eq(v128.load(load<usize>(Frame.mirrorKeys) + offset), splatAt(Frame.passKey));
}

/** Before a mirror pass: samples outside the mirror become infinitely near, so that nothing is drawn on them. */
export function maskTile(column: i32, row: i32): void {
  const area = tileArea(column, row);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    for (let x = leftOf(area); x < rightOf(area); x += 4) {
      v128.store(
        load<usize>(Frame.depths) + sampleOffset(x, y),
        v128.andnot(splat(Infinity), awaitsThisMirror(sampleOffset(x, y))),
      );
    }
  }
}

/** Adds the underlay to the samples that wait for this mirror, and leaves them the weight that gets past it. */
export function reflectUnderlay(column: i32, row: i32): void {
  const area = tileArea(column, row);
  const aa = load<i32>(Frame.aa);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    for (let x = leftOf(area); x < rightOf(area); x++) {
      if (!isInThisMirror(x, y)) continue;
      const weight = load<usize>(Frame.mirrorWeights) + sampleOffset(x, y);
      const sum = filmTile(column, row) + 16 * (((y / aa) % TILE_HEIGHT) * TILE_WIDTH + ((x / aa) % TILE_WIDTH));
      store<f32>(weight, load<f32>(weight) * addUnderlay(underlayAt(0, x, y), sum, splatAt(weight)));
    }
  }
}

/** Copies the underlay's pixels that are in this mirror to the underlay that its reflected rays will meet. */
export function keepUnderlay(column: i32, row: i32): void {
  const area = tileArea(column, row);
  const toDepth = load<usize>(Frame.toUnderlayDepths);
  for (let y = topOf(area); y < bottomOf(area); y++) {
    for (let x = leftOf(area); x < rightOf(area); x++) {
      if (!isInThisMirror(x, y)) continue;
      const from = underlayAt(0, x, y);
      const to = underlayAt(load<i32>(Frame.bounces), x, y);
      store<u32>(to, load<u32>(from));
      store<f32>(to + toDepth, load<f32>(from + toDepth));
    }
  }
}
