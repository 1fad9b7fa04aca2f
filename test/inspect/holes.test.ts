import { describe, expect, it } from "vitest";
import { findRoundFeatures } from "../../src/inspect/holes/index.js";
import { bodiesOf } from "../../src/inspect/surface/bodies.js";
import { Surface } from "../../src/inspect/surface/surface.js";
import * as vec3 from "../../src/math/vec3.js";
import { knot, sphere, torus } from "../../src/mesh/shapes.js";
import { instancesOf } from "../../src/scene/instances.js";
import { itWith } from "../support/programs.js";
import { sceneOf } from "../support/scene.js";
import { filletedRing, lathe, mapped, reversed, soup } from "../support/solids.js";
import { bracket, subdivided, trianglesOf } from "./machined.js";

function featuresOf(mesh) {
  const instances = instancesOf(sceneOf(mesh));
  return findRoundFeatures(new Surface(bodiesOf(instances)));
}
const near = (value, digits = 2) => expect.closeTo(value, digits);
const PLAIN = { isHole: true, through: true, countersinks: [], counterbores: [], isCounterbore: false };
const UP = [0, 0, 1];

/** Each row is a diameter, a depth, a centre, an axis and what is not `PLAIN`. */
function expectFeatures(triangles, rows, move = (point) => point, kept = Math.fround) {
  const found = featuresOf(soup(mapped(triangles, move).map((corners) => corners.map((point) => point.map(kept)))));
  for (const [diameter, depth, center, axis, more] of rows) {
    const isThere = (each) => vec3.distance(each.center, move(center)) + Math.abs(each.diameter - diameter) < 0.02;
    const feature = found.find(isThere);
    expect(feature, `at ${center}`).toMatchObject({ ...PLAIN, diameter: near(diameter), depth: near(depth), ...more });
    const cosine = vec3.cosine(feature.axis, vec3.subtract(move(axis), move(vec3.ZERO)));
    expect(feature.through ? Math.abs(cosine) : cosine).toBeCloseTo(1, 5);
  }
  expect(found).toHaveLength(rows.length);
}

describe("a bracket with a slot and engraved text", () => {
  const FEATURES = [
    [5.2, 10, [15, 20, 5], UP],
    [5.2, 10, [65, 20, 5], UP],
    [6, 6, [30, 20, 7], UP, { through: false }],
    [4.5, 7, [45, 20, 3.5], UP, { counterbores: [{ diameter: near(9), depth: near(3) }] }],
    [9, 3, [45, 20, 8.5], UP, { through: false, isCounterbore: true }],
    [4, 8, [80, 20, 4], UP, { countersinks: [{ diameter: near(8), depth: near(2), angle: near(90, 0) }] }],
    [8, 8, [20, 4, 28], [0, 1, 0]],
    [3, 10 / Math.cos(Math.PI / 6), [20, 45, 5], [1, 0, Math.sqrt(3)]],
    [12, 6, [88, 48, 13], UP, { isHole: false, through: false }],
  ];
  const turned = (point) => vec3.rotate(point, vec3.normalize([1, 2, 3]), 0.9);

  itWith("openscad").for([
    { name: "as it is" },
    { name: "turned", move: turned },
    { name: "turned and far off", move: (point) => vec3.add(turned(point), [10_000, -20_000, 5000]) },
    {
      name: "far off in a text file",
      move: (point) => vec3.add(turned(point), [1000, -2000, 500]),
      kept: (value) => Number(value.toPrecision(6)),
    },
    { name: "subdivided", change: subdivided, move: turned },
    { name: "with other facets", sides: 13 },
    { name: "inside out", change: reversed },
    { name: "open", change: (triangles) => triangles.filter((corners) => corners.some(([x]) => x > 0)) },
  ])(
    "has just its holes and its boss: $name",
    { timeout: 120_000 },
    ({ sides = 24, change = (same) => same, move, kept }) => {
      expectFeatures(change(trianglesOf(bracket(sides))), FEATURES, move, kept);
    },
  );
});

itWith("openscad")("finds holes that are cut into, and no ellipse", { timeout: 120_000 }, () => {
  const source = `$fn = 16;
    difference() {
      union() { cube([60, 20, 10]); translate([0, 19, 0]) cube([60, 30, 1]); }
      translate([10, 10, -1]) cylinder(d = 6, h = 12);
      translate([10, -1, 5]) rotate([-90, 0, 0]) cylinder(d = 6, h = 19);
      translate([25, 10, -1]) linear_extrude(12) { circle(d = 6); square(3); }
      translate([40, 10, -1]) scale([1.1, 1, 1]) cylinder(d = 6, h = 12);
      translate([20, 35, 0.5]) rotate([0, 40, 0]) cylinder(d = 10, h = 30, center = true, $fn = 24);
    }`;
  const slant = (40 * Math.PI) / 180;
  expectFeatures(trianglesOf(source), [
    [6, 10, [10, 10, 5], UP],
    [6, 18, [10, 9, 5], [0, -1, 0], { through: false }],
    [6, 10, [25, 10, 5], UP],
    [10, 1 / Math.cos(slant), [20, 35, 0.5], [Math.tan(slant), 0, 1]],
  ]);
});

