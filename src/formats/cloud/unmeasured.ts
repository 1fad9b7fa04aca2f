// Scanners and depth cameras write 0, 0, 0 where they measured nothing. But a cloud that lies about the origin may well have
// a real point there, so such points are left out only if the rest are far away.
import { type Box, boxOfPoints, sizeOf } from "../../math/bounds.js";
import { type Points, selectPoints } from "../../mesh/cloud-block.js";
import { type PointBatch, packBatch } from "../../mesh/cloud-pack.js";

/** How far the origin must be from the other points, as a multiple of their size. A place is seldom measured twice. */
const LEAST_GAP = { once: 3, repeated: 0.25 };
/** Fewer points than this are no scan. */
const LEAST_SCAN = 16;

const isAtOrigin = (positions: ArrayLike<number>, point: number): boolean =>
  positions[3 * point] === 0 && positions[3 * point + 1] === 0 && positions[3 * point + 2] === 0;

function isFarFromOrigin(box: Box, zeros: number): boolean {
  const gap = Math.hypot(...box.min.map((min, axis) => Math.max(0, min, -box.max[axis])));
  return gap > (zeros > 1 ? LEAST_GAP.repeated : LEAST_GAP.once) * Math.max(...sizeOf(box));
}

/** Whether `zeros` points at the origin are unmeasured, given the number and the box of all the others. */
export const areUnmeasured = (zeros: number, others: number, box: Box): boolean =>
  others >= LEAST_SCAN && isFarFromOrigin(box, zeros);

/** How many points are at the origin, and the box of the others. Undefined if none is. */
function findZeros(positions: Float32Array | Float64Array, count: number): { zeros: number; box: Box } | undefined {
  let zeros = 0;
  for (let point = 0; point < count; point++) if (isAtOrigin(positions, point)) zeros++;
  if (zeros === 0) return undefined;
  const isOther = new Uint8Array(count).map((_, point) =>
    Number(!isAtOrigin(positions, point) && !Number.isNaN(positions[3 * point])),
  );
  return { zeros, box: boxOfPoints(positions.subarray(0, 3 * count), isOther) };
}

/** For a cloud that is all in memory. Unmeasured points become NaN, which a mesh leaves out. */
export function omitUnmeasured(positions: Float32Array | Float64Array): void {
  const count = positions.length / 3;
  const found = findZeros(positions, count);
  if (!found || !areUnmeasured(found.zeros, count - found.zeros, found.box)) return;
  for (let point = 0; point < count; point++) {
    if (isAtOrigin(positions, point)) positions.fill(Number.NaN, 3 * point, 3 * point + 3);
  }
}

export interface PackedPoints {
  readonly measured: PointBatch;
  /** Points at the origin that are far from the rest of their batch. Only the whole cloud can tell whether they are real. */
  readonly doubtful?: PointBatch;
}

/** For a cloud that is read a batch at a time. */
export function packPoints(points: Points): PackedPoints {
  const { positions, count } = points;
  const found = findZeros(positions, count);
  if (!found || !isFarFromOrigin(found.box, found.zeros)) return { measured: packBatch(points) };
  return {
    measured: packBatch(selectPoints(points, (point) => !isAtOrigin(positions, point))),
    doubtful: packBatch(selectPoints(points, (point) => isAtOrigin(positions, point))),
  };
}
