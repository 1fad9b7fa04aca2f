// What a ray meets, and what it passes close to. A ray is in the picture, and what it finds is in the assembled model.
import type { Box } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import { Crossings } from "../../mesh/bvh/crossings.js";
import type { Surface } from "../surface/surface.js";

export interface ShownPart {
  readonly index: number;
  readonly box: Box;
  /** How far the picture has it from its place in the model. */
  readonly offset: Vec3;
  /** Made when a ray first comes near the box. */
  surface(): Surface;
}

export interface Face {
  readonly surface: Surface;
  readonly triangle: number;
}

export interface WorldRay {
  readonly origin: Vec3;
  /** 1 long. */
  readonly direction: Vec3;
}

/** A point on a face, and its distance: along the ray for a crossing, and from it for a near miss. */
export interface Contact extends Face {
  readonly part: ShownPart;
  readonly point: Vec3;
  readonly distance: number;
}

export const pointAlong = ({ origin, direction }: WorldRay, distance: number): Vec3 =>
  vec3.addScaled(origin, direction, distance);

/** Where a ray or a plane of the picture is in a model, if the picture has that model moved by `offset`. */
export const rayBefore = (offset: Vec3, { origin, direction }: WorldRay): WorldRay => ({
  origin: vec3.subtract(origin, offset),
  direction,
});
export const planeBefore = (offset: Vec3, plane: Vec4): Vec4 => mat4.pullBackPlane(mat4.translation(offset), plane);

/** Two planes that meet in a ray's line, and a floor, as they lie in a model that the picture has moved by `offset`. */
function planesOf({ origin, direction }: WorldRay, offset: Vec3, floor: Vec4 = [0, 0, 0, 1]): Float64Array {
  const across = vec3.perpendicular(direction);
  const planes = [vec4.plane(across, origin), vec4.plane(vec3.cross(direction, across), origin), floor];
  return Float64Array.from(planes.flatMap((plane) => planeBefore(offset, plane)));
}

const gapToPart = ({ box, offset }: ShownPart, ray: WorldRay, floor?: Vec4): number =>
  gapTo(planesOf(ray, offset, floor), Float64Array.of(...box.min, ...box.max), 0);

/** From a box to the line in which the first two planes meet, at least. Infinity if it is wholly behind the third. */
function gapTo(planes: Float64Array, boxes: Float64Array, box: number): number {
  let squared = 0;
  for (let plane = 0; plane < 12; plane += 4) {
    let [low, high] = [planes[plane + 3], planes[plane + 3]];
    for (let axis = 0; axis < 3; axis++) {
      const slope = planes[plane + axis];
      low += slope * boxes[6 * box + axis + (slope > 0 ? 0 : 3)];
      high += slope * boxes[6 * box + axis + (slope > 0 ? 3 : 0)];
    }
    squared += plane < 8 ? Math.max(0, low, -high) ** 2 : high < 0 ? Infinity : 0;
  }
  return Math.sqrt(squared);
}

/** A ray counts as crossing a triangle that it misses by this fraction of its sides, so that none slips between two. */
const EDGE_SLACK = 1e-6;

/** Nearest first. */
export function crossings(parts: readonly ShownPart[], seen: WorldRay): Contact[] {
  const found = parts.flatMap((part) => {
    if (gapToPart(part, seen) > 0) return [];
    const [surface, ray] = [part.surface(), rayBefore(part.offset, seen)];
    const rays = new Crossings(surface.bvh, EDGE_SLACK);
    rays.castFrom(vec3.subtract(ray.origin, surface.origin), ray.direction);
    return rays.distances.map((distance, at) => {
      return { surface, part, triangle: rays.triangles[at], point: pointAlong(ray, distance), distance };
    });
  });
  return found.sort((a, b) => a.distance - b.distance);
}

/** The edges of a face that may be measured to. */
export type EdgesOf = (face: Face, part: ShownPart) => (readonly [Vec3, Vec3])[];

