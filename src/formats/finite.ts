/** In place. */
export function zeroNonFinite(values: Float32Array): Float32Array {
  for (let at = 0; at < values.length; at++) if (!Number.isFinite(values[at])) values[at] = 0;
  return values;
}
