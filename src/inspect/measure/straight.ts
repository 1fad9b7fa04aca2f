// The flat face and the straight edge that a click was aimed at.
import { distanceFromAxis } from "../../math/axis.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { unitNormal } from "../../mesh/measure.js";
import { FLAT, facetAt, MOST_IN_FACET } from "./contour.js";
import type { Probe } from "./probe.js";
import { type Contact, clippedEdges, type EdgesOf, type Face, planeBefore } from "./ray.js";
import { roundAt } from "./round.js";

/** A line, or the plane that is square to it at `point`. */
export interface Straight {
  readonly point: Vec3;
  /** 1 long. */
  readonly direction: Vec3;
}

/** Radians. Facets that meet at less than this may be steps of a curve. */
const SHARP = 0.45;
/** A face is flat if it has many triangles, or is this many times the size of any step beside it. */
const MUCH_LARGER = 4;

const vector = new Float64Array(3);

/** Whether a triangle is part of a face, rather than a facet of a curve. */
export function isFlat(face: Face): boolean {
  const { surface, triangle } = face;
  const areaOf = (each: number): number => unitNormal(surface, each, vector);
  const { triangles, borders } = facetAt(face);
  const steps = borders.filter(({ normal }) => vec3.distance(normal, surface.normalOf(triangle)) < SHARP);
  const largestStep = Math.max(0, ...steps.map(({ next }) => 2 * areaOf(next)));
  const area = triangles.reduce((sum, each) => sum + areaOf(each), 0);
  return triangles.length >= MOST_IN_FACET || area > MUCH_LARGER * largestStep;
}

/** The edges of a triangle at which the surface ends or bends sharply. */
function sharpEdges({ surface, triangle }: Face): [Vec3, Vec3][] {
  const [corners, normal] = [surface.cornersOf(triangle), surface.normalOf(triangle)];
  return corners.flatMap((from, at): [Vec3, Vec3][] => {
    const next = surface.neighborAt(3 * triangle + at);
    const isSharp = next === undefined || vec3.distance(surface.normalOf(next), normal) > SHARP;
    return isSharp ? [[from, corners[(at + 1) % 3]]] : [];
  });
}

const isAlong = ([from, to]: readonly Vec3[], point: Vec3): boolean =>
  distanceFromAxis(vec3.normalize(vec3.subtract(to, from)), from, point) < 1e-6 * vec3.distance(from, to);

/** What a section leaves of those. */
export const sharpEdgesWithin =
  (section: Probe["section"]): EdgesOf =>
  (face, { offset }) => {
    const sharp = sharpEdges(face);
    const { kept } = clippedEdges(face, section && planeBefore(offset, section));
    return kept.filter((ends) => sharp.some((edge) => ends.every((end) => isAlong(edge, end))));
  };

/**
 * The nearest of some contacts with sharp edges, unless it is a step of a rim. `isAtCorner` says that another of them
 * leaves it at `corner`, where a vertex in the middle of an edge has none.
 */
export function edgeAmong(near: readonly Contact[], corner: Vec3 | undefined) {
  const edge = near.length > 0 && sharpEdges(near[0]).find((ends) => isAlong(ends, near[0].point));
  if (!edge) return undefined;
  const direction = vec3.normalize(vec3.subtract(edge[1], edge[0]));
  const isParallel = (way: Vec3): boolean => vec3.length(vec3.cross(vec3.normalize(way), direction)) < FLAT;
  const isOnRim = (contact: Contact): boolean => {
    const axis = isAlong(edge, contact.point) && roundAt(contact)?.axis;
    return Boolean(axis && !isParallel(axis));
  };
  if (near.slice(0, 2).some(isOnRim)) return undefined;
  const length = vec3.distance(...edge);
  const leavesAtCorner = (ends: Vec3[]): boolean =>
    ends.some((end) => corner && vec3.distance(end, corner) < 1e-4 * length) &&
    !isParallel(vec3.subtract(ends[1], ends[0]));
  return {
    point: near[0].point,
    direction,
    part: near[0].part.index,
    isAtCorner: near.flatMap(sharpEdges).some(leavesAtCorner),
  };
}
