// The one-way Hausdorff distance: how far from a surface the farthest point of another is. It is found by branch and
// bound, since that point need not be a vertex: think of a lid over an open box.
import type { Nearest } from "../../mesh/bvh/nearest.js";
import { divide, encircle, type Polygon, polygonOf } from "./polygon.js";

/** A piece of surface, and a distance that no point of it exceeds. */
interface Candidate {
  readonly polygon: Polygon;
  readonly bound: number;
  /** The triangle that is nearest to its middle. */
  readonly guide: number;
}

/** How many of the most promising pieces are searched to the end, and how many times each may be divided. */
const [BEAM, ROUNDS] = [256, 60];

export class Farthest {
  /** Of the farthest point so far. */
  distance = 0;
  readonly place = new Float64Array(3);
  #candidates: Candidate[] = [];
  /** A piece with a lower bound than this would not be among the most promising. */
  #leastBound = 0;
  readonly #center = new Float64Array(3);

  /** Distances that are closer than `precision` are taken for equal. */
  constructor(
    readonly nearest: Nearest,
    readonly precision: number,
  ) {}

  /** Tries the point at `at` in a flat list. Most are soon seen to be no farther than the last. */
  tryPoint(list: ArrayLike<number>, at: number): void {
    const enough = this.distance + this.precision;
    const distance = this.nearest.search(list, at, enough);
    if (distance <= enough) return;
    this.distance = distance;
    for (let axis = 0; axis < 3; axis++) this.place[axis] = list[at + axis];
  }

  /** Distance from one triangle is a convex function, so over a polygon it is greatest at a corner. */
  boundBy(triangle: number, polygon: Polygon): number {
    let most = 0;
    for (let at = 0; at < polygon.length; at += 3) {
      most = Math.max(most, this.nearest.squaredDistanceTo(triangle, polygon, at));
    }
    return Math.sqrt(most);
  }

  /** Keeps a piece for `finish`, if it may hold a farther point. */
  keep(polygon: Polygon, bound: number, guide: number): void {
    if (bound <= this.#leastBound || bound <= this.distance + this.precision) return;
    if (this.#candidates.push({ polygon, bound, guide }) < 4 * BEAM) return;
    this.#candidates = this.#mostPromising();
    this.#leastBound = this.#candidates.length === BEAM ? this.#candidates[BEAM - 1].bound : 0;
  }

  finish(rounds = ROUNDS): void {
    const { nearest, precision } = this;
    for (let round = 0; round < rounds && this.#candidates.length > 0; round++) {
      const pieces = this.#mostPromising().flatMap(({ polygon, guide }) =>
        divide(polygon, polygonOf(nearest.bvh.triangles, guide), precision),
      );
      this.#candidates = pieces.map((polygon) => {
        for (let at = 0; at < polygon.length; at += 3) this.tryPoint(polygon, at);
        const radius = encircle(polygon, this.#center);
        const distance = nearest.search(this.#center, 0);
        const guide = nearest.triangle;
        this.tryPoint(this.#center, 0);
        return { polygon, guide, bound: Math.min(distance + radius, this.boundBy(guide, polygon)) };
      });
    }
  }

  #mostPromising(): Candidate[] {
    const open = this.#candidates.filter(({ bound }) => bound > this.distance + this.precision);
    return open.sort((a, b) => b.bound - a.bound).slice(0, BEAM);
  }
}
