// Flat facets stand for a curved surface, and lie off it by a little: their sag. A facet of width w, at an angle θ to
// the next, sags by about wθ / 8. The true surface passes through the facets' corners, and is in front of them where
// they make ridges, and behind them where they make valleys.
import { triangleOf } from "../../mesh/edges.js";
import type { Surface } from "../surface/surface.js";
import { type Curves, findCurves } from "./curves.js";
import { Facets, Joint } from "./facets.js";

export class Sag {
  /** For each facet: how far in front of it the true surface may be, and how far behind. */
  readonly #front: Float32Array;
  readonly #behind: Float32Array;
  readonly #slope: Float32Array;
  readonly #isNarrow: Uint8Array;
  readonly #facetOf: Int32Array;
  /** The most of any triangle at each vertex. A flat face's outline is that far off where a curved face bounds it. */
  readonly #ofVertex: Float32Array;
  readonly isExact: Uint8Array;
  readonly facets: Facets;
  readonly normals: Float32Array;
  readonly most: number;

  /** With a `rounding` of Infinity, every facet is taken as it is. */
  constructor(
    readonly surface: Surface,
    rounding: number,
  ) {
    const { points, corners } = surface;
    const facets = new Facets(surface, rounding);
    const { facetOf } = facets;
    const curves = findCurves(facets);
    const [front, behind] = [sagOfFacets(facets, curves, 1), sagOfFacets(facets, curves, -1)];
    const ofVertex = new Float32Array(points.length / 3);
    let most = 0;
    for (let triangle = 0; triangle < facetOf.length; triangle++) {
      const sag = Math.max(front[facetOf[triangle]], behind[facetOf[triangle]]);
      if (sag > most) most = sag;
      for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        if (sag > ofVertex[corners[corner]]) ofVertex[corners[corner]] = sag;
      }
    }
    this.#front = front;
    this.#behind = behind;
    this.#slope = curves.slopes;
    this.#isNarrow = curves.isNarrow;
    this.#facetOf = facetOf;
    this.#ofVertex = ofVertex;
    this.isExact = curves.isExact;
    this.normals = facets.normals;
    this.facets = facets;
    this.most = most;
  }

  /** How far from a triangle the true surface may be: in front if `side` is positive, and else behind. */
  towards(triangle: number, side: number): number {
    return (side > 0 ? this.#front : this.#behind)[this.#facetOf[triangle]];
  }

  of(triangle: number): number {
    return Math.max(this.towards(triangle, 1), this.towards(triangle, -1));
  }

  /** Whether it is most likely part of a true plane, though curves may lead into it. */
  isPlane(triangle: number): boolean {
    return !this.#isNarrow[this.#facetOf[triangle]];
  }

  slopeOf(triangle: number): number {
    return this.#slope[this.#facetOf[triangle]];
  }

  /** The most of any triangle that touches this one. */
  around(triangle: number): number {
    const { corners } = this.surface;
    const ofVertex = this.#ofVertex;
    const at = 3 * triangle;
    return Math.max(ofVertex[corners[at]], ofVertex[corners[at + 1]], ofVertex[corners[at + 2]]);
  }

  /** As `towards`, at one point of the triangle. It rises as a parabola from nothing at an exact corner. */
  at(triangle: number, side: number, point: Float64Array): number {
    const { points, corners } = this.surface;
    const sag = this.towards(triangle, side);
    let rise = Infinity;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      if (!this.isExact[corner]) continue;
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) squared += (points[3 * corners[corner] + axis] - point[axis]) ** 2;
      rise = Math.min(rise, this.slopeOf(triangle) * Math.sqrt(squared));
    }
    return rise < 2 * sag ? rise - (rise * rise) / (4 * sag) : sag;
  }
}

/** For each facet, in front of it if `side` is 1 and behind it if -1. Curves in different directions add up. */
function sagOfFacets(facets: Facets, { sags, curvesTwice }: Curves, side: number): Float32Array {
  const { around, joints, facetOf, count } = facets;
  const [found, strongest] = [new Float32Array(count), new Int32Array(count).fill(-1)];
  for (let triangle = 0; triangle < facetOf.length; triangle++) {
    const facet = facetOf[triangle];
    let sum = 0;
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      if (side * sags[edge] <= 0) continue;
      sum += side * sags[edge];
      if (strongest[facet] < 0 || side * sags[edge] > side * sags[strongest[facet]]) strongest[facet] = edge;
    }
    if (sum > found[facet]) found[facet] = sum;
  }

  const spread = found.slice();
  for (let triangle = 0; triangle < facetOf.length; triangle++) {
    const facet = facetOf[triangle];
    if (!curvesTwice[facet]) continue;
    const isLarge = facets.sizeOf(facet) > 2;
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      if (joints[edge] !== Joint.bent) continue;
      // The curvature at an edge is between those of the facets on its two sides.
      let sag = (found[facet] + found[facetOf[triangleOf(around[edge])]]) / 2;
      // In a facet of many triangles, none may have an edge of each direction.
      if (isLarge && side * sags[edge] > 0) {
        const across = 1 - facets.cosineOf(edge, strongest[facet]) ** 2;
        sag = Math.max(sag, side * (sags[strongest[facet]] + across * sags[edge]));
      }
      if (sag > spread[facet]) spread[facet] = sag;
    }
  }
  return spread;
}
