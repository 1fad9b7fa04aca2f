import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fileInput, listInputs } from "../../../src/hosts/inputs.js";
import { describeRows, describeScene } from "../../../src/inspect/info/describe.js";
import { scratchFolder } from "../../support/scratch.js";
import { pointsIn } from "../clouds.js";
import { forMutations, unlessRefused } from "../damaging.js";
import { read } from "../reading.js";
import { utf16 } from "../samples.js";

const PLACES = [{ at: [1.5, 2.25, -3] }, { at: [4, 5.5, 6.125] }, { at: [7.5, 8, 9] }];
const withEach = (key, ...values) => PLACES.map((place, at) => ({ ...place, [key]: values[at] }));
const COLORED = withEach("color", [255, 0, 0], [0, 51, 0], [0, 0, 255]);

it.for([
  ["spaces", "a.xyz", "1.5 2.25 -3\n4 5.5 6.125\n7.5 8 9\n"],
  ["padding, tabs and no last line end", "a.xyz", "  1.5\t 2.25   -3 \r\n\r\n+4\t5.5 6125e-3\r\n.75E+01 8. 9"],
  ["commas", "a.csv", "1.5,2.25,-3\r4, 5.5, 6.125\r7.5,8,9,\r"],
  ["semicolons and decimal commas", "a.csv", "sep=;\nX;Y;Z\n1,5;2,25;-3\n;;\n4;5,5;6,125\n7,5;8;9\n"],
  ["spaces and decimal commas", "a.xyz", "1,5 2,25 -3\n4 5,5 6,125\n7,5 8 9\n"],
  ["quotes", "a.csv", '"name","x","y","z"\n"a, ""b""","1,5","2,25","-3"\n"","4","5,5","6,125"\nc,"7,5",8,9\n'],
  [
    "a title, units and other orders",
    "a.csv",
    "Survey of plot 12 on 3 May 2020\n\nZ [m]\tY [m]\tX [m]\n-3\t2.25\t1.5\n6.125\t5.5\t4\n9\t8\t7.5\n",
  ],
  ["surveyors' names", "a.csv", "Northing,Easting,Elevation,Note\n2.25,1.5,-3,oak\n5.5,4,6.125,\n8,7.5,9,kerb\n"],
  ["numbered points", "a.xyz", "101 1.5 2.25 -3\n102 4 5.5 6.125\n105 7.5 8 9\n"],
  [
    "comments and a repeated header",
    "a.xyz",
    "//X Y Z\n1.5 2.25 -3\n# 1 2 3\n4 5.5 6.125\nX Y Z\nnan nan nan\n7.5 8 9\n",
  ],
  ["normals", "a.xyz", "1.5 2.25 -3 0 0 1\n4 5.5 6.125 0 1 0\n7.5 8 9 0.6 0.8 0\n"],
  [
    "grouped thousands",
    "a.csv",
    'x;y;z\n1.234,5;1\u00a0000,25;\u22123\n"2,345.5";2;3\n',
    [{ at: [1234.5, 1000.25, -3] }, { at: [2345.5, 2, 3] }],
  ],
  ["several scans", "a.pts", "2\n1.5 2.25 -3\n4 5.5 6.125\n1\n7.5 8 9\n"],
  ["UTF-16", "a.csv", utf16("x,y,z\r\n1.5,2.25,-3\r\n4,5.5,6.125\r\n7.5,8,9\r\n")],
  ["no name", "stdin", "1.5 2.25 -3\n4 5.5 6.125\n7.5 8 9\n"],
  ["colours as bytes", "a.xyz", "1.5 2.25 -3 255 0 0\n4 5.5 6.125 0 51 0\n7.5 8 9 0 0 255\n", COLORED],
  ["colours as fractions", "a.xyz", "1.5 2.25 -3 1 0 0\n4 5.5 6.125 0 0.2 0\n7.5 8 9 0 0 1\n", COLORED],
  [
    "named colours of 16 bits",
    "a.csv",
    "x,y,z,Blue,Green,Red\n1.5,2.25,-3,0,0,65535\n4,5.5,6.125,0,13107,0\n7.5,8,9,65535,0,0\n",
    COLORED,
  ],
  ["colours that run to 256", "a.xyz", "1.5 2.25 -3 256 0 0\n4 5.5 6.125 0 51 0\n7.5 8 9 0 0 256\n", COLORED],
  ["intensity", "a.xyz", "1.5 2.25 -3 0.5\n4 5.5 6.125 -1\n7.5 8 9 2\n", withEach("intensity", 0.5, -1, 2)],
  ["classes", "a.csv", "x,y,z,Class\n1.5,2.25,-3,2\n4,5.5,6.125,6\n7.5,8,9,2\n", withEach("classification", 2, 6, 2)],
  [
    "intensity and colour",
    "a.pts",
    "3\n1.5 2.25 -3 9 255 0 0\n4 5.5 6.125 9 0 51 0\n7.5 8 9 9 0 0 255\n",
    COLORED.map((point) => ({ ...point, intensity: 9 })),
  ],
])("reads a table with %s", async ([, name, content, expected = PLACES]) => {
  const { mesh, warnings } = await read({ [name]: content });
  expect(pointsIn(mesh, 3)).toEqual(expected);
  expect(warnings).toEqual([]);
});

