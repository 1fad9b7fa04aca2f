// How far a file's own numbers may have put a vertex from where its author meant it.

import * as mat4 from "../../math/mat4.js";
import type { MeshGeometry } from "../../mesh/geometry.js";
import { surfacesOf } from "../../mesh/geometry.js";
import type { Instances } from "../../scene/instances.js";

/** Text formats often keep six digits of a coordinate, the last of which is worth this much of the first; or one of these last decimal places. */
const [LAST_DIGIT, DECIMAL_STEPS] = [1e-5, [1e-3, 1e-4, 1e-5, 1e-6]];
const FLOAT_ERROR = 2 ** -24;
/** A few decimal places are taken for rounding up to this fraction of the mesh's radius. Past it, they are round sizes. */
const MOST_DECIMAL_ERROR = 2e-4;
const MOST_SAMPLES = 5000;

export function findRounding(instances: readonly Instances[]): number {
  let most = 0;
  for (const { mesh, places } of surfacesOf(instances)) {
    const error = roundingOf(mesh);
    for (const place of places) most = Math.max(most, error * mat4.maxStretch(place));
  }
  return most;
}

function roundingOf({ positions, origin, radius }: MeshGeometry): number {
  const stride = 3 * Math.ceil(positions.length / 3 / MOST_SAMPLES);
  const isMultiple = (value: number, step: number): boolean =>
    Math.abs(value - step * Math.round(value / step)) <= 2 * FLOAT_ERROR * (value + radius);
  let decimals = 0;
  const powers = new Float64Array(3);
  let hasSixDigits = true;
  /** Along each axis: what float32 alone may lose, and what it and six digits may. */
  const [narrowed, shortened] = [new Float64Array(3), new Float64Array(3)];
  for (let at = 0; at < positions.length; at += stride) {
    for (let axis = 0; axis < 3; axis++) {
      const value = Math.abs(positions[at + axis] + origin[axis]);
      const noise = 2 * FLOAT_ERROR * (value + radius);
      if (value <= noise) continue;
      narrowed[axis] = Math.max(narrowed[axis], FLOAT_ERROR * value);
      while (decimals < DECIMAL_STEPS.length && !isMultiple(value, DECIMAL_STEPS[decimals])) decimals++;
      if (!hasSixDigits) continue;
      // Neighbours mostly have the same power of ten, which is slow to work out.
      if (value + noise < powers[axis] || value + noise >= 10 * powers[axis])
        powers[axis] = 10 ** Math.floor(Math.log10(value + noise));
      const lastDigit = powers[axis] * LAST_DIGIT;
      hasSixDigits = isMultiple(value, lastDigit);
      // A number that ends in zeros, such as 1000.00, was most likely meant so.
      if (!isMultiple(value, 100 * lastDigit))
        shortened[axis] = Math.max(shortened[axis], FLOAT_ERROR * value + lastDigit / 2);
    }
  }
  const decimal = Math.min((DECIMAL_STEPS[decimals] ?? 0) / 2, MOST_DECIMAL_ERROR * radius);
  return Math.hypot(...narrowed.map((error, axis) => Math.max(error, decimal, hasSixDigits ? shortened[axis] : 0)));
}
