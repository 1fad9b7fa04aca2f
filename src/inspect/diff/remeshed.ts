// Whether one body is another in a new place, though with other facets.
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import type { Triangles } from "../../mesh/measure.js";
import { bodyOf } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { type Distribution, distributionWithin } from "../volume/distribution.js";
import { likelyAlignments } from "./align.js";
import { Containment, findChanges, type Tolerance } from "./changes.js";
import type { Likeness } from "./congruence.js";
import { findSags, SaggingSurface } from "./sag.js";

/** Two sets of facets can be laid on each other only to about this fraction of their usual sag. */
const MISFIT = 0.25;
const MIRROR = mat4.scaling([-1, 1, 1]);

/** Both are closed. Facets and rounding may put their surfaces up to `slack` apart. */
export function findRemeshedLikeness(
  old: Triangles,
  current: Triangles,
  tolerance: Tolerance,
  slack: number,
): Likeness | undefined {
  const [was, now] = [old, current].map((body) => distributionWithin(body));
  if (!seemsMoved([was, now], slack)) return undefined;
  const [oldBody, newBody] = [old, current].map(({ points, corners }) => {
    const weights = new Int32Array(corners.length / 3).fill(1);
    return bodyOf({ points, corners, weights, origin: vec3.ZERO, rounding: 0 }, [mat4.IDENTITY]);
  });
  const sagging = (surface: Surface) => new SaggingSurface(surface, findSags(surface, tolerance.rounding));
  const placed = (matrix: mat4.Mat4): Surface => new Surface([{ ...newBody, places: [matrix] }], vec3.ZERO);
  const target = sagging(new Surface([oldBody], vec3.ZERO));
  // Coarse facets pull a fit aside, but hardly move the centroid of a round body.
  function* withCentered(fits: Iterable<mat4.Mat4>, start: mat4.Mat4): Generator<mat4.Mat4> {
    for (const fit of fits) {
      const matrix = mat4.multiply(fit, start);
      yield matrix;
      const miss = vec3.subtract(was.centroid, mat4.transformPoint(matrix, now.centroid));
      yield mat4.multiply(mat4.translation(miss), matrix);
    }
  }
  for (const [likeness, start] of [
    ["moved", mat4.IDENTITY],
    ["mirrored", MIRROR],
  ] as const) {
    for (const matrix of withCentered(likelyAlignments(target.surface, placed(start), slack), start)) {
      const source = sagging(placed(matrix));
      const distance = tolerance.distance + MISFIT * Math.min(slack, Math.max(usualSagOf(source), usualSagOf(target)));
      const liesOn = (own: SaggingSurface, other: SaggingSurface): boolean =>
        findChanges(own, other, { ...tolerance, distance }).containment.every((each) => each === Containment.on);
      if (liesOn(source, target) && liesOn(target, source)) return likeness;
    }
  }
  return undefined;
}

/** The median over its curved triangles. The largest would let one coarse curve excuse an edit anywhere. */
function usualSagOf(body: SaggingSurface): number {
  const sags = Float32Array.from(body.sags.facetOf, (_, triangle) => body.of(triangle)).filter((sag) => sag > 0);
  return sags.sort()[sags.length >> 1] ?? 0;
}

/** Their volumes are spread alike about their centroids, but not in the same place or the same directions. */
function seemsMoved(distributions: readonly Distribution[], slack: number): boolean {
  const [was, now] = distributions.map(({ volume, centroid, spread }) => {
    const entries = spread.flat().map((value) => value / volume);
    return { centroid, entries, radius: Math.sqrt(entries[0] + entries[4] + entries[8]) };
  });
  if (!(Math.abs(was.radius - now.radius) <= 2 * slack)) return false;
  const isTurned = was.entries.some((value, at) => Math.abs(value - now.entries[at]) > 2 * slack * was.radius);
  return isTurned || vec3.distance(was.centroid, now.centroid) > slack;
}
