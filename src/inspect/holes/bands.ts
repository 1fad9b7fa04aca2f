// A quick look at every triangle for where round walls may be, since `roundAt` is too slow to be asked about each.
import { coordinatesAbout } from "../../math/axis.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { mateOf, NO_MATE, nextCorner, previousCorner, triangleOf } from "../../mesh/edges.js";
import { distanceBetween, dotOfSteps } from "../../mesh/measure.js";
import { GOLDEN_STEP } from "../check/sampling.js";
import { isNear } from "../measure/arc.js";
import { FLAT } from "../measure/contour.js";
import { SHARPEST_BEND } from "../measure/round.js";
import { dotInLists, normalsAndAreasOf } from "../surface/normals.js";
import type { Surface } from "../surface/surface.js";

/** A wall ends where the surface bends by more radians than this, or its triangles shrink by more than this ratio. */
const RIM = { bend: 0.3, shrinkage: 3 };
/** In a smooth and even mesh, which has no rims, about this many triangles are tried. */
const SMOOTH_SEEDS = 32;
/** How much the sines of two triangles' leans to the axis may differ. */
const LEAN_SLACK = 0.1;
/** A triangle joins no more bands than this, which keeps time linear where one face borders many walls. */
const MOST_BANDS = 12;
const FEWEST_TRIANGLES = 8;
/** A band that is still flat after this many triangles is given up. Some seed of a real wall is nearer to a crease. */
const MOST_FLAT = 12;
/** Radians. A band's normals must spread this far round the axis. */
const LEAST_TURN = 2;
/** How many of a band's triangles are put forward. */
const PICKS = 5;

/** Radians. A fillet that leaves its wall by less has steps so small that the wall's end is a rim. */
const COARSE_FILLET = 0.04;
/** The most that the cosine of a right angle may be. */
const SQUARE = 0.003;

const COSINE = {
  coarse: Math.cos(COARSE_FILLET),
  level: Math.cos(FLAT / 5),
  flat: Math.cos(FLAT),
  rim: Math.cos(RIM.bend),
  sharpest: Math.cos(SHARPEST_BEND),
};

interface Picks {
  readonly triangles: readonly number[];
  readonly axis: Vec3;
}

/** Rounding tilts one short crease far more than a whole wall, whose normals, taken in turn, lie in a plane across its axis. */
function truerAxis(axis: Vec3, normals: readonly Vec3[]): Vec3 {
  const offsets = normals.map((normal) => vec3.subtract(normal, normals[0]));
  const fitted = vec3.normalize(
    offsets
      .slice(1)
      .map((next, at) => vec3.cross(offsets[at], next))
      .reduce(vec3.add),
  );
  const missOf = (way: Vec3): number => offsets.reduce((sum, offset) => sum + vec3.dot(offset, way) ** 2, 0);
  return missOf(fitted) < missOf(axis) / 4 && vec3.length(fitted) > 0 ? fitted : axis;
}

/** Finds bands: joined triangles that lean alike to an axis, and bend gently round it, all the same way. */
export class Bands {
  /** Three numbers for each triangle. */
  readonly normals: Float32Array;
  /** 1 for a triangle that no band need start from. */
  readonly isTried: Uint8Array;
  readonly #areas: Float32Array;
  readonly #uses: Uint8Array;
  readonly #lastBand: Uint32Array;
  readonly #members: Uint32Array;
  #bands = 0;

