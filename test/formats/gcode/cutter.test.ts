import { expect, it } from "vitest";
import { listInputs } from "../../../src/hosts/inputs.js";
import { scratchFolder } from "../../support/scratch.js";
import { linesIn, open, pointsOf } from "./lines.js";

it.for([
  ["feeds and not rapids", "G0 X1 / G1 X2 / Y1 / G00 Z5. / X3 / G01 Z-1", "1,0,0>2,0,0 2,0,0>2,1,0 3,1,5>3,1,-1"],
  [
    "words in any order",
    "%\nO12 (X9) / N10G1X1Y-.5F100M8 / N20 F50 X2 G91 / /X1",
    "0,0,0>1,-0.5,0 1,-0.5,0>3,-0.5,0 3,-0.5,0>4,-0.5,0",
  ],
  ["comments within comments", "(T1 (6 mm) X9) / G1 (a (b) Y9) X1 ; Y5", "0,0,0>1,0,0"],
  ["inches", "G20 / G1 X1 / G71 X30 / G70 X2", "0,0,0>25.4,0,0 25.4,0,0>30,0,0 30,0,0>50.8,0,0"],
  ["settings that carry a move", "G0 G54 G90 X1 S900 M3 / G43 H1 Z2 / G1 G41 D1 X2", "1,0,2>2,0,2"],
  [
    "settings that do not",
    "G1 X1 / G4 X3 / M203 X500 / M117 X7 / G05.1 Q1 / G64 P0.1 / G61 / Y1",
    "0,0,0>1,0,0 1,0,0>1,1,0",
  ],
  ["a laser's power", "M4 S0 / G1 X1 / X2 S9 / X3 S0 / X4 S5 / M5 / X9", "1,0,0>2,0,0 3,0,0>4,0,0"],
  ["a laser's switch", "G1 X1 / M3 S9 / G4 S0 / M107 / X2 / M5 / X3", "1,0,0>2,0,0"],
  ["a laser in place of a fan", "G1 X1 / M106 S255 / X2 / M107 / X3", "1,0,0>2,0,0"],
  ["a router that is started by hand", "M3 S0 / G1 X1", "0,0,0>1,0,0"],
  [
    "trips to the machine's own places",
    "G1 X1 / G53 G0 Z-90 / G28 G91 Z0 / G90 G0 X5 Z1 / G1 Z0",
    "0,0,0>1,0,0 5,0,1>5,0,0",
  ],
  ["G10 L2", "G10 L2 P2 X100 / G1 X1 / G55 G0 X0 / G1 X1", "0,0,0>1,0,0 100,0,0>101,0,0"],
  ["G10 L20", "G0 X7 / G10 L20 P0 X2 / G10 L1 P1 X50 / G1 X3", "7,0,0>8,0,0"],
  ["G52 and G92", "G52 X10 / G0 X0 / G92 X5 / G1 X6 / G92.1 / G52 X0 / X0", "10,0,0>11,0,0 11,0,0>0,0,0"],
  ["holes, with G98", "G0 Z9 / G98 G81 X1 Z-3 R1 / X2 Z-4 / G80 / G1 X3", "1,0,1>1,0,-3 2,0,1>2,0,-4 2,0,9>3,0,9"],
  ["holes, with G99", "G0 Z9 / G99 G83 Z-3 R1 Q1 L0 / X2 / G1 X3", "2,0,1>2,0,-3 2,0,1>3,0,1"],
  ["tapping, with no M3", "M3 / G1 X1 / M5 / M29 S500 / G84 Z-3 R1", "0,0,0>1,0,0 1,0,1>1,0,-3"],
  ["a row of holes", "G0 Z9 / G91 G81 X5 Z-4 R-8 L2", "5,0,1>5,0,-3 10,0,1>10,0,-3"],
  ["holes along y", "G18 G0 Y9 / G82 X1 Z2 Y-3 R1 P1", "1,1,2>1,-3,2"],
])("follows %s", async ([, text, lines]) => {
  const { mesh, warnings } = await open(text, "a.nc");
  expect([linesIn(mesh), warnings]).toEqual([lines, []]);
});

