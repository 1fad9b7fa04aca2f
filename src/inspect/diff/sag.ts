// Flat facets stand for a curved surface, and lie off it by a little: their sag. A facet of width w, at an angle θ to
// the next, sags by about wθ / 8. The true surface passes through the facets' corners, and is in front of them where
// they make ridges, and behind them where they make valleys.
import { triangleOf } from "../../mesh/edges.js";
import { dotInLists } from "../surface/normals.js";
import type { Surface } from "../surface/surface.js";
import { type FacetCurves, findCurves, findDoubts } from "./curves.js";
import { FacetJoint, Facets } from "./facets.js";

/** Plain data. */
export interface Sags
  extends Pick<FacetCurves, "slopes" | "isNarrow" | "isExact">,
    Pick<Facets, "facetOf" | "normals"> {
  /** For each facet: how far in front of it the true surface may be, and how far behind. */
  readonly front: Float32Array;
  readonly behind: Float32Array;
  /** The most of any triangle at each vertex. A flat face's outline is that far off where a curved face bounds it. */
  readonly ofVertex: Float32Array;
  /** As `findDoubts` gives them. */
  readonly doubts: Float32Array;
  readonly most: number;
}

/** With a `rounding` of Infinity, every facet is taken as it is. */
export function findSags(surface: Surface, rounding: number): Sags {
  const { points, corners } = surface;
  const facets = new Facets(surface, rounding);
  const { facetOf, normals } = facets;
  const [curves, doubts] = [findCurves(facets), findDoubts(facets)];
  const [front, behind] = [sagOfFacets(facets, curves, doubts, 1), sagOfFacets(facets, curves, doubts, -1)];
  const ofVertex = new Float32Array(points.length / 3);
  let most = 0;
  for (let triangle = 0; triangle < facetOf.length; triangle++) {
    const sag = Math.max(front[facetOf[triangle]], behind[facetOf[triangle]]);
    if (sag > most) most = sag;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      if (sag > ofVertex[corners[corner]]) ofVertex[corners[corner]] = sag;
    }
  }
  const { slopes, isNarrow, isExact } = curves;
  return { front, behind, ofVertex, doubts, most, slopes, isNarrow, isExact, facetOf, normals };
}

/** A surface, and how far from each of its triangles the true one may be. */
export class SaggingSurface {
  constructor(
    readonly surface: Surface,
    readonly sags: Sags,
  ) {}

  /** How far from a triangle the true surface may be: in front if `side` is positive, and else behind. */
  towards(triangle: number, side: number): number {
    return (side > 0 ? this.sags.front : this.sags.behind)[this.sags.facetOf[triangle]];
  }

  of(triangle: number): number {
    return Math.max(this.towards(triangle, 1), this.towards(triangle, -1));
  }

  /** Whether it is most likely part of a true plane, though curves may lead into it. */
  isPlane(triangle: number): boolean {
    return !this.sags.isNarrow[this.sags.facetOf[triangle]];
  }

  slopeOf(triangle: number): number {
    return this.sags.slopes[this.sags.facetOf[triangle]];
  }

  /** The most of any triangle that touches this one. */
  around(triangle: number): number {
    const { corners } = this.surface;
    const { ofVertex } = this.sags;
    const at = 3 * triangle;
    return Math.max(ofVertex[corners[at]], ofVertex[corners[at + 1]], ofVertex[corners[at + 2]]);
  }

  /** As `towards`, at one point of the triangle. It rises as a parabola from nothing at an exact corner. */
  at(triangle: number, side: number, point: Float64Array): number {
    const { points, corners } = this.surface;
    const sag = this.towards(triangle, side);
    let least = sag;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      if (!this.sags.isExact[corner]) continue;
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) squared += (points[3 * corners[corner] + axis] - point[axis]) ** 2;
      const rise = this.slopeOf(triangle) * Math.sqrt(squared);
      if (rise < 2 * sag) least = Math.min(least, this.sags.doubts[corners[corner]] + rise - (rise * rise) / (4 * sag));
    }
    return least;
  }

  /** Of the angle between one of its triangles and one of another surface. */
  cosineTo(triangle: number, other: SaggingSurface, next: number): number {
    return dotInLists(this.sags.normals, triangle, other.sags.normals, next);
  }

  /** How much of a vector is along a triangle's normal. */
  along(triangle: number, vector: Float64Array): number {
    return dotInLists(this.sags.normals, triangle, vector, 0);
  }
}

/** For each facet, in front of it if `side` is 1 and behind it if -1. Curves in different directions add up. */
function sagOfFacets(
  facets: Facets,
  { sags, curvesTwice }: FacetCurves,
  doubts: Float32Array,
  side: number,
): Float32Array {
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
      if (joints[edge] !== FacetJoint.bent) continue;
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

  const { corners } = facets.surface;
  const widened = spread.slice();
  for (let corner = 0; corner < corners.length; corner++) {
    const doubt = doubts[corners[corner]];
    if (doubt === 0) continue;
    const facet = facetOf[triangleOf(corner)];
    if (spread[facet] > 0) widened[facet] = Math.max(widened[facet], spread[facet] + doubt);
  }
  return widened;
}
