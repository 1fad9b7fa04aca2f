// The space that two solids share. Its skin is made of the pieces of each one's surface that are inside the other.
import { type Box, centerOf, sizeOf } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { forEachClosePair } from "../../mesh/bvh/pairs.js";
import { areWithin, copyTriangle } from "../../mesh/bvh/triangle-distance.js";
import { Compactor, gather } from "../../mesh/compact.js";
import { type Triangles, transformPoints, writeOut } from "../../mesh/measure.js";
import type { Budget } from "../volume/budget.js";
import { findCuts } from "../volume/cuts.js";
import { AREA, CONE, distributionOf, MOMENTS } from "../volume/distribution.js";
import { forEachPiece } from "../volume/pieces.js";
import type { Solid } from "./solid.js";

export interface Overlap {
  /** Undefined if either is open. */
  readonly volume?: number;
  /** The centroid of the shared space, or else a place where the surfaces cross. */
  readonly center: Vec3;
  /** About what it fills: exactly so if that is an upright box. */
  readonly box: Box;
}

/** As a fraction of how far true surfaces are from their facets: an overlap must be deeper than this to count. */
const BULGE_DOUBT = 0.15;
const compactor = new Compactor();

/** Undefined if they are apart, or only touch. Surfaces `meet` if they come within `gap` of each other. */
export function overlapOf(one: Solid, other: Solid, meet: boolean, gap: number, budget: Budget): Overlap | undefined {
  const box: Box = {
    min: vec3.map(one.box.min, (low, axis) => Math.max(low, other.box.min[axis])),
    max: vec3.map(one.box.max, (high, axis) => Math.min(high, other.box.max[axis])),
  };
  const areClosed = one.isClosed && other.isClosed;
  if (Math.min(...sizeOf(box)) <= (areClosed ? gap : -gap)) return undefined;
  const holds = (outer: Solid, inner: Solid): boolean => inner.landmarks.some((point) => outer.windingAt(point) > 0);
  if (!meet && !(areClosed && (holds(one, other) || holds(other, one)))) return undefined;
  const near = trianglesWithin([one, other], box, gap);
  budget.spend(50 * near.numbers.length);
  return areClosed ? sharedSpace(near, gap, budget) : crossingOf(near, gap, budget);
}

/** Those of two solids that reach a box, about its centre. The first solid's come first. */
function trianglesWithin(solids: readonly Solid[], { min, max }: Box, gap: number) {
  const range = Float64Array.of(...min.map((low) => low - gap), ...max.map((high) => high + gap));
  const lists = solids.map(({ bvh }) => {
    const found: number[] = [];
    bvh.search(range, (triangle) => found.push(triangle));
    return Uint32Array.from(found);
  });
  const copies = solids.map(({ bvh: { triangles } }, at) => ({
    triangles: compactor.compact({ points: triangles.points, corners: gather(triangles.corners, 3, lists[at]) }),
    matrix: mat4.IDENTITY,
  }));
  const center = centerOf({ min, max });
  const numbers = new Uint32Array(lists[0].length + lists[1].length);
  numbers.set(lists[0]);
  numbers.set(lists[1], lists[0].length);
  const sideOf = (triangle: number): number => Number(triangle >= lists[0].length);
  const triangles = writeOut(copies, center);
  const points = transformPoints(triangles.points, mat4.transpose(solids[0].frame));
  return {
    solids,
    triangles,
    bvh: new Bvh({ points, corners: triangles.corners }, 2),
    center,
    box: { min, max },
    numbers,
    sideOf,
  };
}

type Near = ReturnType<typeof trianglesWithin>;

/** An open surface has no inside, but it can still be seen to go through another. */
function crossingOf({ triangles, bvh, center, box, numbers, sideOf }: Near, gap: number, budget: Budget) {
  let place: Vec3 | undefined;
  const groups = numbers.map((_, at) => sideOf(at));
  const cuts = findCuts(bvh, groups, budget, triangles);
  forEachClosePair(bvh, {
    groups,
    gap: 0,
    matters: () => place === undefined,
    visit(triangle, next) {
      const ends = cuts.has(next) && cuts.get(triangle);
      if (ends && goThroughEachOther(triangles, triangle, next, gap)) place ??= vec3.add(center, vec3.at(ends, 0));
    },
  });
  return place && { center: place, box };
}

