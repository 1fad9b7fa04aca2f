import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { joinSides } from "../../src/inspect/diff/index.js";
import { findSide } from "../../src/inspect/diff/side.js";
import { weldedSurface } from "../../src/inspect/diff/surface.js";
import * as vec3 from "../../src/math/vec3.js";
import { knot, sphere } from "../../src/mesh/shapes.js";
import { Nearest } from "../../src/mesh/tree/nearest.js";
import { TriangleTree } from "../../src/mesh/tree/triangle-tree.js";
import { instancesOf } from "../../src/scene/instances.js";
import { between, SEEDED, triple } from "../support/geometry.js";
import { sceneOf } from "../support/scene.js";
import { box, circle, mapped, prism, reversed, shifted, soup, tube } from "../support/solids.js";

const modelOf = (shape) => instancesOf(sceneOf(Array.isArray(shape) ? soup(shape) : shape));

function diff(before, after, tolerance?) {
  const [old, current] = [modelOf(before), modelOf(after)];
  return joinSides(findSide(old, current, tolerance), findSide(current, old, tolerance), undefined).facts;
}

const BOX = box([0, 0, 0], [20, 10, 5]);
const TALLER = box([0, 0, 0], [20, 10, 7.5]);
const near = (value, digits = 5) => expect.closeTo(value, digits);
/** Each triangle as three, about a point within it. */
const split = (triangles) =>
  triangles.flatMap(([a, b, c]) => {
    const middle = vec3.lerp(vec3.lerp(a, b, 0.4), c, 0.3);
    return [
      [a, b, middle],
      [b, c, middle],
      [c, a, middle],
    ];
  });

it("finds the nearest triangle that a look at every one finds", () => {
  const surface = weldedSurface(modelOf(knot()));
  const nearest = new Nearest(new TriangleTree(surface));
  const all = Array.from({ length: surface.corners.length / 3 }, (_, at) => at);
  const property = fc.property(triple(between(-2, 2)), (point) => {
    const least = all.reduce((most, at) => Math.min(most, nearest.squaredDistanceTo(at, point, 0)), Infinity);
    expect(nearest.search(point, 0)).toBeCloseTo(Math.sqrt(least), 12);
  });
  fc.assert(property, SEEDED);
});

describe("distance and volume", () => {
  it("has a box made 2.5 taller differ by 2.5", () => {
    // The new top and the sides above the old, and the old top that is buried.
    const area = near(200 + 60 * 2.5 + 200, -0.7);
    const both = { changed: true, maxDistance: 2.5, movedParts: 0 };
    expect(diff(BOX, TALLER)).toMatchObject({ ...both, volumeChange: 500, addedArea: area, removedArea: 0 });
    expect(diff(TALLER, BOX)).toMatchObject({ ...both, volumeChange: -500, addedArea: 0, removedArea: area });
    expect(diff(reversed(BOX), TALLER)).toMatchObject({ addedArea: area, removedArea: 0 });
  });

  it("finds a farthest point that is no vertex: the middle of a lid", () => {
    const lidded = prism(circle(10, 3), 0, 50);
    const expected = { maxDistance: near(5, 4), farthestPoint: [near(0, 3), near(0, 3), 50], volumeChange: null };
    expect(diff(lidded.slice(0, -1), lidded)).toMatchObject(expected);
    expect(diff(lidded, lidded.slice(0, -1))).toMatchObject({ ...expected, whyNoVolume: expect.stringMatching(/new/) });
  });

  it("sees a drilled hole as removed", () => {
    const facts = diff(prism(circle(20, 48), 0, 4), tube(20, 3, 4, 48));
    const area = near(2 * Math.PI * 3 * (3 + 4), -1);
    expect(facts).toMatchObject({ maxDistance: near(3 * Math.cos(Math.PI / 48), 4), addedArea: 0, removedArea: area });
  });
});

describe("tolerance", () => {
  it.each([
    ["a box with other triangles", BOX, split(split(BOX))],
    ["a tube with more sides", tube(20, 5, 10, 24), tube(20, 5, 10, 100)],
    ["a sphere with more facets", sphere(32), sphere(50)],
  ])("finds no change in %s", (_, coarse, fine) => {
    for (const facts of [diff(coarse, fine), diff(fine, coarse)]) {
      expect(facts).toMatchObject({ changed: false, addedArea: 0, removedArea: 0 });
      expect(facts.maxDistance).toBeLessThan(facts.curveTolerance);
    }
  });

  it("gives no distance between flat faces that are cut up differently", () => {
    expect(diff(split(BOX), split(reversed(reversed(BOX).map(([a, b, c]) => [b, c, a]))))).toMatchObject({
      maxDistance: 0,
      volumeChange: 0,
    });
  });

  it.each([
    ["a hole that is 0.2 wider", tube(50, 2.6, 5, 32)],
    ["a disc that is 0.1 thicker", tube(50, 2.5, 5.1, 32)],
  ])("sees %s, though the rim's facets are coarser than that", (_, changed) => {
    expect(diff(tube(50, 2.5, 5, 32), changed).changed).toBe(true);
  });

  it("holds to one that is given", () => {
    expect([2.4, 2.6].map((tolerance) => diff(BOX, TALLER, tolerance).changed)).toEqual([true, false]);
    expect(diff(tube(20, 5, 1, 24), tube(20, 5, 1, 48), 0.1).changed).toBe(true);
  });
});

it("tells a body that was moved and turned from one that was replaced", () => {
  const peg = box([0, 0, 0], [1, 2, 3]);
  const turned = mapped(peg, (point) => vec3.rotate(point, [0, 0, 1], 0.5)).toReversed();
  const withPeg = (shape, x) => [...BOX, ...shifted(shape, [x, 0, 6])];
  expect(diff(withPeg(peg, 2), withPeg(turned, 12))).toMatchObject({ movedParts: 1, addedArea: 0, removedArea: 0 });
  const replaced = diff(withPeg(peg, 2), withPeg(box([0, 0, 0], [2, 2, 2]), 12));
  expect(replaced).toMatchObject({ movedParts: 0, addedArea: near(24), removedArea: near(22) });
});
