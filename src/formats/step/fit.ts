// Recovers a smooth surface from points that lie on it, by least squares.
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";

/** The powers of x, y and z in each term of a polynomial. z runs along the normal. */
export type Terms = readonly (readonly number[])[];

const termsOf = (text: string): Terms => text.split(" ").map((term) => [...term].map(Number));
/** Exact for the whole of any cylinder, cone or sphere. */
export const QUADRIC = termsOf("100 010 200 110 020 002 101 011");
/** Close to any surface near one point. */
export const QUARTIC = termsOf("100 010 200 110 020 002 300 210 120 030 400 310 220 130 040");

/** Where the points leave a choice, these weights make it: first the lowest degree, and then a ruled surface. */
const [RIDGE_BY_DEGREE, RULED] = [[0, 1e-12, 1e-9, 1e-5, 1e-4], 1e-7];

/** A function that is zero on the surface, and grows along its normal. */
export type Field = (point: Vec3) => number;

/** The surface z = polynomial(x, y, z) through `origin`, where `normal` is roughly right, and near `points`. */
export function fitSurface(terms: Terms, origin: Vec3, normal: Vec3, points: Vec3[], weights?: number[]): Field {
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
  const count = terms.length;
  const [row, powers] = [new Float64Array(count + 1), new Float64Array(15).fill(1)];
  const rowAt = (offset: Vec3): Float64Array => {
    for (let axis = 0; axis < 3; axis++) {
      const value = vec3.dot(offset, axes[axis]);
      for (let at = 5 * axis + 1; at < 5 * axis + 5; at++) powers[at] = powers[at - 1] * value;
    }
    for (let at = 0; at < count; at++)
      row[at] = powers[terms[at][0]] * powers[5 + terms[at][1]] * powers[10 + terms[at][2]];
    row[count] = vec3.dot(offset, normal);
    return row;
  };

  const system = new Float64Array(count * (count + 1));
  for (const [at, offset] of offsets.entries()) addEquation(system, rowAt(offset), weights?.[at] ?? 1 / points.length);
  for (const [at, [x, y, z]] of terms.entries()) system[at * (count + 2)] += RIDGE_BY_DEGREE[x + y + z];
  /** The terms of the second degree, which alone bend the surface at the origin. */
  const bendAlong = (direction: Vec3): Float64Array =>
    rowAt(direction).map((value, at) => (at < count && terms[at][0] + terms[at][1] + terms[at][2] === 2 ? value : 0));

  // Two rings of points lie on a barrel as well as on a cone. The mesher would have given a barrel more rings.
  let guided = system.slice();
  for (const slope of [0, 1]) guided[slope * (count + 2)] += RULED;
  let factors = solve(guided, count);
  const evaluate = (values: Float64Array): number => {
    let sum = 0;
    for (let at = 0; at < count; at++) sum += factors[at] * values[at];
    return sum;
  };
  for (let pass = 0; pass < 2; pass++) {
    const fitted = vec3.normalize(vec3.addScaled(vec3.addScaled(normal, axes[0], -factors[0]), axes[1], -factors[1]));
    const bend = (direction: Vec3): number => evaluate(bendAlong(direction));
    const [one, other] = tangentsOf(fitted, (u, v) => (bend(vec3.add(u, v)) - bend(vec3.subtract(u, v))) / 4);
    const ruling = Math.abs(bend(one)) < Math.abs(bend(other)) ? one : other;
    guided = system.slice();
    addEquation(
      guided,
      bendAlong(vec3.scale(ruling, 1 / Math.hypot(...axes.map((axis) => vec3.dot(axis, ruling))))),
      RULED,
    );
    factors = solve(guided, count);
  }
  return (point) => {
    const values = rowAt(vec3.subtract(point, origin));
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

/** Adds to the upper triangle of the normal equations. The last of `row` is its right-hand side. */
function addEquation(system: Float64Array, row: Float64Array, weight: number): void {
  const width = row.length;
  for (let i = 0; i < width - 1; i++) {
    for (let j = i; j < width; j++) system[i * width + j] += weight * row[i] * row[j];
  }
}

/** Gaussian elimination, which needs no pivots since the matrix is positive definite. */
function solve(system: Float64Array, count: number): Float64Array {
  const width = count + 1;
  for (let pivot = 0; pivot < count; pivot++) {
    for (let i = pivot + 1; i < count; i++) {
      const factor = system[pivot * width + i] / system[pivot * width + pivot];
      for (let j = i; j < width; j++) system[i * width + j] -= factor * system[pivot * width + j];
    }
  }
  const solution = new Float64Array(count);
  for (let i = count - 1; i >= 0; i--) {
    let rest = system[i * width + count];
    for (let j = i + 1; j < count; j++) rest -= system[i * width + j] * solution[j];
    solution[i] = rest / system[i * width + i];
  }
  return solution;
}
