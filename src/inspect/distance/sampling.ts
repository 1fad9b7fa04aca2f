// Points on a surface, at which its distance from another is measured.

import { getOrMake } from "../../memo/get-or-make.js";
import type { Nearest } from "../../mesh/bvh/nearest.js";
import { concatenate } from "../../mesh/compact.js";
import { distanceBetween, type Triangles, unitNormal } from "../../mesh/measure.js";
import { samplePoint } from "../check/sampling.js";
import type { Surface } from "../surface/surface.js";

/** A surface's mean distance is found from so many points. */
export const SAMPLES = 2 ** 14;
/** Refining stops once it has added so many triangles. */
const MOST_ADDED = 400_000;

/** x, y and z of points that each stand for the same area. */
export function samplesOn(surface: Surface, count: number): Float64Array {
  const { corners, area } = surface;
  const [samples, normal] = [new Float64Array(3 * count), new Float64Array(3)];
  let [triangle, passed] = [-1, 0];
  for (let sample = 0; sample < count; sample++) {
    const due = (area * (sample + ((sample * Math.SQRT2 + 0.5) % 1))) / count;
    while (passed <= due && 3 * (triangle + 1) < corners.length) passed += unitNormal(surface, ++triangle, normal);
    samplePoint(surface, triangle, sample, samples.subarray(3 * sample));
  }
  return samples;
}

/** Over the area of all the surfaces, each against its own counterpart, or none if it lies on that. */
export function meanDistanceOf(pairs: readonly (readonly [Surface, Nearest | undefined])[]): number {
  const total = pairs.reduce((sum, [{ area }]) => sum + area, 0);
  let mean = 0;
  for (const [surface, nearest] of pairs) {
    if (!nearest || !(surface.area > 0)) continue;
    const count = Math.ceil((SAMPLES * surface.area) / total);
    const samples = samplesOn(surface, count);
    for (let at = 0; at < count; at++) mean += (nearest.search(samples, 3 * at) * surface.area) / (count * total);
  }
  return mean;
}

/** The same surface with its long edges halved, so that values at its vertices can show what happens within a large face. */
export function refined(surface: Triangles, longest: number): Triangles {
  let { points, corners } = surface;
  for (let added = 0; added < MOST_ADDED; ) {
    const count = points.length / 3;
    const [middles, more, next] = [new Map<number, number>(), [] as number[], [] as number[]];
    const middleOf = (a: number, b: number): number =>
      getOrMake(middles, Math.min(a, b) * count + Math.max(a, b), () => {
        for (let axis = 0; axis < 3; axis++) more.push((points[3 * a + axis] + points[3 * b + axis]) / 2);
        return count + middles.size;
      });
    // Every long edge is halved in each of its triangles, so no cracks open. The longest goes first, for well-shaped pieces.
    const divide = (a: number, b: number, c: number): void => {
      const lengthOf = (from: number, to: number): number =>
        from < count && to < count ? distanceBetween(points, from, to) : 0;
      const [ab, bc, ca] = [lengthOf(a, b), lengthOf(b, c), lengthOf(c, a)];
      if (Math.max(ab, bc, ca) <= longest) return void next.push(a, b, c);
      const [from, to, across] = ab >= bc && ab >= ca ? [a, b, c] : bc >= ca ? [b, c, a] : [c, a, b];
      divide(from, middleOf(from, to), across);
      divide(middleOf(from, to), to, across);
    };
    for (let at = 0; at < corners.length; at += 3) divide(corners[at], corners[at + 1], corners[at + 2]);
    if (more.length === 0) break;
    added += (next.length - corners.length) / 3;
    [points, corners] = [concatenate(points, more), Uint32Array.from(next)];
  }
  return { points, corners };
}
