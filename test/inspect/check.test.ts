import { describe, expect, it } from "vitest";
import { checkInstances } from "../../src/inspect/check/index.js";
import { fitPathsOnBed } from "../../src/inspect/check/toolpath.js";
import { checkSummary } from "../../src/inspect/check/verdict.js";
import { modelOf } from "../../src/inspect/shapes.js";
import * as vec3 from "../../src/math/vec3.js";
import { knot, sphere } from "../../src/mesh/shapes.js";
import { instancesOf } from "../../src/scene/instances.js";
import { SceneObject } from "../../src/scene/object.js";
import { read } from "../formats/reading.js";
import { sceneOf } from "../support/scene.js";
import { box, circle, lathe, mapped, prism, reversed, shifted, soup, tube } from "../support/solids.js";

function checkObjects(objects, limits = {}) {
  const settings = { up: "z", ...limits };
  return checkSummary(checkInstances(instancesOf(sceneOf(...objects)), settings), settings, undefined);
}
const check = (triangles, limits = {}) => checkObjects([soup(triangles)], limits);

const CUBE = box([0, 0, 0], [10, 10, 10]);
const CORE = box([3, 3, 3], [7, 7, 7]);
const CLEAN = { openEdges: 0, nonManifoldEdges: 0, flippedTriangles: 0, duplicateTriangles: 0, insideOutShells: 0 };
const flipped = (triangles, count) => [...reversed(triangles.slice(0, count)), ...triangles.slice(count)];
const turned = (triangles, axis, radians) => mapped(triangles, (point) => vec3.rotate(point, axis, radians));

describe("defects", () => {
  it.each([
    ["a hole", CUBE.slice(1), { openEdges: 3 }],
    ["one flipped triangle", flipped(CUBE, 1), { flippedTriangles: 1 }],
    ["most triangles flipped", flipped(CUBE, 9), { flippedTriangles: 9 }],
    ["a flipped triangle beside a hole", flipped(CUBE, 1).slice(0, -1), { flippedTriangles: 1, openEdges: 3 }],
    ["a repeated triangle", [...CUBE, CUBE[3], CUBE[3]], { duplicateTriangles: 2 }],
    ["a triangle repeated backwards", [...reversed([CUBE[3]]), ...CUBE], { duplicateTriangles: 1 }],
    ["an inside-out shell", reversed(CUBE), { insideOutShells: 1 }],
    ["a shared edge", [...CUBE, ...shifted(CUBE, [10, 10, 0])], { nonManifoldEdges: 1, shells: 2 }],
    ["an inside-out hollow", [...reversed(CUBE), ...CORE], { insideOutShells: 2, cavities: 1 }],
    ["a flipped triangle in a cavity", [...CUBE, ...flipped(reversed(CORE), 1)], { flippedTriangles: 1 }],
    ["an inside-out shell in a ring's hole", [...tube(20, 15, 10, 24), ...reversed(CORE)], { insideOutShells: 1 }],
    ["an inside-out shell that sticks out", [...CUBE, ...reversed(shifted(CORE, [5, 0, 0]))], { insideOutShells: 1 }],
  ])("fails %s, and finds nothing else", (_, triangles, expected) => {
    expect(check(triangles)).toMatchObject({ ...CLEAN, ...expected, passed: false });
  });

  it("takes a cavity for what it is", () => {
    const expected = { ...CLEAN, passed: true, shells: 2, cavities: 1, floatingShells: 0, overhangArea: 16 };
    expect(check([...CUBE, ...reversed(CORE)])).toMatchObject({ ...expected, overhangArea: expect.closeTo(16) });
  });

  it("gives a place on the fault, in the file's coordinates", () => {
    const far = shifted(flipped(CUBE, 1), [100, 200, 300]);
    expect(check(far).places.flippedTriangles).toEqual([320 / 3, 610 / 3, 300].map((value) => expect.closeTo(value)));
  });

  it("counts each instance, keeps a mirror image's outside, and sees two copies on one spot", () => {
    const mesh = soup(flipped(CUBE, 1));
    const at = (x, scale = 1) => new SceneObject(mesh, undefined, { position: [x, 0, 0], scale: [scale, 1, 1] });
    const expected = { ...CLEAN, shells: 2, flippedTriangles: 2, duplicateTriangles: 12 };
    expect(checkObjects([at(0), at(40, -1), at(0)])).toMatchObject(expected);
  });

  it("sees one shell in a solid that is split among meshes", () => {
    expect(checkObjects([soup(CUBE.slice(0, 5)), soup(CUBE.slice(5))])).toMatchObject({ passed: true, shells: 1 });
  });
});

