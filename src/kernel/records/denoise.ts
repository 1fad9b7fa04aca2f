// What the denoiser is told about each pixel, and where it works.
import { address, floats, int, record, recordAfter } from "./declare.js";
import { Physical } from "./physical.js";

/** Sums over a pixel's paths. Behind a mirror or clear glass, they describe the first surface that is neither. */
export const Guides = record({
  /** Red, green and blue; and the noisy light squared over albedo, summed over the three, which gives the variance. */
  albedo: floats(4),
  /** The normal, and the distance from the eye. */
  shape: floats(4),
  /**
   * The part of the light that has come straight from point, spot and directional lights to the first surface. No random
   * choice goes into it, so it is not filtered, and the edges of spots and of shadows stay sharp. The rest is *noisy*.
   */
  exactLight: floats(4),
});

/** What one path has gathered. It is added to its pixel when it has ended. */
export const PathResult = record({
  /** The noisy light, and coverage. */
  light: floats(4),
  exactLight: floats(4),
  albedo: floats(4),
  shape: floats(4),
  /** The addresses of its pixel's sums and guides. */
  pixel: address,
  guides: address,
});

/** The filter's taps are 1, 2, 4 and then 8 pixels apart, and there are two on each side. */
export const FILTER_LEVELS = 4;
/** Empty pixels on each side of a row, for the widest taps to land on. */
export const FILTER_BORDER = 16;

/** A row of the denoiser's picture is a row of floats for each of these. */
export enum FilterPlane {
  /** Light over albedo in red, green and blue, and its variance. Each level reads one set of four and writes the other. */
  light = 0,
  otherLight = 4,
  albedo = 8,
  normal = 11,
  depth = 14,
  /** How much the depth changes from one pixel to the next. */
  slope = 15,
  /** 1 where any path has met a surface. */
  isCovered = 16,
  count = 17,
}

export const Denoiser = recordAfter(Physical, {
  /** A copy of some rows of a film. */
  sums: address,
  guides: address,
  samples: address,
  rows: int,
  planes: address,
  planeBytes: int,
  /** The row that job number 0 takes, and the one that is the canvas's first. */
  firstRow: int,
  canvasRow: int,
  level: int,
});
