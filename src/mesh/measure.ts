import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { faceNormal } from "./face-normal.js";

/** Bare triangles, in doubles. */
export interface Triangles {
  /** x, y, z of each vertex. */
  readonly points: Float64Array;
  /** The vertex at each corner. */
  readonly corners: Uint32Array;
  /** A number for each vertex, by which a caller knows where it came from after it has been renumbered. */
  readonly sources?: Float64Array;
}

/** The area of a mesh's triangles after a transform. */
export function surfaceArea(
  { positions, indices }: { positions: Float32Array | Float64Array; indices: Uint32Array },
  m: Mat4,
): number {
  const [xx, yx, zx, , xy, yy, zy, , xz, yz, zz] = m;
  // The cofactors, which take a cross product of two edges to that of the transformed edges.
  const [ax, ay, az] = [yy * zz - zy * yz, zy * xz - xy * zz, xy * yz - yy * xz];
  const [bx, by, bz] = [yz * zx - zz * yx, zz * xx - xz * zx, xz * yx - yz * xx];
  const [cx, cy, cz] = [yx * zy - zx * yy, zx * xy - xx * zy, xx * yy - yx * xy];
  const normal = new Float64Array(3);
  let doubled = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const own = faceNormal(positions, 3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2], normal, 0);
    const x = ax * normal[0] + bx * normal[1] + cx * normal[2];
    const y = ay * normal[0] + by * normal[1] + cy * normal[2];
    const z = az * normal[0] + bz * normal[1] + cz * normal[2];
    doubled += own * Math.sqrt(x * x + y * y + z * z);
  }
  return doubled / 2;
}

/** Writes a triangle's area vector: its normal, as long as its area. */
export function areaVector({ points, corners }: Triangles, triangle: number, out: Float64Array): void {
  const a = 3 * corners[3 * triangle];
  const b = 3 * corners[3 * triangle + 1];
  const c = 3 * corners[3 * triangle + 2];
  const ux = points[b] - points[a];
  const uy = points[b + 1] - points[a + 1];
  const uz = points[b + 2] - points[a + 2];
  const vx = points[c] - points[a];
  const vy = points[c + 1] - points[a + 1];
  const vz = points[c + 2] - points[a + 2];
  out[0] = (uy * vz - uz * vy) / 2;
  out[1] = (uz * vx - ux * vz) / 2;
  out[2] = (ux * vy - uy * vx) / 2;
}

const normal = new Float64Array(3);

/** Of a closed surface. Its volume is negative if it faces inwards, and counts space as often as the surface winds round it. */
export function measureClosed(triangles: Triangles, weights?: Int32Array): { area: number; volume: number } {
  const { points, corners } = triangles;
  const apex = 3 * corners[0];
  let [area, volume] = [0, 0];
  for (let triangle = 0; 3 * triangle < corners.length; triangle++) {
    areaVector(triangles, triangle, normal);
    area += Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    const at = 3 * corners[3 * triangle];
    const weight = weights ? weights[triangle] : 1;
    for (let axis = 0; axis < 3; axis++) volume += weight * normal[axis] * (points[at + axis] - points[apex + axis]);
  }
  return { area, volume: volume / 3 };
}

export function distanceBetween(points: Float64Array, from: number, to: number): number {
  const x = points[3 * to] - points[3 * from];
  const y = points[3 * to + 1] - points[3 * from + 1];
  const z = points[3 * to + 2] - points[3 * from + 2];
  return Math.sqrt(x * x + y * y + z * z);
}

/** The dot product of the step from vertex a to vertex b, and that from c to d. */
export function dotOfSteps(points: Float64Array, a: number, b: number, c: number, d: number): number {
  let dot = 0;
  for (let k = 0; k < 3; k++) dot += (points[3 * b + k] - points[3 * a + k]) * (points[3 * d + k] - points[3 * c + k]);
  return dot;
}

export function longestEdge({ points, corners }: Triangles, triangle: number): number {
  const a = corners[3 * triangle];
  const b = corners[3 * triangle + 1];
  const c = corners[3 * triangle + 2];
  return Math.max(distanceBetween(points, a, b), distanceBetween(points, b, c), distanceBetween(points, c, a));
}

export function reverseWinding(corners: Uint32Array): void {
  for (let at = 0; at < corners.length; at += 3) {
    const second = corners[at + 1];
    corners[at + 1] = corners[at + 2];
    corners[at + 2] = second;
  }
}

/** Copies of some triangles in one list, relative to `origin`. A mirror image keeps its outside, as in the picture. */
export function writeOut(copies: readonly { triangles: Triangles; matrix: Mat4 }[], origin: Vec3): Triangles {
  const total = (key: "points" | "corners"): number =>
    copies.reduce((sum, copy) => sum + copy.triangles[key].length, 0);
  const [points, corners] = [new Float64Array(total("points")), new Uint32Array(total("corners"))];
  const sources = copies[0]?.triangles.sources && new Float64Array(points.length / 3);
  const recenter = mat4.translation(vec3.scale(origin, -1));
  let [vertices, end] = [0, 0];
  for (const { triangles, matrix } of copies) {
    const own = corners.subarray(end, end + triangles.corners.length);
    for (let at = 0; at < own.length; at++) own[at] = vertices + triangles.corners[at];
    if (mat4.determinant(matrix) < 0) reverseWinding(own);
    transformPoints(triangles.points, mat4.multiply(recenter, matrix), points.subarray(3 * vertices));
    sources?.set(triangles.sources ?? [], vertices);
    vertices += triangles.points.length / 3;
    end += own.length;
  }
  return { points, corners, sources };
}

export function transformPoints(
  points: Float64Array,
  m: Mat4,
  out: Float64Array = new Float64Array(points.length),
): Float64Array {
  for (let row = 0; row < 3; row++) {
    const [x, y, z, w] = [m[row], m[4 + row], m[8 + row], m[12 + row]];
    for (let at = 0; at < points.length; at += 3) {
      out[at + row] = x * points[at] + y * points[at + 1] + z * points[at + 2] + w;
    }
  }
  return out;
}

/** Writes a triangle's normal, of length 1, and returns its area. With no area, the normal is zero. */
export function unitNormal(triangles: Triangles, triangle: number, out: Float64Array): number {
  areaVector(triangles, triangle, out);
  const area = Math.sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
  for (let axis = 0; axis < 3; axis++) out[axis] /= area || 1;
  return area;
}
