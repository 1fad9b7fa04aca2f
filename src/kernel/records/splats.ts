// Gaussian splats, and the pass that blends them over a finished picture.
//
// A splat is in its file's own space. View space is (X, Y, Z): Z is the distance in front of the camera, and X/W and Y/W
// count pixels to the right and downwards from the middle of the picture, where W is Z, or 1 in an orthographic view.
import { address, array, float, floats, int, ints, record, space, vec3, vec4 } from "./declare.js";

/** A splat's id is the number of its cluster among those of all instances, shifted by this, plus its own within it. */
export const SPLAT_BITS = 7;
export const NO_SPLAT = -1;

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

/** Consecutive splats that lie near one another. All but a model's last are full. */
export const SplatCluster = record({
  /** The sphere around their centres. */
  center: vec3,
  radius: float,
  /** The greatest standard deviation among them. */
  largest: float,
  count: int,
});

/** One placing of a model's splats, as this frame sees it. */
export const SplatInstance = record({
  /** The rows of the matrix to view space. */
  toX: vec4,
  toY: vec4,
  toZ: vec4,
  /** In the splats' space: where the camera is, or with w = 0 the direction to it; and the plane of any section. */
  eye: vec4,
  section: vec4,
  /** The most that X, Y and Z change over a distance of 1. */
  stretch: vec3,
  splats: address,
  /** The `HarmonicGroup` records, and how many each splat has. */
  harmonics: address,
  harmonicGroups: int,
  clusters: address,
  firstCluster: int,
});

/** A thread blends one region of the picture at a time, of at most this many pixels. */
export const REGION_WIDTH = 256;
export const REGION_HEIGHT = 128;

/** Pixels are taken four at a time from any column, so the last four may run past a row's end. */
const plane = floats(REGION_WIDTH + 4);

/** One row of a region. */
export const SplatRow = record({
  /** The fraction of light from behind that still reaches the pixel. */
  transmittance: plane,
  red: plane,
  green: plane,
  blue: plane,
  /** What the picture already has there: its sort key, the fraction of the pixel that it covers, and the transmittance in front of it. */
  surfaceKey: plane,
  surfaceCoverage: plane,
  surfaceTransmittance: plane,
  /** The id of the splat that brought the transmittance down to a half. */
  picked: plane,
});

/** Splats are projected, coloured and blended so many at a time. */
export const SPLAT_BATCH = 64;
const column = floats(SPLAT_BATCH);

export const SplatBatch = record({
  /** Its centre, in pixels from the centre of the picture's first. */
  x: column,
  y: column,
  /** The inverse of its covariance on screen, as the factors of dx², dx dy and dy², and the value at which it is cut off. */
  conicXX: column,
  conicXY: column,
  conicYY: column,
  cutoff: column,
  opacity: column,
  /** The pixels of the region that it reaches. */
  left: column,
  top: column,
  right: column,
  bottom: column,
  red: column,
  green: column,
  blue: column,
  /** The addresses of its `Splat` and of its first `HarmonicGroup`. */
  splat: column,
  harmonics: column,
  /** From the camera to it, in its own space, at any length; and how many groups of harmonics it has. */
  directionX: column,
  directionY: column,
  directionZ: column,
  harmonicGroups: column,
});

/** The instances of four splats, side by side: each of the numbers in `SplatInstance`, four times. */
export const InstanceLanes = record({
  instances: ints(4),
  toX: array(vec4, 4),
  toY: array(vec4, 4),
  toZ: array(vec4, 4),
  eye: array(vec4, 4),
  /** Where the records of the splat with id 0 would be. */
  splats: ints(4),
  harmonics: ints(4),
  harmonicGroups: ints(4),
});

/** A splat or a cluster to be sorted. Its key is its distance past the near plane, which orders as its bits do. */
export const SortEntry = record({ key: float, id: int });
export const SORT_DIGIT_BITS = 11;

/** The memory of one thread. Its lists of `SortEntry` records are as long as the scene needs, so they lie elsewhere. */
export const SplatWorkspace = record({
  /** With room for every cluster. */
  clusters: address,
  /** Each with room for every splat: those whose turn is still to come, and those that are next. */
  waiting: address,
  ready: address,
  lanes: InstanceLanes.type,
  batch: SplatBatch.type,
  digitCounts: space(4 << SORT_DIGIT_BITS),
  rows: array(SplatRow.type, REGION_HEIGHT),
});

/** The variance in pixels² that is added to each splat on screen, so that none falls between pixels. */
export const SPLAT_FILTER = 0.3;

export const SplatPass = record({
  /** The middle of the whole picture, in pixels from the centre of its first. */
  middleX: float,
  middleY: float,
  /** A splat further from the middle than this is shaped as if it were there, or it would be stretched without limit. */
  farthestX: float,
  farthestY: float,
  /** 1, or 0 in an orthographic view. */
  perspective: float,
  /** The row of the picture that the canvas starts at. */
  top: int,
  /** For each cluster, the address of its `SplatInstance`. */
  owners: address,
  clusterCount: int,
  /** The most that any instance has. */
  harmonicGroups: int,
  /** Left, top, right and bottom of each, in the picture's pixels. Threads count `regionsTaken` up. */
  regions: address,
  regionCount: int,
  regionsTaken: int,
  workspaces: address,
  /** Whether the picture has surfaces, lines or points that splats may be behind. */
  hasSurfaces: int,
  /** If not 0: gets `SplatRow.picked` for each pixel of the canvas, row after row. */
  picks: address,
  /** sRGB from 0 to 1, times alpha. */
  background: vec4,
});
