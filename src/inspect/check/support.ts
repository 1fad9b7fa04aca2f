// What holds a print up: the bed is at the model's lowest point, and bodies rest on it or on each other.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { forEachClosePair } from "../../mesh/bvh/pairs.js";
import { areWithin, copyTriangle } from "../../mesh/bvh/triangle-distance.js";
import { unitNormal } from "../../mesh/measure.js";
import { DisjointSets } from "../../mesh/topology/disjoint-sets.js";
import { farthestPoint, type SurfaceShell } from "../surface/nesting.js";
import type { Surface } from "../surface/surface.js";
import type { Curves } from "./curves.js";
import { addBox, nothingFound, type Overhang, type Tally } from "./findings.js";
import { samplePoint } from "./sampling.js";

/** A little more than 45 degrees, so that a chamfer drawn at exactly that passes. The kernel tints by the same. */
const OVERHANG_COSINE = 0.7125;
/** What is within this fraction of the model's size of the bed rests on it, since the first layer is thicker. */
const RESTING = 5e-4;
/** This many points over the whole surface show how much of each face another covers, or of a curved one looks down. */
const SAMPLES = 100_000;

const footOf = ({ box }: Pick<SurfaceShell, "box">, up: Vec3): number =>
  Math.min(vec3.dot(box.min, up), vec3.dot(box.max, up));

export const firstLayerOf = ({ span }: Surface): number => RESTING * span;
export const restingHeight = (surface: Surface, up: Vec3): number => footOf(surface, up) + firstLayerOf(surface);

/** The sets of shells that touch, cross or hold each other, directly or through others. */
export function findContacts(surface: Surface): number[][] {
  const { shells, shellOf, nests, gap } = surface;
  const joined = new DisjointSets(shells.length);
  for (const [at, { holder }] of nests.entries()) joined.unite(holder ?? at, at);
  const matters = (one: number, other: number): boolean => joined.find(one) !== joined.find(other);
  const [first, second] = [new Float64Array(9), new Float64Array(9)];
  const visit = (one: number, other: number): void => {
    if (areWithin(copyTriangle(surface, one, first), copyTriangle(surface, other, second), gap))
      joined.unite(shellOf[one], shellOf[other]);
  };
  if (nests.some(({ hasNeighbors }, at) => hasNeighbors && matters(at, 0)))
    forEachClosePair(surface.bvh, { groups: shellOf, gap, matters, visit });
  return joined.group(shells.keys());
}

/** Shells that do not reach the bed, either themselves or through their `contacts`. Each place is a lowest point. */
export function findFloating(
  surface: Surface,
  contacts: readonly number[][],
  up: Vec3,
): { floating: Tally; isFloating: Uint8Array } {
  const { shells, origin } = surface;
  const resting = restingHeight(surface, up);
  const loose = contacts.filter((set) => set.every((at) => footOf(shells[at], up) > resting)).flat();
  const [floating, isFloating] = [nothingFound(), new Uint8Array(shells.length)];
  for (const at of loose.sort((a, b) => a - b)) {
    const shell = shells[at];
    if (surface.nests[at].isCavity) continue;
    isFloating[at] = 1;
    const box = { min: vec3.add(origin, shell.box.min), max: vec3.add(origin, shell.box.max) };
    addBox(floating, box, vec3.add(origin, farthestPoint(surface, shell, vec3.scale(up, -1))));
  }
  return { floating, isFloating };
}

/** Faces that look down, less those that are on the bed, on another body or within one. */
export function findOverhang(surface: Surface, curves: Curves, up: Vec3): Overhang {
  const { points, corners, shellOf } = surface;
  const resting = restingHeight(surface, up);
  const [x, y, z] = up;
  const heightAt = (corner: number): number =>
    points[3 * corners[corner]] * x + points[3 * corners[corner] + 1] * y + points[3 * corners[corner] + 2] * z;
  const density = !curves.isFlat || surface.nests.some(({ hasNeighbors }) => hasNeighbors) ? SAMPLES / surface.area : 0;
  const [normal, point] = [new Float64Array(3), new Float64Array(3)];
  const [trueNormal, truePoint] = [new Float64Array(3), new Float64Array(3)];
  const looksDown = (way: Float64Array): boolean => way[0] * x + way[1] * y + way[2] * z < -OVERHANG_COSINE;
  let [total, most] = [0, 0];
  let place: Vec3 | undefined;
  for (let triangle = 0; triangle < shellOf.length; triangle++) {
    const area = unitNormal(surface, triangle, normal);
    const isCurved = curves.bulgeOf(triangle) > 0;
    if (!isCurved && !looksDown(normal)) continue;
    if (Math.max(heightAt(3 * triangle), heightAt(3 * triangle + 1), heightAt(3 * triangle + 2)) <= resting) continue;
    const { hasNeighbors } = surface.nests[shellOf[triangle]];
    const samples = hasNeighbors || isCurved ? Math.ceil(area * density) : 1;
    let bare = 0;
    for (let sample = 0; sample < samples; sample++) {
      samplePoint(surface, triangle, sample, point);
      truePoint.set(point);
      const growth = curves.lift(triangle, truePoint, trueNormal);
      if (isCurved && !looksDown(trueNormal)) continue;
      if (hasNeighbors && isCovered(surface, point, normal)) continue;
      bare += (growth * area) / samples;
      if (bare <= most) continue;
      most = bare;
      place = vec3.add(surface.origin, vec3.at(point, 0));
    }
    total += bare;
  }
  return { area: total, place };
}

const outside = new Float64Array(3);

/** Whether there is solid just in front of a point of the surface. */
export function isCovered({ rays, shells, shellOf, gap }: Surface, point: Float64Array, normal: Float64Array): boolean {
  for (let axis = 0; axis < 3; axis++) outside[axis] = point[axis] + gap * normal[axis];
  return rays.windingAt(outside, undefined, (triangle) => Number(shells[shellOf[triangle]].isClosed)) > 0;
}
