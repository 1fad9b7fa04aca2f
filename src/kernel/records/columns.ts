// Samples are shaded in batches, a stage at a time. Each quantity is a column with four bytes for each sample,
// and a vector or a colour is three columns in a row.
import { MAX_LIGHTS } from "../constants.js";
import { array, record, space } from "./declare.js";

export const QUEUE_LENGTH = 256;
/** A batch is at most half a queue, since each of its rays may give rise to two. */
export const BATCH = QUEUE_LENGTH / 2;
/** In bytes. The odd size keeps columns out of each other's cache sets, and has room for a last, partial vector. */
export const COLUMN = 4 * QUEUE_LENGTH + 64;

const columns = (count: number) => space(count * COLUMN);
const scalar = columns(1);
const vector = columns(3);
const rgba = columns(4);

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
  /** For the rays from the eye: the sample's x, and y in the high half. */
  place: scalar,
  /** For the others: how far behind its origin the ray still meets an opaque surface. */
  lookBack: scalar,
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
  diffuse: vector,
  specular: vector,
  shaded: vector,
  /** For lighting a fixed point of the triangle instead: its weights, and the way the eye looks at it. */
  cornerWeights: vector,
  cornerView: vector,
  shadowOrigin: vector,
  /** For each light, the fraction of it that arrives. */
  lit: columns(MAX_LIGHTS),
});
