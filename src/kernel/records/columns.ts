import { MAX_LIGHTS } from "../constants.js";
import { columns, QUEUE_LENGTH, rgba, scalar, vector } from "./column-types.js";
import { array, record } from "./declare.js";

export { COLUMN, QUEUE_LENGTH } from "./column-types.js";

/** A batch is at most half a queue, since each of its rays may give rise to two. */
export const BATCH = QUEUE_LENGTH / 2;

export const NO_PLACE = -1;

/** Rays that wait to be shaded. A rasterized sample is one too: the ray through it, and the triangle that won it. */
export const Queue = record({
  id: scalar,
  origin: vector,
  /** 1 long. */
  direction: vector,
  /** The fraction of its pixel that the ray stands for. */
  weight: scalar,
  /** The address of its pixel on the film. */
  pixel: scalar,
  /** From the eye to the ray's origin. */
  travelled: scalar,
  /** How often it has been mirrored, and how often refracted. */
  bounces: scalar,
  bends: scalar,
  /** Its sample's x, and y in the high half; or `NO_PLACE` once it has turned to where no underlay is. */
  place: scalar,
  /** Which underlay it may meet: the number of flat mirrors that it has left. Its bits are flipped once it has met that. */
  underlay: scalar,
  /** For those that are not from the eye: how far behind its origin the ray still meets an opaque surface. */
  lookBack: scalar,

  // The rest are for the physically based modes, in which `weight` counts only towards the pixel's coverage.

  /** The fraction of the light along the ray that reaches its pixel, in red, green and blue. */
  throughput: vector,
  /** That of the last glass that it passed, which blurs the sky behind. For a path, its blur: see paths/blur.ts. */
  roughness: scalar,
  /** The density with which a path chose this direction, and how far it has gone since. */
  pdf: scalar,
  sinceBounce: scalar,
  /** What a path's random numbers follow from: see paths/random.ts. */
  seed: scalar,
  sequence: scalar,
  /** Whether a path has met nothing yet but mirrors and clear glass, so that its next surface guides the denoiser. */
  isGuiding: scalar,
});

/** A triangle's corner. */
export const Corner = record({ position: vector, packedNormal: scalar });

/** What is known about where the rays of a run land. All of them have the same instance and material. */
export const Hit = record({
  /** The address of its cluster's first vertex, and its triangle's three vertex numbers. */
  clusterVertices: scalar,
  triangle: scalar,
  /** The addresses of the three vertices. */
  vertices: vector,
  corners: array(Corner.type, 3),
  /** Barycentric, for each of the three. */
  weights: vector,
  objectOrigin: vector,
  objectDirection: vector,
  objectFacet: vector,
  position: vector,
  /** The smooth normal and the triangle's own, both turned to face the ray. */
  normal: vector,
  facet: vector,
  isBack: scalar,
  color: rgba,
  /** The last texture look-up, and whether it read only levels below the full size. */
  texel: rgba,
  isShrunk: scalar,
  /** Set where a mask's alpha is the fraction of a shrunk texture that is not cut out. */
  isCoverage: scalar,
  /** The light that the colour multiplies, and that which it does not, where they are kept apart. */
  diffuse: vector,
  specular: vector,
  shaded: vector,
  /** Four numbers that the direct way has blended across a triangle. */
  blended: rgba,
  /** For lighting a fixed point of the triangle instead: its weights, and the way the eye looks at it. */
  cornerWeights: vector,
  cornerView: vector,
  shadowOrigin: vector,
  /** For each light, the fraction of it that arrives. */
  lit: columns(MAX_LIGHTS),
});
