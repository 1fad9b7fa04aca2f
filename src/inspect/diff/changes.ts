// Divides one version's surface into what the other version has too, what lies outside that and what lies inside.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { longestEdge } from "../../mesh/measure.js";
import { ALIKE, ExactCorners } from "./exact-corners.js";
import { Farthest } from "./farthest.js";
import { divide, encircle, type Polygon, polygonOf } from "./polygon.js";
import type { SaggingSurface } from "./sag.js";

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
  /** How far apart the files' numbers alone may put one vertex. */
  readonly rounding: number;
}

export interface TrianglePiece {
  readonly triangle: number;
  readonly polygon: Polygon;
  readonly containment: Containment;
}

export interface Changes {
  /** For each triangle. */
  readonly containment: Uint8Array;
  /** Of the triangles that are `mixed`. */
  readonly pieces: readonly TrianglePiece[];
  /** How far from the other version the farthest point is, and where. */
  readonly distance: number;
  readonly place?: Vec3;
  /** The most that facets may explain, in either version. */
  readonly mostSag: number;
  /** Pieces are divided down to this radius. */
  readonly finest: number;
}

/** As fractions of the span: the smallest radius of a piece, and what is lost in float32. */
export const [FINEST, PRECISION] = [1e-3, 1e-7];
/** Pieces are larger where there would otherwise be many more than this, besides one for each triangle. */
const MOST_PIECES = 100_000;
/** Vertices are first tried at this stride, so that most of the rest are soon ruled out. */
const STRIDE = 97;
/** On facets as fine as this slope, a sag of up to this many tolerances hides too little to be worth a closer look. */
const [FINE_SLOPE, SLIGHT_SAG] = [0.04, 4];
/** Directions with a greater cosine than this are taken for one. */
const PARALLEL = 0.95;
/** Where a curved face meets another at a slant, their edge is off by up to this many times the sag. */
const SLANT = 2;

export function noChanges({ surface, sags }: SaggingSurface): Changes {
  return {
    containment: new Uint8Array(surface.shellOf.length),
    pieces: [],
    distance: 0,
    mostSag: sags.most,
    finest: 0,
  };
}

export function findChanges(own: SaggingSurface, other: SaggingSurface, tolerance: Tolerance): Changes {
  const { points, corners } = own.surface;
  const count = corners.length / 3;
  const containment = new Uint8Array(count);
  if (count === 0 || other.surface.corners.length === 0)
    return { containment: containment.fill(Containment.outside), pieces: [], distance: 0, mostSag: 0, finest: 0 };
  const classifier = new Classifier(own, other, tolerance);
  const { farthest, pieces, mostSag, finest } = classifier;
  for (const step of [3 * STRIDE, 3]) {
    for (let at = 0; at < points.length; at += step) farthest.tryPoint(points, at);
  }
  for (let triangle = 0; triangle < count; triangle++) containment[triangle] = classifier.classifyTriangle(triangle);
  farthest.finish();
  const { distance, place } = farthest;
  return { containment, pieces, mostSag, finest, distance, place: distance > 0 ? vec3.at(place, 0) : undefined };
}

class Classifier {
  readonly pieces: TrianglePiece[] = [];
  readonly farthest: Farthest;
  readonly mostSag: number;
  readonly finest: number;
  readonly #corners: ExactCorners;
  readonly #own: SaggingSurface;
  readonly #other: SaggingSurface;
  readonly #tolerance: Tolerance;
  readonly #nearest: Nearest;
  readonly #center = new Float64Array(3);
  #triangle = 0;
  /** The most sag that has been allowed for in this triangle. */
  #allowed = 0;
  /** The sag that is too slight to matter in it. */
  #slight = 0;

