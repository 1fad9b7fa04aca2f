import fc from "fast-check";
import { describe, it } from "vitest";
import { eulerToMatrix, matrixToEuler, ROTATION_ORDERS } from "../../src/math/euler.js";
import * as mat4 from "../../src/math/mat4.js";
import * as vec3 from "../../src/math/vec3.js";
import { angle, between, expectClose, point, SEEDED, triple } from "../support/geometry.js";

describe.each(ROTATION_ORDERS)("order %s", (order) => {
  it("turns about the fixed axes, first letter first", () => {
    const check = (radians, start) => {
      const turn = (turned, axis) => vec3.rotate(turned, vec3.AXES[axis], radians["xyz".indexOf(axis)]);
      expectClose(mat4.transformPoint(eulerToMatrix(radians, order), start), [...order].reduce(turn, start));
    };
    fc.assert(fc.property(triple(angle), point, check), SEEDED);
  });

  it("recovers small angles themselves", () => {
    const check = (radians) => expectClose(matrixToEuler(eulerToMatrix(radians, order), order), radians);
    fc.assert(fc.property(triple(between(-1.5, 1.5)), check), SEEDED);
  });

  it("recovers the rotation at gimbal lock and just beside it", () => {
    const locked = fc.constantFrom(Math.PI / 2, -Math.PI / 2);
    const check = (radians, middle, offset) => {
      const matrix = eulerToMatrix(radians.with("xyz".indexOf(order[1]), middle + offset), order);
      expectClose(eulerToMatrix(matrixToEuler(matrix, order), order), matrix, 1e-14);
    };
    fc.assert(fc.property(triple(angle), locked, fc.constantFrom(0, 1e-15, -1e-9, 1e-4), check), SEEDED);
  });
});