// Seen from the positive end of the third axis, counter-clockwise leads from x to y, from z to x, and from y to z.
const ARCS = [
  ["G17", "X10", "X-10", "I-10", 1],
  ["G18", "Z10", "Z-10", "K-10", 0],
  ["G19", "Y10", "Y-10", "J-10", 2],
];
it.for(ARCS.flatMap((arc) => ["", "E1"].map((extrusion) => [...arc, extrusion])))(
  "turns the right way in %s, from %s to %s with %s, bulging along axis %d %s",
  async ([plane, start, end, center, axis, extrusion]) => {
    for (const words of [center, "R10"]) {
      const spanOf = async (code) => {
        const { min, max } = (await open(`${plane} / G0 ${start} / ${code} ${end} ${words} ${extrusion}`)).facts;
        return [Math.round(min[axis]) + 0, Math.round(max[axis]) + 0];
      };
      expect([await spanOf("G3"), await spanOf("G2")]).toEqual([
        [0, 10],
        [-10, 0],
      ]);
    }
  },
);

it.for([
  ["G18 G0 Z10 / G3 X10 Z0 R10", 0],
  ["G19 G0 Y10 / G3 Z10 Y0 R10", 0],
  ["G18 G0 X10 / G2 X0 Z10 R10", 0],
  ["G20 G0 X0.3937008 / G3 X0 Y0.3937008 R0.3937008 / X-0.3937008 Y0 J-0.3937008", 0],
  ["G0 X13 / G90.1 G3 X3 Y10 I3 J0", 3],
  ["G0 X13 / G3 X3 Y10 I3 J0", 3],
])("keeps %s on its circle about x = %d", async ([text, centerX]) => {
  const points = pointsOf((await open(text)).mesh);
  expect(points.length).toBeGreaterThan(20);
  for (const [x, y, z] of points) expect(Math.hypot(x - centerX, y, z)).toBeCloseTo(10, 2);
});

it("gives a helix the turns that P asks for", async () => {
  const points = pointsOf((await open("G0 X10 / G2 Z-3 I-10 P3")).mesh);
  for (const [x, , z] of points) expect(x).toBeCloseTo(10 * Math.cos(2 * Math.PI * z), 0);
});

it("draws a quadratic spline", async () => {
  expect((await open("G5.1 X10 Y0 I5 J10")).facts.max).toEqual([10, 5, 0]);
});

it.for([
  ["G33 Z-5 K1 / G33 Z-9 K1", "G33; such lines are left out (2 in all)"],
  ["G68 R45", "G68"],
  ["M98 P100", "M98, which calls a subprogram"],
  ["o100 call [1]", '"o100 call [1]"'],
  ["G1 X2 W9", "a move on the axes U, V or W"],
  ["G2 X9 Y9 I1", "an arc with no centre"],
  ["G76 Z-9 P1", "G76 without R"],
])("warns once of %s", async ([text, cause]) => {
  const { warnings, facts } = await open(`G1 X1 / ${text}`);
  expect([warnings, facts.lines]).toEqual([[expect.stringContaining(`:2: rastty does not understand ${cause}`)], 1]);
});

it.for([
  ["G1 X1 / X2 B90", 1, ":2: this cut turns B, and G-code does not say where a rotary axis lies"],
  ["G1 X1 / G0 A90 / G1 X2", 2, "cuts at several angles of A are drawn as if at one"],
  ["G0 A90 / G1 X1 A90 / G0 A450 / G91 G1 X1 A0", 2, undefined],
])("warns of a rotary axis only if it turns: %s", async ([text, lines, cause]) => {
  const { warnings, facts } = await open(text);
  expect([warnings, facts.lines]).toEqual([cause ? [expect.stringContaining(cause)] : [], lines]);
});

it("says that work offsets which only the machine knows are drawn as one", async () => {
  expect((await open("G54 G1 X1 / G55 G1 X2")).warnings).toEqual([expect.stringContaining("share one origin")]);
});

it("is listed in a folder, without other files of the same extensions", async () => {
  const files = {
    "a.nc": "N1G90G0X1\nG1Y1",
    "b.ngc": "g1 x1",
    "c.tap": "G81 R1 Z-1",
    "d.nc": "CDF\x01",
    "e.tap": "ok 1",
  };
  expect((await listInputs([scratchFolder(files)])).map(({ name }) => name)).toEqual(["a.nc", "b.ngc", "c.tap"]);
});
