import { toRadians } from "../../math/angle.js";
import { type Box, boxOfPoints, sizeOf } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec2 } from "../../math/vec2.js";
import type { SignedAxis, Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { orbitAxes } from "../../scene/orbit.js";
import type { Surface } from "../surface/surface.js";
import type { Curves } from "./curves.js";
import type { BedFit } from "./findings.js";

/** Degrees between the turns that are tried first. The best is then tried more finely. */
const STEP = 0.5;
const BATCH_POINTS = 4096;

/** The bed's width runs across the model's front. A model that fits only when turned about the vertical fits. */
export function fitOnBed(surface: Surface, curves: Curves, box: Box, bed: Vec3, up: SignedAxis): BedFit {
  const { right, back, up: vertical } = orbitAxes({ up, yaw: 0, pitch: 0 });
  const axes = [right, vec3.scale(back, -1), vertical];
  const [width, depth, height] = axes.map((axis) => Math.abs(vec3.dot(axis, sizeOf(box))));
  const excessOf = (size: Vec3): number => Math.max(...size.map((side, axis) => side - bed[axis]));
  const fitOf = (turn: number, size: Vec3): BedFit => ({ fits: excessOf(size) <= surface.gap, turn, size });
  const [asIs, across] = [fitOf(0, [width, depth, height]), fitOf(90, [depth, width, height])];
  if (asIs.fits || height > bed[2] + surface.gap) return asIs;
  if (across.fits) return across;

  const hull = Float64Array.from(footprintOf(surface, curves, axes).flatMap(([x, y]) => [x, y, 0]));
  const turned = (turn: number): BedFit => {
    const [x, y] = sizeOf(boxOfPoints(hull, undefined, mat4.rotation("z", toRadians(turn))));
    return fitOf(turn, [x, y, height]);
  };
  const overlapOf = ({ size }: BedFit): number => Math.max(size[0] - bed[0], size[1] - bed[1]);
  const bestOf = (from: number, step: number, count: number): BedFit =>
    Array.from({ length: count }, (_, at) => turned(from + at * step)).reduce((best, fit) =>
      overlapOf(fit) < overlapOf(best) - surface.gap / 100 ? fit : best,
    );
  let best = bestOf(0, STEP, 180 / STEP);
  for (let step = STEP; !best.fits && step > 1e-5; step /= 10) best = bestOf(best.turn - step, step / 10, 21);
  return best.fits ? best : asIs;
}

/** The hull of the vertices and the curves between them, as seen from above. It takes a batch at a time, to save memory. */
function footprintOf({ points }: Surface, curves: Curves, [right, away]: Vec3[]): Vec2[] {
  const fromAbove = (point: Vec3): Vec2 => [vec3.dot(point, right), vec3.dot(point, away)];
  let hull = Array.from(curves.betweenVertices(), fromAbove);
  for (let vertex = 0; vertex < points.length / 3; ) {
    const end = Math.min(points.length / 3, vertex + Math.max(BATCH_POINTS, hull.length));
    while (vertex < end) hull.push(fromAbove(vec3.at(points, vertex++)));
    hull = convexHull(hull);
  }
  return hull;
}

/** Andrew's monotone chain. */
function convexHull(points: Vec2[]): Vec2[] {
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turnsLeft = (a: Vec2, b: Vec2, c: Vec2): boolean =>
    (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
  return [points, points.toReversed()].flatMap((sorted) => {
    const chain: Vec2[] = [];
    for (const point of sorted) {
      while (chain.length > 1 && !turnsLeft(chain[chain.length - 2], chain[chain.length - 1], point)) chain.pop();
      chain.push(point);
    }
    return chain;
  });
}