describe("advice", () => {
  const [ALONG, ACROSS] = [box([0, 4, 0], [10, 6, 2]), box([4, 0, 2], [6, 10, 4])];

  it.each([
    ["a cube on the bed", CUBE, 0, 0],
    ["two side by side", [...CUBE, ...shifted(CUBE, [20, 0, 0])], 0, 0],
    ["one in the air", [...CUBE, ...shifted(CORE, [0, 0, 8])], 1, 16],
    ["one on another", [...CUBE, ...shifted(CORE, [0, 0, 7])], 0, 0],
    ["one within another", [...CUBE, ...CORE], 0, 0],
    ["one half sunk in another's side", [...CUBE, ...shifted(CORE, [5, 0, 0])], 0, 8],
    ["a bar across a bar", [...ALONG, ...ACROSS], 0, 16],
    ["a ball loose in a cavity", [...CUBE, ...reversed(CORE), ...box([4, 4, 4], [5, 5, 5])], 1, 17],
    [
      "a chamfer of 45°",
      lathe(
        [
          [0, 0],
          [5, 0],
          [10, 5],
          [0, 5],
        ],
        32,
      ),
      0,
      0,
    ],
  ])("passes %s", (_, triangles, floatingShells, area) => {
    expect(check(triangles)).toMatchObject({ passed: true, floatingShells, overhangArea: expect.closeTo(area, 0) });
  });

  it("puts the bed across whichever axis is up", () => {
    const two = [...CUBE, ...shifted(CUBE, [20, 0, 0])];
    expect(check(two, { up: "-x" })).toMatchObject({ floatingShells: 1, overhangArea: expect.closeTo(100) });
  });
});