  constructor(readonly surface: Surface) {
    const count = surface.shellOf.length;
    ({ normals: this.normals, areas: this.#areas } = normalsAndAreasOf(surface));
    this.isTried = new Uint8Array(count);
    this.#uses = new Uint8Array(count);
    this.#lastBand = new Uint32Array(count);
    this.#members = new Uint32Array(count);
    this.#skipSmooth();
  }

  /** An axis lies along the creases of a cylinder, and is square to the face that a hole is in. */
  axesAt(triangle: number): Vec3[] {
    const { around } = this.surface;
    const axes: Vec3[] = [];
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      const mate = mateOf(around, edge);
      const cosine = mate === NO_MATE ? 1 : this.cosineBetween(triangle, triangleOf(mate));
      if (cosine > COSINE.level) continue;
      if (Math.abs(cosine) < COSINE.rim) axes.unshift(this.surface.normalOf(triangleOf(mate)));
      if (cosine < COSINE.sharpest) continue;
      axes.push(this.#directionOf(edge));
    }
    return axes;
  }

  /**
   * The axis, if a triangle is half of a cylinder's facet that ends at a coarse fillet. Such a wall may be as short as the
   * fillet's steps, and then shows only in that they leave it by half of their own bend.
   */
  axisAtFillet(triangle: number): Vec3 | undefined {
    const { around, points, corners } = this.surface;
    const corner = this.#rightAngleOf(triangle);
    if (corner === undefined) return undefined;
    for (let leg = 0; leg < 2; leg++) {
      const edge = leg ? corner : previousCorner(corner);
      const crease = leg ? previousCorner(corner) : corner;
      const step = triangleOf(around[edge]);
      const cosine = this.cosineBetween(triangle, step);
      if (cosine > COSINE.coarse || cosine < Math.SQRT1_2 || this.#bendAt(crease) < FLAT) continue;
      // A long wall ends at a rim, so a band starts from it anyway.
      if (this.#areas[triangle] > 2 * RIM.shrinkage * this.#areas[step]) continue;
      // A long ellipsoid of few facets bends in the same way, but on a far greater radius than its own.
      const width = distanceBetween(points, corners[edge], corners[nextCorner(edge)]);
      const filletRadius = this.#areas[step] / (width * Math.acos(cosine));
      if (filletRadius > (2 * width) / this.#bendAt(crease)) continue;
      // The step's far edge is on its other triangle.
      const diagonal = [nextCorner(around[edge]), previousCorner(around[edge])].find(
        (each) => this.#bendAt(each) < FLAT,
      );
      if (diagonal === undefined) continue;
      const rim = this.#directionOf(edge);
      const isFarEdge = (far: number): boolean =>
        Math.abs(vec3.dot(rim, this.#directionOf(far))) > COSINE.coarse &&
        isNear(this.#bendAt(far), 2 * Math.acos(cosine), 1.2);
      if ([nextCorner(around[diagonal]), previousCorner(around[diagonal])].some(isFarEdge))
        return this.#directionOf(crease);
    }
    return undefined;
  }

  /** Lets bands start from a triangle and run over it again. */
  reopen(triangle: number): void {
    this.isTried[triangle] = this.#uses[triangle] = 0;
  }

  #rightAngleOf(triangle: number): number | undefined {
    const { points, corners } = this.surface;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const [tip, one, other] = [corners[corner], corners[nextCorner(corner)], corners[previousCorner(corner)]];
      const lengths = distanceBetween(points, tip, one) * distanceBetween(points, tip, other);
      if (Math.abs(dotOfSteps(points, tip, one, tip, other)) < SQUARE * lengths) return corner;
    }
    return undefined;
  }

  #directionOf(edge: number): Vec3 {
    return vec3.normalize(this.surface.stepOf(edge));
  }

  #bendAt(edge: number): number {
    return Math.acos(Math.min(1, this.cosineBetween(triangleOf(edge), triangleOf(this.surface.around[edge]))));
  }

  /** A few triangles from all round the band that a triangle is in. Undefined if it does not go far enough round. */
  picksAround(seed: number, axis: Vec3): Picks | undefined {
    const size = this.#spread(seed, axis);
    if (size < FEWEST_TRIANGLES) return undefined;
    const coordinatesOf = coordinatesAbout(axis);
    // The largest triangle that faces each of these directions.
    const facing = new Int32Array(32).fill(-1);
    const step = (2 * Math.PI) / facing.length;
    for (let at = 0; at < size; at++) {
      const triangle = this.#members[at];
      const normal = coordinatesOf(vec3.at(this.normals, triangle));
      const way = Math.floor((Math.atan2(normal[1], normal[0]) + Math.PI) / step + 0.382) % facing.length;
      if (facing[way] < 0 || this.#areas[triangle] > this.#areas[facing[way]]) facing[way] = triangle;
    }
    const ways = [...facing.keys()].filter((way) => facing[way] >= 0);
    const widestGap = Math.max(...ways.map((way, at) => (ways[at + 1] ?? ways[0] + facing.length) - way));
    if (ways.length < PICKS || 2 * Math.PI - widestGap * step < LEAST_TURN) return undefined;
    for (const triangle of this.#members.subarray(0, size)) if (!this.#endsCurve(triangle)) this.isTried[triangle] = 1;
    const triangles = Array.from(
      { length: PICKS },
      (_, at) => facing[ways[Math.floor(((at + 0.5) * ways.length) / PICKS)]],
    );
    return {
      triangles,
      axis: truerAxis(
        axis,
        ways.map((way) => vec3.at(this.normals, facing[way])),
      ),
    };
  }

  /** A band over a fillet runs on across the wall that it leads into, whose far larger facets may bend round another axis. */
  #endsCurve(triangle: number): boolean {
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      const next = triangleOf(this.surface.around[edge]);
      const isSmaller = this.#areas[triangle] > RIM.shrinkage * this.#areas[next];
      if (isSmaller && this.#lastBand[next] === this.#bands && this.cosineBetween(triangle, next) < COSINE.flat)
        return true;
    }
    return false;
  }

  /** Writes the band's triangles to `#members`, and returns how many there are, or 0 if it hardly turns. */
  #spread(seed: number, axis: Vec3): number {
    const { around, points, corners } = this.surface;
    const { normals } = this;
    const members = this.#members;
    const leanOf = (triangle: number): number =>
      normals[3 * triangle] * axis[0] + normals[3 * triangle + 1] * axis[1] + normals[3 * triangle + 2] * axis[2];
    const lean = leanOf(seed);
    const band = ++this.#bands;
    let size = 1;
    let sense = 0;
    let leastCosine = 1;
    members[0] = seed;
    this.#lastBand[seed] = band;
    for (let at = 0; at < size; at++) {
      const triangle = members[at];
      leastCosine = Math.min(leastCosine, this.cosineBetween(seed, triangle));
      if (at === MOST_FLAT && leastCosine > COSINE.level) return 0;
      for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        const mate = mateOf(around, edge);
        const next = triangleOf(mate);
        if (mate === NO_MATE || this.#lastBand[next] === band || this.#uses[next] >= MOST_BANDS) continue;
        const cosine = this.cosineBetween(triangle, next);
        if (cosine < COSINE.sharpest || Math.abs(leanOf(next) - lean) > LEAN_SLACK) continue;
        // Triangles that lean in and out may bend either way.
        if (cosine < COSINE.flat && Math.abs(leanOf(next) - leanOf(triangle)) < FLAT) {
          let rise = 0;
          for (let k = 0; k < 3; k++) {
            rise +=
              normals[3 * triangle + k] *
              (points[3 * corners[previousCorner(mate)] + k] - points[3 * corners[edge] + k]);
          }
          if (Math.abs(rise) < 4 * this.surface.rounding) rise = 0;
          sense ||= Math.sign(rise);
          if (sense * rise < 0) continue;
        }
        this.#lastBand[next] = band;
        this.#uses[next]++;
        members[size++] = next;
      }
    }
    // The cosine of the furthest turn from the seed, as seen along the axis.
    return (leastCosine - lean * lean) / (1 - lean * lean) < Math.cos(LEAST_TURN / 2) ? size : 0;
  }

  #skipSmooth(): void {
    const { around, corners, points } = this.surface;
    const areas = this.#areas;
    const isOnRim = new Uint8Array(points.length / 3);
    for (let edge = 0; edge < corners.length; edge++) {
      const triangle = triangleOf(edge);
      const next = triangleOf(around[edge]);
      const cosine = next === triangle ? 0 : this.cosineBetween(triangle, next);
      if (cosine < COSINE.rim || (cosine < COSINE.flat && areas[triangle] > RIM.shrinkage * areas[next])) {
        isOnRim[corners[edge]] = isOnRim[corners[nextCorner(edge)]] = 1;
      }
    }
    for (let at = 0; at < corners.length; at += 3) {
      this.isTried[at / 3] = 1 - (isOnRim[corners[at]] | isOnRim[corners[at + 1]] | isOnRim[corners[at + 2]]);
    }
    for (let at = 1; at <= SMOOTH_SEEDS; at++) this.isTried[Math.floor(((at * GOLDEN_STEP) % 1) * areas.length)] = 0;
  }

  cosineBetween(one: number, other: number): number {
    return dotInLists(this.normals, one, this.normals, other);
  }
}
