import { expect, it } from "vitest";
import { measureOneWay } from "../../src/inspect/distance/one-way.js";
import { buildPointTree, NearestPoint } from "../../src/inspect/distance/point-tree.js";
import { modelOf } from "../../src/inspect/shapes.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { cube, plane } from "../../src/mesh/shapes.js";
import { SceneObject } from "../../src/scene/object.js";
import { seededRandom } from "../support/random.js";
import { sceneOf } from "../support/scene.js";

const random = seededRandom(1);
const listOf = (count, pointAt) => Float64Array.from(Array.from({ length: count }, (_, at) => pointAt(at)).flat());
const cloudOf = (count, pointAt) => buildPointTree(listOf(count, pointAt));
const surfaceOf = (mesh, place) => modelOf(sceneOf(new SceneObject(mesh, undefined, place)));
const UP = [0, 1, 0];

it.each([
  ["in a volume", () => [random(), random(), random()]],
  ["on a tilted plane", (_, u = random(), v = random()) => [u, v, u + v]],
  ["in a line", (_, u = random()) => [u, 2 * u, 0]],
  ["heaped on three places", (at) => [at % 3, 0, 0]],
  ["at very different scales", (at) => [2 ** -(at % 200), random() * 1e-30, 0]],
])("finds the nearest of points %s", (_, pointAt) => {
  const nearest = new NearestPoint(cloudOf(600, pointAt));
  const [{ points }, queries] = [nearest.tree, listOf(100, () => [0, 0, 0].map(() => 4 * random() - 1.5))];
  for (let at = 0; at < queries.length; at += 3) {
    const to = (_, point) => Math.hypot(...[0, 1, 2].map((axis) => points[3 * point + axis] - queries[at + axis]));
    expect(nearest.search(queries, at)).toBeCloseTo(Math.min(...Array.from({ length: 600 }, to)), 12);
  }
});

it("finds two planes 0.25 apart, as clouds or as surfaces, with the upper one outside", () => {
  const grid = (y) => cloudOf(101 * 101, (at) => [(at % 101) / 50 - 1, y, Math.floor(at / 101) / 50 - 1]);
  const [lower, upper] = [0, 0.25].map((y) => [grid(y), surfaceOf(plane(), { position: [0, y, 0] })]);
  for (const own of upper) {
    for (const other of lower) {
      const { mean, max, map } = measureOneWay(own, other, UP);
      expect([mean, max, Math.min(...map.distances)]).toEqual(Array(3).fill(expect.closeTo(0.25, 3)));
    }
  }
});

it("knows the outside of a ring of points, in its hole too", () => {
  const ring = (radius) =>
    cloudOf(4000, () => {
      const [around, across] = [random(), random()].map((turn) => 2 * Math.PI * turn);
      const reach = 3 + radius * Math.cos(across);
      return [reach * Math.cos(around), radius * Math.sin(across), reach * Math.sin(around)];
    });
  const [thin, thick] = [ring(1), ring(1.3)];
  expect(Math.min(...measureOneWay(thick, thin, UP).map.distances)).toBeGreaterThan(0.29);
  expect(Math.max(...measureOneWay(thin, thick, UP).map.distances)).toBeLessThan(-0.29);
});

it("takes points beside a sharp edge to be outside", () => {
  const positions = [0, 0, -1, 0, 0, 1, -9, 1, 0, -9, -1, 0];
  const wedge = surfaceOf(new Mesh({ positions, indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3] }));
  const beside = cloudOf(200, () => [0.1, random() - 0.5, random() - 0.5]);
  expect(Math.min(...measureOneWay(beside, wedge, UP).map.distances)).toBeGreaterThan(0.09);
});

it("shows the distance within a large face, and not only at its corners", () => {
  const { distances } = measureOneWay(surfaceOf(plane()), surfaceOf(cube()), UP).map;
  expect([Math.min(...distances), Math.max(...distances)]).toEqual([expect.closeTo(-1), expect.closeTo(0)]);
});
