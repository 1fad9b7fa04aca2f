// What a ray meets, and what it passes close to. Each is one pass over the triangles.
import { centerOf, sizeOf } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import type { Face, Sheet } from "./sheet.js";

export interface Ray {
  readonly origin: Vec3;
  /** 1 long. */
  readonly direction: Vec3;
}

/** A point on a face, and its distance: along the ray for a crossing, and from it for a near miss. */
export interface Contact extends Face {
  readonly point: Vec3;
  readonly distance: number;
}

export const pointAlong = ({ origin, direction }: Ray, distance: number): Vec3 =>
  vec3.addScaled(origin, direction, distance);

/** Visits each triangle whose box, seen along the ray, comes within `reach()` of it, unless it is wholly behind `floor`. */
function scan(
  sheets: readonly Sheet[],
  ray: Ray,
  reach: () => number,
  visit: (face: Face) => void,
  floor?: Vec4,
): void {
  const across = vec3.perpendicular(ray.direction);
  const planes = [across, vec3.cross(ray.direction, across)].map((normal) => vec4.plane(normal, ray.origin));
  const gapOf = ({ part: { box }, offset }: Sheet): number =>
    vec3.length(vec3.cross(vec3.subtract(vec3.add(centerOf(box), offset), ray.origin), ray.direction)) -
    vec3.length(sizeOf(box)) / 2;
  for (const { sheet, gap } of sheets.map((sheet) => ({ sheet, gap: gapOf(sheet) })).sort((a, b) => a.gap - b.gap)) {
    if (gap > reach()) return;
    const { points, corners, origin } = sheet.part.model;
    const toWorld = mat4.translation(vec3.add(origin, sheet.offset));
    const [first, second, below] = [...planes, floor ?? ([0, 0, 0, 1] as const)].map((plane) =>
      Float64Array.from(mat4.pullBackPlane(toWorld, plane)),
    );
    const offset = (plane: Float64Array, corner: number): number => {
      const at = 3 * corners[corner];
      return plane[0] * points[at] + plane[1] * points[at + 1] + plane[2] * points[at + 2] + plane[3];
    };
    const isAside = (plane: Float64Array, corner: number, margin: number): boolean => {
      const a = offset(plane, corner);
      if (Math.abs(a) <= margin) return false;
      const side = Math.sign(a);
      return side * offset(plane, corner + 1) > margin && side * offset(plane, corner + 2) > margin;
    };
    let margin = reach();
    for (let corner = 0; corner < corners.length; corner += 3) {
      if (isAside(first, corner, margin) || isAside(second, corner, margin)) continue;
      if (offset(below, corner) < 0 && isAside(below, corner, 0)) continue;
      visit({ sheet, triangle: corner / 3 });
      margin = reach();
    }
  }
}

/** Nearest first, and on both sides of the origin. A ray that is within `slack` of a triangle counts as crossing it. */
export function crossings(sheets: readonly Sheet[], ray: Ray, slack: number): Contact[] {
  const found: Contact[] = [];
  const visit = (face: Face): void => {
    const corners = face.sheet.corners(face.triangle).map((corner) => vec3.subtract(corner, ray.origin));
    const edges = corners.map((corner, at) => vec3.subtract(corners[(at + 1) % 3], corner));
    const normal = vec3.normalize(vec3.cross(edges[0], edges[1]));
    const distance = vec3.dot(normal, corners[0]) / vec3.dot(normal, ray.direction);
    const point = vec3.scale(ray.direction, distance);
    const isInside = edges.every(
      (edge, at) => vec3.dot(vec3.cross(normal, vec3.normalize(edge)), vec3.subtract(point, corners[at])) >= -slack,
    );
    if (Number.isFinite(distance) && isInside) found.push({ ...face, point: pointAlong(ray, distance), distance });
  };
  scan(sheets, ray, () => slack, visit);
  return found.sort((a, b) => a.distance - b.distance);
}

/** The edges of a face that may be measured to. */
export type Outline = (face: Face) => (readonly [Vec3, Vec3])[];

/** How many of the faces nearest to a ray are kept. */
const CANDIDATES = 12;

/** The faces whose outlines come closest to the ray's first `length`, closest first. None is wholly behind `floor`. */
export function nearMisses(sheets: readonly Sheet[], ray: Ray, length: number, outline: Outline, floor?: Vec4) {
  const found: Contact[] = [];
  const reach = (): number => found[CANDIDATES - 1]?.distance ?? Infinity;
  const along = (point: Vec3): number => vec3.dot(vec3.subtract(point, ray.origin), ray.direction);
  const end = pointAlong(ray, length);
  const visit = (face: Face): void => {
    let best: Contact | undefined;
    for (const [from, to] of outline(face)) {
      const [start, span] = [vec3.subtract(from, ray.origin), vec3.subtract(to, from)];
      // The closest place is either beside the ray or next to its end.
      const beside = closestFraction(vec3.cross(start, ray.direction), vec3.cross(span, ray.direction));
      for (const fraction of length < Infinity ? [beside, closestFraction(vec3.subtract(from, end), span)] : [beside]) {
        const point = vec3.lerp(from, to, fraction);
        const distance = vec3.distance(point, pointAlong(ray, Math.max(0, Math.min(length, along(point)))));
        if (distance < (best?.distance ?? reach())) best = { ...face, point, distance };
      }
    }
    if (!best) return;
    found.push(best);
    found.sort((a, b) => a.distance - b.distance).splice(CANDIDATES);
  };
  scan(sheets, ray, reach, visit, floor);
  return found;
}

const closestFraction = (start: Vec3, span: Vec3): number =>
  Math.max(0, Math.min(1, -vec3.dot(start, span) / vec3.dot(span, span) || 0));

/** What a section leaves of a face's edges, and the edge that it makes. */
export function clippedEdges({ sheet, triangle }: Face, section: Vec4 | undefined) {
  const corners = sheet.corners(triangle);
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