it("reads any number as JavaScript does", async () => {
  const number = fc.double({ min: -1e9, max: 1e9, noNaN: true });
  const spelling = fc.constantFrom(
    String,
    (value) => value.toFixed(3),
    (value) => value.toExponential(18).replace(/(e.)(\d)$/, "$10$2"),
  );
  const property = fc.asyncProperty(fc.tuple(number, number, number), spelling, async (point, spell) => {
    const { mesh } = await read({ "a.xyz": `${point.map(spell).join(" ")}\n` });
    point.forEach((value, axis) => {
      expect(Math.abs(mesh.bounds.min[axis] - Number(spell(value)))).toBeLessThanOrEqual(1e-15 * Math.abs(value));
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it("warns of rows that it leaves out, and refuses what is cut short or is no cloud", async () => {
  const { warnings, facts } = await read({ "a.xyz": "1 2 3\n4 five 6\n7 8\n" });
  expect([facts.points, ...warnings]).toEqual([
    1,
    'a.xyz:2: "five" is not a number; such points are left out (2 in all)',
  ]);
  await expect(read({ "a.pts": "900000000\n1 2 3\n" })).rejects.toThrow(
    "a.pts:1: cut short: the scan states 900,000,000 points, but has 1",
  );
  await expect(read({ "a.csv": "epoch,loss,rate\n1,0.5,0.1\n" })).rejects.toThrow(
    'needs columns named x, y and z, but this has "epoch"',
  );
});

it("lists in a folder only the CSV files that are clouds", async () => {
  const folder = scratchFolder();
  const files = {
    "bare.csv": "1.5,2.5,3.5\n",
    "counts.csv": "1,2,3\n4,5,6\n",
    "loss.csv": "epoch,loss,rate\n1.0,0.5,0.1\n",
    "named.csv": "x,y,z\n1,2,3\n",
    "people.csv": "Ada,1.5,2.5,3.5\n",
    "series.csv": "1,0.5,0.25,0.1\n2,0.4,0.2,0.1\n",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  expect((await listInputs([folder])).map(({ name }) => name)).toEqual(["bare.csv", "named.csv"]);
});

it("reads a large file by ranges, with lines across their ends", async () => {
  const path = join(scratchFolder(), "a.csv");
  const rows = Array.from(
    { length: 300_000 },
    (_, at) => `${at % 600}.000000,${Math.floor(at / 600)}.000000,1.000000\r\n`,
  );
  writeFileSync(path, `\ufeffx,y,z\r\n${rows.join("")}`);
  const { objects, extent } = await fileInput(path).open({ warn: expect.unreachable, progress() {} });
  expect(objects[0].mesh.count).toBe(300_000);
  expect(extent.box).toEqual({ min: [0, 0, 1], max: [599, 499, 1] });
});

it.for([
  ["a.pts", "2\n1.5 2.25 -3 9 255 0 0\n4 5.5 6.125 9 0 51 0\n1\n7.5 8 9e+00 9 0 0 255\n"],
  ["a.csv", '"id";"x";"y";"z";class\r\n"a";1,5;2,25;-3;2\r\nb;"4";5,5;6,125;6\r\n'],
])("refuses %s or reads it soundly when it is cut or changed", async ([name, text]) => {
  const attempt = async (content) => {
    const result = await unlessRefused(name, read({ [name]: content }));
    if (result)
      expect(
        pointsIn(result.mesh)
          .flatMap(({ at }) => at)
          .every(Number.isFinite),
      ).toBe(true);
  };
  for (let length = 0; length < text.length; length++) await attempt(text.slice(0, length));
  await forMutations(text, 400, attempt);
});

it("draws longitude and latitude as metres, across the date line, and leaves out rows with no fix", async () => {
  const rows = "0,179.9995,0\n0.001,179.9995,100\n0,0,7\n0,-179.9995,0\n";
  const { facts, scene } = await read({ "a.csv": `Lat,Lon,Altitude (ft)\n${rows}` });
  // At the equator, a degree of longitude is 111,319 m and one of latitude is 110,574 m.
  expect(facts.size).toEqual([111.319, 110.574, 30.48].map((metres) => expect.closeTo(metres, 2)));
  expect(facts).toMatchObject({ points: 3, unit: "m" });
  expect(describeRows(describeScene(scene))).toContainEqual(["origin", "0° N, 179.9995° E (x is east, y is north)"]);
});

it("prefers x and y to degrees, and gives heights their unit", async () => {
  const { facts } = await read({ "a.csv": "lat,lon,x [m],y [m],z_ft\n50,8,1,2,10\n" });
  expect(facts).toMatchObject({ max: [1, 2, 3.048], unit: "m", origin: undefined });
});
