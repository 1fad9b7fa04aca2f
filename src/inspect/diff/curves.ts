// Reads the bends between facets as samples of a curved surface.
import { nextCorner, previousCorner, triangleOf } from "../../mesh/edges.js";
import { distanceBetween, dotOfSteps } from "../../mesh/measure.js";
import { FacetJoint, type Facets } from "./facets.js";

/** What the formula gets to spare on the even facets of a cylinder or a cone, and on any others. */
const [EVEN_MARGIN, MARGIN] = [1.03, 1.5];
/** Facets are even if the narrower has this much of the other's width. */
const EVEN = 0.9;
/**
 * Beside a narrow facet, a wide one may be a true plane, so it counts as at most twice as wide. The narrow one may be
 * what a cut has left of a wide one, which leaves the curve at θ / 2, so it counts as up to four times its width.
 */
const [AS_WIDE, AS_NARROW] = [2, 4];
/** Fewer bent edges than this meet at a vertex where one faceted surface cuts another. */
const GRID_EDGES = 4;
/** This many or more meet at the tip of a cone, whose edges are straight. */
const APEX_EDGES = 12;
/** A curve runs out at a vertex whose longest edge reaches this many times as far as any bent one the other way. */
const LOPSIDED = 2;
/** A wide facet is tangent to a curve if their bend is within this fraction of what that takes. */
const TANGENT = 0.1;
/** The least cosine between the two edges that bound one step of a curve. */
const OPPOSITE = 0.95;

export interface FacetCurves {
  /** For each half-edge: the sag that its bend gives its facet, which is negative in a valley. */
  readonly sags: Float32Array;
  /** For each facet: how steeply the true surface may leave it. */
  readonly slopes: Float32Array;
  /** For each facet: 1 if it is curved both ways, as on a sphere. */
  readonly curvesTwice: Uint8Array;
  /** For each facet: 0 if it is far wider than those that it bends to, like the plane between two fillets. */
  readonly isNarrow: Uint8Array;
  /** For each corner: 1 if it lies on the true curved surface. One that a cut has made in a facet does not. */
  readonly isExact: Uint8Array;
}

export function findCurves(facets: Facets): FacetCurves {
  const { around, joints, bends, widths, facetOf, count } = facets;
  const { points, corners } = facets.surface;
  const vertexCount = points.length / 3;
  const [bentAtVertex, bentAtFacet] = [new Uint32Array(vertexCount), new Uint32Array(count)];
  const isOnEdge = new Uint8Array(vertexCount);
  for (let edge = 0; edge < corners.length; edge++) {
    if (joints[edge] === FacetJoint.sharp) isOnEdge[corners[edge]] = isOnEdge[corners[nextCorner(edge)]] = 1;
    if (joints[edge] !== FacetJoint.bent) continue;
    bentAtVertex[corners[edge]]++;
    bentAtFacet[facetOf[triangleOf(edge)]]++;
  }
  const isExact = new Uint8Array(corners.length);
  const curvesTwice = new Uint8Array(count);
  for (let corner = 0; corner < corners.length; corner++) {
    if (isOnEdge[corners[corner]] || bentAtVertex[corners[corner]] < 3) continue;
    if (bentAtVertex[corners[corner]] < APEX_EDGES) curvesTwice[facetOf[triangleOf(corner)]] = 1;
    if (bentAtVertex[corners[corner]] >= GRID_EDGES) isExact[corner] = 1;
  }

  const [sags, slopes, isNarrow] = [new Float32Array(corners.length), new Float32Array(count), new Uint8Array(count)];
  for (let triangle = 0; triangle < facetOf.length; triangle++) {
    const facet = facetOf[triangle];
    let slope = 0;
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      if (joints[edge] !== FacetJoint.bent) continue;
      const next = facetOf[triangleOf(around[edge])];
      // A lone shallow bend, such as the ridge of a roof, is no curve.
      if (bentAtFacet[facet] === 1 && bentAtFacet[next] === 1) continue;
      const own = widths[edge];
      const other = widths[around[edge]];
      const isEven = !curvesTwice[facet] && !curvesTwice[next] && Math.min(own, other) >= EVEN * Math.max(own, other);
      // Such an edge is straight on the true surface too, so it is exact wherever it ends.
      if (isEven) markEnds(facets, edge, isExact);
      // Both sides of a cone's triangle tell of one curve, so each counts half.
      const isOfCone =
        isEven &&
        bentAtVertex[corners[edge]] + bentAtVertex[corners[nextCorner(edge)]] > APEX_EDGES &&
        facets.sizeOf(facet) === 1;
      const angle = (isEven ? EVEN_MARGIN : MARGIN) * bends[edge] * (isOfCone ? 0.5 : 1);
      const width = own < other ? Math.min(other, AS_NARROW * own) : Math.min(own, AS_WIDE * other);
      sags[edge] = (width * angle) / 8;
      // The tangent of half the angle, with a little to spare where facets are coarse.
      slope += (Math.abs(angle) / 2) * (1 + (bends[edge] * bends[edge]) / 4) * (width > own ? width / own : 1);
      if (own < AS_NARROW * other) isNarrow[facet] = 1;
    }
    if (slope > slopes[facet]) slopes[facet] = slope;
  }
  return { sags, slopes, curvesTwice, isNarrow, isExact };
}