/** How many of the faces nearest to a ray are kept. */
const CANDIDATES = 12;

/** The faces whose edges come closest to the ray's first `length`, closest first. None is wholly behind `floor`. */
export function nearMisses(
  parts: readonly ShownPart[],
  seen: WorldRay,
  length: number,
  edgesOf: EdgesOf,
  floor?: Vec4,
  within = Infinity,
) {
  const found: Contact[] = [];
  const reach = (): number => found[CANDIDATES - 1]?.distance ?? within;
  const visit = (face: Face, part: ShownPart, ray: WorldRay): void => {
    const along = (point: Vec3): number => vec3.dot(vec3.subtract(point, ray.origin), ray.direction);
    const end = pointAlong(ray, length);
    let best: Contact | undefined;
    for (const [from, to] of edgesOf(face, part)) {
      const [start, span] = [vec3.subtract(from, ray.origin), vec3.subtract(to, from)];
      // The closest place is either beside the ray or next to its end.
      const beside = closestFraction(vec3.cross(start, ray.direction), vec3.cross(span, ray.direction));
      for (const fraction of length < Infinity ? [beside, closestFraction(vec3.subtract(from, end), span)] : [beside]) {
        const point = vec3.lerp(from, to, fraction);
        const distance = vec3.distance(point, pointAlong(ray, Math.max(0, Math.min(length, along(point)))));
        if (distance < (best?.distance ?? reach())) best = { ...face, part, point, distance };
      }
    }
    if (!best) return;
    found.push(best);
    found.sort((a, b) => a.distance - b.distance).splice(CANDIDATES);
  };
  // Nearer parts and boxes come first, so that the reach shrinks soon.
  for (const { part, gap } of parts
    .map((part) => ({ part, gap: gapToPart(part, seen, floor) }))
    .sort((a, b) => a.gap - b.gap)) {
    if (gap >= reach()) break;
    const [surface, ray] = [part.surface(), rayBefore(part.offset, seen)];
    const { boxes, links, sizes, order } = surface.bvh;
    const planes = planesOf(seen, vec3.add(surface.origin, part.offset), floor);
    const descend = (node: number, gap: number): void => {
      if (!(gap < reach())) return;
      const link = links[node];
      for (let at = link; at < link + sizes[node]; at++) visit({ surface, triangle: order[at] }, part, ray);
      if (sizes[node] !== 0) return;
      const [first, second] = [gapTo(planes, boxes, node + 1), gapTo(planes, boxes, link)];
      descend(first <= second ? node + 1 : link, Math.min(first, second));
      descend(first <= second ? link : node + 1, Math.max(first, second));
    };
    descend(0, gap);
  }
  return found;
}

const closestFraction = (start: Vec3, span: Vec3): number =>
  Math.max(0, Math.min(1, -vec3.dot(start, span) / vec3.dot(span, span) || 0));

/** What a section leaves of a face's edges, and the edge that it makes. */
export function clippedEdges({ surface, triangle }: Face, section: Vec4 | undefined) {
  const corners = surface.cornersOf(triangle);
  const heights = corners.map((corner) => (section ? vec4.dot(section, vec4.fromPoint(corner)) : 1));
  const kept: [Vec3, Vec3][] = [];
  const cuts: Vec3[] = [];
  for (const [at, from] of corners.entries()) {
    const [to, next] = [corners[(at + 1) % 3], heights[(at + 1) % 3]];
    if (heights[at] > 0 && next > 0) kept.push([from, to]);
    else if (heights[at] > 0 || next > 0) {
      cuts.push(vec3.lerp(from, to, heights[at] / (heights[at] - next)));
      kept.push([next > 0 ? to : from, cuts[cuts.length - 1]]);
    }
  }
  const made: [Vec3, Vec3][] = cuts.length > 0 ? [[cuts[0], cuts[1]]] : [];
  return { kept, made };
}
