import { describe, expect, it } from "vitest";
import { checkInstances } from "../../src/inspect/check/index.js";
import { summaryOf } from "../../src/inspect/check/verdict.js";
import * as vec3 from "../../src/math/vec3.js";
import { knot, sphere } from "../../src/mesh/shapes.js";
import { instancesOf } from "../../src/scene/instances.js";
import { SceneObject } from "../../src/scene/object.js";
import { sceneOf } from "../support/scene.js";
import { box, circle, lathe, mapped, prism, reversed, shifted, soup, tube } from "../support/solids.js";

function checkObjects(objects, limits = {}) {
  const settings = { up: "z", ...limits };
  return summaryOf(checkInstances(instancesOf(sceneOf(...objects)), settings), settings, undefined);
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

  it("finds a three-sided pin, though no two of its faces are opposite", () => {
    expect(check(prism(circle(0.3, 3), 0, 10), { minWall: 1 }).thinWalls).toBe(1);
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