/**
 * For each vertex, how far from the true surface it may be though it seems exact. A hull leaves a faceted ball at a
 * vertex, which may be most of a facet past the place where it leaves the true ball. The long edge that starts there is
 * as far off all along.
 */
export function findDoubts(facets: Facets): Float32Array {
  const { joints, bends } = facets;
  const { points, corners } = facets.surface;
  const count = points.length / 3;
  const [lengths, farEnds, mostBends] = [new Float32Array(count), new Uint32Array(count), new Float32Array(count)];
  for (let edge = 0; edge < corners.length; edge++) {
    const from = corners[edge];
    const next = nextCorner(edge);
    mostBends[from] = Math.max(mostBends[from], Math.abs(bends[edge]), Math.abs(bends[next]));
    const length = distanceBetween(points, from, corners[next]);
    if (length <= lengths[from]) continue;
    lengths[from] = length;
    farEnds[from] = corners[next];
  }
  const steps = new Float32Array(count);
  for (let edge = 0; edge < corners.length; edge++) {
    if (joints[edge] !== FacetJoint.bent) continue;
    const from = corners[edge];
    const to = corners[nextCorner(edge)];
    const back = dotOfSteps(points, to, from, from, farEnds[from]);
    if (back > steps[from] * lengths[from]) steps[from] = back / lengths[from];
  }
  const doubts = new Float32Array(count);
  const isDesigned = findDesignedEnds(facets);
  const doubtAt = (at: number): number =>
    !isDesigned[at] && lengths[at] > LOPSIDED * steps[at] ? (steps[at] * mostBends[at]) / 3 : 0;
  for (let vertex = 0; vertex < count; vertex++) doubts[vertex] = Math.max(doubtAt(vertex), doubtAt(farEnds[vertex]));
  return doubts;
}

/** For each vertex: 1 if a curve ends there because the true one does, at a chamfer's sharp edge or a fillet's tangent. */
function findDesignedEnds(facets: Facets): Uint8Array {
  const { around, joints, bends, widths } = facets;
  const { points, corners } = facets.surface;
  const [isOnEdge, isTangent, isAskew] = [0, 1, 2].map(() => new Uint8Array(points.length / 3));
  const mark = (marks: Uint8Array, edge: number): void => {
    marks[corners[edge]] = marks[corners[nextCorner(edge)]] = 1;
  };
  for (let edge = 0; edge < corners.length; edge++) {
    if (joints[edge] === FacetJoint.sharp) mark(isOnEdge, edge);
    if (joints[edge] !== FacetJoint.bent || widths[around[edge]] <= LOPSIDED * widths[edge]) continue;
    // A chord leaves the tangent by its own share of the bend to the next chord.
    const fitsTangent = (next: number): boolean => {
      const share = (bends[next] * widths[next]) / (widths[next] + widths[around[next]]);
      return Math.abs(share / bends[edge] - 1) < TANGENT && Math.abs(facets.cosineOf(edge, next)) > OPPOSITE;
    };
    mark(facets.hasBend(edge, fitsTangent) ? isTangent : isAskew, edge);
  }
  return isOnEdge.map((isSharp, vertex) => isSharp || Number(isTangent[vertex] && !isAskew[vertex]));
}

/** Marks the corners at both ends of a half-edge, in every triangle of its facet. */
function markEnds({ surface: { corners }, around, joints }: Facets, edge: number, marks: Uint8Array): void {
  for (const first of [edge, nextCorner(edge)]) {
    for (let corner = first, entry = edge; !marks[corner]; ) {
      marks[corner] = 1;
      const exit = entry === corner ? previousCorner(corner) : corner;
      if (joints[exit] !== FacetJoint.flat) break;
      entry = around[exit];
      corner = corners[entry] === corners[first] ? entry : nextCorner(entry);
    }
  }
}
