// How far a file's own numbers may have put a vertex from where its author meant it.

import * as mat4 from "../../math/mat4.js";
import type { MeshGeometry } from "../../mesh/geometry.js";
import { surfacesOf } from "../../mesh/geometry.js";
import type { Instances } from "../../scene/instances.js";

/** Text formats often keep six digits of a coordinate, or one of these last decimal places. */
const [DIGITS, DECIMAL_STEPS] = [6, [1e-3, 1e-4, 1e-5, 1e-6]];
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
  const samples: { axis: number; value: number; noise: number }[] = [];
  for (let at = 0; at < positions.length; at += stride) {
    for (let axis = 0; axis < 3; axis++) {
      const value = Math.abs(positions[at + axis] + origin[axis]);
      const noise = 2 * FLOAT_ERROR * (value + radius);
      if (value > noise) samples.push({ axis, value, noise });
    }
  }
  type Sample = (typeof samples)[number];
  const isMultiple = ({ value, noise }: Sample, step: number): boolean =>
    Math.abs(value - step * Math.round(value / step)) <= noise;
  const lastDigit = ({ value, noise }: Sample): number => 10 ** (Math.floor(Math.log10(value + noise)) + 1 - DIGITS);
  const hasSixDigits = samples.every((sample) => isMultiple(sample, lastDigit(sample)));
  const decimalStep = DECIMAL_STEPS.find((step) => samples.every((sample) => isMultiple(sample, step))) ?? 0;
  const errors = Array<number>(3).fill(Math.min(decimalStep / 2, MOST_DECIMAL_ERROR * radius));
  for (const sample of samples) {
    // A number that ends in zeros, such as 1000.00, was most likely meant so.
    const isRounded = hasSixDigits && !isMultiple(sample, 100 * lastDigit(sample));
    const error = FLOAT_ERROR * sample.value + (isRounded ? lastDigit(sample) / 2 : 0);
    errors[sample.axis] = Math.max(errors[sample.axis], error);
  }
  return Math.hypot(...errors);
}
