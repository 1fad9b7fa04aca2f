// Joins triangles into flat facets, and finds how those meet.
import * as vec3 from "../../math/vec3.js";
import { floodFill, mateOf, NO_MATE, nextCorner, triangleOf } from "../../mesh/edges.js";
import { distanceBetween, type Triangles } from "../../mesh/measure.js";
import { normalsAndAreasOf } from "../surface/normals.js";
import type { Surface } from "../surface/surface.js";

/** How the triangles at an edge meet. A rim is sharp. */
export enum FacetJoint {
  sharp,
  flat,
  bent,
}

/** In radians. Faces at less than the first are flat; past the second, which is between the turns of 9 and 8 sides, they make an edge. */
const [FLAT, SHARP] = [1e-3, 0.72];
/** The width of a facet is taken from about this many of its triangles at most. */
const MOST_MEASURED = 48;
/** At a bend of less than this between like triangles, as all over a dense mesh, they give the width themselves. */
const FINE = 0.03;
/** Steps along one curve differ in width by less than this factor. */
const LIKE_WIDTHS = 3;
/** A triangle with less than this fraction of its neighbour's area may be a sliver of it. */
const SLIVER = 1 / 16;

export class Facets {
  readonly around: Uint32Array;
  /** Three numbers for each triangle. */
  readonly normals: Float32Array;
  /** For each half-edge. */
  readonly joints: Uint8Array;
  /** For each half-edge that is bent, the angle: positive on a ridge and negative in a valley. */
  readonly bends: Float32Array;
  /** For each half-edge that is bent: how far its facet reaches from it. */
  readonly widths: Float32Array;
  /** For each triangle. */
  readonly facetOf: Int32Array;
  readonly count: number;
  /** The triangles of facet f are in `#members` from `#starts[f]` up to `#starts[f + 1]`. */
  readonly #members: Uint32Array;
  readonly #starts: Uint32Array;

  /** A bend that moving a vertex by `rounding` would undo is flat. */
  constructor(
    readonly surface: Surface,
    rounding: number,
  ) {
    const { points, corners, around } = surface;
    const { normals, areas } = normalsAndAreasOf(surface);
    if (rounding < Infinity) adoptSlivers(surface, around, normals, areas, rounding);

    const widths = new Float32Array(corners.length);
    const [joints, bends] = [new Uint8Array(corners.length), new Float32Array(corners.length)];
    for (let edge = 0; edge < corners.length; edge++) {
      const mate = mateOf(around, edge);
      if (mate === NO_MATE || mate < edge) continue;
      const one = triangleOf(edge);
      const other = triangleOf(mate);
      const sign = corners[edge] === corners[mate] ? -1 : 1;
      const from = corners[edge];
      const to = corners[nextCorner(edge)];
      let squared = 0;
      let turn = 0;
      for (let axis = 0; axis < 3; axis++) {
        const step = normals[3 * one + axis] - sign * normals[3 * other + axis];
        squared += step * step;
        const next = axis === 2 ? 0 : axis + 1;
        const last = 3 - axis - next;
        const across =
          normals[3 * one + next] * normals[3 * other + last] - normals[3 * one + last] * normals[3 * other + next];
        turn += across * (points[3 * to + axis] - points[3 * from + axis]);
      }
      if (squared > SHARP * SHARP) continue;
      joints[edge] = joints[mate] = FacetJoint.flat;
      if (squared < FLAT * FLAT) continue;
      // The arc over the chord between two unit normals, to its second term.
      const angle = Math.sqrt(squared) * (1 + squared / 24);
      const length = distanceBetween(points, from, to);
      if (angle * Math.min(areas[one], areas[other]) < rounding * length) continue;
      joints[edge] = joints[mate] = FacetJoint.bent;
      bends[edge] = sign * turn > 0 ? angle : -angle;
      bends[mate] = sign * bends[edge];
      if (angle > FINE || Math.abs(areas[one] - areas[other]) > areas[one] / 8) continue;
      widths[edge] = widths[mate] = (areas[one] + areas[other]) / length;
    }

    const { regionOf, members, starts } = floodFill(around, (edge) => joints[edge] === FacetJoint.flat);
    this.around = around;
    this.normals = normals;
    this.joints = joints;
    this.bends = bends;
    this.facetOf = regionOf;
    this.count = starts.length - 1;
    this.#members = members;
    this.#starts = starts;
    for (let edge = 0; edge < corners.length; edge++)
      if (joints[edge] === FacetJoint.bent && widths[edge] === 0) widths[edge] = this.#widthFrom(edge);
    this.widths = widths;
    this.#sharpenChamfers();
  }

