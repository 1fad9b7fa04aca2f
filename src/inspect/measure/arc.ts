// Whether a contour follows a circle. A modeller puts the corners on the true circle, and spaces them evenly.
import { coordinatesAbout } from "../../math/axis.js";
import { leastSquares } from "../../math/least-squares.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { type Chord, type Contour, lengthOf, sideAt, turnBetween } from "./contour.js";

interface Circle {
  readonly center: Vec3;
  readonly radius: number;
  /** How far the worst corner is from it, in radii. */
  readonly error: number;
}

export interface Arc extends Circle {
  readonly sides: readonly Chord[];
  readonly isClosed: boolean;
  /** Radians. */
  readonly sweep: number;
}

/** In radii. It allows for the six digits of a text STL. */
export const TOLERANCE = 0.002;
/** In radii. However a file was rounded, a shape that is further off a circle than this could be anything. */
const ROUGHEST = 0.006;
/** A triangle or a square stands for itself. */
const FEWEST_SIDES = 5;
/** Part of a circle needs more evidence than a whole one: three sides of a hexagon are no arc. */
const ARC = { fewestSides: 3, widestSide: 0.72, leastSweep: 0.5 };

export const isNear = (a: number, b: number, ratio: number): boolean => a <= ratio * b && b <= ratio * a;

/** The arc that the starting side is part of. `axis` is the normal of the contour's plane. */
export function arcOf(contour: Contour, axis: Vec3, rounding: number): Arc | undefined {
  const { sides: all, start } = contour;
  const isEven = (side: Chord | undefined, ratio: number): side is Chord =>
    side !== undefined && isNear(lengthOf(side), lengthOf(all[start]), ratio);
  const hasEvenSides = (sides: readonly Chord[]) => sides.every((side) => isEven(side, sides.length < 12 ? 1.05 : 2.2));

  const roughness = ({ radius }: Circle): number => Math.min(ROUGHEST, rounding / radius);
  const whole = contour.isClosed && all.length >= FEWEST_SIDES && hasEvenSides(all) && fitCircle(all, axis);
  if (whole && whole.error < TOLERANCE + roughness(whole))
    return { ...whole, sides: all, isClosed: true, sweep: 2 * Math.PI };

  const sides = [all[start]];
  const beyond: (Chord | undefined)[] = [];
  for (const way of [1, -1]) {
    let [steps, next] = [way, sideAt(contour, way)];
    for (; sides.length < all.length && isEven(next, 1.25); steps += way, next = sideAt(contour, steps)) {
      const [last, before] = way > 0 ? [sides[sides.length - 1], sides.at(-2)] : [sides[0], sides.at(1)];
      if (before && !isNear(turnBetween(before, last), turnBetween(last, next), 1.5)) break;
      if (way > 0) sides.push(next);
      else sides.unshift(next);
    }
    beyond.unshift(next);
  }
  // A cut may have shortened the sides at the ends, whose outer corners are then off the circle.
  for (const end of [0, -1]) {
    const side = sides.at(end) as Chord;
    const inner = sides.at(end === 0 ? 1 : -2);
    if (inner && side !== all[start] && !isNear(lengthOf(side), lengthOf(inner), 1.02)) sides.splice(end, 1);
  }
  if (sides.length < ARC.fewestSides || !hasEvenSides(sides)) return undefined;
  const circle = fitCircle(sides, axis);
  const step = 2 * Math.asin(lengthOf(all[start]) / (2 * circle.radius));
  const sweep = step * sides.length;
  const isArc = circle.error < TOLERANCE / 2 + roughness(circle) && step <= ARC.widestSide && sweep >= ARC.leastSweep;
  // An ellipse or a spline is close to a circle for a while, but goes on curving much as before.
  const curvesOn = beyond.some(
    (side, end) =>
      side &&
      isNear(lengthOf(side), lengthOf(all[start]), 1.6) &&
      Math.max(...[side.from, side.to].map((point) => offCircle(point, circle))) > 4 * circle.error &&
      isNear(turnBetween(side, sides.at(-end) as Chord), step, 1.6) &&
      sweep < 2.4,
  );
  return isArc && !curvesOn ? { ...circle, sides, isClosed: false, sweep } : undefined;
}

const offCircle = (point: Vec3, { center, radius }: Omit<Circle, "error">): number =>
  Math.abs(vec3.distance(point, center) / radius - 1);

/** Kåsa's fit: about the corners' mean, x² + y² = 2ax + 2by + c is linear in the centre (a, b). */
function fitCircle(sides: readonly Chord[], axis: Vec3): Circle {
  const corners = [sides[0].from, ...sides.map(({ to }) => to)];
  const mean = corners.reduce((sum, corner, at) => vec3.lerp(sum, corner, 1 / (at + 1)));
  const equations = corners.map(coordinatesAbout(axis, mean)).map(([x, y]) => [x, y, (x * x + y * y) / 2]);
  const [a, b] = leastSquares(2, equations);
  const across = vec3.perpendicular(axis);
  const center = vec3.addScaled(vec3.addScaled(mean, across, a), vec3.cross(axis, across), b);
  const radius = corners.reduce((sum, corner) => sum + vec3.distance(corner, center), 0) / corners.length;
  return { center, radius, error: Math.max(...corners.map((corner) => offCircle(corner, { center, radius }))) };
}