describe("walls", () => {
  const aslant = (triangles) => shifted(turned(triangles, vec3.normalize([1, 2, 3]), 0.7), [100, 50, 20]);

  it("measures a wall of 2.4, which passes a limit of just that", () => {
    const hollow = aslant([...box([0, 0, 0], [20, 20, 20]), ...reversed(box([2.4, 5, 5], [15, 15, 15]))]);
    expect(check(hollow, { minWall: 2.4 })).toMatchObject({ passed: true, thinWalls: 0 });
    expect(check(hollow, { minWall: 2.41 })).toMatchObject({
      passed: false,
      thinWalls: 1,
      thinnestWall: expect.closeTo(2.4, 4),
    });
  });

  it.each([
    ["a cube", CUBE],
    [
      "a wedge of 20°",
      prism(
        [
          [0, 0],
          [30, -5.3],
          [30, 5.3],
        ],
        0,
        10,
      ),
    ],
    [
      "a sharp cone",
      lathe(
        [
          [0, 0],
          [6, 0],
          [0, 30],
        ],
        32,
      ),
    ],
    [
      "a three-sided spike",
      lathe(
        [
          [0, 0],
          [10, 0],
          [0, 25],
        ],
        3,
      ),
    ],
    ["a thin label on a block", [...CUBE, ...box([2, 2, 10], [8, 8, 10.2])]],
    ["a thin plate within a block", [...CUBE, ...box([2, 2, 5], [8, 8, 5.2])]],
  ])("finds none in %s", (_, triangles) => {
    expect(check(aslant(triangles), { minWall: 1 }).thinWalls).toBe(0);
  });

  it.each([
    ["a tube", tube(10, 9.5, 10, 128), 1, 0.5],
    ["a round pin", prism(circle(0.25, 64), 0, 10), 1, 0.5],
    ["two fins", [...CUBE, ...box([9, 2, 0], [20, 2.6, 9]), ...box([9, 7, 0], [20, 7.3, 9])], 2, 0.3],
    ["a small pocket near the skin", [...CUBE, ...reversed(box([5, 5, 9], [5.01, 5.01, 9.8]))], 1, 0.2],
  ])("finds %s", (_, triangles, thinWalls, thinnest) => {
    expect(check(triangles, { minWall: 1 })).toMatchObject({ thinWalls, thinnestWall: expect.closeTo(thinnest, 2) });
  });

  it.each([3, 5, 7, 13])("gives the width of a pin of %d sides, though no two of its faces are opposite", (sides) => {
    const [pin, width] = [prism(circle(0.5, sides), 0, 10), 0.5 + 0.5 * Math.cos(Math.PI / sides)];
    const { thinWalls, thinnestWall } = check(pin, { minWall: 1 });
    expect(thinWalls).toBe(1);
    expect(Math.abs(thinnestWall / width - 1)).toBeLessThan(0.02);
  });

  it.each([30, 60, 90, 150])(
    "finds the neck under a groove of %d°, though its faces fall away as a corner's do",
    (angle) => {
      const half = 2.4 * Math.tan((angle * Math.PI) / 360);
      // biome-ignore format: one outline, which starts where a fan can cover it from
      const outline = [[0, 0.6], [-half, 3], [-12, 3], [-12, 0], [12, 0], [12, 3], [half, 3]];
      const grooved = aslant(prism(outline, 0, 10));
      expect(check(grooved, { minWall: 1 })).toMatchObject({ thinWalls: 1, thinnestWall: expect.closeTo(0.6, 3) });
      expect(check(grooved, { minWall: 0.6 }).thinWalls).toBe(0);
    },
  );

  it.each([
    [60, 0],
    [90, 0],
    [90, 0.3],
  ])("finds the neck between two grooves of %d° that are %d out of line", (angle, shift) => {
    const half = 2.7 * Math.tan((angle * Math.PI) / 360);
    // biome-ignore format: one outline
    const outline = [[0, 0.3], [-half, 3], [-12, 3], [-12, -3], [shift - half, -3], [shift, -0.3], [shift + half, -3], [12, -3], [12, 3], [half, 3]];
    const [grooved, neck] = [aslant(prism(outline, 0, 10)), Math.hypot(0.6, shift)];
    expect(check(grooved, { minWall: 0.7 })).toMatchObject({ thinWalls: 1, thinnestWall: expect.closeTo(neck, 3) });
    expect(check(grooved, { minWall: neck }).thinWalls).toBe(0);
  });

  it("finds the floor under a drill's point in a large plate", () => {
    // biome-ignore format: one profile
    const drilled = aslant(lathe([[0, 0], [200, 0], [200, 6], [2.5, 6], [2.5, 2.1], [0, 0.6]], 24));
    expect(check(drilled, { minWall: 0.62 })).toMatchObject({ thinWalls: 1, thinnestWall: expect.closeTo(0.6, 3) });
    expect(check(drilled, { minWall: 0.6 }).thinWalls).toBe(0);
  });

  it.each([1.1, 2, 5])("reads a wall of 1 that ends in a chamfer as 1, under a limit of %d", (minWall) => {
    const profile = [
      [0, 0],
      [20, 0],
      [19, 1],
      [2, 1],
    ];
    expect(check(aslant(prism(profile, 0, 20)), { minWall }).thinnestWall).toBeCloseTo(1, 3);
  });

  it.each([sphere(48), knot()])("finds none in a smooth solid", (mesh) => {
    expect(checkObjects([mesh], { minWall: 0.1 })).toMatchObject({ passed: true, thinWalls: 0 });
  });
});

describe("the bed", () => {
  const place = (triangles, up = "z") => check(triangles, { bed: [200, 100, 50], up });

  it.each([
    [[200, 100, 50], true, 0],
    [[100, 200, 50], true, 90],
    [[10, 10, 51], false, 0],
    [[220, 20, 5], false, 0],
    [[210, 10, 5], true, expect.closeTo(23, -1)],
  ])("takes a box of %j: %s", (size, fits, turn) => {
    expect(place(box([0, 0, 0], size))).toMatchObject({ passed: fits, bed: { fits, turn } });
  });

  it("finds the one turn at which a box just fits", () => {
    const { bed } = place(turned(box([0, 0, 0], [200, 100, 5]), [0, 0, 1], -0.3));
    expect(bed).toMatchObject({ fits: true, turn: expect.closeTo((0.3 * 180) / Math.PI, 2) });
  });

  it("measures height along the axis that is up", () => {
    expect(place(box([0, 0, 0], [200, 50, 100]), "y").bed).toEqual({ fits: true, turn: 0, size: [200, 100, 50] });
  });
});

