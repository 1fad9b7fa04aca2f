// Which side of a cloud is outside. As in Hoppe's "Surface reconstruction from unorganized points", planes are fitted
// to neighbours, and turned to agree with each other, the most nearly parallel first.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { fitPlane } from "./plane-fit.js";
import { buildPointTree, NearestPoint } from "./point-tree.js";

/** Only so many of the points get a normal. They are far apart, so noise tilts their planes little. */
const SAMPLES = 12_000;
const NEIGHBORS = 12;
/** Pairs of neighbours are sorted into so many grades by how surely they face the same way. */
const GRADES = 64;
/** A piece whose normals lean away from its middle by less than this cosine, on average, is a sheet with no inside. */
const LEAST_BULGE = 0.3;

export class CloudNormals {
  readonly #nearest: NearestPoint;
  readonly #normals: Vec3[];
  /** Where the last search was made, and within what squared distance of there its answer will do. */
  readonly #last = Float64Array.of(0, 0, 0, -1);

  /** A sheet's outside is the side that `up` points to. Neighbours are together in `points`. */
  constructor(points: Float64Array, up: Vec3) {
    const total = points.length / 3;
    const count = Math.min(total, SAMPLES);
    const sample = new Float64Array(3 * count);
    for (let at = 0; at < count; at++) sample.set(vec3.at(points, Math.floor((at * total) / count)), 3 * at);
    this.#nearest = new NearestPoint(buildPointTree(sample));
    const neighbors = neighborsIn(this.#nearest, count);
    this.#normals = neighbors.map((some) => fitPlane(sample, some).normal);
    for (const piece of orientAlike(sample, this.#normals, neighbors)) turnOutwards(piece, sample, this.#normals, up);
  }

  /** Near the point at `at` in a flat list. */
  near(list: Float64Array, at: number): Vec3 {
    const last = this.#last;
    if ((list[at] - last[0]) ** 2 + (list[at + 1] - last[1]) ** 2 + (list[at + 2] - last[2]) ** 2 > last[3]) {
      last[3] = this.#nearest.search(list, at) ** 2;
      for (let axis = 0; axis < 3; axis++) last[axis] = list[at + axis];
    }
    return this.#normals[this.#nearest.point];
  }
}

/** Each point is among its own. */
function neighborsIn(nearest: NearestPoint, count: number): number[][] {
  const taken = new Uint8Array(count);
  return Array.from({ length: count }, (_, point) => {
    const found: number[] = [];
    while (found.length < NEIGHBORS && nearest.search(nearest.tree.points, 3 * point, taken) < Infinity) {
      taken[nearest.point] = 1;
      found.push(nearest.point);
    }
    for (const each of found) taken[each] = 0;
    return found;
  });
}

/** From 0 to 1. The two sides of a thin wall are parallel too, but the way from one to the other leaves their planes. */
function likeness(points: Float64Array, normals: readonly Vec3[], a: number, b: number): number {
  const way = vec3.normalize(vec3.subtract(vec3.at(points, a), vec3.at(points, b)));
  const rise = Math.max(Math.abs(vec3.dot(way, normals[a])), Math.abs(vec3.dot(way, normals[b])));
  return Math.max(0, 1 - rise) * vec3.dot(normals[a], normals[b]) ** 2;
}

/** Returns the pieces that are connected. */
function orientAlike(points: Float64Array, normals: Vec3[], neighbors: readonly number[][]): number[][] {
  const linked = neighbors.map((some) => [...some]);
  for (const [point, some] of neighbors.entries()) for (const other of some) linked[other].push(point);
  const isDone = new Uint8Array(normals.length);
  const grades = Array.from({ length: GRADES + 1 }, (): [from: number, to: number][] => []);
  const pieces: number[][] = [];
  for (let seed = 0; seed < normals.length; seed++) {
    if (isDone[seed]) continue;
    const piece: number[] = [];
    for (
      let step: number[] | undefined = [seed, seed];
      step;
      step = grades.findLast(({ length }) => length > 0)?.pop()
    ) {
      const [from, point] = step;
      if (isDone[point]) continue;
      isDone[point] = 1;
      piece.push(point);
      if (vec3.dot(normals[from], normals[point]) < 0) normals[point] = vec3.scale(normals[point], -1);
      for (const next of linked[point]) {
        if (!isDone[next]) grades[Math.round(GRADES * likeness(points, normals, point, next))].push([point, next]);
      }
    }
    pieces.push(piece);
  }
  return pieces;
}

function turnOutwards(piece: readonly number[], points: Float64Array, normals: Vec3[], up: Vec3): void {
  const { center } = fitPlane(points, piece);
  let [outwards, reach, facing] = [0, 0, vec3.ZERO];
  for (const point of piece) {
    const arm = vec3.subtract(vec3.at(points, point), center);
    outwards += vec3.dot(arm, normals[point]);
    reach += vec3.length(arm);
    facing = vec3.add(facing, normals[point]);
  }
  // Where the normals nearly cancel, the piece is closed however flat it is. The lean is for a sheet that stands upright.
  const hasInside = Math.abs(outwards) > LEAST_BULGE * reach || vec3.length(facing) < LEAST_BULGE * piece.length;
  if ((hasInside ? outwards : vec3.dot(facing, vec3.add(up, [0.2, 0.13, 0.09]))) >= 0) return;
  for (const point of piece) normals[point] = vec3.scale(normals[point], -1);
}