  constructor(own: SaggingSurface, other: SaggingSurface, tolerance: Tolerance) {
    this.#own = own;
    this.#other = other;
    this.#tolerance = tolerance;
    this.mostSag = Math.max(own.sags.most, other.sags.most);
    this.#nearest = new Nearest(other.surface.bvh, other.surface.around);
    this.#corners = new ExactCorners(own, other, tolerance.distance);
    this.farthest = new Farthest(this.#nearest, PRECISION * tolerance.span);
    const { area, shellOf } = own.surface;
    const count = shellOf.length;
    let length = 0;
    for (let triangle = 0; triangle < count; triangle++) length += longestEdge(own.surface, triangle);
    const byArea = Math.sqrt(area / MOST_PIECES);
    this.finest = Math.max(FINEST * tolerance.span, byArea, length / (MOST_PIECES + count));
  }

  classifyTriangle(triangle: number): Containment {
    this.#triangle = triangle;
    this.#allowed = 0;
    this.#slight = this.#own.slopeOf(triangle) < FINE_SLOPE ? SLIGHT_SAG * this.#tolerance.distance : 0;
    const containment = this.#classify(polygonOf(this.#own.surface, triangle));
    if (containment !== Containment.on || this.#allowed <= this.#slight) return containment;
    const gap = this.#corners.gapOf(triangle, this.#allowed);
    return gap === 0 ? Containment.on : gap > 0 ? Containment.outside : Containment.inside;
  }

  /** If it is mixed, its pieces have been added to `pieces`. */
  #classify(polygon: Polygon): Containment {
    const { farthest, mostSag, finest } = this;
    const nearest = this.#nearest;
    const center = this.#center;
    const tolerance = this.#tolerance.distance;
    const radius = encircle(polygon, center);
    const slight = Math.min(this.#slight, this.#own.of(this.#triangle));
    const enough = Math.min(tolerance + slight, farthest.distance) + farthest.precision;
    const distance = nearest.search(center, 0, radius > finest ? 0 : enough, tolerance + mostSag, finest);
    const guide = nearest.triangle;
    const needsBound = radius > finest || distance + radius > farthest.distance;
    const bound = Math.min(distance + radius, needsBound ? farthest.boundBy(guide, polygon) : Infinity);
    const sag = Math.max(this.#own.of(this.#triangle), this.#other.of(guide));
    const isPlain = bound <= Math.max(tolerance, finest / 8) + sag || distance - radius > tolerance + mostSag;
    if (radius <= finest || (isPlain && bound <= farthest.distance + finest)) {
      if (distance > farthest.distance + finest) farthest.tryPoint(center, 0);
      farthest.keep(polygon, bound, guide);
      this.#allowed = Math.max(this.#allowed, sag);
      return distance <= tolerance + slight + farthest.precision ? Containment.on : this.#placeCenter(guide, distance);
    }

    const halves = divide(polygon, polygonOf(this.#other.surface, guide), finest / 8);
    const found = halves.map((half) => this.#classify(half));
    if (found.every((containment) => containment === found[0])) return found[0] ?? Containment.on;
    for (const [at, containment] of found.entries()) {
      if (containment !== Containment.mixed)
        this.pieces.push({ triangle: this.#triangle, polygon: halves[at], containment });
    }
    return Containment.mixed;
  }

  /** For a centre that is farther from the other version than the tolerance. */
  #placeCenter(guide: number, distance: number): Containment {
    this.#nearest.squaredDistanceTo(guide, this.#center, 0);
    const depth = this.#other.along(guide, this.#nearest.offset);
    if (this.#isExplained(guide, distance, depth)) return Containment.on;
    // Squarely off a face, its normal tells the side. Off an edge or a corner, that takes a ray.
    const cosine = depth / distance;
    if (Math.abs(cosine) > PARALLEL) return cosine > 0 ? Containment.inside : Containment.outside;
    return this.#other.surface.rays.windingAt(this.#center) > 0 ? Containment.inside : Containment.outside;
  }

  /** Whether facets explain the gap at the centre, which is `depth` behind the other version's triangle `guide`. */
  #isExplained(guide: number, distance: number, depth: number): boolean {
    const own = this.#own;
    const other = this.#other;
    const triangle = this.#triangle;
    const tolerance = this.#tolerance.distance;
    const ahead = own.along(triangle, this.#nearest.offset);
    // Face to face, each true surface must bulge from its facet towards the other's.
    const isFaceToFace = own.cosineTo(triangle, other, guide) > PARALLEL;
    if (isFaceToFace && Math.abs(depth) > PARALLEL * distance) {
      // A step on a plane is no sag, though fillets may lead into that plane.
      if (own.isPlane(triangle) && other.isPlane(guide) && own.of(triangle) * other.of(guide) === 0) return false;
      const aside = Math.sqrt(Math.max(0, distance * distance - depth * depth));
      const sag = own.towards(triangle, ahead) + other.towards(guide, -depth);
      return Math.abs(depth) <= tolerance + sag + aside * other.slopeOf(guide);
    }
    const reach = tolerance + SLANT * Math.max(own.around(triangle), other.around(guide));
    if (distance > reach) return false;
    // Facets move the outline of a flat face, but only within its plane.
    if (own.of(triangle) + other.of(guide) === 0 && Math.abs(ahead) > tolerance) return false;
    // Facets may leave a ledge where a curve only touches a face.
    if (own.of(triangle) === 0 && distance <= own.around(triangle)) return true;
    // Otherwise a face that the other version lacks, such as a chamfer, is new however small it is.
    const isAlike = (each: number): boolean => Math.abs(own.cosineTo(triangle, other, each)) > ALIKE;
    return this.#nearest.searchAmong(isAlike, this.#center, 0, reach, SLANT * reach) !== undefined;
  }
}
