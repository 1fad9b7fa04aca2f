// Under a groove or a drill's point, a wall is thinnest along just one line or at one point, where no face looks straight
// across it. Such a neck is the diameter of a ball that fits in the body and touches the hollow.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import type { Surface } from "../surface/surface.js";
import { findGrooves, findPits, type Hollow } from "./hollows.js";
import { isCovered } from "./support.js";

export interface Neck {
  /** Relative to the model's origin. */
  readonly from: Vec3;
  readonly to: Vec3;
  readonly triangle: number;
  readonly opposite: number;
}

/** Long grooves share out this many balls by their length. */
const SAMPLES = 40_000;
const MOST_STEPS = 24;
/** A ball fits if the surface cuts no deeper into it than this fraction of its radius. */
const FIT = 1e-4;
/** In the surface's gaps: no neck is narrower, and a ray starts that far in. */
const LEAST_GAPS = 4;

/** Finds those that are narrower than `most`, and some others. */
export function* findNecks(surface: Surface, most: number): Generator<Neck> {
  const nearest = new Nearest(surface.bvh);
  const hollows = [...findPits(surface), ...findGrooves(surface)];
  const spacing = Math.max(most, hollows.reduce((sum, { along }) => sum + vec3.length(along), 0) / SAMPLES);
  for (const hollow of hollows) {
    const balls = Math.max(1, Math.ceil(vec3.length(hollow.along) / spacing));
    for (let ball = 0; ball < balls; ball++) {
      // Wider than the limit, since the neck may run aslant.
      const neck = shrinkBall(surface, nearest, hollow, (ball + 0.5) / balls, 2 * most);
      if (neck && !isBuried(surface, neck)) yield neck;
    }
  }
}

/** Starts at a fraction of the way along a hollow, and takes the nearest point in the way as the ball's far side until it fits. */
function shrinkBall(
  { rays, gap }: Surface,
  nearest: Nearest,
  { start, along, normal, triangle }: Hollow,
  fraction: number,
  width: number,
): Neck | undefined {
  let from = vec3.addScaled(start, along, fraction);
  rays.from.set(vec3.addScaled(from, normal, -LEAST_GAPS * gap));
  rays.direction.set(vec3.scale(normal, -1));
  rays.cast(width);
  const depth = Math.min(width, ...rays.distances.slice(0, rays.count));
  let to = vec3.addScaled(from, normal, -depth - 2 * LEAST_GAPS * gap);
  for (let step = 0, opposite = -1; step < MOST_STEPS; step++) {
    const [middle, radius] = [vec3.lerp(from, to, 0.5), vec3.distance(from, to) / 2];
    if (radius < LEAST_GAPS * gap) break;
    const limit = step === 0 && depth < width ? radius - gap / 2 : radius * (1 - FIT);
    if (nearest.searchAmong(() => true, middle, 0, 0, limit) === undefined)
      return step > 0 ? { from, to, triangle, opposite } : undefined;
    opposite = nearest.triangle;
    nearest.squaredDistanceTo(opposite, middle, 0);
    to = vec3.add(middle, vec3.at(nearest.offset, 0));
    const share = vec3.dot(vec3.subtract(to, start), along) / vec3.dot(along, along) || 0;
    from = vec3.addScaled(start, along, Math.min(1, Math.max(0, share)));
  }
  return undefined;
}

/** Whether another body carries the wall on at either end. */
function isBuried(surface: Surface, { from, to, triangle, opposite }: Neck): boolean {
  const isCoveredAt = (end: Vec3, other: Vec3, face: number): boolean =>
    surface.nests[surface.shellOf[face]].hasNeighbors &&
    isCovered(surface, Float64Array.from(end), Float64Array.from(vec3.normalize(vec3.subtract(end, other))));
  return isCoveredAt(from, to, triangle) || isCoveredAt(to, from, opposite);
}
