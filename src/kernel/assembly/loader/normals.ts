import { coordinate, intAt } from "./arrays";

/**
 * Adds the normals of some triangles to the sums at their vertices. Each counts by its area times roughly its angle, so that
 * how a face was cut up makes little difference. A vertex is marked as creased if the squared cosine between a triangle
 * and those before it is under `least`.
 */
export function sumNormals(
  indices: usize,
  count: u32,
  positions: usize,
  scale: f64,
  least: f64,
  sums: usize,
  creased: usize,
): void {
  for (let corner: u32 = 0; corner < 3 * count; corner += 3) {
    const a = intAt(indices, corner);
    const b = intAt(indices, corner + 1);
    const c = intAt(indices, corner + 2);
    const ax = coordinate(positions, a, 0);
    const ay = coordinate(positions, a, 1);
    const az = coordinate(positions, a, 2);
    const ux = (coordinate(positions, b, 0) - ax) * scale;
    const uy = (coordinate(positions, b, 1) - ay) * scale;
    const uz = (coordinate(positions, b, 2) - az) * scale;
    const vx = (coordinate(positions, c, 0) - ax) * scale;
    const vy = (coordinate(positions, c, 1) - ay) * scale;
    const vz = (coordinate(positions, c, 2) - az) * scale;
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    // The square of the side that faces a corner stands in for its angle: exactly so, summed over a cut rectangle.
    const facingC = ux * ux + uy * uy + uz * uz;
    const facingB = vx * vx + vy * vy + vz * vz;
    const facingA = facingB + facingC - 2 * (ux * vx + uy * vy + uz * vz);
    const perFacing = 1 / (facingA + facingB + facingC + 1e-300);
    const limit = least * (x * x + y * y + z * z);
    if (addStrays(sums + 12 * a, x, y, z, facingA * perFacing, limit)) store<u8>(creased + a, 1);
    if (addStrays(sums + 12 * b, x, y, z, facingB * perFacing, limit)) store<u8>(creased + b, 1);
    if (addStrays(sums + 12 * c, x, y, z, facingC * perFacing, limit)) store<u8>(creased + c, 1);
  }
}

/** Adds a normal to a sum, and tells whether it strays from what was there. */
function addStrays(sum: usize, x: f64, y: f64, z: f64, weight: f64, limit: f64): bool {
  const sumX: f64 = load<f32>(sum);
  const sumY: f64 = load<f32>(sum, 4);
  const sumZ: f64 = load<f32>(sum, 8);
  store<f32>(sum, f32(sumX + x * weight));
  store<f32>(sum, f32(sumY + y * weight), 4);
  store<f32>(sum, f32(sumZ + z * weight), 8);
  const along = sumX * x + sumY * y + sumZ * z;
  return along * abs(along) < limit * (sumX * sumX + sumY * sumY + sumZ * sumZ);
}
