// The closest points of two triangles. Each is nine numbers: x, y and z of its three corners.
import type { Triangles } from "../measure.js";

/** What `squaredDistance` last found: a point of the first triangle, then one of the second. */
export const closest = new Float64Array(6);
let least = 0;

export function copyTriangle({ points, corners }: Triangles, triangle: number, out: Float64Array): Float64Array {
  for (let corner = 0; corner < 3; corner++) {
    const at = 3 * corners[3 * triangle + corner];
    for (let axis = 0; axis < 3; axis++) out[3 * corner + axis] = points[at + axis];
  }
  return out;
}

/** If it is not less than `limit`, that is returned, and `closest` is left as it was. */
export function squaredDistance(one: Float64Array, other: Float64Array, limit = Infinity): number {
  least = limit;
  if (!overFace(one, other, 0) || !overFace(other, one, 3)) return least;
  for (let from = 0; from < 9; from += 3) {
    for (let otherFrom = 0; otherFrom < 9; otherFrom += 3) betweenEdges(one, from, other, otherFrom);
  }
  return least;
}

export const areWithin = (one: Float64Array, other: Float64Array, gap: number): boolean =>
  squaredDistance(one, other, gap * gap) < gap * gap;

const heights = new Float64Array(3);

/**
 * Tries each corner of `points` that is over `face`, and each edge that goes through it. `slot` is where a point of
 * `points` goes in `closest`. Returns false if the face's plane shows that nothing else can be closer.
 */
function overFace(points: Float64Array, face: Float64Array, slot: number): boolean {
  const ux = face[3] - face[0];
  const uy = face[4] - face[1];
  const uz = face[5] - face[2];
  const vx = face[6] - face[0];
  const vy = face[7] - face[1];
  const vz = face[8] - face[2];
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const scale = 1 / (nx * nx + ny * ny + nz * nz);
  if (scale === Infinity) return true;
  for (let at = 0; at < 9; at += 3) {
    heights[at / 3] = (points[at] - face[0]) * nx + (points[at + 1] - face[1]) * ny + (points[at + 2] - face[2]) * nz;
  }
  const clearance = Math.max(
    0,
    Math.min(heights[0], heights[1], heights[2]),
    -Math.max(heights[0], heights[1], heights[2]),
  );
  if (clearance * clearance * scale >= least) return false;
  for (let tried = 0; tried < 6; tried++) {
    const from = tried % 3;
    const to = (from + 1) % 3;
    if (tried >= 3 && heights[from] * heights[to] >= 0) continue;
    const along = tried < 3 ? 0 : heights[from] / (heights[from] - heights[to]);
    const height = tried < 3 ? heights[from] : 0;
    if (height * height * scale >= least) continue;
    const x = points[3 * from] + along * (points[3 * to] - points[3 * from]) - face[0];
    const y = points[3 * from + 1] + along * (points[3 * to + 1] - points[3 * from + 1]) - face[1];
    const z = points[3 * from + 2] + along * (points[3 * to + 2] - points[3 * from + 2]) - face[2];
    const s = ((y * vz - z * vy) * nx + (z * vx - x * vz) * ny + (x * vy - y * vx) * nz) * scale;
    const t = ((uy * z - uz * y) * nx + (uz * x - ux * z) * ny + (ux * y - uy * x) * nz) * scale;
    if (s < 0 || t < 0 || s + t > 1) continue;
    least = height * height * scale;
    closest.set([x + face[0], y + face[1], z + face[2]], slot);
    closest.set([face[0] + s * ux + t * vx, face[1] + s * uy + t * vy, face[2] + s * uz + t * vz], 3 - slot);
  }
  return true;
}

const clamped = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);

/** The closest points are `s` of the way along one edge, u, and `t` along the other, v. */
function betweenEdges(one: Float64Array, from: number, other: Float64Array, otherFrom: number): void {
  const to = (from + 3) % 9;
  const otherTo = (otherFrom + 3) % 9;
  const ux = one[to] - one[from];
  const uy = one[to + 1] - one[from + 1];
  const uz = one[to + 2] - one[from + 2];
  const vx = other[otherTo] - other[otherFrom];
  const vy = other[otherTo + 1] - other[otherFrom + 1];
  const vz = other[otherTo + 2] - other[otherFrom + 2];
  const x = one[from] - other[otherFrom];
  const y = one[from + 1] - other[otherFrom + 1];
  const z = one[from + 2] - other[otherFrom + 2];
  const uu = ux * ux + uy * uy + uz * uz;
  const uv = ux * vx + uy * vy + uz * vz;
  const vv = vx * vx + vy * vy + vz * vz;
  const alongU = ux * x + uy * y + uz * z;
  const alongV = vx * x + vy * y + vz * z;
  const t = clamped((uv * clamped((uv * alongV - vv * alongU) / (uu * vv - uv * uv)) + alongV) / vv);
  const s = clamped((uv * t - alongU) / uu);
  const dx = x + s * ux - t * vx;
  const dy = y + s * uy - t * vy;
  const dz = z + s * uz - t * vz;
  const squared = dx * dx + dy * dy + dz * dz;
  if (!(squared < least)) return;
  least = squared;
  closest.set([one[from] + s * ux, one[from + 1] + s * uy, one[from + 2] + s * uz]);
  closest.set([closest[0] - dx, closest[1] - dy, closest[2] - dz], 3);
}
