import { whyNoPlace } from "./limits.js";
import type { Omissions } from "./omissions.js";
import type { FormatError } from "./reader.js";

/** In place. */
export function zeroNonFinite(values: Float32Array): Float32Array {
  for (let at = 0; at < values.length; at++) if (!Number.isFinite(values[at])) values[at] = 0;
  return values;
}

/**
 * For a point that `isPlace` refused. One that is over the limit is an error. Any other is noted and made NaN throughout,
 * and a `Mesh` leaves out whatever uses it. `fault` is given the cause, which follows a name such as "vertex 7".
 */
export function omitVertex(
  point: Float32Array | Float64Array,
  omissions: Omissions,
  fault: (cause: string) => FormatError,
): void {
  const describe = (): FormatError => fault(whyNoPlace(...point));
  if (point.every(Number.isFinite)) throw describe();
  omissions.add("vertices", describe);
  point.fill(Number.NaN);
}

/**
 * Where a polygon has a NaN corner, gives that corner to each of its triangles, so that no scrap of it is drawn.
 * `indices` and `fans` are as for `triangulateFans`.
 */
export function omitWholeFans(positions: ArrayLike<number>, indices: Uint32Array, fans: Uint32Array): void {
  for (let fan = 0; fan < fans.length; fan += 2) {
    const corners = indices.subarray(3 * fans[fan], 3 * (fans[fan] + fans[fan + 1] - 2));
    const lost = corners.find((vertex) => Number.isNaN(positions[3 * vertex]));
    if (lost !== undefined) corners.fill(lost);
  }
}
