// How a cloud stores its points: in blocks of neighbours, eight bytes for each point's place and size.
import type { Box } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";
import { gather } from "./compact.js";

/** One number for each point. */
export type Column = Uint8Array | Uint16Array | Float32Array;

/** Points as a reader finds them. Only the first `count` of each array are in use, and all those have a place. */
export interface Points {
  readonly count: number;
  /** x, y and z of each. */
  readonly positions: Float64Array;
  /** Three sRGB bytes for each. */
  readonly colors?: Uint8Array;
  readonly properties: ReadonlyMap<string, Column>;
}

/**
 * Each point is two words:
 *
 *     | z, lower 12 bits | x, 20 bits |    | size, 4 bits | z, upper 8 bits | y, 20 bits |
 *
 * An enum, so that hot loops get literals.
 */
export enum Packing {
  axisBits = 20,
  axisMask = (1 << 20) - 1,
  lowerZBits = 12,
  sizeShift = 28,
  largestSize = 15,
}

/** Neighbouring points, in an order in which any number from the start are spread evenly among the rest. */
export interface Block {
  readonly count: number;
  /** Exact. Coordinates count steps from its `min`. */
  readonly box: Box;
  readonly step: number;
  readonly words: Uint32Array;
  /**
   * The distance between neighbours for points of size 0. Each size is half an octave more than the last. It is infinite
   * for points that are too few to have neighbours.
   */
  readonly leastSpacing: number;
  readonly greatestSpacing: number;
  /** The root of the mean area that a point stands for. */
  readonly meanSpacing: number;
  readonly colors?: Uint8Array;
  readonly properties: ReadonlyMap<string, Column>;
}

/** Rounding to a step can carry a point just past its block's exact box, so it is held within that. */
export function pointOf({ words, box: { min, max }, step }: Block, index: number): Vec3 {
  const [low, high] = [words[2 * index], words[2 * index + 1]];
  return [
    Math.min(max[0], min[0] + step * (low & Packing.axisMask)),
    Math.min(max[1], min[1] + step * (high & Packing.axisMask)),
    Math.min(max[2], min[2] + step * zOf(low, high)),
  ];
}

/** The first points of a block. Their colours and properties are the block's own arrays. */
export function unpackPoints(block: Block, count = block.count): Points {
  const positions = new Float64Array(3 * count);
  for (let point = 0; point < count; point++) positions.set(pointOf(block, point), 3 * point);
  return { count, positions, colors: block.colors, properties: block.properties };
}

export const zOf = (low: number, high: number): number =>
  (low >>> Packing.axisBits) | (((high >>> Packing.axisBits) << Packing.lowerZBits) & Packing.axisMask);

/** Makes a column of the same kind. */
export const columnLike = (column: Column, length: number): Column =>
  new (column.constructor as new (length: number) => Column)(length);

/** A copy of the points that pass a test. */
export function selectPoints(points: Points, isKept: (point: number) => boolean): Points {
  const kept = new Uint32Array(points.count);
  let count = 0;
  for (let point = 0; point < points.count; point++) if (isKept(point)) kept[count++] = point;
  return pointsAt(points, kept.subarray(0, count));
}

/** A copy of the points with these indices. */
export function pointsAt({ positions, colors, properties }: Points, indices: Uint32Array): Points {
  return {
    count: indices.length,
    positions: gather(positions, 3, indices),
    colors: colors && gather(colors, 3, indices),
    properties: new Map([...properties].map(([name, values]) => [name, gather(values, 1, indices)])),
  };
}

/** The points from one index to before another, in the same memory. */
export function slicePoints({ positions, colors, properties }: Points, first: number, end: number): Points {
  return {
    count: end - first,
    positions: positions.subarray(3 * first, 3 * end),
    colors: colors?.subarray(3 * first, 3 * end),
    properties: new Map([...properties].map(([name, values]) => [name, values.subarray(first, end)])),
  };
}
