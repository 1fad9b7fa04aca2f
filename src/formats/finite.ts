import { isPlace, whyNoPlace } from "./limits.js";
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
  isCloud = false,
): void {
  const describe = (): FormatError => fault(whyNoPlace(...point));
  if (!isCloud && point.every(Number.isFinite)) throw describe();
  omissions.add("vertices", describe);
  point.fill(Number.NaN);
}

/** `omitVertex` for each that needs it. A depth camera writes a huge number where it saw nothing, so in a cloud that is no error. */
export function omitLostVertices(
  positions: Float32Array | Float64Array,
  omissions: Omissions,
  fault: (vertex: number, cause: string) => FormatError,
  isCloud = false,
): void {
  const omit = (at: number): void =>
    omitVertex(positions.subarray(at, at + 3), omissions, (cause) => fault(at / 3, cause), isCloud);
  for (let at = 0; at < positions.length; at += 3)
    if (!isPlace(positions[at], positions[at + 1], positions[at + 2])) omit(at);
}

/** In place, from v upwards, as most files have it, to v downwards. */
export function flipV(uvs: Float32Array): Float32Array {
  for (let at = 1; at < uvs.length; at += 2) uvs[at] = 1 - uvs[at];
  return zeroNonFinite(uvs);
}
