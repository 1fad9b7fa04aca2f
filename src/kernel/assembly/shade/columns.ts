// Samples are shaded in batches, a stage at a time. Each quantity is a column with one entry for each sample,
// and a vector or a colour is three columns in a row. `at` is the byte offset of four samples within a column.
import { add, allX, allY, allZ, dot, inverseLength, mul } from "../lanes";
import { COLUMN, Scratch, scratch } from "../scratch";

/** Rays that wait to be shaded. A rasterized sample is one too: the ray through it, and the triangle that won it. */
export enum Queue {
  id = 0,
  origin = COLUMN,
  /** 1 long. */
  direction = 4 * COLUMN,
  /** How much of the pixel's colour the ray brings. */
  share = 7 * COLUMN,
  /** -> the pixel's sum. */
  sum = 8 * COLUMN,
  /** From the eye to the ray's origin. */
  travelled = 9 * COLUMN,
  bounces = 10 * COLUMN,
  /** For the rays from the eye: the sample's x, and y in the high half. */
  place = 11 * COLUMN,
  /** For the others: how far behind its origin the ray still meets an opaque surface. */
  lookBack = 12 * COLUMN,
  size = 13 * COLUMN,
}

/** What is known about where the rays of a batch land. All of them share an instance and a material. */
export enum Surface {
  /** -> the three vertices. */
  corners = 0,
  /** Barycentric, for each of the three. */
  weights = 3 * COLUMN,
  objectOrigin = 6 * COLUMN,
  objectDirection = 9 * COLUMN,
  position = 12 * COLUMN,
  /** The smooth normal and the triangle's own, both turned to face the ray. */
  normal = 15 * COLUMN,
  facet = 18 * COLUMN,
  isBack = 21 * COLUMN,
  /** Red, green, blue and alpha. */
  color = 22 * COLUMN,
  texel = 26 * COLUMN,
  diffuse = 30 * COLUMN,
  specular = 33 * COLUMN,
  shaded = 36 * COLUMN,
  /** For lighting a fixed point of the triangle instead: its weights, and the way the eye looks at it. */
  cornerWeights = 39 * COLUMN,
  cornerView = 42 * COLUMN,
  shadowOrigin = 45 * COLUMN,
  objectFacet = 48 * COLUMN,
  /** For each of the three corners: x, y, z and the packed normal. */
  vertices = 51 * COLUMN,
  /** Set where the texture is shrunk, and a mask's alpha is the share of it that is not cut out. */
  isCoverage = 63 * COLUMN,
  /** For each light, the share of it that arrives. */
  lit = 64 * COLUMN,
}

/** A batch is at most half a queue, since each of its rays may give rise to two. */
export const BATCH = 128;

export function surface(column: usize): usize {
  return scratch + Scratch.surface + column;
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

export function fillVectors(vectors: usize, value: v128, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) put(vectors + at, allX(value), allY(value), allZ(value));
}

export function normalizeVectors(vectors: usize, bytes: usize): void {
  for (let at = vectors; at < vectors + bytes; at += 16) putNormalized(at, xAt(at), yAt(at), zAt(at));
}

/** Applies a matrix to points or, with w = 0, to directions. */
export function transformVectors(matrix: usize, w: f32, from: usize, to: usize, bytes: usize): void {
  const perX = v128.load(matrix);
  const perY = v128.load(matrix, 16);
  const perZ = v128.load(matrix, 32);
  const offset = mul(v128.load(matrix, 48), f32x4.splat(w));
  for (let at: usize = 0; at < bytes; at += 16) {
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
