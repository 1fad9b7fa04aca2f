import fc from "fast-check";
import { expect } from "vitest";
import { ROTATION_ORDERS } from "../../src/math/euler.js";

export const SEEDED = { seed: 1, numRuns: 200 };

/** Spread evenly, where `fc.double` would crowd around zero. */
export const between = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);

export const triple = (part: fc.Arbitrary<number>) => fc.tuple(part, part, part);
export const point = triple(between(-10, 10));
export const direction = triple(between(-1, 1)).filter((parts) => Math.hypot(...parts) > 0.1);

/** Right angles come up often, because gimbal lock is there. */
export const angle = fc.oneof(
  between(-Math.PI, Math.PI),
  fc.integer({ min: -2, max: 2 }).map((quarters) => (quarters * Math.PI) / 2),
);

export const transformParts = fc.record({
  position: point,
  rotation: triple(angle),
  order: fc.constantFrom(...ROTATION_ORDERS),
  scale: triple(fc.oneof(between(0.2, 5), between(-5, -0.2))),
  shear: triple(fc.oneof(fc.constant(0), between(-1, 1))),
});

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-9): void {
  const isClose = (value: number, at: number) => Math.abs(value - expected[at]) <= tolerance;
  const snapped = Array.from(actual, (value, at) => (isClose(value, at) ? expected[at] : value));
  expect(snapped).toEqual(Array.from(expected));
}
