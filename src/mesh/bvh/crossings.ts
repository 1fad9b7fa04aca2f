import type { Bvh } from "./bvh.js";

/** Finds every triangle that a ray passes through. Set `from` and `direction`, and call `cast`. */
export class Crossings {
  readonly from = new Float64Array(3);
  /** Of length 1. */
  readonly direction = new Float64Array(3);
  /** How many the last ray had. They are at the start of the lists below, in no order. */
  count = 0;
  readonly triangles: number[] = [];
  readonly distances: number[] = [];
  /** 1 where the ray goes in through a front, and -1 where it comes out through a back. */
  readonly steps: number[] = [];
  readonly #waiting: number[] = [];

  /** A ray that misses a triangle by `slack` of its sides counts as crossing it. */
  constructor(
    readonly bvh: Bvh,
    readonly slack = 0,
  ) {}

  cast(length = Infinity): void {
    const { boxes, links, sizes, order } = this.bvh;
    const { from, direction } = this;
    const waiting = this.#waiting;
    const x = from[0];
    const y = from[1];
    const z = from[2];
    const perX = 1 / (direction[0] || 1e-30);
    const perY = 1 / (direction[1] || 1e-30);
    const perZ = 1 / (direction[2] || 1e-30);
    // Which side of a box the ray meets first, along each axis.
    const nearX = perX < 0 ? 3 : 0;
    const nearY = perY < 0 ? 3 : 0;
    const nearZ = perZ < 0 ? 3 : 0;
    let visits = 0;
    this.count = 0;
    waiting[0] = 0;
    for (let depth = 1; depth > 0; ) {
      const node = waiting[--depth];
      const box = 6 * node;
      visits++;
      let enters = (boxes[box + nearX] - x) * perX;
      let leaves = (boxes[box + 3 - nearX] - x) * perX;
      if (enters > length || leaves < 0) continue;
      const entersY = (boxes[box + 1 + nearY] - y) * perY;
      const leavesY = (boxes[box + 4 - nearY] - y) * perY;
      const entersZ = (boxes[box + 2 + nearZ] - z) * perZ;
      const leavesZ = (boxes[box + 5 - nearZ] - z) * perZ;
      if (entersY > enters) enters = entersY;
      if (entersZ > enters) enters = entersZ;
      if (leavesY < leaves) leaves = leavesY;
      if (leavesZ < leaves) leaves = leavesZ;
      if (enters > leaves || enters > length || leaves < 0) continue;
      if (sizes[node] === 0) {
        waiting[depth++] = links[node];
        waiting[depth++] = node + 1;
      } else for (let at = links[node]; at < links[node] + sizes[node]; at++) this.#test(order[at], length);
    }
    this.bvh.visits += visits;
  }

  /** Möller and Trumbore's test. */
  #test(triangle: number, length: number): void {
    const { points, corners } = this.bvh.triangles;
    const { from, direction, slack } = this;
    const a = 3 * corners[3 * triangle];
    const b = 3 * corners[3 * triangle + 1];
    const c = 3 * corners[3 * triangle + 2];
    const ux = points[b] - points[a];
    const uy = points[b + 1] - points[a + 1];
    const uz = points[b + 2] - points[a + 2];
    const vx = points[c] - points[a];
    const vy = points[c + 1] - points[a + 1];
    const vz = points[c + 2] - points[a + 2];
    const px = direction[1] * vz - direction[2] * vy;
    const py = direction[2] * vx - direction[0] * vz;
    const pz = direction[0] * vy - direction[1] * vx;
    const scale = 1 / (ux * px + uy * py + uz * pz);
    const x = from[0] - points[a];
    const y = from[1] - points[a + 1];
    const z = from[2] - points[a + 2];
    const s = (x * px + y * py + z * pz) * scale;
    if (!(s >= -slack && s <= 1 + slack)) return;
    const qx = y * uz - z * uy;
    const qy = z * ux - x * uz;
    const qz = x * uy - y * ux;
    const t = (direction[0] * qx + direction[1] * qy + direction[2] * qz) * scale;
    const distance = (vx * qx + vy * qy + vz * qz) * scale;
    if (!(t >= -slack && s + t <= 1 + slack && distance >= 0 && distance <= length)) return;
    this.triangles[this.count] = triangle;
    this.distances[this.count] = distance;
    this.steps[this.count++] = scale > 0 ? 1 : -1;
  }

  /** Without a direction, it takes one that no face is likely to lie along. */
  castFrom(point: ArrayLike<number>, direction: ArrayLike<number> = ASLANT): void {
    for (let axis = 0; axis < 3; axis++) {
      this.from[axis] = point[axis];
      this.direction[axis] = direction[axis];
    }
    this.cast();
  }

  /** How often the surface winds round a point: 0 outside a solid. `weightOf` says how many times a triangle counts. */
  windingAt(point: ArrayLike<number>, direction?: ArrayLike<number>, weightOf = (_triangle: number) => 1): number {
    this.castFrom(point, direction);
    let winding = 0;
    for (let at = 0; at < this.count; at++) winding -= weightOf(this.triangles[at]) * this.steps[at];
    return winding;
  }
}

const ASLANT = [Math.sin(0.37) * Math.cos(0.83), Math.sin(0.37) * Math.sin(0.83), Math.cos(0.37)];