itWith("openscad")(
  "finds a hole that crosses a wider one once, and those in a fork's arms apart",
  { timeout: 120_000 },
  () => {
    const source = `$fn = 16;
    difference() {
      cube([50, 20, 12]);
      for (x = [10, 26]) translate([x, 10, -1]) cylinder(d = 10, h = 14);
      translate([38, 6, -1]) cube([13, 8, 14]);
      for (x = [10, 44]) translate([x, -1, 6]) rotate([-90, 0, 0]) cylinder(d = 4, h = 22);
      translate([27, -1, 5]) rotate([-90, 0, 0]) cylinder(d = 3, h = 19);
    }`;
    expectFeatures(trianglesOf(source), [
      [10, 12, [10, 10, 6], UP],
      [10, 12, [26, 10, 6], UP],
      [4, 20, [10, 10, 6], [0, 1, 0]],
      [3, 18, [27, 9, 5], [0, -1, 0], { through: false }],
      [4, 6, [44, 3, 6], [0, 1, 0]],
      [4, 6, [44, 17, 6], [0, 1, 0]],
    ]);
  },
);

const fillet = [0, 1, 2, 3, 4, 5, 6].map((at) => [
  4 - Math.sin((at * Math.PI) / 12),
  9 + Math.cos((at * Math.PI) / 12),
]);

// biome-ignore format: a row for each profile
it.for([
  ["a drill's point", [[3, 10], [3, 4], [0, 2], [0, 0]], [[6, 6, [0, 0, 7], UP, { through: false }]]],
  ["a chamfered floor", [[3, 10], [3, 4], [2, 3], [0, 3], [0, 0]], [[6, 6, [0, 0, 7], UP, { through: false }]]],
  ["a filleted mouth", [...fillet, [3, 0]], [[6, 9, [0, 0, 4.5], UP]]],
  ["a taper", [[2.5, 10], [2, 0]], [[4, 10, [0, 0, 5], UP, { wideDiameter: near(5) }]]],
  ["a groove", [[3, 10], [3, 8], [4, 8], [4, 6], [3, 6], [3, 0]], [[6, 2, [0, 0, 9], UP], [6, 6, [0, 0, 3], UP]]],
])("sizes a hole with %s", ([, inside, rows]) => {
  const outside = [20, 10, [0, 0, 5], UP, { isHole: false }];
  expectFeatures(lathe([[10, 0], [10, 10], ...inside], 32), [...rows, outside]);
});

it.for([
  [16, 4],
  [32, 8],
  [64, 4],
  [128, 4],
])("finds the bore and the rim of a ring of %i sides, whose edges are filleted in %i steps", ([sides, steps]) => {
  expectFeatures(lathe(filletedRing(11, 20, steps), sides), [
    [22, 12, [0, 0, 7], UP],
    [40, 12, [0, 0, 7], UP, { isHole: false }],
  ]);
});

/** The profile of a ring from 11 to 20, with edges rounded to a radius of 1 in steps that end at these degrees. */
const ringOf = (wall, degrees) =>
  [
    [19, 1],
    [19, 1 + wall],
    [12, 1 + wall],
    [12, 1],
  ].flatMap(([radius, z], corner) =>
    [0, ...degrees].map((each) => {
      const angle = ((90 * (corner - 1) + each) * Math.PI) / 180;
      return [radius + Math.cos(angle), z + Math.sin(angle)];
    }),
  );
const evenSteps = (count) => Array.from({ length: count }, (_, at) => (90 * (at + 1)) / count);

it.for([
  ["shorter than its fillets' 2 steps", 0.2, evenSteps(2)],
  ["as long as its fillets' 4 steps", 0.39, evenSteps(4)],
  ["shorter than its fillets' 8 steps", 0.15, evenSteps(8)],
  ["a little longer than its fillets' 8 steps", 0.5, evenSteps(8)],
  ["with fillets of two unequal steps, which are no countersinks", 6, [40, 90]],
  ["with fillets of 32 steps", 8, evenSteps(32)],
  ["with fillets of 64 steps", 8, evenSteps(64)],
])("sizes a wall %s", ([, wall, degrees]) => {
  const sizes = { depth: near(wall, 3), countersinks: [] };
  const found = featuresOf(soup(lathe(ringOf(wall, degrees), 48))).sort((a, b) => a.diameter - b.diameter);
  expect(found).toMatchObject([
    { ...sizes, isHole: true, through: true, diameter: near(22, 4) },
    { ...sizes, isHole: false, diameter: near(40, 4) },
  ]);
});

itWith("openscad")("finds holes with filleted mouths in a plate", { timeout: 120_000 }, () => {
  const source = `$fn = 16;
    module drill(r) rotate_extrude() difference() {
      translate([0, -1]) square([r + 1, 10]);
      offset(r = 1) offset(-1) translate([r, 0]) square([20, 8]);
    }
    difference() {
      linear_extrude(8) offset(r = 5) square([60, 30]);
      translate([10, 15, 0]) drill(3);
      translate([40, 15, 0]) drill(8);
    }`;
  expectFeatures(trianglesOf(source), [
    [6, 6, [10, 15, 4], UP],
    [16, 6, [40, 15, 4], UP],
  ]);
});

it("takes a shaft's lead-in for no boss of its own", () => {
  // biome-ignore format: one profile
  const profile = [[0, 0], [10, 0], [10, 30], [9.5, 32], [0, 32]];
  expectFeatures(lathe(profile, 32), [[20, 30, [0, 0, 15], UP, { isHole: false }]]);
});

itWith("openscad")("finds no boss on a long ellipsoid of few facets", { timeout: 120_000 }, () => {
  expectFeatures(trianglesOf("scale([1, 1, 3]) sphere(5, $fn = 12);"), []);
});

it("finds none in shapes that curve both ways", () => {
  expect([sphere(), torus(), knot()].flatMap(featuresOf)).toEqual([]);
});
