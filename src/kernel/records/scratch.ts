import { FILM_TILE_BYTES, TRIANGLE_BITS } from "../constants.js";
import { BvhScratch } from "./bvh.js";
import { Hit, QUEUE_LENGTH, Queue } from "./columns.js";
import { array, floats, ints, record, space } from "./declare.js";
import { PathResult } from "./denoise.js";
import { DirectScratch } from "./direct.js";
import { Bsdf } from "./physical.js";

/** With room for a last, partial group of four. */
const CLUSTER_VERTICES = 256 + 4;
const CLUSTER_TRIANGLES = (1 << TRIANGLE_BITS) + 16;

/** An edge function of four triangles: its value at the first sample of each one's box, and its steps from there. */
export const Edge = record({ first: ints(4), right: ints(4), down: ints(4) });

/** Four small triangles side by side, ready to be filled. Each edge is named for the corner that it faces. */
export const Setup = record({
  edgeA: Edge.type,
  edgeB: Edge.type,
  edgeC: Edge.type,
  depthAtA: floats(4),
  towardsB: floats(4),
  towardsC: floats(4),
  id: ints(4),
  /** The box: where it starts in the sample buffers, and its size. */
  offset: ints(4),
  width: ints(4),
  height: ints(4),
  /** Which of the four need filling from this record, and which are too large for it. */
  isWanted: ints(4),
  isLarge: ints(4),
});

/** The samples of a cluster's triangles that cover only one. */
export const Specks = record({
  offsets: space(4 * CLUSTER_TRIANGLES),
  depths: space(4 * CLUSTER_TRIANGLES),
  ids: space(4 * CLUSTER_TRIANGLES),
});

export const POLYGON_BYTES = 512;
/** One for the rays from the eye, and one for each time that their number has outgrown a batch. */
export const QUEUE_COUNT = 32;

/** The memory that each thread has to itself. */
export const Scratch = record(
  {
    /** For each vertex of a cluster: snapped x and y, and depth. */
    screenVertices: space(16 * CLUSTER_VERTICES),
    /** For each vertex: the low bits of the first sample column and row at or after it, in a byte. */
    cells: space(CLUSTER_VERTICES + 16),
    clipVertices: space(16 * CLUSTER_VERTICES),
    outcodes: space(4 * CLUSTER_VERTICES),
    strokeColors: space(16 * CLUSTER_VERTICES),
    /** The triangles that are worth setting up, and the set-up lanes that are worth filling. */
    candidates: space(4 * CLUSTER_TRIANGLES),
    fillList: space(4 * CLUSTER_TRIANGLES),
    setups: array(Setup.type, CLUSTER_TRIANGLES / 4),
    specks: Specks.type,
    /** A triangle being clipped, before and after one plane. */
    polygons: space(2 * POLYGON_BYTES),
    bvh: BvhScratch.type,
    /** For each column of samples in a row of a tile's pixels, how many are on a silhouette and on a crease. */
    rims: space(512),
    creases: space(512),
    filmTile: space(FILM_TILE_BYTES),
    /** Up to four vectors, stored for a moment so that a lane can be read by a variable index. */
    lanes: space(64),
    /** Where results go that nobody reads. */
    discard: space(16),
    hit: Hit.type,
    direct: DirectScratch.type,
    bsdf: Bsdf.type,
    pathBuckets: space(256),
    pathResults: array(PathResult.type, QUEUE_LENGTH),
    queues: array(Queue.type, QUEUE_COUNT),
  },
  { within: 2 ** 21 },
);

export const SCRATCH_BYTES = Scratch.size;
