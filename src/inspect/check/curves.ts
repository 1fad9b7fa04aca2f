// The true surface over a model's facets, where its file has curved faces.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { forEachCurved, pointOn, type QuadraticPatch, quadraticPatchOf, tangentsOn } from "../../mesh/curved.js";
import type { Instances } from "../../scene/instances.js";
import type { Surface } from "../surface/surface.js";
import { fitShortfall, type Shortfall, type Station } from "./shortfall.js";

const NEWTON_STEPS = 6;
const NEIGHBORS = 8;
/** Where a patch is exact: its corners, and the middles of its edges. */
const NODES = [0, 0.5, 1].flatMap((s) => [0, 0.5, 1].flatMap((t) => (s + t <= 1 ? [[s, t]] : [])));

export class Curves {
  /** By the place of an edge's middle, since welding has renumbered the vertices. */
  readonly #bulges = new Map<string, Vec3>();
  /** Null for a triangle that stays in its plane. */
  readonly #patches = new Map<
    number,
    { patch: QuadraticPatch; bulge: number; isSliver: boolean; nodes: Vec3[] } | null
  >();
  /** The edges that have one face of the model on both sides, by the same keys. */
  readonly #innerEdges = new Set<string>();
  readonly #shortfalls = new Map<number, Shortfall>();
  /** The farthest that the middle of any edge is from the true surface. */
  mostBulge = 0;

  constructor(
    private readonly surface: Surface,
    instances: readonly Instances[],
  ) {
    /** For each edge, the sum of its vertices' numbers. Two faces share no vertex. */
    const firstSeen = new Map<string, number>();
    const add = (corners: Vec3[], bulges: Vec3[], vertices: Uint32Array): void => {
      for (const [edge, bulge] of bulges.entries()) {
        const [key, ends] = [this.#keyOf(corners, edge), vertices[edge] + vertices[(edge + 1) % 3]];
        if (firstSeen.get(key) === ends) this.#innerEdges.add(key);
        firstSeen.set(key, ends);
        if (vec3.equals(bulge, vec3.ZERO)) continue;
        this.#bulges.set(key, bulge);
        this.mostBulge = Math.max(this.mostBulge, vec3.length(bulge));
      }
    };
    for (const { mesh, places } of instances) for (const place of places) forEachCurved(mesh, place, add);
  }

  get isFlat(): boolean {
    return this.mostBulge === 0;
  }

  /** Relative to the model's origin. Undefined if the triangle's edges are straight. */
  patchOf(triangle: number): QuadraticPatch | undefined {
    if (this.isFlat) return undefined;
    const { corners, bulges } = this.#outlineOf(triangle);
    return bulges.every((bulge) => bulge === vec3.ZERO) ? undefined : quadraticPatchOf(corners, bulges);
  }

  /** How far the true surface is in front of a triangle, on average. At the centroid it is 4/3 of that. */
  meanRiseOf(triangle: number): number {
    const patch = this.#curveOf(triangle)?.patch;
    if (!patch) return 0;
    return 0.75 * vec3.dot(vec3.subtract(pointOn(patch, 1 / 3, 1 / 3), patch[0]), this.surface.normalOf(triangle));
  }

  /** How far a triangle's edges are from the true surface. */
  bulgeOf(triangle: number): number {
    return this.#curveOf(triangle)?.bulge ?? 0;
  }

  /** Whether a triangle is a sliver that stands up from the true surface, so that rays from it or to it mislead. */
  isSliver(triangle: number): boolean {
    return this.#curveOf(triangle)?.isSliver ?? false;
  }

  /** Points of the true surface that split each curved edge in four, relative to the model's origin. */
  *betweenVertices(): Generator<Vec3> {
    for (let triangle = 0; !this.isFlat && triangle < this.surface.shellOf.length; triangle++) {
      const patch = this.#curveOf(triangle)?.patch;
      if (!patch) continue;
      for (const at of [0.25, 0.5, 0.75])
        yield* [pointOn(patch, at, 0), pointOn(patch, 0, at), pointOn(patch, at, 1 - at)];
    }
  }

  /** Moves a point of a facet to the true surface, and writes the normal there. Returns how much area grows by. */
  lift(triangle: number, point: Float64Array, normal: Float64Array): number {
    const patch = this.#curveOf(triangle)?.patch;
    if (!patch) return 1;
    const { s, t, area } = locate(patch, vec3.at(point, 0));
    const across = vec3.cross(...tangentsOn(patch, s, t));
    point.set(pointOn(patch, s, t));
    normal.set(vec3.normalize(across));
    return vec3.length(across) / area;
  }

  /** How far the true surface is in front of a point of a triangle's patch. */
  shortfallAt(triangle: number, point: Vec3): number {
    const patch = this.#curveOf(triangle)?.patch;
    if (!patch) return 0;
    const shortfall = getOrMake(this.#shortfalls, triangle, () => fitShortfall(this.#stationsAround(triangle, patch)));
    const { s, t } = stationOf(patch, point, this.surface.normalOf(triangle));
    return shortfall(s, t);
  }

  /** Casts the model's ray, and moves each crossing from its facet to the true surface. */
  cast(length: number): void {
    const { rays } = this.surface;
    if (this.isFlat) return void rays.cast(length);
    const [from, direction, slack] = [vec3.at(rays.from, 0), vec3.at(rays.direction, 0), 3 * this.mostBulge];
    rays.from.set(vec3.addScaled(from, direction, -slack));
    rays.cast(length + 2 * slack);
    let kept = 0;
    for (let at = 0; at < rays.count; at++) {
      const [patch, flat] = [this.#curveOf(rays.triangles[at])?.patch, rays.distances[at] - slack];
      const distance = patch ? flat - stationOf(patch, vec3.addScaled(from, direction, flat), direction).height : flat;
      if (!(distance >= 0 && distance <= length) || this.isSliver(rays.triangles[at])) continue;
      rays.triangles[kept] = rays.triangles[at];
      rays.steps[kept] = rays.steps[at];
      rays.distances[kept++] = distance;
    }
    rays.count = kept;
  }

  /** Where the nearest patches of the same face are exact. */
  #stationsAround(triangle: number, patch: QuadraticPatch): Station[] {
    const { surface } = this;
    const near = new Set([triangle]);
    for (const each of near) {
      if (near.size > NEIGHBORS) break;
      const outline = surface.cornersOf(each);
      for (const edge of [0, 1, 2]) {
        if (this.#innerEdges.has(this.#keyOf(outline, edge))) near.add(surface.neighborAt(3 * each + edge) ?? each);
      }
    }
    const normal = surface.normalOf(triangle);
    return [...near]
      .slice(1)
      .flatMap((each) => this.#curveOf(each)?.nodes ?? [])
      .map((node) => stationOf(patch, node, normal))
      .filter(({ height }) => !Number.isNaN(height));
  }

  #keyOf(corners: Vec3[], edge: number): string {
    const sum = vec3.add(corners[edge], corners[(edge + 1) % 3]);
    // The odd offset keeps round numbers away from the cells' borders.
    return sum.map((value) => Math.floor(value / (4 * this.surface.gap) + 0.382)).join();
  }

  #outlineOf(triangle: number) {
    const outline = this.surface.cornersOf(triangle);
    const bulges = outline.map((_, edge) => this.#bulges.get(this.#keyOf(outline, edge)) ?? vec3.ZERO);
    return { corners: outline.map((corner) => vec3.subtract(corner, this.surface.origin)), bulges };
  }

  #curveOf(triangle: number) {
    if (this.isFlat) return null;
    const known = this.#patches.get(triangle);
    if (known !== undefined) return known;
    const { corners, bulges } = this.#outlineOf(triangle);
    const [a, b, c] = corners;
    const across = vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a));
    const [patch, normal] = [quadraticPatchOf([a, b, c], bulges), vec3.normalize(across)];
    const strays = (s: number, t: number): boolean =>
      vec3.distance(vec3.cross(...tangentsOn(patch, s, t)), across) > 0.7 * vec3.length(across);
    const isSliver = !bulges.includes(vec3.ZERO) && (strays(0, 0) || strays(1, 0) || strays(0, 1));
    const bulge = Math.max(...bulges.map(vec3.length));
    const isCurved = bulges.some((each) => Math.abs(vec3.dot(each, normal)) > 1e-3 * bulge);
    const curve =
      isCurved || isSliver ? { patch, bulge, isSliver, nodes: NODES.map(([s, t]) => pointOn(patch, s, t)) } : null;
    this.#patches.set(triangle, curve);
    return curve;
  }
}

