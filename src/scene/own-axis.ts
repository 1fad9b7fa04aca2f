// A jug spins steadily about the axis that it was turned on, and wobbles about the middle of its box.
import { leastSquares } from "../math/least-squares.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { glanceAt } from "./sketch.js";
import type { Batch } from "./vertices.js";

const FACETS = { least: 24, tried: 300 };
const ROUNDS = 12;
/** In radii of the model. A facet is part of a turned shape if its normal passes this near to the axis. */
const NEAR = 0.01;

/** A point on the line along `up` that most of the model's walls face away from, if there is one. */
export function ownAxis(batches: readonly Batch[], up: Vec3, middle: Vec3, radius: number): Vec3 | undefined {
  if (batches.reduce((sum, { indices }) => sum + indices.length / 3, 0) < FACETS.least) return undefined;
  const first = vec3.perpendicular(up);
  const second = vec3.cross(up, first);
  // Seen from above, each wall's normal is a line: the points p with `a * p.x + b * p.y = c`.
  const lines = glanceAt(batches, FACETS.tried).flatMap(({ corner, toSecond, toThird, normal }) => {
    const sideways = vec3.cross(up, normal);
    const [area, way] = [vec3.length(sideways), vec3.normalize(sideways)];
    const center = vec3.subtract(vec3.addScaled(corner, vec3.add(toSecond, toThird), 1 / 3), middle);
    return area > 0
      ? [{ a: vec3.dot(way, first), b: vec3.dot(way, second), c: vec3.dot(way, center) / radius, area }]
      : [];
  });

  // Least squares, in which each round listens less to the lines that the last one left far off, such as a handle's.
  let [x, y] = [0, 0];
  const equations = lines.map(({ a, b, c }) => [a, b, c]);
  for (let round = 0; round < ROUNDS; round++) {
    const weights = lines.map(({ a, b, c, area }) => area / (NEAR ** 2 + (a * x + b * y - c) ** 2));
    [x, y] = leastSquares(2, equations, weights);
  }
  const votes = lines.reduce(
    (sum, { a, b, c, area }) => sum + (Math.abs(a * x + b * y - c) < 2 * NEAR ? area : -area),
    0,
  );
  // Any nearer to the middle, the difference is only that of the facets from the curve.
  const isApart = Math.hypot(x, y) > NEAR;
  return votes > 0 && isApart
    ? vec3.addScaled(vec3.addScaled(middle, first, x * radius), second, y * radius)
    : undefined;
}
