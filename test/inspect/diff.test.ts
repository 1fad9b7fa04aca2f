import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadScene } from "../../src/index.js";
import { diffRows, joinSides } from "../../src/inspect/diff/index.js";
import { instancesOfShapes, modelOf as modelOfScene } from "../../src/inspect/shapes.js";
import { bodiesOf } from "../../src/inspect/surface/bodies.js";
import { Surface } from "../../src/inspect/surface/surface.js";
import * as vec3 from "../../src/math/vec3.js";
import { Bvh } from "../../src/mesh/bvh/bvh.js";
import { Nearest } from "../../src/mesh/bvh/nearest.js";
import { findEdges } from "../../src/mesh/edges.js";
import { measureClosed } from "../../src/mesh/measure.js";
import { knot, sphere } from "../../src/mesh/shapes.js";
import { diffOf, sidesOf } from "../support/diff.js";
import { between, SEEDED, triple } from "../support/geometry.js";
import { hasShared, sharedPath } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { sceneOf } from "../support/scene.js";
import { box, circle, lathe, mapped, prism, reversed, shifted, soup, tube } from "../support/solids.js";
import { trianglesOf } from "./machined.js";

const modelOf = (shape) => modelOfScene(sceneOf(Array.isArray(shape) ? soup(shape) : shape));

