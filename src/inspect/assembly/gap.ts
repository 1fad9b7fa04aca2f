// The least distance between the surfaces of two solids.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { closest, copyTriangle, squaredDistance } from "../../mesh/bvh/triangle-distance.js";
import { pointOn, type QuadraticPatch } from "../../mesh/curved.js";
import type { Budget } from "../volume/budget.js";
import type { Solid } from "./solid.js";

export interface Gap {
  readonly distance: number;
  /** A point of each solid. */
  readonly ends: readonly [Vec3, Vec3];
}

/** What comparing two triangles costs, in the budget's steps. */
const TRIANGLE_STEPS = 8;
/** On curved faces: how many of the closest pairs of facets are split, how many of their pieces are, and how often. */
const SPLITS = { facets: 48, pieces: 8, times: 5 };

const [first, second] = [new Float64Array(9), new Float64Array(9)];
const lastGap = (squared: number): Gap => ({
  distance: Math.sqrt(squared),
  ends: [vec3.at(closest, 0), vec3.at(closest, 1)],
});

/** Between their facets. Undefined unless it is less than `limit`. The search ends at any that is within `enough`. */
export function facetGap(one: Solid, other: Solid, limit: number, enough: number, budget: Budget): Gap | undefined {
  let gap: Gap | undefined;
  forEachNearPair(one, other, limit, budget, (_, __, squared) => {
    gap = lastGap(squared);
    // Walls that are parallel have many pairs that only rounding tells apart.
    return gap.distance <= enough ? 0 : gap.distance * (1 - 1e-6);
  });
  return gap;
}

/** Between their true surfaces, given that between their facets. They differ where the file has curved faces. */
export function trueGap(one: Solid, other: Solid, flat: Gap, budget: Budget): Gap {
  const slack = one.curves.mostBulge + other.curves.mostBulge;
  if (slack === 0) return flat;

  const wholes = [one, other].map(() => new Map<number, Tile>());
  const tileOf = (side: number, triangle: number): Tile =>
    getOrMake(wholes[side], triangle, () => wholeOf(side === 0 ? one : other, triangle));
  const pairs: Pair[] = [];
  const reach = flat.distance + 2 * slack;
  forEachNearPair(one, other, reach, budget, (triangle, next, squared) => {
    const { distance, ends } = lastGap(squared);
    pairs.push({ distance, ends, tiles: [tileOf(0, triangle), tileOf(1, next)] });
    budget.spend(4 * TRIANGLE_STEPS);
    return reach;
  });
  const likely = ({ distance, tiles }: Pair): number => distance - tiles[0].rise - tiles[1].rise;
  const nearest = (some: Pair[], count: number) => some.sort((a, b) => likely(a) - likely(b)).slice(0, count);
  const isCurved = ({ tiles }: Pair): boolean => tiles.some(({ patch }) => patch);
  let kept = nearest(pairs.filter(isCurved), SPLITS.facets);
  for (let time = 0; time < SPLITS.times; time++) {
    const split = kept.flatMap(({ tiles }) => {
      const [mine, theirs] = tiles.map(quartersOf);
      return mine.flatMap((tile) => theirs.map((next) => pairOf(tile, next)));
    });
    budget.spend(4 * TRIANGLE_STEPS * split.length);
    kept = nearest(split, SPLITS.pieces);
  }
  const [{ distance, ends } = flat] = nearest([...kept, ...pairs.filter((pair) => !isCurved(pair))], 1);
  return { distance, ends };
}

/** A flat triangle whose corners are on a true surface, and are given as places in a patch. */
interface Tile {
  /** Undefined on a flat face. */
  readonly patch: QuadraticPatch | undefined;
  /** About how far the true surface is in front of it. */
  readonly rise: number;
  readonly places: readonly Vec3[];
  readonly points: Float64Array;
}

interface Pair extends Gap {
  readonly tiles: readonly Tile[];
}

const pairOf = (one: Tile, other: Tile): Pair => {
  const { distance, ends } = lastGap(squaredDistance(one.points, other.points));
  return { distance, ends, tiles: [one, other] };
};

const WHOLE: Vec3[] = [vec3.ZERO, [1, 0, 0], [0, 1, 0]];

function wholeOf(solid: Solid, triangle: number): Tile {
  const [{ curves, surface }, source] = [solid, solid.sourceOf(triangle)];
  const points = copyTriangle(surface, source, new Float64Array(9));
  return { patch: curves.patchOf(source), rise: curves.meanRiseOf(source), places: WHOLE, points };
}

function quartersOf(tile: Tile): Tile[] {
  const { patch } = tile;
  if (!patch) return [tile];
  const [a, b, c] = tile.places;
  const [ab, bc, ca] = [vec3.lerp(a, b, 0.5), vec3.lerp(b, c, 0.5), vec3.lerp(c, a, 0.5)];
  const quarters = [
    [a, ab, ca],
    [ab, b, bc],
    [ca, bc, c],
    [ab, bc, ca],
  ];
  return quarters.map((places) => ({
    patch,
    rise: tile.rise / 4,
    places,
    points: Float64Array.from(places.flatMap(([s, t]) => pointOn(patch, s, t))),
  }));
}

/** Visits pairs of triangles that are closer than `limit`, the nearer boxes first. Each visit returns a new limit. */
function forEachNearPair(
  { bvh: one, oriented }: Solid,
  { bvh: other, oriented: otherOriented }: Solid,
  limit: number,
  budget: Budget,
  visit: (triangle: number, next: number, squared: number) => number,
): void {
  let [reach, steps] = [limit * limit, 0];
  const descend = (node: number, next: number, squared: number): void => {
    if (!(squared < reach) || oriented.areApart(node, next, Math.sqrt(reach), otherOriented)) return;
    steps += 2;
    if (one.sizes[node] > 0 && other.sizes[next] > 0) {
      for (let at = one.links[node]; at < one.links[node] + one.sizes[node]; at++) {
        copyTriangle(one.triangles, one.order[at], first);
        for (let place = other.links[next]; place < other.links[next] + other.sizes[next]; place++) {
          copyTriangle(other.triangles, other.order[place], second);
          const found = squaredDistance(first, second, reach);
          if (found < reach) reach = visit(one.order[at], other.order[place], found) ** 2;
        }
      }
      budget.spend(steps + TRIANGLE_STEPS * one.sizes[node] * other.sizes[next]);
      steps = 0;
      return;
    }
    const opensOne = other.sizes[next] > 0 || (one.sizes[node] === 0 && one.girthOf(node) > other.girthOf(next));
    const nearNode = opensOne ? node + 1 : node;
    const nearNext = opensOne ? next : next + 1;
    const farNode = opensOne ? one.links[node] : node;
    const farNext = opensOne ? next : other.links[next];
    const near = squaredGap(one.boxes, nearNode, other.boxes, nearNext);
    const far = squaredGap(one.boxes, farNode, other.boxes, farNext);
    if (far < near) descend(farNode, farNext, far);
    descend(nearNode, nearNext, near);
    if (far >= near) descend(farNode, farNext, far);
  };
  descend(0, 0, squaredGap(one.boxes, 0, other.boxes, 0));
}

/** Between two boxes, each in a list of six numbers for each. */
export function squaredGap(boxes: Float64Array, at: number, others: Float64Array, other: number): number {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const gap = Math.max(
      boxes[6 * at + axis] - others[6 * other + 3 + axis],
      others[6 * other + axis] - boxes[6 * at + 3 + axis],
    );
    if (gap > 0) squared += gap * gap;
  }
  return squared;
}
