// Loads and stores for columns (see records/columns.ts). In every stage, `count` is the number of samples, and `at` is
// the byte offset within a column of the four that are being worked on.

import { laneOffsets } from "../compact";
import { add, allX, allY, allZ, choose, crossTerm, dot, inverseLength, mul } from "../lanes";
import { COLUMN, Queue, Scratch } from "../layout";
import { scratch } from "../scratch";

/** The address of a column of `Hit`. */
export function hits(column: usize): usize {
  return scratch + Scratch.hit + column;
}

export function queueAt(level: i32): usize {
  return scratch + Scratch.queues + level * Queue.size;
}

export function xAt(vector: usize): v128 {
  return v128.load(vector);
}

export function yAt(vector: usize): v128 {
  return v128.load(vector, COLUMN);
}

export function zAt(vector: usize): v128 {
  return v128.load(vector, 2 * COLUMN);
}

export function put(vector: usize, x: v128, y: v128, z: v128): void {
  v128.store(vector, z, 2 * COLUMN);
  v128.store(vector, y, COLUMN);
  v128.store(vector, x);
}

export function putScaled(vector: usize, x: v128, y: v128, z: v128, factor: v128): void {
  put(vector, mul(x, factor), mul(y, factor), mul(z, factor));
}

/** to = from * factor */
export function putTimes(to: usize, from: usize, factor: v128): void {
  putScaled(to, xAt(from), yAt(from), zAt(from), factor);
}

/** Replaces `to` by x, y and z where a condition holds. */
export function putWhere(to: usize, where: v128, x: v128, y: v128, z: v128): void {
  put(to, choose(where, x, xAt(to)), choose(where, y, yAt(to)), choose(where, z, zAt(to)));
}

/** to = (a x b) * factor */
export function putCross(to: usize, a: usize, b: usize, factor: v128): void {
  const x = crossTerm(yAt(a), zAt(b), zAt(a), yAt(b));
  putScaled(to, x, crossTerm(zAt(a), xAt(b), xAt(a), zAt(b)), crossTerm(xAt(a), yAt(b), yAt(a), xAt(b)), factor);
}

export function putNormalized(vector: usize, x: v128, y: v128, z: v128): void {
  putScaled(vector, x, y, z, inverseLength(x, y, z));
}

export function dotAt(vector: usize, x: v128, y: v128, z: v128): v128 {
  return dot(xAt(vector), yAt(vector), zAt(vector), x, y, z);
}

/** One sample's vector, across the lanes. */
export function vectorAt(vector: usize): v128 {
  return f32x4(load<f32>(vector), load<f32>(vector, COLUMN), load<f32>(vector, 2 * COLUMN), 0);
}

export function storeVector(vector: usize, value: v128): void {
  v128.store32_lane(vector, value, 0);
  v128.store32_lane(vector, value, 1, COLUMN);
  v128.store32_lane(vector, value, 2, 2 * COLUMN);
}

export function fillVectors(vectors: usize, value: v128, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) put(vectors + at, allX(value), allY(value), allZ(value));
}

export function normalizeVectors(vectors: usize, count: usize): void {
  for (let at = vectors; at < vectors + 4 * count; at += 16) putNormalized(at, xAt(at), yAt(at), zAt(at));
}

/** Applies a matrix to points or, with w = 0, to directions. */
export function transformVectors(matrix: usize, w: f32, from: usize, to: usize, count: usize): void {
  const perX = v128.load(matrix);
  const perY = v128.load(matrix, 16);
  const perZ = v128.load(matrix, 32);
  const offset = mul(v128.load(matrix, 48), f32x4.splat(w));
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const z = zAt(from + at);
    const y = yAt(from + at);
    const x = xAt(from + at);
    put(
      to + at,
      add(dot(allX(perX), allX(perY), allX(perZ), x, y, z), allX(offset)),
      add(dot(allY(perX), allY(perY), allY(perZ), x, y, z), allY(offset)),
      add(dot(allZ(perX), allZ(perY), allZ(perZ), x, y, z), allZ(offset)),
    );
  }
}

/** Copies the first `count` samples of each column of a record that is `size` bytes long. */
export function copyColumns(from: usize, to: usize, size: usize, count: usize): void {
  for (let column: usize = 0; column < size; column += COLUMN) {
    for (let at = column; at < column + 4 * count; at += 16) v128.store(to + at, v128.load(from + at));
  }
}

export function fillColumn(column: usize, value: v128, count: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) v128.store(column + at, value);
}

/** Which of the four samples at `at` are among the first `count`. */
export function isUsed(at: usize, count: usize): v128 {
  return i32x4.lt_s(laneOffsets(), i32x4.splat(i32(4 * count - at)));
}
