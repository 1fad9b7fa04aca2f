import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { toDegrees, toRadians } from "../../src/math/angle.js";
import * as vec2 from "../../src/math/vec2.js";
import * as vec3 from "../../src/math/vec3.js";
import * as vec4 from "../../src/math/vec4.js";
import { angle, direction, expectClose, point, SEEDED } from "../support/geometry.js";

it("converts between degrees and radians", () => {
  expect([toRadians(180), toDegrees(Math.PI / 2)]).toEqual([Math.PI, 90]);
});

describe("vec2", () => {
  it("measures a 3-4-5 triangle", () => {
    expect(vec2.distance([1, 1], [4, 5])).toBe(5);
    expectClose(vec2.normalize([3, 4]), [0.6, 0.8]);
    expect(vec2.normalize([0, 0])).toEqual([0, 0]);
  });

  it("turns from +x towards +y, about the origin or a pivot", () => {
    expectClose(vec2.rotate([1, 0], Math.PI / 2), [0, 1]);
    expectClose(vec2.rotate([3, 1], Math.PI / 2, [1, 1]), [1, 3]);
  });

  it("puts each point of a shared border in exactly one of two rectangles", () => {
    const area = (left, top) => ({ left, top, right: left + 1, bottom: top + 1 });
    const around = [area(0, 0), area(1, 0), area(0, 1), area(1, 1)];
    expect(around.map((each) => vec2.isInside([1, 1], each))).toEqual([false, false, false, true]);
    expect(around.map((each) => vec2.isInside([1, 0.5], each))).toEqual([false, true, false, false]);
  });
});

describe("vec3", () => {
  it("is right-handed", () => {
    expectClose(vec3.cross(vec3.AXES.x, vec3.AXES.y), vec3.AXES.z);
    expectClose(vec3.rotate([1, 0, 0], [0, 0, 2], Math.PI / 2), [0, 1, 0]);
    expectClose(vec3.rotate([1, 0, 0], [1, 1, 1], toRadians(120)), [0, 1, 0]);
  });

  it("gives the cosine of the angle between vectors of any length", () => {
    expect(vec3.cosine([7, 0, 0], [1, Math.sqrt(3), 0])).toBeCloseTo(0.5, 12);
  });

  it("keeps the zero vector zero when normalizing", () => {
    expect(vec3.normalize(vec3.ZERO)).toEqual([0, 0, 0]);
  });

  it("crosses two vectors into one at right angles to both", () => {
    const check = (a, b) => expectClose([vec3.dot(vec3.cross(a, b), a), vec3.dot(vec3.cross(a, b), b)], [0, 0]);
    fc.assert(fc.property(point, point, check), SEEDED);
  });

  it("finds a unit perpendicular to any direction", () => {
    const check = (a) => expectClose([vec3.dot(vec3.perpendicular(a), a), vec3.length(vec3.perpendicular(a))], [0, 1]);
    fc.assert(fc.property(fc.oneof(direction, fc.constantFrom(...Object.values(vec3.AXES))), check), SEEDED);
  });

  it("keeps a point's distance from the pivot, and turns it back again", () => {
    const check = (start, axis, radians, pivot) => {
      const turned = vec3.rotate(start, axis, radians, pivot);
      expect(vec3.distance(turned, pivot)).toBeCloseTo(vec3.distance(start, pivot), 9);
      expectClose(vec3.rotate(turned, axis, -radians, pivot), start);
    };
    fc.assert(fc.property(point, direction, angle, point, check), SEEDED);
  });
});

describe("vec4", () => {
  it("names the same point at any scale", () => {
    expect(vec4.toPoint(vec4.scale(vec4.fromPoint([1, 2, 3]), -4))).toEqual([1, 2, 3]);
  });

  it("adds two points into their midpoint", () => {
    expect(vec4.toPoint(vec4.add(vec4.fromPoint([0, 2, 4]), vec4.fromPoint([2, 4, 8])))).toEqual([1, 3, 6]);
  });

  it("gives a point's signed distance from a normalized plane", () => {
    const floor = vec4.normalizePlane(vec4.plane([0, 5, 0], [9, 2, 9]));
    expectClose([vec4.dot(floor, [1, 5, 1, 1]), vec4.dot(floor, [1, 0, 1, 1])], [3, -2]);
  });
});
