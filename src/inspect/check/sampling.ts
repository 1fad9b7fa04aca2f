import type { Triangles } from "../../mesh/measure.js";

/** The steps of the R2 sequence, which spreads any number of points evenly and puts none on a round fraction. */
const [STEP_S, STEP_T] = [0.7548776662466927, 0.5698402909980532];

/** Multiples of this spread evenly from 0 to 1, out of time with any pattern in a list. */
export const GOLDEN_STEP = 0.6180339887;

/** Writes the `index`th of an even scatter of points over a triangle. The first is near its middle. */
export function samplePoint({ points, corners }: Triangles, triangle: number, index: number, out: Float64Array): void {
  const s = (0.3183099 + index * STEP_S) % 1;
  const t = (0.3678794 + index * STEP_T) % 1;
  const isFolded = s + t > 1;
  for (let axis = 0; axis < 3; axis++) {
    const start = points[3 * corners[3 * triangle] + axis];
    const alongS = (isFolded ? 1 - s : s) * (points[3 * corners[3 * triangle + 1] + axis] - start);
    out[axis] = start + alongS + (isFolded ? 1 - t : t) * (points[3 * corners[3 * triangle + 2] + axis] - start);
  }
}
