/**
 * Writes the unit normal of the triangle whose corners begin at offsets a, b and c, or zeros if it has none, and
 * returns twice its area. It allocates nothing, since it runs for every triangle of a mesh.
 */
export function faceNormal(
  points: Float32Array | Float64Array,
  a: number,
  b: number,
  c: number,
  out: Float64Array,
  at: number,
): number {
  const ux = points[b] - points[a];
  const uy = points[b + 1] - points[a + 1];
  const uz = points[b + 2] - points[a + 2];
  const vx = points[c] - points[a];
  const vy = points[c + 1] - points[a + 1];
  const vz = points[c + 2] - points[a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const area = Math.sqrt(x * x + y * y + z * z);
  const scale = 1 / (area + 1e-300);
  out[at] = x * scale;
  out[at + 1] = y * scale;
  out[at + 2] = z * scale;
  return area;
}