/** The coordinates of a point in a patch's flat triangle, and twice that triangle's area. */
function locate([start, S, T, SS, , TT]: QuadraticPatch, point: Vec3) {
  const [u, v] = [vec3.add(S, SS), vec3.add(T, TT)];
  const normal = vec3.cross(u, v);
  const [s, t] = resolve(vec3.subtract(point, start), u, v, normal);
  return { s, t, area: vec3.length(normal) };
}

/** How much of `u`, `v` and `w` make up a vector, by Cramer's rule. */
function resolve(vector: Vec3, u: Vec3, v: Vec3, w: Vec3): Vec3 {
  const volume = (a: Vec3, b: Vec3, c: Vec3): number => vec3.dot(a, vec3.cross(b, c));
  return vec3.scale([volume(vector, v, w), volume(u, vector, w), volume(u, v, vector)], 1 / volume(u, v, w));
}

/** Where a line through a point meets the patch, by Newton's method. The point's height is NaN if the line misses. */
function stationOf(patch: QuadraticPatch, point: Vec3, direction: Vec3): Station {
  let { s, t } = locate(patch, point);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const [byS, byT, distance] = resolve(
      vec3.subtract(pointOn(patch, s, t), point),
      ...tangentsOn(patch, s, t),
      direction,
    );
    if (Math.abs(byS) + Math.abs(byT) < 1e-4) return { s, t, height: -distance };
    [s, t] = [s - byS, t - byT];
  }
  return { s, t, height: Number.NaN };
}
