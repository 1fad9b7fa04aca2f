// Finds changes that are smaller than the facets' sag. A corner that lies on the true surface has no sag of its own,
// so it must be where the other version's true surface can be.
import { Nearest } from "../../mesh/bvh/nearest.js";
import type { SaggingSurface } from "./sag.js";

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
    readonly own: SaggingSurface,
    readonly other: SaggingSurface,
    readonly tolerance: number,
  ) {
    this.#nearest = new Nearest(other.surface.bvh, other.surface.around);
    this.#triedFor = new Uint32Array(own.surface.points.length / 3);
    this.#gaps = new Float32Array(this.#triedFor.length);
  }

  /** How far a corner of the triangle is in front of the other version, or behind it. Zero if `sag` explains all three. */
  gapOf(triangle: number, sag: number): number {
    const { own } = this;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      if (!own.sags.isExact[corner]) continue;
      const vertex = own.surface.corners[corner];
      const last = this.#triedFor[vertex] - 1;
      if (last < 0 || own.cosineTo(triangle, own, last) < ALIKE) {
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
    const isAlike = (each: number): boolean => facing * own.cosineTo(triangle, other, each) > ALIKE;
    // Most corners are explained by the triangle that a walk over the surface ends at, which spares a search.
    const walked = nearest.walk(points, 3 * vertex, tolerance);
    if (isAlike(nearest.triangle) && this.#gapFrom(nearest.triangle, vertex, triangle, walked) === 0) return 0;
    const distance = nearest.searchAmong(isAlike, points, 3 * vertex, tolerance, reach);
    return distance === undefined ? undefined : this.#gapFrom(nearest.triangle, vertex, triangle, distance);
  }

  /** From the other version's triangle `found`, which is `distance` away. Undefined if the vertex is beside that. */
  #gapFrom(found: number, vertex: number, triangle: number, distance: number): number | undefined {
    const { own, other, tolerance } = this;
    if (distance <= tolerance) return 0;
    const { points } = own.surface;
    const { offset } = this.#nearest;
    this.#nearest.squaredDistanceTo(found, points, 3 * vertex);
    for (let axis = 0; axis < 3; axis++) this.#foot[axis] = points[3 * vertex + axis] + offset[axis];
    const gap = -other.along(found, offset);
    const aside = Math.sqrt(Math.max(0, distance * distance - gap * gap));
    if (aside > MOST_ASIDE * Math.abs(gap)) return undefined;
    // A corner that is in doubt lies to the same side of the true surface as its facet.
    const doubt = own.towards(triangle, -gap) > 0 ? own.sags.doubts[vertex] : 0;
    const explained = tolerance + doubt + other.at(found, gap, this.#foot) + aside * other.slopeOf(found);
    return Math.abs(gap) > explained ? gap : 0;
  }
}
