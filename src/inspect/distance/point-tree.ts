// A k-d tree, for the nearest of many points. Beside its box, each node has a flat cylinder round its points. Seen from
// afar, a tilted surface has hundreds of boxes whose corners are nearer than any point, but few such cylinders.
import { sharedNumbers } from "../shared-memory.js";
import { fitPlane } from "./plane-fit.js";

/** Plain data in shared memory, so that threads need no copies. */
export interface PointTree {
  /** x, y and z of each, with neighbours together. */
  readonly points: Float64Array;
  /** `Bound.size` numbers for each node. */
  readonly bounds: Float64Array;
  /** Two for each node: a leaf's first point and its count, or else the first of its two children and 0. */
  readonly links: Uint32Array;
}

/** The cylinder's axis goes through the box's centre, and its middle is `level` along the normal from there. */
enum Bound {
  center = 0,
  halfSize = 3,
  normal = 6,
  level = 9,
  halfThickness = 10,
  radius = 11,
  size = 12,
}

/** Three sides can each be halved about 1,200 times, from the greatest coordinate to the least double. */
const DEEPEST = 4096;
const LEAF_POINTS = 32;
/** A node's plane is fitted to so many of its points. */
const FITTED = 12;
/** Nodes are made in chunks of so many, since their number is not known beforehand. */
const CHUNK = 4096;

/** Reorders `points`, of which there is at least one. Each node is halved across the middle of its longest side. */
export function buildPointTree(points: Float64Array): PointTree {
  const chunks: Float64Array[] = [];
  const links = [0, points.length / 3];
  const waiting = [0];
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    while (chunks.length * CHUNK <= node) chunks.push(new Float64Array(CHUNK * Bound.size));
    const [chunk, at] = [chunks[Math.floor(node / CHUNK)], (node % CHUNK) * Bound.size];
    const [first, count] = [links[2 * node], links[2 * node + 1]];
    writeBounds(points, first, count, chunk, at);
    if (count <= LEAF_POINTS) continue;
    const sideOf = (axis: number): number => chunk[at + Bound.halfSize + axis];
    const axis = sideOf(0) >= Math.max(sideOf(1), sideOf(2)) ? 0 : sideOf(1) >= sideOf(2) ? 1 : 2;
    const below = partition(points, first, count, axis, chunk[at + Bound.center + axis]);
    // If none is below the middle, they are all at one place, and one can stand for them.
    links[2 * node + 1] = below === 0 ? 1 : 0;
    if (below === 0) continue;
    const child = links.length / 2;
    links[2 * node] = child;
    links.push(first, below, first + below, count - below);
    waiting.push(child + 1, child);
  }
  const bounds = sharedNumbers((links.length / 2) * Bound.size);
  for (const [at, chunk] of chunks.entries()) {
    bounds.set(chunk.subarray(0, bounds.length - at * chunk.length), at * chunk.length);
  }
  // Not `withSharedArrays`: once any buffer is detached, V8 checks every typed array for that, which slows searching.
  const shared = new Uint32Array(new SharedArrayBuffer(4 * links.length));
  shared.set(links);
  return { points, bounds, links: shared };
}

const fitted = new Uint32Array(FITTED);

function writeBounds(points: Float64Array, first: number, count: number, bounds: Float64Array, node: number): void {
  const some = Math.min(count, FITTED);
  for (let at = 0; at < some; at++) fitted[at] = first + Math.floor((at * count) / some);
  const [nx, ny, nz] = fitPlane(points, fitted, some).normal;
  const end = 3 * (first + count);
  let [minX, minY, minZ, maxX, maxY, maxZ] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (let at = 3 * first; at < end; at += 3) {
    if (points[at] < minX) minX = points[at];
    if (points[at] > maxX) maxX = points[at];
    if (points[at + 1] < minY) minY = points[at + 1];
    if (points[at + 1] > maxY) maxY = points[at + 1];
    if (points[at + 2] < minZ) minZ = points[at + 2];
    if (points[at + 2] > maxZ) maxZ = points[at + 2];
  }
  const [cx, cy, cz] = [(minX + maxX) / 2, (minY + maxY) / 2, (minZ + maxZ) / 2];
  let [low, high, reach] = [Infinity, -Infinity, 0];
  for (let at = 3 * first; at < end; at += 3) {
    const x = points[at] - cx;
    const y = points[at + 1] - cy;
    const z = points[at + 2] - cz;
    const height = x * nx + y * ny + z * nz;
    const squared = x * x + y * y + z * z - height * height;
    if (height < low) low = height;
    if (height > high) high = height;
    if (squared > reach) reach = squared;
  }
  const halfSize = [maxX - cx, maxY - cy, maxZ - cz];
  bounds.set([cx, cy, cz, ...halfSize, nx, ny, nz, (low + high) / 2, (high - low) / 2, Math.sqrt(reach)], node);
}