/** Triangles that only touch can be parted by moving one of them as far as `gap`. */
function goThroughEachOther(triangles: Triangles, one: number, other: number, gap: number): boolean {
  const [first, second] = [one, other].map((triangle) => copyTriangle(triangles, triangle, new Float64Array(9)));
  return vec3.CUBE_DIRECTIONS.map(vec3.normalize).every((way) => {
    const moved = first.map((value, at) => value + gap * way[at % 3]);
    return areWithin(moved, second, gap / 100);
  });
}

function sharedSpace(near: Near, gap: number, budget: Budget): Overlap | undefined {
  const { solids, triangles, center, numbers, sideOf } = near;
  const sourceOf = (triangle: number): number => solids[sideOf(triangle)].sourceOf(numbers[triangle]);
  // A part's own shells may overlap too.
  const groups = numbers.map((_, at) => 2 * solids[sideOf(at)].surface.shellOf[sourceOf(at)] + sideOf(at));
  const cuts = findCuts(near.bvh, groups, budget, triangles);
  let bulge = 0;
  for (let triangle = 0; triangle < numbers.length; triangle++) {
    const own = solids[sideOf(triangle)].curves.bulgeOf(sourceOf(triangle));
    // Each curved facet is a piece of its own, so that its bulge can be added.
    if (own > 0 && !cuts.has(triangle)) cuts.set(triangle, []);
    bulge = Math.max(bulge, own);
  }

  const [skin, normal] = [new Float64Array(MOMENTS), new Float64Array(3)];
  const nearest = solids.map(({ bvh }) => new Nearest(bvh));
  let [bulging, isDeep] = [0, false];
  /** Facets of a shaft and of its bore cut into each other, though their true surfaces only touch. */
  const liesDeep = (point: Vec3, triangle: number): boolean => {
    const side = sideOf(triangle);
    if (nearest[1 - side].search(point, 0, bulge > 0 ? 0 : gap) > gap + 2 * bulge) return true;
    const [own, other] = [solids[side], solids[1 - side]];
    const [source, otherSource] = [sourceOf(triangle), other.sourceOf(nearest[1 - side].triangle)];
    if (own.curves.bulgeOf(source) === 0 || other.curves.bulgeOf(otherSource) === 0) return false;
    const [mine, theirs] = [Float64Array.from(point), Float64Array.from(point)];
    own.curves.lift(source, mine, normal);
    other.curves.lift(otherSource, theirs, normal);
    return (
      vec3.dot(vec3.subtract(vec3.at(theirs, 0), vec3.at(mine, 0)), vec3.at(normal, 0)) > gap + BULGE_DOUBT * bulge
    );
  };
  forEachPiece(triangles, cuts, budget, ({ point: offset, triangle, moments }) => {
    const [own, other] = [solids[sideOf(triangle)], solids[1 - sideOf(triangle)]];
    const point = vec3.add(center, vec3.at(offset, 0));
    if (other.windingAt(point) <= 0) return;
    if (own.shells.length > 1 && own.windingAt(point, numbers[triangle]) !== 0) return;
    for (let each = 0; each < MOMENTS; each++) skin[each] += moments[each];
    bulging += moments[AREA] * own.curves.meanRiseOf(sourceOf(triangle));
    isDeep ||= liesDeep(point, triangle);
  });
  // Two copies on one spot have no piece that is deep in the other, but they share a thick space.
  if (!(skin[CONE] + bulging > 0) || (!isDeep && 2 * skin[CONE] <= (gap + bulge) * skin[AREA])) return undefined;
  const { volume, centroid, spread } = distributionOf(skin, center);
  const reach = vec3.map([spread[0][0], spread[1][1], spread[2][2]], (each) => Math.sqrt(3 * Math.abs(each / volume)));
  return {
    volume: volume + bulging,
    center: centroid,
    box: { min: vec3.subtract(centroid, reach), max: vec3.add(centroid, reach) },
  };
}
