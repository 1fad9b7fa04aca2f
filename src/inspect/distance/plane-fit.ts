import type { Vec3 } from "../../math/vec3.js";

/**
 * The plane that fits some points best, by least squares. `indices` say which points of a flat list. Where they lie in
 * a line or at one place, the normal is any direction.
 */
export function fitPlane(
  points: Float64Array,
  indices: ArrayLike<number>,
  count = indices.length,
): { center: Vec3; normal: Vec3 } {
  let [cx, cy, cz] = [0, 0, 0];
  for (let at = 0; at < count; at++) {
    cx += points[3 * indices[at]] / count;
    cy += points[3 * indices[at] + 1] / count;
    cz += points[3 * indices[at] + 2] / count;
  }
  let [xx, xy, xz, yy, yz, zz] = [0, 0, 0, 0, 0, 0];
  for (let at = 0; at < count; at++) {
    const x = points[3 * indices[at]] - cx;
    const y = points[3 * indices[at] + 1] - cy;
    const z = points[3 * indices[at] + 2] - cz;
    xx += x * x;
    xy += x * y;
    xz += x * z;
    yy += y * y;
    yz += y * z;
    zz += z * z;
  }
  // The covariance's least eigenvector is the greatest of its adjugate, which power iteration finds.
  const a = yy * zz - yz * yz;
  const b = xz * yz - xy * zz;
  const c = xy * yz - xz * yy;
  const d = xx * zz - xz * xz;
  const e = xy * xz - xx * yz;
  const f = xx * yy - xy * xy;
  let x = a >= d && a >= f ? 1 : 0;
  let y = x === 0 && d >= f ? 1 : 0;
  let z = 1 - x - y;
  for (let step = 0; step < 3; step++) {
    const u = a * x + b * y + c * z;
    const v = b * x + d * y + e * z;
    const w = c * x + e * y + f * z;
    const length = Math.sqrt(u * u + v * v + w * w);
    if (!(length > 1e-150 && length < Infinity)) break;
    x = u / length;
    y = v / length;
    z = w / length;
  }
  return { center: [cx, cy, cz], normal: [x, y, z] };
}