/** Moves the points that are below `middle` to the front, and counts them. It swaps every point, to spare a branch. */
function partition(points: Float64Array, first: number, count: number, axis: number, middle: number): number {
  let front = 3 * first;
  for (let at = front, end = 3 * (first + count); at < end; at += 3) {
    const step = 3 * Number(points[at + axis] < middle);
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    points[at] = points[front];
    points[at + 1] = points[front + 1];
    points[at + 2] = points[front + 2];
    points[front] = x;
    points[front + 1] = y;
    points[front + 2] = z;
    front += step;
  }
  return front / 3 - first;
}

/** Each search starts from the last one's answer, so neighbours are quick. */
export class NearestPoint {
  /** What the last search found. */
  point = 0;
  /** Nodes that are yet to be opened, the nearest last, and their squared distances. */
  readonly #waiting = new Uint32Array(DEEPEST);
  readonly #gaps = new Float64Array(DEEPEST);

  constructor(readonly tree: PointTree) {}

  /**
   * The distance from the point at `at` in a flat list. With `skipped`, the points that have a 1 there do not count.
   * It is one function because V8 would not inline its parts, and would allocate each number that they return.
   */
  search(list: Float64Array, at: number, skipped?: Uint8Array): number {
    const { points, bounds, links } = this.tree;
    const waiting = this.#waiting;
    const gaps = this.#gaps;
    const x = list[at];
    const y = list[at + 1];
    const z = list[at + 2];
    let nearest = this.point;
    let least =
      (points[3 * nearest] - x) ** 2 + (points[3 * nearest + 1] - y) ** 2 + (points[3 * nearest + 2] - z) ** 2;
    if (skipped?.[nearest]) least = Infinity;
    waiting[0] = gaps[0] = 0;
    for (let depth = 1; depth > 0; ) {
      if (gaps[--depth] >= least) continue;
      const link = links[2 * waiting[depth]];
      const count = links[2 * waiting[depth] + 1];
      for (let point = link; point < link + count; point++) {
        const u = points[3 * point] - x;
        const v = points[3 * point + 1] - y;
        const w = points[3 * point + 2] - z;
        const squared = u * u + v * v + w * w;
        if (squared >= least || skipped?.[point]) continue;
        least = squared;
        nearest = point;
      }
      if (count > 0) continue;
      const first = depth;
      for (let child = link; child < link + 2; child++) {
        const node = child * Bound.size;
        const u = x - bounds[node + Bound.center];
        const v = y - bounds[node + Bound.center + 1];
        const w = z - bounds[node + Bound.center + 2];
        // A number plus its magnitude is twice its positive part, with no branch.
        const pastX = Math.abs(u) - bounds[node + Bound.halfSize];
        const pastY = Math.abs(v) - bounds[node + Bound.halfSize + 1];
        const pastZ = Math.abs(w) - bounds[node + Bound.halfSize + 2];
        const toBox =
          (pastX * (pastX + Math.abs(pastX)) + pastY * (pastY + Math.abs(pastY)) + pastZ * (pastZ + Math.abs(pastZ))) /
          2;
        if (toBox >= least) continue;
        const height =
          u * bounds[node + Bound.normal] + v * bounds[node + Bound.normal + 1] + w * bounds[node + Bound.normal + 2];
        const along = Math.abs(height - bounds[node + Bound.level]) - bounds[node + Bound.halfThickness];
        const across = Math.sqrt(Math.abs(u * u + v * v + w * w - height * height)) - bounds[node + Bound.radius];
        const toCylinder = (along * (along + Math.abs(along)) + across * (across + Math.abs(across))) / 2;
        if (toCylinder >= least) continue;
        waiting[depth] = child;
        gaps[depth++] = (toBox + toCylinder + Math.abs(toBox - toCylinder)) / 2;
      }
      if (depth === first + 2 && gaps[first] < gaps[first + 1]) {
        const nearer = gaps[first];
        gaps[first] = gaps[first + 1];
        gaps[first + 1] = nearer;
        waiting[first] = link + 1;
        waiting[first + 1] = link;
      }
    }
    this.point = nearest;
    return Math.sqrt(least);
  }
}
