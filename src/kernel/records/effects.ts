import { address, array, float, int, mat4, record, recordAfter, vec4 } from "./declare.js";
import { Frame } from "./frame.js";

/** The lines through a texel along which the horizon is searched for, both ways, and the most steps along each. */
export const HORIZON_LINES = 8;
export const HORIZON_STEPS = 8;
/** Rows of the occlusion map in one job. */
export const OCCLUSION_ROWS = 4;

/** A neighbouring texel: how many bytes away its depth is, its distance in texel heights, and how much it counts. */
export const HorizonStep = record({ offset: int, distance: float, nearness: float });
export const HorizonLine = record({ stepCount: int, steps: array(HorizonStep.type, HORIZON_STEPS) });

/** A small map of the whole picture that tells how much of the sky is hidden from each point. */
export const OcclusionMap = recordAfter(Frame, {
  /** From render space to a texel's column and row, and the depth, each times w. */
  toTexels: mat4,
  width: int,
  height: int,
  /** Whether light may pass through any surface. */
  hasGlass: int,
  /** The rows whose occlusion is wanted. */
  firstRow: int,
  endRow: int,
  /** A float for each texel, with an empty margin as wide as the longest step. `stride` is the bytes in a row. */
  depths: address,
  stride: int,
  /** For each texel, its depth again and its occlusion. Rows are twice `stride` apart. */
  texels: address,
  /** How many texels to each side the occlusion is smoothed over. If any, it passes through two buffers like `depths`. */
  smoothing: int,
  rough: address,
  halfSmooth: address,
  /** A point one texel's height nearer has a depth that is greater by `texelSize + texelSpread * depth`. */
  texelSize: float,
  texelSpread: float,
  /** The longest step, in texel heights. */
  radius: float,
  lines: array(HorizonLine.type, HORIZON_LINES),
});

/** How far the outline at a sample looks, in units of its `creaseReach`. */
export const CROWDING_REACH = 5;

export const Outline = recordAfter(OcclusionMap, {
  /** sRGB levels and alpha, from 0 to 255, of the line between the model and the background. */
  rimColor: vec4,
  /** In samples: that line's width, and how far a line reaches to each side of a crease. */
  rimWidth: int,
  creaseReach: int,
  /** From 0 to 1. */
  creaseStrength: float,
});
