// Recovers a smooth surface from points that lie on it, by least squares.
import { addEquation, solve } from "../../math/least-squares.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";

export interface Polynomial {
  /** The powers of x, y and z in each term, by rising degree. z runs along the normal. */
  readonly powers: Uint8Array;
  /** How much each term is held back, so that where the points leave a choice, the lowest degree is taken. */
  readonly ridges: number[];
}

function polynomialOf(text: string, ridgeByDegree: number[]): Polynomial {
  const terms = text.split(" ").map((term) => [...term].map(Number));
  return { powers: Uint8Array.from(terms.flat()), ridges: terms.map(([x, y, z]) => ridgeByDegree[x + y + z - 1]) };
}

/** Exact for the whole of any cylinder, cone or sphere. */
export const QUADRIC = polynomialOf("100 010 200 110 020 002 101 011", [1e-14, 1e-13]);
/** Close to any surface near one point. */
export const QUARTIC = polynomialOf(
  "100 010 200 110 020 002 300 210 120 030 400 310 220 130 040",
  [1e-12, 1e-10, 1e-5, 1e-4],
);

/** The weight of the wish for a ruled surface, which is too small to tell against the points. */
const RULED = 1e-7;
/** A ruling is sought this many times. */
const PASSES = 4;

/** A function that is zero on the surface, and grows along its normal. */
export type ScalarField = (point: Vec3) => number;

/**
 * The surface z = polynomial(x, y, z) through `origin`, where `normal` is roughly right, and near `points`.
 * `isNarrow` says that those may be in only two rows.
 */
export function fitSurface(
  { powers, ridges }: Polynomial,
  origin: Vec3,
  normal: Vec3,
  points: Vec3[],
  isNarrow: boolean,
  weights?: number[],
): ScalarField {
  const offsets = points.map((point) => vec3.subtract(point, origin));
  const [first, second] = tangentsOf(normal, (u, v) => sumOf(offsets, (at) => vec3.dot(at, u) * vec3.dot(at, v)));
  const spreadAlong = (axis: Vec3): number =>
    Math.sqrt(sumOf(offsets, (at) => vec3.dot(at, axis) ** 2) / points.length);
  const [length, width, height] = [first, second, normal].map(spreadAlong);
  // Scaled so that long thin triangles are as well conditioned as any.
  const axes = [
    vec3.scale(first, 1 / length),
    vec3.scale(second, 1 / width),
    vec3.scale(normal, 1 / Math.max(width, height)),
  ];
  const count = ridges.length;
  const [row, table, frame] = [
    new Float64Array(count + 1),
    new Float64Array(15).fill(1),
    Float64Array.from(axes.flat()),
  ];
  /** Each term at a place, and then its height. With `onlyDegree`, the other terms are zero. */
  const rowAt = (x: number, y: number, z: number, onlyDegree = 0): Float64Array => {
    for (let axis = 0; axis < 3; axis++) {
      const value = x * frame[3 * axis] + y * frame[3 * axis + 1] + z * frame[3 * axis + 2];
      for (let at = 5 * axis + 1; at < 5 * axis + 5; at++) table[at] = table[at - 1] * value;
    }
    for (let at = 0, k = 0; at < count; at++, k += 3) {
      const isLeftOut = onlyDegree > 0 && powers[k] + powers[k + 1] + powers[k + 2] !== onlyDegree;
      row[at] = isLeftOut ? 0 : table[powers[k]] * table[5 + powers[k + 1]] * table[10 + powers[k + 2]];
    }
    row[count] = onlyDegree > 0 ? 0 : x * normal[0] + y * normal[1] + z * normal[2];
    return row;
  };

  const system = new Float64Array(count * (count + 1));
  for (let at = 0; at < offsets.length; at++)
    addEquation(system, rowAt(...offsets[at]), weights?.[at] ?? 1 / points.length);
  for (let at = 0; at < count; at++) system[at * (count + 2)] += ridges[at];

  let guided = system.slice();
  for (const slope of [0, 1]) guided[slope * (count + 2)] += RULED;
  let factors = solve(guided, count);
  const evaluate = (values: Float64Array): number => {
    let sum = 0;
    for (let at = 0; at < count; at++) sum += factors[at] * values[at];
    return sum;
  };
  const bend = (direction: Vec3): number => evaluate(rowAt(...direction, 2));
  // Two rings of points lie on a barrel as well as on a cone. The mesher would have given a barrel more rings.
  for (let pass = 0; isNarrow && pass < PASSES; pass++) {
    const fitted = vec3.normalize(vec3.addScaled(vec3.addScaled(normal, axes[0], -factors[0]), axes[1], -factors[1]));
    const [one, other] = tangentsOf(fitted, (u, v) => (bend(vec3.add(u, v)) - bend(vec3.subtract(u, v))) / 4);
    const ruling = Math.abs(bend(one)) < Math.abs(bend(other)) ? one : other;
    const scaled = vec3.scale(ruling, 1 / Math.hypot(...axes.map((axis) => vec3.dot(axis, ruling))));
    guided = system.slice();
    addEquation(guided, rowAt(...scaled, 2), RULED);
    factors = solve(guided, count);
  }
  return (point) => {
    const values = rowAt(point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]);
    return values[count] - evaluate(values);
  };
}

const sumOf = (points: Vec3[], term: (point: Vec3) => number): number => points.reduce((sum, at) => sum + term(at), 0);

/** The principal directions of a symmetric form in the plane across `normal`, the greater first. */
function tangentsOf(normal: Vec3, form: (u: Vec3, v: Vec3) => number): [Vec3, Vec3] {
  const u = vec3.normalize(vec3.cross(normal, Math.abs(normal[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]));
  const v = vec3.cross(normal, u);
  const angle = Math.atan2(2 * form(u, v), form(u, u) - form(v, v)) / 2;
  const first = vec3.addScaled(vec3.scale(u, Math.cos(angle)), v, Math.sin(angle));
  return [first, vec3.cross(normal, first)];
}
