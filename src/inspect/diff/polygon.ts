// Convex pieces of a triangle, as flat lists of x, y and z.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Triangles } from "../../mesh/measure.js";

export type Polygon = number[];

export function polygonOf({ points, corners }: Triangles, triangle: number): Polygon {
  const a = 3 * corners[3 * triangle];
  const b = 3 * corners[3 * triangle + 1];
  const c = 3 * corners[3 * triangle + 2];
  // biome-ignore format: a row for each corner
  return [
    points[a], points[a + 1], points[a + 2],
    points[b], points[b + 1], points[b + 2],
    points[c], points[c + 1], points[c + 2],
  ];
}

/** Writes the mean of its corners, and returns how far the farthest is from that. */
export function encircle(polygon: Polygon, center: Float64Array): number {
  for (let axis = 0; axis < 3; axis++) {
    let sum = 0;
    for (let at = axis; at < polygon.length; at += 3) sum += polygon[at];
    center[axis] = (3 * sum) / polygon.length;
  }
  let most = 0;
  for (let at = 0; at < polygon.length; at += 3) {
    const x = polygon[at] - center[0];
    const y = polygon[at + 1] - center[1];
    const z = polygon[at + 2] - center[2];
    most = Math.max(most, x * x + y * y + z * z);
  }
  return Math.sqrt(most);
}

const middle = new Float64Array(3);

/** The mean of its corners. */
export function middleOf(polygon: Polygon): Vec3 {
  encircle(polygon, middle);
  return vec3.at(middle, 0);
}

/**
 * Cuts it in two, along an edge of the triangle `guide` if that leaves `least` or more on each side. One piece then
 * lies over that triangle, which bounds its distance closely, and the borders of a change are those of the model.
 */
export function divide(polygon: Polygon, guide: Polygon, least: number): Polygon[] {
  const ends = [vec3.at(guide, 0), vec3.at(guide, 1), vec3.at(guide, 2)];
  const normal = vec3.cross(vec3.subtract(ends[1], ends[0]), vec3.subtract(ends[2], ends[0]));
  for (let edge = 0; edge < 3; edge++) {
    const across = vec3.normalize(vec3.cross(normal, vec3.subtract(ends[(edge + 1) % 3], ends[edge])));
    const heights = heightsOf(polygon, across, ends[edge]);
    if (Math.max(...heights) > least && Math.min(...heights) < -least) return cut(polygon, heights);
  }
  const farthestFrom = (point: Vec3): Vec3 => {
    let farthest = point;
    for (let corner = 0; 3 * corner < polygon.length; corner++) {
      const each = vec3.at(polygon, corner);
      if (vec3.distance(each, point) > vec3.distance(farthest, point)) farthest = each;
    }
    return farthest;
  };
  const from = farthestFrom(vec3.at(polygon, 0));
  const to = farthestFrom(from);
  return cut(polygon, heightsOf(polygon, vec3.subtract(to, from), vec3.lerp(from, to, 0.5)));
}

function heightsOf(polygon: Polygon, [x, y, z]: Vec3, base: Vec3): number[] {
  const heights: number[] = [];
  for (let at = 0; at < polygon.length; at += 3) {
    heights.push((polygon[at] - base[0]) * x + (polygon[at + 1] - base[1]) * y + (polygon[at + 2] - base[2]) * z);
  }
  return heights;
}

function cut(polygon: Polygon, heights: number[]): Polygon[] {
  const above: Polygon = [];
  const below: Polygon = [];
  for (let corner = 0; corner < heights.length; corner++) {
    const next = (corner + 1) % heights.length;
    const at = 3 * corner;
    if (heights[corner] >= 0) above.push(polygon[at], polygon[at + 1], polygon[at + 2]);
    if (heights[corner] <= 0) below.push(polygon[at], polygon[at + 1], polygon[at + 2]);
    if (heights[corner] * heights[next] >= 0) continue;
    const along = heights[corner] / (heights[corner] - heights[next]);
    for (let axis = 0; axis < 3; axis++) {
      const value = polygon[at + axis] + along * (polygon[3 * next + axis] - polygon[at + axis]);
      above.push(value);
      below.push(value);
    }
  }
  return [above, below].filter((piece) => piece.length >= 9);
}
