// Divides one version's surface into what the other version has too, what lies outside that and what lies inside.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { longestEdge, measureClosed, type Triangles, unitNormal } from "../../mesh/measure.js";
import { Crossings } from "../../mesh/tree/crossings.js";
import { Nearest } from "../../mesh/tree/nearest.js";
import { TriangleTree } from "../../mesh/tree/triangle-tree.js";
import { Farthest } from "./farthest.js";
import { divide, encircle, type Polygon, polygonOf } from "./polygon.js";
import { findSag, type Sag } from "./sag.js";

/** Where a piece of one version lies, against the other. */
export enum Containment {
  on,
  outside,
  inside,
  /** Of a triangle that is divided into pieces. */
  mixed,
}

export interface Tolerance {
  /** The diagonal of the box round both versions. */
  readonly span: number;
  /** Surfaces that are this close are the same. */
  readonly distance: number;
  /** Curved ones may be farther apart by the sag of their facets, up to this. */
  readonly mostSag: number;
}

export interface Piece {
  readonly triangle: number;
  readonly polygon: Polygon;
  readonly containment: Containment;
}

export interface Changes {
  /** For each triangle. */
  readonly containment: Uint8Array;
  /** Of the triangles that are `mixed`. */
  readonly pieces: readonly Piece[];
  /** How far from the other version the farthest point is, and where. */
  readonly distance: number;
  readonly place?: Vec3;
}

/** As fractions of the span: the smallest radius of a piece, and what is lost in float32. */
const [FINEST, PRECISION] = [1e-3, 1e-7];
/** Pieces are larger where there would otherwise be many more than this, besides one for each triangle. */
const MOST_PIECES = 100_000;
/** Vertices are first tried at this stride, so that most of the rest are soon ruled out. */
const STRIDE = 97;

export function findChanges(own: Triangles, other: Triangles, tolerance: Tolerance): Changes {
  const count = own.corners.length / 3;
  const containment = new Uint8Array(count);
  if (count === 0 || other.corners.length === 0)
    return { containment: containment.fill(Containment.outside), pieces: [], distance: 0 };
  const classifier = new Classifier(own, other, tolerance);
  const { farthest, pieces } = classifier;
  for (const step of [3 * STRIDE, 3]) {
    for (let at = 0; at < own.points.length; at += step) farthest.tryPoint(own.points, at);
  }
  for (let triangle = 0; triangle < count; triangle++) containment[triangle] = classifier.classifyTriangle(triangle);
  farthest.finish();
  const { distance, place } = farthest;
  return { containment, pieces, distance, place: distance > 0 ? vec3.at(place, 0) : undefined };
}

class Classifier {
  readonly pieces: Piece[] = [];
  readonly farthest: Farthest;
  readonly #own: Triangles;
  readonly #other: Triangles;
  readonly #tolerance: Tolerance;
  readonly #ownSag: Sag;
  readonly #otherSag: Sag;
  readonly #nearest: Nearest;
  readonly #rays: Crossings;
  /** -1 if the other version is inside out. */
  readonly #facing: number;
  readonly #finest: number;
  readonly #center = new Float64Array(3);
  readonly #normal = new Float64Array(3);
  #triangle = 0;

  constructor(own: Triangles, other: Triangles, tolerance: Tolerance) {
    const tree = new TriangleTree(other);
    this.#own = own;
    this.#other = other;
    this.#tolerance = tolerance;
    this.#ownSag = findSag(own, tolerance.mostSag);
    this.#otherSag = findSag(other, tolerance.mostSag);
    this.#nearest = new Nearest(tree);
    this.#rays = new Crossings(tree);
    this.#facing = !this.#otherSag.hasRims && measureClosed(other).volume < 0 ? -1 : 1;
    this.farthest = new Farthest(this.#nearest, PRECISION * tolerance.span);
    const count = own.corners.length / 3;
    let length = 0;
    for (let triangle = 0; triangle < count; triangle++) length += longestEdge(own, triangle);
    const byArea = Math.sqrt(measureClosed(own).area / MOST_PIECES);
    this.#finest = Math.max(FINEST * tolerance.span, byArea, length / (MOST_PIECES + count));
  }

  classifyTriangle(triangle: number): Containment {
    this.#triangle = triangle;
    return this.#classify(polygonOf(this.#own, triangle));
  }

  /** If it is mixed, its pieces have been added to `pieces`. */
  #classify(polygon: Polygon): Containment {
    const { farthest } = this;
    const nearest = this.#nearest;
    const center = this.#center;
    const finest = this.#finest;
    const { distance: tolerance, mostSag } = this.#tolerance;
    const radius = encircle(polygon, center);
    const enough = Math.min(tolerance, farthest.distance) + farthest.precision;
    const distance = nearest.search(center, 0, radius > finest ? 0 : enough, tolerance + mostSag, finest);
    const guide = nearest.triangle;
    const bound = Math.min(distance + radius, farthest.boundBy(guide, polygon));
    const sag = Math.max(this.#ownSag.ofTriangle[this.#triangle], this.#otherSag.ofTriangle[guide]);
    const isPlain = bound <= tolerance + sag || distance - radius > tolerance + mostSag;
    if (radius <= finest || (isPlain && bound <= farthest.distance + finest)) {
      if (distance > farthest.distance + finest) farthest.tryPoint(center, 0);
      farthest.keep(polygon, bound, guide);
      return distance <= tolerance + sag ? Containment.on : this.#placeCenter(guide, distance, sag);
    }

    const halves = divide(polygon, polygonOf(this.#other, guide), finest / 8);
    const found = halves.map((half) => this.#classify(half));
    if (found.every((containment) => containment === found[0])) return found[0] ?? Containment.on;
    for (const [at, containment] of found.entries()) {
      if (containment !== Containment.mixed)
        this.pieces.push({ triangle: this.#triangle, polygon: halves[at], containment });
    }
    return Containment.mixed;
  }

  /** For a centre that is farther from the other version than `sag` explains. */
  #placeCenter(guide: number, distance: number, sag: number): Containment {
    const tolerance = this.#tolerance.distance;
    this.#nearest.squaredDistanceTo(guide, this.#center, 0);
    const outlineSag = Math.max(
      sagAround(this.#own, this.#ownSag, this.#triangle),
      sagAround(this.#other, this.#otherSag, guide),
    );
    if (
      distance <= tolerance + outlineSag &&
      Math.abs(this.#offsetAlong(this.#own, this.#triangle)) <= tolerance + sag
    ) {
      return Containment.on;
    }
    // Squarely off a face, its normal tells the side. Off an edge or a corner, that takes a ray.
    const cosine = (this.#facing * this.#offsetAlong(this.#other, guide)) / distance;
    if (Math.abs(cosine) > 0.95) return cosine > 0 ? Containment.inside : Containment.outside;
    return this.#facing * this.#rays.windingAt(this.#center) > 0 ? Containment.inside : Containment.outside;
  }

  /** How much of the way to the nearest point is along a triangle's normal. */
  #offsetAlong(surface: Triangles, triangle: number): number {
    const { offset } = this.#nearest;
    const normal = this.#normal;
    unitNormal(surface, triangle, normal);
    return offset[0] * normal[0] + offset[1] * normal[1] + offset[2] * normal[2];
  }
}

function sagAround({ corners }: Triangles, { ofVertex }: Sag, triangle: number): number {
  const at = 3 * triangle;
  return Math.max(ofVertex[corners[at]], ofVertex[corners[at + 1]], ofVertex[corners[at + 2]]);
}