  /** A bend between a narrow facet and a wide one is an edge, however shallow, unless a curve goes on beyond it. */
  #sharpenChamfers(): void {
    const { around, joints, facetOf } = this;
    for (let edge = 0; edge < joints.length; edge++) {
      const mate = around[edge];
      if (joints[edge] !== FacetJoint.bent || mate < edge || this.#isStep(edge)) continue;
      // The triangles of a free-form surface come in all widths.
      if (this.sizeOf(facetOf[triangleOf(edge)]) === 1 && this.sizeOf(facetOf[triangleOf(mate)]) === 1) continue;
      if (!this.#hasStepLike(edge) && !this.#hasStepLike(mate)) joints[edge] = joints[mate] = FacetJoint.sharp;
    }
  }

  #isStep(edge: number): boolean {
    const ratio = this.widths[edge] / this.widths[this.around[edge]];
    return ratio < LIKE_WIDTHS && ratio > 1 / LIKE_WIDTHS;
  }

  /** Whether a half-edge's facet has a step of a curve that runs its way. */
  #hasStepLike(edge: number): boolean {
    return this.hasBend(edge, (each) => this.#isStep(each) && Math.abs(this.cosineOf(edge, each)) > 0.5);
  }

  /** Whether a half-edge's facet has a bent half-edge that passes the test. */
  hasBend(edge: number, test: (bent: number) => boolean): boolean {
    const facet = this.facetOf[triangleOf(edge)];
    const start = this.#starts[facet];
    for (let member = start; member < start + Math.min(this.sizeOf(facet), MOST_MEASURED); member++) {
      for (let each = 3 * this.#members[member]; each < 3 * this.#members[member] + 3; each++) {
        if (this.joints[each] === FacetJoint.bent && test(each)) return true;
      }
    }
    return false;
  }

  /** Of the angle between two half-edges. */
  cosineOf(one: number, other: number): number {
    return vec3.cosine(this.surface.stepOf(one), this.surface.stepOf(other));
  }

  /** How many triangles a facet has. */
  sizeOf(facet: number): number {
    return this.#starts[facet + 1] - this.#starts[facet];
  }

  #widthFrom(edge: number): number {
    const { points, corners } = this.surface;
    const { normals } = this;
    const triangle = triangleOf(edge);
    const from = 3 * corners[edge];
    const to = 3 * corners[nextCorner(edge)];
    const ux = points[to] - points[from];
    const uy = points[to + 1] - points[from + 1];
    const uz = points[to + 2] - points[from + 2];
    const x = normals[3 * triangle + 1] * uz - normals[3 * triangle + 2] * uy;
    const y = normals[3 * triangle + 2] * ux - normals[3 * triangle] * uz;
    const z = normals[3 * triangle] * uy - normals[3 * triangle + 1] * ux;
    const start = this.#starts[this.facetOf[triangle]];
    const end = this.#starts[this.facetOf[triangle] + 1];
    const stride = 1 + (((end - start) / MOST_MEASURED) | 0);
    let most = 0;
    for (let member = start; member < end; member += stride) {
      const first = 3 * this.#members[member];
      for (let corner = first; corner < first + 3; corner++) {
        const at = 3 * corners[corner];
        const reach =
          x * (points[at] - points[from]) +
          y * (points[at + 1] - points[from + 1]) +
          z * (points[at + 2] - points[from + 2]);
        if (reach > most) most = reach;
      }
    }
    return most / (Math.sqrt(ux * ux + uy * uy + uz * uz) || 1);
  }
}

/** Cuts leave slivers whose normals are only rounding. Each gets the normal and area of a neighbour whose plane it is in. */
function adoptSlivers(
  surface: Triangles,
  around: Uint32Array,
  normals: Float32Array,
  areas: Float32Array,
  rounding: number,
): void {
  const { points, corners } = surface;
  const slivers: number[] = [];
  const adopt = (triangle: number): void => {
    let host = -1;
    let longest = 0;
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      const next = triangleOf(around[edge]);
      if (areas[triangle] >= SLIVER * areas[next]) continue;
      const [from, to, tip] = [corners[edge], corners[nextCorner(edge)], corners[nextCorner(nextCorner(edge))]];
      const height = vec3.dot(vec3.at(normals, next), vec3.subtract(vec3.at(points, tip), vec3.at(points, from)));
      const length = distanceBetween(points, from, to);
      if (Math.abs(height) <= rounding && length > longest) [host, longest] = [next, length];
    }
    if (host < 0) return;
    normals.copyWithin(3 * triangle, 3 * host, 3 * host + 3);
    areas[triangle] = areas[host];
    slivers.push(triangle);
  };
  for (let triangle = 0; triangle < areas.length; triangle++) adopt(triangle);
  // A sliver may touch nothing but slivers.
  for (const sliver of slivers.slice())
    for (let edge = 3 * sliver; edge < 3 * sliver + 3; edge++) adopt(triangleOf(around[edge]));
}
