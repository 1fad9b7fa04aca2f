import { expect, it } from "vitest";
import { checkInstances } from "../../../src/inspect/check/index.js";
import { describeRows } from "../../../src/inspect/info/describe.js";
import { instancesOf } from "../../../src/scene/instances.js";
import { read } from "../reading.js";
import { StepFile } from "./samples.js";

const { PI } = Math;

function readSolid(solidOf) {
  const file = new StepFile();
  file.product("part", solidOf(file));
  return read({ "a.step": String(file) });
}

function expectTrue(measured, truth) {
  for (const [at, value] of truth.entries()) expect(Math.abs(measured[at] / value - 1), `${at}`).toBeLessThan(2e-4);
}

it.for([
  { name: "washer", solidOf: (file) => file.washer(10, 2).solid, truth: [384 * PI, 288 * PI, 20, 20, 4] },
  { name: "sphere", solidOf: (file) => file.ball("SPHERICAL", 10), truth: [(4000 * PI) / 3, 400 * PI, 20, 20, 20] },
  {
    name: "torus",
    solidOf: (file) => file.ball("TOROIDAL", 20, 5),
    truth: [1000 * PI ** 2, 400 * PI ** 2, 42, 50, 34],
  },
])("gives the true volume, area and size of a $name", async ({ solidOf, truth }) => {
  const { facts } = await readSolid(solidOf);
  expectTrue([facts.volume, facts.area, ...facts.size], truth);
});

it("shows no more digits than are known", async () => {
  const rows = Object.fromEntries(describeRows((await readSolid((file) => file.washer(10, 2).solid)).facts));
  expect(rows).toMatchObject({ size: "20 x 20 x 4 mm", volume: "1206 mm³", area: "904.8 mm²" });
});

it.for([50, 1000])("measures a wall of 1 on a radius of %d", async (radius) => {
  const { scene } = await readSolid((file) => file.washer(radius, radius - 1).solid);
  const wallsUnder = (minWall) => checkInstances(instancesOf(scene), { up: "z", minWall }).thinWalls;
  expect([0.98, 1, 1.002].map((minWall) => wallsUnder(minWall).count)).toEqual([0, 0, 1]);
  expect(Math.abs(wallsUnder(1.01).thinnest - 1)).toBeLessThan(1e-3);
});

it.for([
  { name: "hollow torus", solidOf: (file) => file.hollowTorus(50, 20) },
  { name: "steep funnel", solidOf: (file) => file.funnel(50, 0.26) },
  { name: "wide funnel", solidOf: (file) => file.funnel(5, 0.78) },
])("measures a wall of 1 on a $name", async ({ solidOf }) => {
  const { scene } = await readSolid(solidOf);
  const wallsUnder = (minWall) => checkInstances(instancesOf(scene), { up: "z", minWall }).thinWalls;
  expect(wallsUnder(1).count).toBe(0);
  expect(Math.abs(wallsUnder(2).thinnest - 1)).toBeLessThan(5e-4);
});

it("does not fit a disc on a bed that only its facets would fit", async () => {
  const { scene } = await readSolid((file) => file.washer(100, 10).solid);
  const fits = (side) => checkInstances(instancesOf(scene), { up: "z", bed: [side, 300, 10] }).bed.fits;
  expect([199.9, 200].map(fits)).toEqual([false, true]);
});
