// Gaussian splats, and the pass that blends them.
//
// A splat is in its file's own space. View space is (X, Y, Z): Z is the distance in front of the camera, and X/W and Y/W
// count samples to the right and downwards from the middle of the picture, where W is Z, or 1 in an orthographic view.
import { address, array, float, floats, int, ints, record, recordAfter, space, vec3, vec4 } from "./declare.js";
import { Cuts } from "./geometry.js";
import { PointPass } from "./points.js";

/** A splat's id is the number of its cluster among those of all instances, shifted by this, plus its own within it. */
export const SPLAT_BITS = 7;

/** The 16-bit number that stands for 1 in a splat's colour. */
export const SPLAT_COLOR_ONE = 4096;

export const Splat = record({
  center: vec3,
  opacity: float,
  /** xx, xy, xz, yy, yz and zz. */
  covariance: floats(6),
  /** Two signed 16-bit numbers each, the first in the low half. Colours are sRGB, from the constant harmonic alone. */
  redAndGreen: int,
  /** The second is the coefficient that 127 stands for among this splat's harmonics. */
  blueAndScale: int,
});

/** The coefficients of four harmonics, as signed bytes. A splat of degree 1, 2 or 3 has one, two or four of these. */
export const HarmonicGroup = record({ red: int, green: int, blue: int });

/**
 * Consecutive splats that lie near one another. Clusters form a tree, whose leaves hold the model's own splats. Each other
 * cluster holds one splat for every four of its children's, and can be drawn in their place.
 */
export const SplatCluster = record({
  /** The sphere around their centres. */
  center: vec3,
  radius: float,
  /** The greatest standard deviation among them. */
  largest: float,
  count: int,
  /** By their numbers within the model. */
  firstChild: int,
  childCount: int,
});

/** One placing of a model's splats, as this frame sees it. */
export const SplatInstance = record({
  /** The rows of the matrix to view space. */
  toX: vec4,
  toY: vec4,
  toZ: vec4,
  /** In the splats' space: where the camera is, or with w = 0 the direction to it; and the planes that cut them. */
  eye: vec4,
  cuts: Cuts.type,
  /** sRGB from 0 to 1. It takes the place of their hues. */
  tint: vec3,
  isTinted: int,
  /** The most that X, Y and Z change over a distance of 1. */
  stretch: vec3,
  /** The part of `SPLAT_FILTER` that widens a splat without making it fainter, because it was trained that way. */
  dilation: float,
  splats: address,
  /** The `HarmonicGroup` records, and how many each splat has. */
  harmonics: address,
  harmonicGroups: int,
  clusters: address,
  /** Its clusters among those of all instances. The last is the root. */
  firstCluster: int,
  clusterCount: int,
});

/** A thread blends one region of the picture at a time, of at most this many samples. */
export const REGION_WIDTH = 256;
export const REGION_HEIGHT = 128;

/** A small splat is drawn whole, so all round a region there are this many samples that take no light. */
export const REGION_MARGIN = 4;

const plane = floats(REGION_MARGIN + REGION_WIDTH + REGION_MARGIN);

/** One row of a region. */
export const SplatRow = record({
  /** The fraction of light from behind that still reaches the sample. */
  transmittance: plane,
  red: plane,
  green: plane,
  blue: plane,
  /**
   * What the picture already has there: its sort key, the fraction of the pixel that it covers, and once a splat has been
   * drawn behind it, the transmittance in front of it.
   */
  surfaceKey: plane,
  surfaceCoverage: plane,
  surfaceTransmittance: plane,
  /** Only splats with a greater key than this are drawn. */
  leastKey: plane,
  /** That of the last splat to be drawn while the transmittance was over a half. It stands for the depth of them all. */
  middleKey: plane,
});

/** A splat as this frame sees it. It is the same for every region, so threads that both need it may both write it. */
export const ProjectedSplat = record({
  /** Its centre, in samples from the centre of the picture's first; and xx and xy of its covariance on screen. */
  shape: vec4,
  /** yy of that covariance; its alpha at the centre, once filtered; and its colour as in `SplatColors`. */
  rest: vec4,
});

/** The colours of a cluster's splats in this frame: red and green in 16 bits each, and blue as a float. */
export const SplatColors = record({
  redAndGreen: ints(1 << SPLAT_BITS),
  blue: floats(1 << SPLAT_BITS),
  /** The harmonics in the direction of four of them: two vectors for each group. */
  basis: array(ints(4), 8),
});

/** Splats are blended so many at a time. */
export const SPLAT_BATCH = 64;
const column = floats(SPLAT_BATCH);

export const SplatBatch = record({
  projected: array(ProjectedSplat.type, SPLAT_BATCH),
  /** Its centre, in samples from the centre of the picture's first. */
  x: column,
  y: column,
  /** The inverse of its covariance on screen, as the factors of dx², dx dy and dy², and the value at which it is cut off. */
  conicXX: column,
  conicXY: column,
  conicYY: column,
  cutoff: column,
  opacity: column,
  /** The samples of the region that it reaches. */
  left: column,
  top: column,
  right: column,
  bottom: column,
  red: column,
  green: column,
  blue: column,
  /** If it fits in four by four samples and is not nearly opaque: the address of the first of those, or else 0. */
  block: column,
  /** From its centre to that sample. */
  blockX: column,
  blockY: column,
});

/** A splat or a cluster to be sorted. Its key is its distance past the near plane, which orders as its bits do. */
export const SortEntry = record({ key: float, id: int });
export const SORT_DIGIT_BITS = 11;

/** The memory of one thread. Its lists of `SortEntry` records are as long as the scene needs, so they lie elsewhere. */
export const SplatWorkspace = record({
  /** With room for every leaf cluster. */
  clusters: address,
  /** Each with room for every splat: those whose turn is still to come, and those that are next. */
  waiting: address,
  ready: address,
  colors: SplatColors.type,
  batch: SplatBatch.type,
  digitCounts: space(4 << SORT_DIGIT_BITS),
  rows: array(SplatRow.type, REGION_MARGIN + REGION_HEIGHT + REGION_MARGIN),
});

/** The variance in samples² that is added to each splat on screen, so that none falls between samples. */
export const SPLAT_FILTER = 0.3;

export const SplatPass = recordAfter(PointPass, {
  /** Samples along each side of a pixel. */
  aa: int,
  /** The middle of the whole picture, in samples from the centre of its first. */
  middleX: float,
  middleY: float,
  /** A splat further from the middle than this is shaped as if it were there, or it would be stretched without limit. */
  farthestX: float,
  farthestY: float,
  /** A cluster whose radius is under so many samples is drawn in place of its children. 0 for full detail. */
  coarsest: float,
  /** 1, or 0 in an orthographic view. */
  perspective: float,
  /** For each cluster, the address of its `SplatInstance`. */
  owners: address,
  clusterCount: int,
  /** A `ProjectedSplat` for each id. */
  projected: address,
  /** Left, top, right and bottom of each, in the picture's samples. Threads count `regionsTaken` up. */
  regions: address,
  regionCount: int,
  regionsTaken: int,
  workspaces: address,
  /** Whether there is nothing else in the picture, and no depth is wanted. */
  isAlone: int,
  /** A pixel gets their depth where they let less light than this through. It is negative if no depth is wanted. */
  solidTransmittance: float,
  /** sRGB from 0 to 1, times alpha. */
  background: vec4,
});
