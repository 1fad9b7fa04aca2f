// The memory that each thread has to itself. Globals belong to one instance of the module, and so to one thread.
import { TILE_SUM_BYTES } from "../layout";

export let scratch: usize = 0;

export function useScratch(address: usize): void {
  scratch = address;
}

const CLUSTER_VERTICES = 256 + 4;

/** A column holds one float for each sample of a batch. The odd size keeps columns out of each other's cache sets. */
export const QUEUE_LENGTH = 256;
export const COLUMN = 4 * QUEUE_LENGTH + 64;
const SURFACE_COLUMNS = 96;

export enum Scratch {
  /** For each vertex of a cluster: snapped x and y, and depth. */
  screenVertices = 0,
  /** For each vertex: the low bits of the first sample column and row at or after it, in a byte. */
  cells = screenVertices + 16 * CLUSTER_VERTICES,
  clipVertices = cells + 512,
  outcodes = clipVertices + 16 * CLUSTER_VERTICES,
  strokeColors = outcodes + 4 * CLUSTER_VERTICES,
  /** The triangles that are worth setting up. */
  candidates = strokeColors + 16 * CLUSTER_VERTICES,
  fillList = candidates + 1024,
  setups = fillList + 1024,
  polygons = setups + 16384,
  bvhStacks = polygons + 1024,
  bvhBins = bvhStacks + 4096,
  bvhRanges = bvhBins + 1024,
  tileSums = bvhRanges + 4096,
  beam = tileSums + TILE_SUM_BYTES,
  /** Up to four vectors, stored for a moment so that a lane can be read by a variable index. */
  lanes = beam + 64,
  /** Where results go that nobody reads. */
  discard = lanes + 64,
  surface = discard + 16,
  queues = surface + SURFACE_COLUMNS * COLUMN,
}
