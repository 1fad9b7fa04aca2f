// What the shaders need beside the kernel's own records. The build writes both out for them, as constants.
import { int, record } from "../kernel/records/declare.js";

/** Rays are traced in groups of so many pixels a side. */
export const GROUP_SIDE = 8;

/** WebGPU allows a dispatch so many groups along each side. */
export const MOST_GROUPS = 65535;

/** Splats are blended in tiles of so many samples a side. */
export const SPLAT_TILE = 16;
/** The size of `Footprint` in shaders/splats/project.wgsl. */
export const FOOTPRINT_BYTES = 48;
/** A list is sorted by a digit at a time, in groups that have one thread for each of a digit's values. */
export const DIGIT_BITS = 8;
export const DIGITS = 1 << DIGIT_BITS;

/** The parameters of one run of a shader. */
export const Dispatch = record({
  /** The pixels to draw: so many rows of the picture, from `firstRow` on. */
  width: int,
  rows: int,
  firstRow: int,
  /** It takes every `parts`th group of pixels, from number `part`, so that each part is a fair sample of the picture. */
  part: int,
  parts: int,

  /** How many threads each pixel has. */
  lanes: int,
  /** Which of the frame's samples of each pixel it takes, and how many the pixels had from earlier frames. */
  firstSample: int,
  endSample: int,
  samplesBefore: int,
  /** 1 for the sums of light alone, or more with the denoiser's guides. */
  sumsPerPixel: int,

  /** The length of a list, which is cut into `blocks` of `blockLength` entries, one for each group of threads. */
  count: int,
  blocks: int,
  blockLength: int,
  /** The lowest bit of the digit that it is being sorted by. */
  shift: int,
});

export type DispatchValues = Parameters<typeof Dispatch.type.write>[2];
