import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as mat4 from "../../src/math/mat4.js";
import { Transform } from "../../src/math/transform.js";
import * as vec3 from "../../src/math/vec3.js";
import { between, expectClose, point, SEEDED, transformParts, triple } from "../support/geometry.js";

it("scales, then turns, then moves", () => {
  const { matrix } = new Transform().set({ position: [10, 0, 0], rotation: [0, 0, Math.PI / 2], scale: [2, 1, 1] });
  expectClose(mat4.transformPoint(matrix, [1, 0, 0]), [10, 2, 0]);
});

it("has an inverse that undoes it", () => {
  const check = (parts) => {
    const { matrix, inverse } = new Transform().set(parts);
    expectClose(mat4.multiply(inverse, matrix), mat4.IDENTITY);
  };
  fc.assert(fc.property(transformParts, check), SEEDED);
});

it("inverts a flattened object so that its normals point along the flat axis", () => {
  const { inverse } = new Transform().set({ scale: [2, 0, 2] });
  expectClose(vec3.normalize(mat4.transformDirection(mat4.transpose(inverse), [1, 1, 1])), [0, 1, 0], 1e-6);
  expect(new Transform().set({ scale: [0, 0, 0] }).inverse.every(Number.isFinite)).toBe(true);
});

it("keeps its matrices and its version until a part really changes", () => {
  const transform = new Transform().set({ position: [1, 2, 3] });
  const { matrix, inverse, version } = transform;
  transform.set({ position: [1, 2, 3], scale: [1, 1, 1], rotation: undefined });
  expect(transform.version).toBe(version);
  expect(transform.matrix).toBe(matrix);
  expect(transform.inverse).toBe(inverse);

  transform.set({ scale: [2, 2, 2] });
  expect(transform.version).toBeGreaterThan(version);
  expectClose(mat4.transformPoint(transform.matrix, [1, 1, 1]), [3, 4, 5]);
  expectClose(mat4.transformPoint(transform.inverse, [3, 4, 5]), [1, 1, 1]);
});

it("takes a quaternion in any rotation order", () => {
  const check = ({ order }, axis, w) => {
    const quaternion = [...axis, w];
    expectClose(new Transform().set({ order }).setQuaternion(quaternion).matrix, mat4.fromQuaternion(quaternion));
  };
  fc.assert(fc.property(transformParts, point, between(-10, 10), check), SEEDED);
});

describe("setMatrix", () => {
  const expectKept = (matrix, tolerance, order = "xyz") => {
    const transform = new Transform().set({ order }).setMatrix(matrix);
    expectClose(transform.matrix, matrix, tolerance);
    expect(transform.inverse.every(Number.isFinite)).toBe(true);
  };

  it("keeps a matrix with shear and mirroring", () => {
    const check = (parts, { order }) => expectKept(new Transform().set(parts).matrix, 1e-9, order);
    fc.assert(fc.property(transformParts, transformParts, check), SEEDED);
  });

  it.each([1e-9, 1e9])("keeps a matrix of size %d", (size) => {
    const check = ({ rotation, scale }) =>
      expectKept(new Transform().set({ rotation, scale: vec3.scale(scale, size) }).matrix, 1e-9 * size);
    fc.assert(fc.property(transformParts, check), SEEDED);
  });

  it("keeps a matrix with any of its axes scaled to nothing", () => {
    const check = (parts, kept) =>
      expectKept(mat4.multiply(new Transform().set(parts).matrix, mat4.scaling(kept)), 1e-9);
    fc.assert(fc.property(transformParts, triple(fc.constantFrom(0, 1)), check), SEEDED);
  });

  it("keeps a matrix that flattens space along a slanted direction", () => {
    const check = (outer, kept, inner) => {
      const [after, before] = [outer, inner].map((parts) => new Transform().set(parts).matrix);
      const matrix = mat4.multiply(after, mat4.scaling(kept), before);
      expectKept(matrix, 1e-6 * (mat4.maxStretch(matrix) || 1));
    };
    fc.assert(fc.property(transformParts, triple(fc.constantFrom(0, 1)), transformParts, check), SEEDED);
  });

  it("keeps every matrix of small whole numbers, singular or not", () => {
    const column = triple(fc.integer({ min: -1, max: 1 }));
    const check = (x, y, z) => expectKept(mat4.fromColumns(x, y, z), 1e-6);
    fc.assert(fc.property(column, column, column, check), { ...SEEDED, numRuns: 2000 });
  });
});

it("notices a vector that was changed and set again", () => {
  const position = [1, 0, 0];
  const transform = new Transform().set({ position });
  expect(transform.matrix[12]).toBe(1);
  position[0] = 2;
  expect(transform.set({ position }).matrix[12]).toBe(2);
});
