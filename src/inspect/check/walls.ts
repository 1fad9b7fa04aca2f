// Measures thickness with rays that go straight in from the surface.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { CURVED_ACCURACY } from "../../mesh/curved.js";
import { unitNormal } from "../../mesh/measure.js";
import { DisjointSets } from "../../mesh/topology/disjoint-sets.js";
import type { Surface } from "../surface/surface.js";
import type { Curves } from "./curves.js";
import type { ThinWalls } from "./findings.js";
import { LEAST_SPREAD } from "./hollows.js";
import { findNecks } from "./necks.js";
import { samplePoint } from "./sampling.js";
import { isCovered } from "./support.js";

/** Each triangle has a ray, and large ones share out this many more by their area. */
const SAMPLES = 40_000;
/** As a fraction of how far the true surface is from its facets: how much a thickness may be off. */
const BULGE_DOUBT = 0.05;
/** The thinnest triangles of a curved model get more rays, if they are within `NEARLY` times the limit. */
const [SECOND_LOOK, NEARLY] = [{ triangles: 200, samples: 64 }, 1.1];
const MOST_TURNS = 8;
/** How many rays are drawn, at most. */
const MOST_DRAWN = 20_000;

export function findThinWalls(surface: Surface, curves: Curves, minWall: number): ThinWalls {
  const { corners, shellOf, origin, rays } = surface;
  const density = SAMPLES / surface.area;
  const [normal, point] = [new Float64Array(3), new Float64Array(3)];
  const [facetNormal, onFacet] = [new Float64Array(3), new Float64Array(3)];
  // A wall of exactly `minWall` passes.
  const least = minWall - (curves.isFlat ? surface.gap : minWall * CURVED_ACCURACY);
  const walls = new DisjointSets(surface.points.length / 3);
  const isThin = new Uint8Array(shellOf.length);
  let lines: Vec3[] = [];
  let [found, stride, thinnest] = [0, 1, Infinity];
  let place: Vec3 | undefined;
  const inward = (depth: number): Vec3 => vec3.addScaled(vec3.at(point, 0), vec3.at(normal, 0), -depth);

  const record = (triangle: number, opposite: number, depth: number, thickness: number): void => {
    isThin[triangle] = 1;
    for (let corner = 0; corner < 3; corner++) {
      walls.unite(corners[3 * triangle], corners[3 * triangle + corner]);
      walls.unite(corners[3 * triangle], corners[3 * opposite + corner]);
    }
    if (thickness < thinnest - Math.min(surface.gap, minWall - least))
      [thinnest, place] = [thickness, vec3.add(origin, inward(depth / 2))];
    if (found++ % stride === 0) lines.push(vec3.add(origin, inward(0)), vec3.add(origin, inward(depth)));
    // Keeps every second line, so that those drawn stay spread over all the walls.
    if (lines.length > 2 * MOST_DRAWN) [lines, stride] = [lines.filter((_, at) => at % 4 < 2), 2 * stride];
  };

  /** On curved surfaces, the least thickness seen from each triangle that is thin or nearly so. */
  const candidates = new Map<number, number>();
  const reach = curves.isFlat ? least : NEARLY * minWall;

  const probe = (triangle: number, samples: number): void => {
    if (curves.isSliver(triangle)) return;
    const gap = surface.gap + BULGE_DOUBT * curves.bulgeOf(triangle);
    for (let sample = 0; sample < samples; sample++) {
      samplePoint(surface, triangle, sample, onFacet);
      point.set(onFacet);
      normal.set(facetNormal);
      curves.lift(triangle, point, normal);
      for (let axis = 0; axis < 3; axis++) {
        rays.from[axis] = point[axis] + gap * normal[axis];
        rays.direction[axis] = -normal[axis];
      }
      const exit = findExit(surface, curves, gap, gap + reach);
      if (exit === NO_EXIT) continue;
      const [depth, opposite] = [exit.distance - gap, exit.triangle];
      if (depth <= gap || (surface.nests[shellOf[triangle]].hasNeighbors && isCovered(surface, onFacet, facetNormal)))
        continue;
      const width = widthBeyondCorner(surface, curves, { face: triangle, opposite, depth, inward }, reach);
      let thickness = Math.max(depth, width);
      // Only where it could change the answer, since it takes a fit on each side.
      const doubt = BULGE_DOUBT * (curves.bulgeOf(triangle) + curves.bulgeOf(opposite));
      if (width < depth && depth - doubt < least && (depth + doubt > least || depth - doubt < thinnest))
        thickness += curves.shortfallAt(triangle, inward(0)) + curves.shortfallAt(opposite, inward(depth));
      if (thickness > reach) continue;
      if (!curves.isFlat) candidates.set(triangle, Math.min(thickness, candidates.get(triangle) ?? Infinity));
      if (thickness <= least) record(triangle, opposite, depth, thickness);
    }
  };
  for (const triangle of rays.bvh.order)
    probe(triangle, Math.ceil(density * unitNormal(surface, triangle, facetNormal)));
  // Beside a hole, the thinnest place lies somewhere within a facet.
  for (const [triangle] of [...candidates].sort((a, b) => a[1] - b[1]).slice(0, SECOND_LOOK.triangles)) {
    unitNormal(surface, triangle, facetNormal);
    probe(triangle, SECOND_LOOK.samples);
  }
  for (const { from, to, triangle, opposite } of findNecks(surface, least)) {
    const depth = vec3.distance(from, to);
    // Necks are found between facets, and the true surface may stand out from those.
    const thickness = depth + (4 / 3) * (curves.bulgeOf(triangle) + curves.bulgeOf(opposite));
    point.set(from);
    normal.set(vec3.normalize(vec3.subtract(from, to)));
    if (thickness <= least) record(triangle, opposite, depth, thickness);
  }
  const distinct = new Set<number>();
  for (let at = 0; at < isThin.length; at++) if (isThin[at]) distinct.add(walls.find(corners[3 * at]));
  return { count: distinct.size, place, lines, thinnest: place && thinnest };
}