function diff(before, after, tolerance?) {
  const [old, current] = [modelOf(before), modelOf(after)];
  return diffOf(old, current, tolerance).facts;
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
  const surface = new Surface(bodiesOf(instancesOfShapes(modelOf(knot()))), vec3.ZERO);
  const nearest = new Nearest(new Bvh(surface), findEdges(surface.corners, surface.points.length / 3).around);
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

describe("a change that is smaller than the facets' sag", () => {
  const turned = (shape, angle) => mapped(shape, (point) => vec3.rotate(point, [0, 0, 1], angle));
  const arc = (radius, steps) =>
    Array.from({ length: steps + 1 }, (_, at) =>
      [Math.cos, Math.sin].map((of) => radius * of((Math.PI * at) / 2 / steps)),
    );
  const chamfered = (by, sides) =>
    lathe(
      [
        [0, 0],
        [10, 0],
        [10, 9 - by],
        [10 - by, 9],
        [0, 9],
      ],
      sides,
    );
  const SHAPES = {
    shaft: (by, sides) => prism(circle(10 + by, sides), 0, 30),
    bore: (by, sides) => tube(60, 50 + by, 10, sides),
    "thin tube": (by, sides) => tube(50 + by, 49.6, 10, sides),
    cone: (by, sides) =>
      lathe(
        [
          [0, 0],
          [10 + by, 0],
          [0, 15],
        ],
        sides,
      ),
    torus: (by, sides) =>
      lathe(
        circle(5 + by, sides).map(([x, z]) => [20 + x, z]),
        sides,
      ),
    fillet: (by, sides) =>
      lathe([[0, 0], [10, 0], ...arc(3 + by, sides >> 2).map(([x, z]) => [7 - by + x, 6 - by + z]), [0, 9]], sides),
  };

  describe.each(Object.entries(SHAPES))("in a %s", (_, shape) => {
    it("is not made up by other facets", () => {
      expect(diff(shape(0, 16), turned(shape(0, 37), 0.1)).changed).toBe(false);
      expect(diff(shape(0, 24), turned(shape(0, 24), Math.PI / 24)).changed).toBe(false);
    });

    it.each([
      [0.01, 24],
      [-0.025, 36],
    ])("is seen: %d, from 24 sides to %d", (by, sides) => {
      expect(diff(shape(0, 24), shape(by, sides))).toMatchObject({ changed: true, movedParts: 0 });
    });
  });

  describe("in a hull of balls", () => {
    const hull = (sides, balls) =>
      trianglesOf(
        `$fn = ${sides}; hull() for (b = ${JSON.stringify(balls)}) translate([b[0], b[1], b[2]]) sphere(b[3]);`,
      );
    const slab = (radius) =>
      [
        [0, 0],
        [20, 0],
        [0, 12],
        [20, 12],
      ].map(([x, y]) => [x, y, 0, radius]);

    itWith("openscad").for([
      ["a capsule", slab(4).slice(0, 2), 37, 64],
      [
        "unlike balls",
        [
          [0, 0, 0, 5],
          [20, 3, 0, 4],
          [8, 15, 2, 6],
          [8, 5, 14, 2],
        ],
        16,
        37,
      ],
    ])("is not made up by other facets: %s", { timeout: 120_000 }, ([, balls, coarse, fine]) => {
      expect(diff(hull(coarse, balls), hull(fine, balls)).changed).toBe(false);
    });

    itWith("openscad")("is seen", { timeout: 120_000 }, () => {
      expect(diff(hull(16, slab(4)), hull(16, slab(4.02))).changed).toBe(true);
    });
  });

  it("marks the whole wall of a bore that has grown, in both versions", () => {
    const walls = near(2 * 2 * Math.PI * 50 * 10, -2.5);
    expect(diff(SHAPES.bore(0, 30), SHAPES.bore(0.2, 30))).toMatchObject({ addedArea: 0, removedArea: walls });
    expect(diff(SHAPES.bore(0.2, 30), SHAPES.bore(0, 30))).toMatchObject({ addedArea: walls, removedArea: 0 });
  });

  it.each([
    ["a hexagon made round", prism(circle(10, 6), 0, 5), prism(circle(10, 60), 0, 5)],
    [
      "a chamfer",
      SHAPES.shaft(0, 16).map((each) => each.map(([x, y, z]) => [x, y, Math.min(z, 9)])),
      chamfered(0.05, 16),
    ],
    ["a tiny hole in a huge plate", tube(1000, 1, 5, 24), tube(1000, 1.01, 5, 24)],
  ])("sees %s", (_, before, after) => {
    expect([diff(before, after).changed, diff(after, before).changed]).toEqual([true, true]);
  });

  it.each([0, 700, 7000])("allows for six digits, and no more than that, %d from the origin", (offset) => {
    const placed = (by) =>
      shifted(
        mapped(SHAPES.shaft(by, 30), (point) => vec3.rotate(point, [0.6, 0.8, 0], 1)),
        [offset, 3, offset],
      );
    const asText = mapped(placed(0), (point) => point.map((value) => Number(value.toPrecision(6))));
    expect(diff(placed(0), asText).changed).toBe(false);
    expect(diff(placed(0.025), asText).changed).toBe(true);
  });

  it.skipIf(!hasShared)(
    "is seen in the reported files, both ways round",
    async () => {
      const open = async (name) => modelOfScene(await loadScene(sharedPath("reported/diff", name)));
      for (const entry of JSON.parse(readFileSync(sharedPath("reported/diff/expected.json"), "utf8"))) {
        const [one, other] = [await open(entry.old), await open(entry.new)];
        const sides = sidesOf(one, other);
        for (const [old, current] of [sides, sides.toReversed()]) {
          const { changed, movedParts } = entry;
          expect(joinSides(old, current, "mm").facts, entry.note).toMatchObject({ changed, movedParts });
        }
      }
    },
    60_000,
  );
});

describe("a body in a new place", () => {
  const mirrored = (shape) => reversed(mapped(shape, ([x, y, z]) => [-x, y, z]));
  const away = (shape, angle = 1) =>
    shifted(
      mapped(shape, (point) => vec3.rotate(point, [0.6, 0, 0.8], angle)),
      [90, 0, 0],
    );
  const wedge = prism(
    [
      [0, 0],
      [7, 0],
      [1, 3],
    ],
    0,
    2,
  );
  const hand = mapped(wedge, ([x, y, z]) => [x, y, z * (1 + x / 5 + y / 2)]);

  it("is mirrored if no turn gives it", () => {
    const [old, current] = [modelOf(hand), modelOf(away(mirrored(hand)))];
    const found = diffOf(old, current);
    expect(found.facts).toMatchObject({ changed: true, movedParts: 0, mirroredParts: 1, addedArea: 0 });
    expect(diffRows(found)).toContainEqual(["mirrored parts", "1"]);
  });

  it.each([
    ["a box", BOX],
    ["a wedge", wedge],
    ["a tube", tube(9, 4, 3, 90)],
  ])("has only moved if it is the mirror image of %s", (_, shape) => {
    expect(diff(shape, away(mirrored(shape)))).toMatchObject({ movedParts: 1, mirroredParts: 0 });
  });

  describe("and with other facets", () => {
    const stepped = (sides, bore = 4) =>
      lathe(
        [
          [bore, 0],
          [9, 0],
          [9, 3],
          [6, 3],
          [6, 8],
          [bore, 8],
        ],
        sides,
      );
    const skewed = (sides) =>
      mapped(prism(circle(6, sides), 0, 4), ([x, y, z]) => [1.5 * x, y, z * (2 + x / 9 + y / 12)]);

    it.each([
      ["a turned part", stepped(24), away(stepped(37))],
      ["a turned part that is only shifted a little", stepped(24), shifted(stepped(37), [0, 1, 0])],
      ["a box", BOX, away(split(BOX))],
      ["a part with no symmetry", skewed(24), away(skewed(40), 2.5)],
    ])("has moved: %s", (_, old, current) => {
      expect(diff(old, current)).toMatchObject({ movedParts: 1, mirroredParts: 0, addedArea: 0, removedArea: 0 });
    });

    it("is mirrored if no turn gives it", () => {
      expect(diff(hand, away(mirrored(split(hand))))).toMatchObject({ movedParts: 0, mirroredParts: 1 });
    });

    it("has not only moved if a small bore has grown by less than a large rim's facets sag", () => {
      // biome-ignore format: one profile
      const wheel = (sides, bore) => lathe([[bore, 0], [60, 0], [60, 4], [4, 4], [4, 9], [3, 9], [3, 12], [bore, 12]], sides);
      expect(diff(wheel(24, 2), away(wheel(37, 2)))).toMatchObject({ movedParts: 1 });
      expect(diff(wheel(24, 2), away(wheel(37, 2.1)))).toMatchObject({ changed: true, movedParts: 0 });
    });

    it("has not only moved if its bore has grown too, nor at all if it is where it was", () => {
      expect(diff(stepped(24), away(stepped(37, 4.05)))).toMatchObject({ changed: true, movedParts: 0 });
      expect(diff(stepped(24), stepped(37, 4.01))).toMatchObject({ changed: true, movedParts: 0 });
    });
  });

  it("keeps its hand in a pair of hands", () => {
    const pair = [...hand, ...shifted(mirrored(hand), [-5, 0, 0])];
    expect(diff(pair, away(pair))).toMatchObject({ movedParts: 2, mirroredParts: 0 });
  });

  it("has moved only if it has the same volume and area", () => {
    // Every corner of these prisms is equally far from the middle.
    const inscribed = (angle) =>
      prism(
        [angle, Math.PI - angle, Math.PI + angle, -angle].map((at) => [9 * Math.cos(at), 9 * Math.sin(at)]),
        0,
        4,
      );
    const angles = fc.constantFrom(0.4, 0.401, 0.7, Math.PI / 2 - 0.4);
    const property = fc.property(angles, angles, between(0, 6), (one, other, turn) => {
      const shapes = [inscribed(one), away(inscribed(other), turn)];
      const [old, current] = shapes.map((shape) =>
        measureClosed(new Surface(bodiesOf(instancesOfShapes(modelOf(shape))))),
      );
      const isAlike = Math.abs(old.volume - current.volume) + Math.abs(old.area - current.area) < 0.01;
      expect(diff(shapes[0], shapes[1])).toMatchObject({ movedParts: Number(isAlike), mirroredParts: 0 });
    });
    fc.assert(property, { ...SEEDED, numRuns: 12 });
  });
});
