// Whether one body is another in a new place, though with other facets.
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import type { Triangles } from "../../mesh/measure.js";
import { bodyOf } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { distributionWithin } from "../volume/distribution.js";
import { likelyAlignments } from "./align.js";
import { Containment, findChanges, type Tolerance } from "./changes.js";
import type { Likeness } from "./congruence.js";
import { findSags, SaggingSurface } from "./sag.js";

/** Two sets of facets can be laid on each other only to about this fraction of their sag. */
const MISFIT = 0.25;
const MIRROR = mat4.scaling([-1, 1, 1]);

/** Both are closed. Facets and rounding may put their surfaces up to `slack` apart. */
export function findRemeshedLikeness(
  old: Triangles,
  current: Triangles,
  tolerance: Tolerance,
  slack: number,
): Likeness | undefined {
  if (!seemsMoved(old, current, slack)) return undefined;
  const [oldBody, newBody] = [old, current].map(({ points, corners }) => {
    const weights = new Int32Array(corners.length / 3).fill(1);
    return bodyOf({ points, corners, weights, origin: vec3.ZERO, rounding: 0 }, [mat4.IDENTITY]);
  });
  const sagging = (surface: Surface) => new SaggingSurface(surface, findSags(surface, tolerance.rounding));
  const placed = (matrix: mat4.Mat4): Surface => new Surface([{ ...newBody, places: [matrix] }], vec3.ZERO);
  const target = sagging(new Surface([oldBody], vec3.ZERO));
  for (const [likeness, start] of [
    ["moved", mat4.IDENTITY],
    ["mirrored", MIRROR],
  ] as const) {
    for (const matrix of likelyAlignments(target.surface, placed(start), slack)) {
      const source = sagging(placed(mat4.multiply(matrix, start)));
      const distance = tolerance.distance + MISFIT * Math.min(slack, Math.max(source.sags.most, target.sags.most));
      const liesOn = (own: SaggingSurface, other: SaggingSurface): boolean =>
        findChanges(own, other, { ...tolerance, distance }).containment.every((each) => each === Containment.on);
      if (liesOn(source, target) && liesOn(target, source)) return likeness;
    }
  }
  return undefined;
}

/** Their volumes are spread alike about their centroids, but not in the same place or the same directions. */
function seemsMoved(old: Triangles, current: Triangles, slack: number): boolean {
  const [was, now] = [old, current].map((body) => {
    const { volume, centroid, spread } = distributionWithin(body);
    const entries = spread.flat().map((value) => value / volume);
    return { centroid, entries, radius: Math.sqrt(entries[0] + entries[4] + entries[8]) };
  });
  if (!(Math.abs(was.radius - now.radius) <= 2 * slack)) return false;
  const isTurned = was.entries.some((value, at) => Math.abs(value - now.entries[at]) > 2 * slack * was.radius);
  return isTurned || vec3.distance(was.centroid, now.centroid) > slack;
}
