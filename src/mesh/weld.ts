/** A search cell is this many tolerances wide, so that it holds few points, and few searches have to look past its walls. */
const CELL_WIDTH = 8;
const NONE = -1;

/**
 * For each point, the first point within `tolerance` of it along every axis, which may be itself. With `slacks`, one for
 * each point, two points must be within both of theirs as well.
 */
export function weldPoints(points: ArrayLike<number>, tolerance: number, slacks?: Float64Array): Uint32Array {
  const count = points.length / 3;
  const mask = 2 ** Math.ceil(Math.log2(count + 1)) - 1;
  const firstInBucket = new Int32Array(mask + 1).fill(NONE);
  const nextInBucket = new Int32Array(count);
  const twins = new Uint32Array(count);
  const cellsPerUnit = 1 / (CELL_WIDTH * tolerance || 1);
  // Offset by half, because many models have whole planes of vertices at zero.
  const cell = (value: number): number => Math.floor(value * cellsPerUnit + 0.5) | 0;

  const find = (x: number, y: number, z: number, slack: number): number => {
    for (let i = cell(x - tolerance); i <= cell(x + tolerance); i++) {
      for (let j = cell(y - tolerance); j <= cell(y + tolerance); j++) {
        for (let k = cell(z - tolerance); k <= cell(z + tolerance); k++) {
          for (let other = firstInBucket[hash(i, j, k) & mask]; other !== NONE; other = nextInBucket[other]) {
            const near =
              Math.abs(points[3 * other] - x) <= tolerance &&
              Math.abs(points[3 * other + 1] - y) <= tolerance &&
              Math.abs(points[3 * other + 2] - z) <= tolerance;
            if (!near) continue;
            if (!slacks) return other;
            const gap = Math.hypot(points[3 * other] - x, points[3 * other + 1] - y, points[3 * other + 2] - z);
            if (gap <= Math.min(slack, slacks[other])) return other;
          }
        }
      }
    }
    return NONE;
  };

  for (let point = 0; point < count; point++) {
    const x = points[3 * point];
    const y = points[3 * point + 1];
    const z = points[3 * point + 2];
    const twin = find(x, y, z, slacks ? slacks[point] : 0);
    twins[point] = twin === NONE ? point : twin;
    if (twin !== NONE) continue;
    const bucket = hash(cell(x), cell(y), cell(z)) & mask;
    nextInBucket[point] = firstInBucket[bucket];
    firstInBucket[bucket] = point;
  }
  return twins;
}

/** Mixes three integers so that every bit of each reaches the low bits. */
export function hash(x: number, y: number, z: number): number {
  let mixed = Math.imul(x ^ (x >>> 15), 0x9e3779b1);
  mixed = Math.imul(mixed ^ (mixed >>> 15) ^ y ^ (y >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 15) ^ z ^ (z >>> 16), 0xc2b2ae35);
  return mixed ^ (mixed >>> 15);
}

/** For each point, the first point that is exactly where it is. */
export function findEqualPoints(points: Float64Array): Uint32Array {
  const twins = new Uint32Array(points.length / 3);
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * twins.length + 1))).fill(NONE);
  const mask = table.length - 1;
  for (let point = 0; point < twins.length; point++) {
    const x = points[3 * point];
    const y = points[3 * point + 1];
    const z = points[3 * point + 2];
    let slot = hash(bitsOf(x), bitsOf(y), bitsOf(z)) & mask;
    for (; table[slot] !== NONE; slot = (slot + 1) & mask) {
      const other = 3 * table[slot];
      if (points[other] === x && points[other + 1] === y && points[other + 2] === z) break;
    }
    if (table[slot] === NONE) table[slot] = point;
    twins[point] = table[slot];
  }
  return twins;
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

function bitsOf(value: number): number {
  // Adding zero turns -0 into 0.
  double[0] = value + 0;
  return halves[0] ^ halves[1];
}

/** The corners with each vertex replaced by its twin. */
export function renumbered(corners: Uint32Array, twins: Uint32Array): Uint32Array {
  const result = new Uint32Array(corners.length);
  for (let corner = 0; corner < corners.length; corner++) result[corner] = twins[corners[corner]];
  return result;
}
