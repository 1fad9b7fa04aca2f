// Finds changes that are smaller than the facets' sag. A corner that lies on the true surface has no sag of its own,
// so it must be where the other version's true surface can be.
import { Nearest } from "../../mesh/bvh/nearest.js";
import type { Sag } from "./sag.js";

/** The least cosine between two facets of one place on a surface. */
export const ALIKE = 0.8;
/** A corner's counterpart is sought within this many times the sag. A change that is larger shows without it. */
const REACH = 3;
/** A corner that is beside a face by more than this many times its height over it does not belong to that face. */
const MOST_ASIDE = 3;

export class ExactCorners {
  readonly #nearest: Nearest;
  /** For each vertex: the triangle for which it was last tried, plus one, and the gap that was found. */
  readonly #triedFor: Uint32Array;
  readonly #gaps: Float32Array;
  readonly #foot = new Float64Array(3);

  constructor(
    readonly own: Sag,
    readonly other: Sag,
    readonly tolerance: number,
  ) {
    this.#nearest = new Nearest(other.surface.bvh);
    this.#triedFor = new Uint32Array(own.surface.points.length / 3);
    this.#gaps = new Float32Array(this.#triedFor.length);
  }

  /** How far a corner of the triangle is in front of the other version, or behind it. Zero if `sag` explains all three. */
  gapOf(triangle: number, sag: number): number {
    const { own } = this;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      if (!own.isExact[corner]) continue;
      const vertex = own.surface.corners[corner];
      const last = this.#triedFor[vertex] - 1;
      if (last < 0 || cosineBetween(own, triangle, own, last) < ALIKE) {
        const reach = REACH * sag + this.tolerance;
        const gap = this.#gapAt(vertex, triangle, 1, reach) ?? 0;
        // An open shell may be wound the wrong way.
        this.#gaps[vertex] = gap !== 0 && this.#gapAt(vertex, triangle, -1, Math.abs(gap) / 4) === 0 ? 0 : gap;
        this.#triedFor[vertex] = triangle + 1;
      }
      if (this.#gaps[vertex] !== 0) return this.#gaps[vertex];
    }
    return 0;
  }

  /** Only faces that point the same way count: the rim of a hole that has grown still lies on the old top face. */
  #gapAt(vertex: number, triangle: number, facing: number, reach: number): number | undefined {
    const { own, other, tolerance } = this;
    const { points } = own.surface;
    const nearest = this.#nearest;
    const isAlike = (each: number): boolean => facing * cosineBetween(own, triangle, other, each) > ALIKE;
    const distance = nearest.searchAmong(isAlike, points, 3 * vertex, tolerance, reach);
    if (distance === undefined) return undefined;
    if (distance <= tolerance) return 0;
    const found = nearest.triangle;
    nearest.squaredDistanceTo(found, points, 3 * vertex);
    let gap = 0;
    for (let axis = 0; axis < 3; axis++) {
      gap -= nearest.offset[axis] * other.normals[3 * found + axis];
      this.#foot[axis] = points[3 * vertex + axis] + nearest.offset[axis];
    }
    const aside = Math.sqrt(Math.max(0, distance * distance - gap * gap));
    if (aside > MOST_ASIDE * Math.abs(gap)) return undefined;
    const explained = tolerance + other.at(found, gap, this.#foot) + aside * other.slopeOf(found);
    return Math.abs(gap) > explained ? gap : 0;
  }
}

export function cosineBetween({ normals: a }: Sag, one: number, { normals: b }: Sag, other: number): number {
  return a[3 * one] * b[3 * other] + a[3 * one + 1] * b[3 * other + 1] + a[3 * one + 2] * b[3 * other + 2];
}