const NO_EXIT = { triangle: -1, distance: Infinity };

/** Where the model's ray first comes out into the air. `depth` is how many bodies it starts in. */
function findExit({ rays }: Surface, curves: Curves, gap: number, length: number, depth = 0) {
  curves.cast(length);
  const { count, distances, steps, triangles } = rays;
  let exit = NO_EXIT;
  for (let at = 0; at < count; at++) {
    if (steps[at] > 0 || distances[at] >= exit.distance) continue;
    // A body that starts just where this one ends carries the wall on.
    let within = depth;
    for (let other = 0; other < count; other++) if (distances[other] <= distances[at] + gap) within += steps[other];
    if (within <= 0) exit = { triangle: triangles[at], distance: distances[at] };
  }
  return exit;
}

/** A ray that has gone in at `face`, and out at `opposite` after `depth`. */
interface Passage {
  readonly face: number;
  readonly opposite: number;
  readonly depth: number;
  readonly inward: (depth: number) => Vec3;
}

/**
 * A corner is thin too, but there is a way out of it along which all its faces fall away. So it counts as wide as the
 * body gets along that way, which is followed until that is `enough`. Zero if the faces are a wall's and do not fall away.
 * `tip` points the opposite way, and its length is how fast they do. It is the shortest blend of the normals of the
 * faces that have been in the way.
 */
function widthBeyondCorner(
  surface: Surface,
  curves: Curves,
  { face, opposite, depth, inward }: Passage,
  enough: number,
): number {
  const normal = surface.normalOf(face);
  const exitFrom = (from: Vec3, direction: Vec3, most: number) => {
    surface.rays.from.set(from);
    surface.rays.direction.set(direction);
    return findExit(surface, curves, surface.gap, most, 1);
  };
  // The way starts as far from one face as from the other.
  const cosine = Math.max(0, -vec3.dot(normal, surface.normalOf(opposite)));
  const clearance = (depth * cosine) / (1 + cosine);
  const start = inward(Math.max(clearance, depth / 4));
  const widthAt = (point: Vec3): number =>
    exitFrom(point, normal, enough).distance + exitFrom(point, vec3.scale(normal, -1), enough).distance;
  let [tip, inTheWay, widest] = [normal, surface.normalOf(opposite), 0];
  for (let turn = 0; turn < MOST_TURNS && widest < enough; turn++) {
    const step = vec3.subtract(inTheWay, tip);
    tip = vec3.addScaled(tip, step, Math.min(1, -vec3.dot(tip, step) / vec3.dot(step, step)));
    const spread = vec3.length(tip);
    if (!(spread >= LEAST_SPREAD)) break;
    const [way, needed] = [vec3.scale(tip, -1 / spread), Math.max(0, enough / 2 - clearance) / spread];
    const { triangle, distance: clear } = exitFrom(start, way, needed + enough / 2);
    if (clear === Infinity) return Infinity;
    inTheWay = surface.normalOf(triangle);
    // The middle of the largest ball between the corner's faces and the one in the way.
    const facing = vec3.dot(way, inTheWay);
    const middle = Math.max(0, (clear * facing - clearance) / (spread + facing));
    for (const along of needed < clear ? [middle, needed] : [middle])
      widest = Math.max(widest, widthAt(vec3.addScaled(start, way, along)));
  }
  return widest;
}
