// Before a print, a printer clears its nozzle with a line at the edge of the bed, which is no part of the object.
import { boxOfPoints, EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";

/** More than this before the first comment is a part of the print that has none. */
const MOST_STATED_VERTICES = 1000;
/** Without comments to go by, a purge is among this many first vertices, and at most this wide and high, in millimetres. */
const MOST_VERTICES = 64;
const WIDEST = 5;
/** And it keeps this far from the print. */
const CLEARANCE = 2;

/**
 * The first vertex of the print itself. A slicer's comments say where that is. Failing those, the purge is what is printed
 * first, if it is a narrow strip that lies apart from all that follows. `firsts` has each path's first vertex.
 */
export function firstPrintedVertex(positions: Float32Array, firsts: Uint32Array, stated: number | undefined): number {
  const count = positions.length / 3;
  if (stated && stated < Math.min(count, MOST_STATED_VERTICES)) return stated;
  const candidates = Array.from(firsts.subarray(1, MOST_VERTICES)).filter((first) => first <= MOST_VERTICES);
  let [rest, restStart] = [EMPTY_BOX, count];
  for (const first of candidates.reverse()) {
    [rest, restStart] = [union(rest, boxOfPoints(positions.subarray(3 * first, 3 * restStart))), first];
    const strip = boxOfPoints(positions.subarray(0, 3 * first));
    const [width, depth, height] = sizeOf(strip);
    const isApart = [0, 1].some(
      (axis) => strip.max[axis] + CLEARANCE < rest.min[axis] || rest.max[axis] + CLEARANCE < strip.min[axis],
    );
    const isMinor = 2 * first < count;
    if (isApart && isMinor && Math.min(width, depth) <= WIDEST && height <= WIDEST) return first;
  }
  return 0;
}
