import fc from "fast-check";
import { expect, it } from "vitest";
import * as mat4 from "../../src/math/mat4.js";
import { Transform } from "../../src/math/transform.js";
import * as vec3 from "../../src/math/vec3.js";
import * as vec4 from "../../src/math/vec4.js";
import { angle, between, direction, expectClose, point, SEEDED, transformParts } from "../support/geometry.js";

const affine = transformParts.map((parts) => new Transform().set(parts).matrix);

it("applies the last factor of a product first", () => {
  const matrix = mat4.multiply(mat4.translation([1, 0, 0]), mat4.scaling([2, 2, 2]));
  expect(mat4.transformPoint(matrix, [1, 1, 1])).toEqual([3, 2, 2]);
  expect(mat4.transformDirection(matrix, [1, 1, 1])).toEqual([2, 2, 2]);
});

it("takes rows as they are written on paper", () => {
  const matrix = mat4.fromRows([1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]);
  expect(mat4.transform(matrix, [1, 0, 0, 1])).toEqual([5, 13, 21, 29]);
  expect(mat4.row(mat4.transpose(matrix), 0)).toEqual([1, 5, 9, 13]);
});

it("turns about each axis as Rodrigues' formula does", () => {
  const check = (axis, radians, start) =>
    expectClose(mat4.transformPoint(mat4.rotation(axis, radians), start), vec3.rotate(start, vec3.AXES[axis], radians));
  fc.assert(fc.property(fc.constantFrom("x", "y", "z"), angle, point, check), SEEDED);
});

it("turns by a quaternion of any length about its axis", () => {
  const check = (axis, radians, size, start) => {
    const unit = [...vec3.scale(vec3.normalize(axis), Math.sin(radians / 2)), Math.cos(radians / 2)];
    const turned = mat4.transformPoint(mat4.fromQuaternion(vec4.scale(unit, size)), start);
    expectClose(turned, vec3.rotate(start, axis, radians));
  };
  fc.assert(fc.property(direction, angle, between(0.1, 10), point, check), SEEDED);
  expectClose(mat4.fromQuaternion([0, 0, 0, 0]), mat4.IDENTITY);
});

it("mirrors a point to as far behind a plane as it was in front, and flips winding", () => {
  const check = (normal, through, start) => {
    const plane = vec4.normalizePlane(vec4.plane(normal, through));
    const height = vec4.dot(plane, vec4.fromPoint(start));
    const mirror = mat4.reflection(plane);
    expectClose(mat4.transformPoint(mirror, start), vec3.addScaled(start, vec3.normalize(normal), -2 * height));
    expect(mat4.determinant(mirror)).toBeCloseTo(-1, 9);
  };
  fc.assert(fc.property(direction, point, point, check), SEEDED);
});

it("pulls a plane back so that it says of a point what it said of the point's image", () => {
  const check = (matrix, normal, through, start) => {
    const plane = vec4.plane(normal, through);
    const ofImage = vec4.dot(plane, vec4.fromPoint(mat4.transformPoint(matrix, start)));
    expect(vec4.dot(mat4.pullBackPlane(matrix, plane), vec4.fromPoint(start))).toBeCloseTo(ofImage, 9);
  };
  fc.assert(fc.property(affine, direction, point, point, check), SEEDED);
});

it("bounds how much any length can grow, exactly where there is no shear", () => {
  const check = (matrix, along) => {
    const growth = vec3.length(mat4.transformDirection(matrix, vec3.normalize(along)));
    expect(growth).toBeLessThanOrEqual(mat4.maxStretch(matrix) + 1e-9);
  };
  fc.assert(fc.property(affine, direction, check), SEEDED);
  expect(mat4.maxStretch(mat4.multiply(mat4.rotation("y", 1), mat4.scaling([2, -7, 3])))).toBeCloseTo(7, 9);
});
