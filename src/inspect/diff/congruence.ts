// Whether one body is another in a new place, or its mirror image.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import type { Triangles } from "../../mesh/measure.js";
import { middleOf, polygonOf } from "./polygon.js";

export type Likeness = "moved" | "mirrored";

/** A body of its own, with its vertices' mean at the origin. */
export interface CenteredBody extends Triangles {
  /** Its vertices' distances from the origin, and the same sorted. No move, turn or mirror changes the latter. */
  readonly radii: Float64Array;
  readonly sortedRadii: Float64Array;
}

/** The search gives up after this many steps for each triangle, so that time stays linear. */
const MOST_STEPS = 200;
/** Triangles are first tried at this stride, so that a wrong turn soon fails. */
const STRIDE = 61;

/**
 * Two vertices of `old` fix a frame. Each pair of `current` with the same distances gives a turn, which is right if it
 * lays each surface on the other. A turn is preferred to a mirror, which a symmetric body has too.
 */
export function findLikeness(old: CenteredBody, current: CenteredBody, tolerance: number): Likeness | undefined {
  if (!old.sortedRadii.every((radius, at) => Math.abs(radius - current.sortedRadii[at]) <= tolerance)) return undefined;
  const first = vec3.at(old.points, old.radii.indexOf(rarestRadius(old.sortedRadii, tolerance)));
  const second = farthestFromAxis(old.points, first);
  const fromOld = mat4.transpose(frameOf(first, second));
  const withRadiusOf = (point: Vec3): Vec3[] => {
    const radius = vec3.length(point);
    const found: Vec3[] = [];
    current.radii.forEach((each, at) => {
      if (Math.abs(each - radius) <= tolerance) found.push(vec3.at(current.points, at));
    });
    return found;
  };
  const [firsts, seconds, apart] = [withRadiusOf(first), withRadiusOf(second), vec3.distance(first, second)];
  const [onOld, onCurrent] = [old, current].map((shape) => new Nearest(new Bvh(shape)));
  let steps = 0;
  const fits = (shape: CenteredBody, turn: Mat4, nearest: Nearest): boolean => {
    const isOn = (point: Vec3): boolean => {
      steps++;
      return nearest.search(mat4.transformDirection(turn, point), 0, tolerance) <= tolerance;
    };
    for (const stride of [STRIDE, 1]) {
      for (let at = 0; at < shape.radii.length; at += stride) if (!isOn(vec3.at(shape.points, at))) return false;
    }
    for (let triangle = 0; 3 * triangle < shape.corners.length; triangle++) {
      if (!isOn(middleOf(polygonOf(shape, triangle)))) return false;
    }
    return true;
  };
  for (const hand of [1, -1]) {
    steps = 0;
    for (const one of firsts) {
      for (const other of seconds) {
        if (++steps > (MOST_STEPS * old.corners.length) / 3) break;
        if (Math.abs(vec3.distance(one, other) - apart) > tolerance) continue;
        const turn = mat4.multiply(frameOf(one, other), mat4.scaling([1, 1, hand]), fromOld);
        if (fits(old, turn, onCurrent) && fits(current, mat4.transpose(turn), onOld))
          return hand > 0 ? "moved" : "mirrored";
      }
      if (steps > (MOST_STEPS * old.corners.length) / 3) break;
    }
  }
  return undefined;
}

/** The one that the fewest vertices share, of those that are long enough to fix a direction well. */
function rarestRadius(sorted: Float64Array, tolerance: number): number {
  const longest = sorted[sorted.length - 1];
  let [best, fewest] = [longest, Infinity];
  for (let at = 0, low = 0, high = 0; at < sorted.length; at++) {
    while (sorted[low] < sorted[at] - tolerance) low++;
    while (high < sorted.length && sorted[high] <= sorted[at] + tolerance) high++;
    if (sorted[at] >= longest / 2 && high - low <= fewest) [best, fewest] = [sorted[at], high - low];
  }
  return best;
}

function farthestFromAxis(points: Float64Array, axis: Vec3): Vec3 {
  let [best, most] = [axis, 0];
  for (let vertex = 0; 3 * vertex < points.length; vertex++) {
    const point = vec3.at(points, vertex);
    const distance = vec3.length(vec3.cross(point, axis));
    if (distance > most) [best, most] = [point, distance];
  }
  return best;
}

const frameOf = (first: Vec3, second: Vec3): Mat4 => mat4.fromColumns(...vec3.frameOf(first, second));
