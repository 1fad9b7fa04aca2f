import fc from "fast-check";
import { expect, it } from "vitest";
import * as bounds from "../../src/math/bounds.js";
import * as mat4 from "../../src/math/mat4.js";
import { Transform } from "../../src/math/transform.js";
import { expectClose, point, SEEDED, transformParts } from "../support/geometry.js";

it("measures a box", () => {
  const box = bounds.boxOfPoints([1, 2, 3, 3, -2, 7]);
  expect(box).toEqual({ min: [1, -2, 3], max: [3, 2, 7] });
  expect(bounds.sizeOf(box)).toEqual([2, 4, 4]);
  expect(bounds.centerOf(box)).toEqual([2, 0, 5]);
});

it("treats the empty box as nothing", () => {
  const box = { min: [1, 1, 1], max: [2, 2, 2] };
  expect(bounds.union(bounds.EMPTY_BOX, box)).toEqual(box);
  expect(bounds.isEmpty(bounds.boxOfPoints([]))).toBe(true);
  expect(bounds.isEmpty(bounds.boxOfPoints([1, 1, 1]))).toBe(false);
  expect(bounds.isEmpty(bounds.transformBox(mat4.rotation("x", 1), bounds.EMPTY_BOX))).toBe(true);
  expect([bounds.centerOf(bounds.EMPTY_BOX), bounds.sizeOf(bounds.EMPTY_BOX)]).toEqual([
    [0, 0, 0],
    [0, 0, 0],
  ]);
});

it("leaves out points that are not in use", () => {
  const [points, used] = [[3, 4, 0, 100, 100, 100], Uint8Array.of(1, 0)];
  expect(bounds.boxOfPoints(points, used).max).toEqual([3, 4, 0]);
  expect(bounds.reachOfPoints(points, used)).toBe(5);
  expect(bounds.reachOfPoints(points, used, mat4.translation([0, 0, 12]))).toBe(13);
});

it("transforms a box into the box of its eight transformed corners", () => {
  const check = (a, b, parts) => {
    const { matrix } = new Transform().set(parts);
    const corners = [a, b].flatMap(([x]) => [a, b].flatMap(([, y]) => [a, b].map(([, , z]) => [x, y, z])));
    const expected = bounds.boxOfPoints(corners.flatMap((corner) => mat4.transformPoint(matrix, corner)));
    const transformed = bounds.transformBox(matrix, bounds.boxOfPoints([...a, ...b]));
    for (const { min, max } of [transformed, bounds.boxOfPoints(corners.flat(), undefined, matrix)]) {
      expectClose([...min, ...max], [...expected.min, ...expected.max]);
    }
  };
  fc.assert(fc.property(point, point, transformParts, check), SEEDED);
});
