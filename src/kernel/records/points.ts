import { RAMP_STEPS } from "../constants.js";
import { address, array, float, int, record, recordAfter, vec4 } from "./declare.js";
import { Outline } from "./effects.js";
import { Cuts } from "./geometry.js";

/** The layout of a point's two words; see `mesh/cloud-block.ts`. */
export const POINT_BYTES = 8;
export const POINT_AXIS_BITS = 20;
export const POINT_SIZE_SHIFT = 28;

/**
 * What a cloud's pass leaves at each sample. Read as one 64-bit number, the nearest point is the greatest, so threads
 * can draw in any order. The colour is three sRGB bytes, and above them the point's radius in samples.
 */
export const PointSample = record({ color: int, depth: float });

/** What a run's colours come from. */
export enum PointColors {
  plain,
  own,
  height,
  bytes,
  shorts,
  floats,
}

/** The first points of one block. Each vector is a linear function of a point's x, y and z in steps, and 1. */
export const PointRun = record({
  /** Divided by `toW`, these give its column and row among the whole picture's samples, and its depth. */
  toColumn: vec4,
  toRow: vec4,
  toDepth: vec4,
  toW: vec4,
  /** Its place along the ramp. */
  toHeight: vec4,
  words: address,
  count: int,
  /** In samples across, for a point of size 0 where w is 1; and the most for any size. */
  radius: float,
  largestRadius: float,
  /** In samples across, wherever the point is. */
  radiusLimit: float,
  /** `PointColors`, and the colours or values. */
  coloring: int,
  colors: address,
  plainColor: int,
  /** In steps, as those vectors are. */
  cuts: Cuts.type,
});

/** The pass that draws clouds. Its samples are its own, and cover the slice and a margin. */
export const PointPass = recordAfter(Outline, {
  runs: address,
  samples: address,
  columns: int,
  /** The rows of the whole picture that `samples` has. */
  firstRow: int,
  endRow: int,
  /** A sample's width over its height. */
  aspect: float,
  nearestDepth: float,
  farthestDepth: float,
  /** A sample's width nearer is `depth * depthSpread + depthStep` more depth. */
  depthSpread: float,
  depthStep: float,
  /** In samples: eye-dome lighting looks from so near to so far. */
  leastReach: int,
  mostReach: int,
  /** How strong the lighting is, from 0 to 1. */
  shading: float,
  /** A value's place along the ramp is `value * valueScale + valueOffset`. */
  valueScale: float,
  valueOffset: float,
  /** As sRGB bytes. */
  ramp: array(int, RAMP_STEPS + 1),
});
