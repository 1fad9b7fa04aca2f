// Sorts what has changed on one version's surface into connected regions.
import { spreadPlaces } from "../../list/spread.js";
import { type Box, boxAmong, boxOfPoints, separation, union } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { gather, primitivesByPart } from "../../mesh/compact.js";
import { DisjointSets } from "../../mesh/topology/disjoint-sets.js";
import type { Surface } from "../surface/surface.js";
import { type Changes, Containment, PRECISION } from "./changes.js";
import { Farthest } from "./farthest.js";
import { encircle, middleOf, type Polygon, polygonOf } from "./polygon.js";

/** The point of the other version that is nearest to a point of a region, and the triangle that it is on. */
export interface Footing {
  readonly triangle: number;
  readonly point: Vec3;
}

export interface Region extends Box {
  /** One of its triangles. */
  readonly triangle: number;
  /** How far from the other version its farthest point is. */
  readonly distance: number;
  readonly hasOutside: boolean;
  readonly hasInside: boolean;
  readonly footings: readonly Footing[];
}

export interface ChangedRegions {
  readonly regions: readonly Region[];
  /** The region of each triangle, and then of each piece; -1 for one that is unchanged or mixed. */
  readonly regionOf: Int32Array;
}

const MOST_FOOTINGS = 48;
/** How often the way from the middle of a piece to one of its corners is halved, to find the border of a change. */
const BISECTIONS = 12;
/** With up to so many regions, the search for each one's farthest point divides its polygons, so many times. */
const [MOST_REFINED, REFINING_ROUNDS] = [32, 24];

/** Regions are made of elements: whole triangles, and after them the pieces of those that are mixed. */
export function findRegions(
  own: Surface,
  other: Surface,
  changes: Changes,
  partOf: Uint32Array,
  tolerance: number,
): ChangedRegions {
  const { containment, pieces } = changes;
  const count = containment.length;
  const containmentAt = (element: number): Containment =>
    element < count ? containment[element] : pieces[element - count].containment;
  const triangleAt = (element: number): number => (element < count ? element : pieces[element - count].triangle);
  const polygonAt = (element: number): Polygon =>
    element < count ? polygonOf(own, element) : pieces[element - count].polygon;
  const regionOf = new Int32Array(count + pieces.length).fill(-1);
  const changed = changedAmong(regionOf.length, containmentAt);
  if (changed.length === 0) return { regions: [], regionOf };

  const joined = new DisjointSets(regionOf.length);
  const { corners, points } = own;
  const isOfMixed = new Uint8Array(points.length / 3);
  for (const { triangle } of pieces) for (let at = 0; at < 3; at++) isOfMixed[corners[3 * triangle + at]] = 1;
  const atVertex = new Int32Array(points.length / 3).fill(-1);
  // Pieces share no vertices, so they and their neighbours are joined by the cells of a grid that their edges pass through.
  const inCell = new Map<string, number>();
  for (const element of changed) {
    let isByPieces = element >= count;
    for (let at = 0; element < count && at < 3; at++) {
      const vertex = corners[3 * element + at];
      if (atVertex[vertex] >= 0) joined.unite(atVertex[vertex], element);
      atVertex[vertex] = element;
      isByPieces ||= isOfMixed[vertex] === 1;
    }
    for (const cell of isByPieces ? cellsAlong(polygonAt(element), 2 * changes.finest) : []) {
      const key = `${partOf[triangleAt(element)]} ${cell}`;
      joined.unite(inCell.get(key) ?? element, element);
      inCell.set(key, element);
    }
  }

  const nearest = other.corners.length > 0 ? new Nearest(other.bvh, other.around) : undefined;
  const groups = setsAmong(changed, joined);
  for (const [index, elements] of groups.entries()) for (const element of elements) regionOf[element] = index;
  // The farthest point of the whole surface is known already, so its region need not be searched.
  const onOwn = new Nearest(own.bvh);
  if (changes.place) onOwn.search(changes.place, 0);
  const farthest = changes.distance <= changes.mostSag ? -1 : groups.length === 1 ? 0 : regionOf[onOwn.triangle];
  const regions = groups.map((elements, index): Region => {
    const polygons = { count: elements.length, at: (at: number) => polygonAt(elements[at]) };
    const wholes = elements.subarray(0, elements.findLastIndex((element) => element < count) + 1);
    const ofWholes = boxAmong(points, gather(corners, 3, wholes));
    const isRefined = groups.length <= MOST_REFINED;
    return {
      ...withPieces(ofWholes, Array.from(elements.subarray(wholes.length), polygonAt), nearest, tolerance),
      triangle: triangleAt(elements[0]),
      hasOutside: elements.some((element) => containmentAt(element) === Containment.outside),
      hasInside: elements.some((element) => containmentAt(element) === Containment.inside),
      distance:
        index === farthest
          ? changes.distance
          : nearest
            ? distanceOf(polygons, nearest, PRECISION * own.span, isRefined)
            : 0,
      footings: nearest ? footingsOf(polygons, nearest) : [],
    };
  });
  return { regions, regionOf };
}