describe("islands", () => {
  // A hook from the side: a post, a beam, and a tip that hangs down to a height of 6.
  const hook = [box([0, 0, 0], [2, 2, 10]), box([0, 0, 10], [2, 2, 12]), box([2, 0, 10], [8, 2, 12])]
    .concat([box([8, 0, 10], [10, 2, 12]), box([8, 0, 6], [10, 2, 10])])
    .flat();

  it("finds a tip that hangs from a body on the bed, as advice", () => {
    const { places, ...found } = check([
      ...box([0, 0, 0], [2, 2, 12]),
      ...box([1, 0, 10], [10, 2, 11]),
      ...box([8, 0, 6], [9, 2, 11]),
    ]);
    expect(found).toMatchObject({ islands: 1, floatingShells: 0, passed: true });
    expect(places.islands[2]).toBe(6);
    expect(check(hook)).toMatchObject({ islands: 1, shells: 1 });
  });

  it("finds the point of a spike within a cavity", () => {
    const cavity = lathe(
      [
        [0, 2],
        [3, 2],
        [3, 8],
        [0, 5],
      ],
      12,
    );
    expect(check([...box([-5, -5, 0], [5, 5, 10]), ...reversed(cavity)])).toMatchObject({
      islands: 1,
      places: { islands: [0, 0, 5] },
    });
  });

  it.each([
    ["a tip on a thin support", [...hook, ...box([8.8, 0.8, 0], [9.2, 1.2, 6])]],
    ["a tip that is sunk in another body", [...hook, ...box([7, -1, 0], [11, 3, 7])]],
    ["a bridge", [...hook, ...box([8, 0, 0], [10, 2, 6])]],
    [
      "the floor of a cup",
      lathe(
        [
          [0, 0],
          [5, 0],
          [5, 9],
          [4, 9],
          [0, 2],
        ],
        12,
      ),
    ],
    ["a shell that is counted as floating", [...CUBE, ...shifted(CUBE, [20, 0, 5])]],
  ])("does not count %s", (_, triangles) => expect(check(triangles).islands).toBe(0));
});

describe("gaps", () => {
  function checkApart(distance, minGap) {
    const [scene, settings] = [sceneOf(soup(CUBE), soup(shifted(CUBE, [10 + distance, 1, 0]))), { up: "z", minGap }];
    return checkSummary(checkInstances(instancesOf(scene), settings, modelOf(scene)), settings, undefined);
  }

  it("gives a clash as advice", () => {
    expect(checkApart(-2, undefined)).toMatchObject({ passed: true, clashes: [{ volume: 180, center: [9, 5.5, 5] }] });
  });

  it.each([
    [-2, 0, false],
    [0, 0, true],
    [0, 0.1, false],
    [0.29, 0.3, false],
    [0.3, 0.3, true],
  ])("with parts %d apart and a least gap of %d, passes: %s", (distance, minGap, passed) => {
    expect(checkApart(distance, minGap)).toMatchObject({ passed, minGap: expect.closeTo(Math.max(0, distance), 5) });
  });
});

it.for([
  ["on the bed", 100, [120, 20, 5], true],
  ["too high", 100, [120, 20, 4.9], false],
  ["small enough, but off the bed's edge", 100, [110, 20, 5], false],
  ["about the middle of a round bed", -10, [20, 40, 5], true],
])("checks G-code that is %s", async ([, x, bed, fits]) => {
  const moves = [`G1 X${x} Y5 Z5`, `G1 X${x + 20} E1`, "G1 Y15 E2", `G1 X${x} E3`];
  const { scene } = await read({ "a.gcode": moves.join("\n") });
  expect(fitPathsOnBed(scene, bed)).toMatchObject({ fits, size: [20, 10, 5] });
});
