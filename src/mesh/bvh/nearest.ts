import { triangleOf } from "../edges.js";
import type { Bvh } from "./bvh.js";

const MOST_STEPS = 6;

type Filter = (triangle: number) => boolean;

/** Finds the nearest point of a surface. Each search starts from the last one's answer, so neighbours are quick. */
export class Nearest {
  /** What the last search found. */
  triangle = 0;
  /** From the point that `squaredDistanceTo` was last given to the nearest point of its triangle. */
  readonly offset = new Float64Array(3);
  readonly #waiting: number[] = [];
  readonly #gaps: number[] = [];

  /** The half-edge beyond which that point lies, or -1 if it is over the triangle. */
  #exit = -1;

  /** With `around`, as in `Edges`, a search first walks over the surface, which often spares it the bvh. */
  constructor(
    readonly bvh: Bvh,
    readonly around?: Uint32Array,
  ) {}

  /**
   * The distance from the point at `at` in a flat list. The search ends at any triangle within `enough`. A distance that
   * is past `exactWithin` may be too large by up to `slack`, which spares most of the work for a point that is far away.
   */
  search(list: ArrayLike<number>, at: number, enough = 0, exactWithin = Infinity, slack = 0): number {
    const walked = this.walk(list, at, enough);
    if (walked <= enough) return walked;
    return Math.sqrt(this.#descend(list, at, walked * walked, enough, exactWithin, slack, undefined));
  }

  /** The distance to the triangle that a short walk from the last answer ends at, which may not be the nearest. */
  walk(list: ArrayLike<number>, at: number, enough: number): number {
    const { around } = this;
    let least = this.squaredDistanceTo(this.triangle, list, at);
    for (let step = 0; around && step < MOST_STEPS && this.#exit >= 0 && least > enough * enough; step++) {
      const next = triangleOf(around[this.#exit]);
      const squared = this.squaredDistanceTo(next, list, at);
      if (squared > least) break;
      least = squared;
      this.triangle = next;
    }
    return Math.sqrt(least);
  }

  /** As `search`, among the triangles that are `wanted` and nearer than `limit`. Undefined if there is none. */
  searchAmong(wanted: Filter, list: ArrayLike<number>, at: number, enough: number, limit: number): number | undefined {
    const last = wanted(this.triangle) ? this.squaredDistanceTo(this.triangle, list, at) : Infinity;
    const least = this.#descend(list, at, Math.min(last, limit * limit), enough, Infinity, 0, wanted);
    return least < limit * limit ? Math.sqrt(least) : undefined;
  }

  /** Looks for a squared distance that is less than `known`, and returns the least. */
  #descend(
    list: ArrayLike<number>,
    at: number,
    known: number,
    enough: number,
    exactWithin: number,
    slack: number,
    wanted: Filter | undefined,
  ): number {
    const { links, sizes, order } = this.bvh;
    const waiting = this.#waiting;
    const gaps = this.#gaps;
    const x = list[at];
    const y = list[at + 1];
    const z = list[at + 2];
    let least = known;
    let reach = reachFor(least, enough, exactWithin, slack);
    waiting[0] = gaps[0] = 0;
    for (let depth = 1; depth > 0 && reach > 0; ) {
      if (gaps[--depth] >= reach) continue;
      const node = waiting[depth];
      const link = links[node];
      if (sizes[node] === 0) {
        const first = this.#squaredGap(node + 1, x, y, z);
        const second = this.#squaredGap(link, x, y, z);
        const isFirstNearer = first < second;
        waiting[depth] = isFirstNearer ? link : node + 1;
        gaps[depth++] = isFirstNearer ? second : first;
        waiting[depth] = isFirstNearer ? node + 1 : link;
        gaps[depth++] = isFirstNearer ? first : second;
      }
      for (let place = link; place < link + sizes[node]; place++) {
        const squared = this.squaredDistanceTo(order[place], list, at);
        if (!(squared < least) || (wanted && !wanted(order[place]))) continue;
        least = squared;
        reach = reachFor(least, enough, exactWithin, slack);
        this.triangle = order[place];
      }
    }
    return least;
  }

  #squaredGap(node: number, x: number, y: number, z: number): number {
    const { boxes } = this.bvh;
    const at = 6 * node;
    // Twice the gap along each axis, without branches.
    const gapX = Math.abs(boxes[at] - x) + Math.abs(x - boxes[at + 3]) + boxes[at] - boxes[at + 3];
    const gapY = Math.abs(boxes[at + 1] - y) + Math.abs(y - boxes[at + 4]) + boxes[at + 1] - boxes[at + 4];
    const gapZ = Math.abs(boxes[at + 2] - z) + Math.abs(z - boxes[at + 5]) + boxes[at + 2] - boxes[at + 5];
    return (gapX * gapX + gapY * gapY + gapZ * gapZ) / 4;
  }

  /** The nearest point is `a + s * u + t * v`, where u and v are the edges that leave the corner a. */
  squaredDistanceTo(triangle: number, list: ArrayLike<number>, at: number): number {
    const { points, corners } = this.bvh.triangles;
    const a = 3 * corners[3 * triangle];
    const b = 3 * corners[3 * triangle + 1];
    const c = 3 * corners[3 * triangle + 2];
    const ux = points[b] - points[a];
    const uy = points[b + 1] - points[a + 1];
    const uz = points[b + 2] - points[a + 2];
    const vx = points[c] - points[a];
    const vy = points[c + 1] - points[a + 1];
    const vz = points[c + 2] - points[a + 2];
    const x = list[at] - points[a];
    const y = list[at + 1] - points[a + 1];
    const z = list[at + 2] - points[a + 2];
    const uu = ux * ux + uy * uy + uz * uz;
    const uv = ux * vx + uy * vy + uz * vz;
    const vv = vx * vx + vy * vy + vz * vz;
    const alongU = ux * x + uy * y + uz * z;
    const alongV = vx * x + vy * y + vz * z;
    const determinant = uu * vv - uv * uv;
    let s = (vv * alongU - uv * alongV) / determinant;
    let t = (uu * alongV - uv * alongU) / determinant;
    this.#exit = -1;
    if (!(s >= 0 && t >= 0 && s + t <= 1)) {
      this.#exit = 3 * triangle + (t < 0 ? 0 : s < 0 ? 2 : 1);
      // It is on one of the three edges. Each cost is the squared distance, less that to the corner a.
      const ww = uu - 2 * uv + vv;
      const alongW = alongV - alongU + uu - uv;
      const onU = clampedRatio(alongU, uu);
      const onV = clampedRatio(alongV, vv);
      const onW = clampedRatio(alongW, ww);
      const costU = onU * (onU * uu - 2 * alongU);
      const costV = onV * (onV * vv - 2 * alongV);
      const costW = uu - 2 * alongU + onW * (onW * ww - 2 * alongW);
      const isOnW = costW < costU && costW < costV;
      s = isOnW ? 1 - onW : costU < costV ? onU : 0;
      t = isOnW ? onW : costU < costV ? 0 : onV;
    }
    const { offset } = this;
    offset[0] = s * ux + t * vx - x;
    offset[1] = s * uy + t * vy - y;
    offset[2] = s * uz + t * vz - z;
    return offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
  }
}

const clampedRatio = (part: number, whole: number): number => (part <= 0 ? 0 : part >= whole ? 1 : part / whole);

/** The squared distance within which a box is still worth opening. */
function reachFor(squared: number, enough: number, exactWithin: number, slack: number): number {
  const distance = Math.sqrt(squared);
  if (distance <= enough) return 0;
  return distance <= exactWithin ? squared : (distance - Math.min(slack, (distance - exactWithin) / 2)) ** 2;
}