/** In a typed array, since plain lists of a large change grow each thread's heap by tens of megabytes. */
function changedAmong(elements: number, containmentAt: (element: number) => Containment): Uint32Array {
  const changed = new Uint32Array(elements);
  let count = 0;
  for (let element = 0; element < elements; element++) {
    const place = containmentAt(element);
    if (place === Containment.outside || place === Containment.inside) changed[count++] = element;
  }
  return changed.subarray(0, count);
}

/** As `DisjointSets.group`, but in typed arrays too. */
function setsAmong(members: Uint32Array, joined: DisjointSets): Uint32Array[] {
  const numbers = new Map<number, number>();
  const setOf = members.map((member) => getOrMake(numbers, joined.find(member), () => numbers.size));
  return primitivesByPart(setOf, numbers.size).map((places) => gather(members, 1, places));
}

/** Each is made when it is asked for, since a region may have millions. */
interface Polygons {
  readonly count: number;
  at(index: number): Polygon;
}

/**
 * Widens a box to hold some pieces. A piece has changed if its middle has, so it may reach over the region's border. Each
 * of its corners that is on the other version is therefore drawn back to that border.
 */
function withPieces(start: Box, pieces: readonly Polygon[], nearest: Nearest | undefined, tolerance: number): Box {
  const middles = pieces.map(middleOf);
  let box = union(start, boxOfPoints(middles.flat()));
  const isOn = (point: Vec3): boolean => nearest !== undefined && nearest.search(point, 0, tolerance) <= tolerance;
  for (const [index, polygon] of pieces.entries()) {
    for (let corner = 0; 3 * corner < polygon.length; corner++) {
      let [changed, border] = [middles[index], vec3.at(polygon, corner)];
      if (separation(box, { min: border, max: border }) <= 0) continue;
      for (let step = isOn(border) ? 0 : BISECTIONS; step < BISECTIONS; step++) {
        const halfway = vec3.lerp(changed, border, 0.5);
        if (isOn(halfway)) border = halfway;
        else changed = halfway;
      }
      box = union(box, { min: border, max: border });
    }
  }
  return box;
}

function cellsAlong(polygon: Polygon, size: number): Set<string> {
  const cells = new Set<string>();
  const corners = polygon.length / 3;
  for (let corner = 0; corner < corners; corner++) {
    const [from, to] = [vec3.at(polygon, corner), vec3.at(polygon, (corner + 1) % corners)];
    const steps = Math.ceil((2 * vec3.distance(from, to)) / size);
    for (let step = 0; step < steps; step++) {
      const [x, y, z] = vec3.lerp(from, to, step / steps);
      cells.add(`${Math.round(x / size)} ${Math.round(y / size)} ${Math.round(z / size)}`);
    }
  }
  return cells;
}

/** Unless it is `refined`, only the corners and the middles of the polygons are tried. */
function distanceOf(polygons: Polygons, nearest: Nearest, precision: number, refined: boolean): number {
  const farthest = new Farthest(nearest, precision);
  const center = new Float64Array(3);
  for (const at of spreadPlaces(polygons.count, MOST_FOOTINGS)) farthest.tryPoint(polygons.at(at), 0);
  for (let index = 0; index < polygons.count; index++) {
    const polygon = polygons.at(index);
    // Distance changes no faster than place, so most small polygons are ruled out by one search.
    const radius = encircle(polygon, center);
    if (nearest.search(center, 0, Math.max(0, farthest.distance - radius)) + radius <= farthest.distance) continue;
    for (let at = 0; at < polygon.length; at += 3) farthest.tryPoint(polygon, at);
    farthest.tryPoint(center, 0);
    if (refined) farthest.keep(polygon, farthest.boundBy(nearest.triangle, polygon), nearest.triangle);
  }
  farthest.finish(REFINING_ROUNDS);
  return farthest.distance;
}

function footingsOf(polygons: Polygons, nearest: Nearest): Footing[] {
  return spreadPlaces(polygons.count, MOST_FOOTINGS).map((at) => {
    const center = middleOf(polygons.at(at));
    nearest.search(center, 0);
    nearest.squaredDistanceTo(nearest.triangle, center, 0);
    return { triangle: nearest.triangle, point: vec3.add(center, vec3.at(nearest.offset, 0)) };
  });
}
