import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { unpackMeat } from "../../../src/formats/gcode/meatpack.js";
import { partsOf } from "../../../src/scene/parts.js";
import { itWith } from "../../support/programs.js";
import { run } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";
import { read } from "../reading.js";
import { BOX, textStl } from "../samples.js";
import { linesIn, open, pointsOf } from "./lines.js";
import { binaryGcode, SLICED } from "./samples.js";

const linesOf = async (text) => linesIn((await open(text)).mesh);

it.for([
  ["travel", "G1 X1 E1 / G0 X5 / G1 X6 E2", "0,0,0>1,0,0 5,0,0>6,0,0"],
  [
    "a retraction, a wipe and priming",
    "G1 X1 E5 / G1 E4 / G1 X2 E3 / G1 X3 / G1 Z1 E5 / G1 X4 E6",
    "0,0,0>1,0,0 3,0,1>4,0,1",
  ],
  ["an E that stands still", "G1 X1 E1 / G1 X2 E1", "0,0,0>1,0,0"],
  ["M83, which outlasts G90", "M83 / G90 / G1 X1 E1 / G1 X2 E1 / G1 X3 E-1", "0,0,0>1,0,0 1,0,0>2,0,0"],
  ["M82 after M83", "M83 / G1 X1 E2 / M82 / G1 X2 E1.5 / G1 X3 E2", "0,0,0>1,0,0 2,0,0>3,0,0"],
  ["G91", "G1 X5 / G91 / G1 X1 E1 / G1 Y2 E1 / G90 / G1 X0 E3", "5,0,0>6,0,0 6,0,0>6,2,0 6,2,0>0,2,0"],
  ["G92", "G1 X5 E9 / G92 X0 E0 / G1 X1 E1", "0,0,0>5,0,0 5,0,0>6,0,0"],
  ["G20", "G20 / G1 X1 E1 / G21 / G1 X30 E26", "0,0,0>25.4,0,0 25.4,0,0>30,0,0"],
  ["G28", "G1 X5 Y5 / G28 X / G1 X1 E1", "0,5,0>1,5,0"],
  ["no spaces, where E is no exponent", "G1X1.5Y2E.4 / G1X1E2", "0,0,0>1.5,2,0 1.5,2,0>1,2,0"],
  ["line numbers, checksums, case and comments", "N1 g01 x1 (X7) e1*33 / G1 X2 E2 ; X9", "0,0,0>1,0,0 1,0,0>2,0,0"],
  ["messages and macros", "M117 G1 X9 E9 / PRINT_START X=5 / G29 X4 / G1 X1 E1", "0,0,0>1,0,0"],
  ["several commands on a line", "G21 G91 G1 X1 E1 / G1 X1 E1", "0,0,0>1,0,0 1,0,0>2,0,0"],
  ["moves that repeat the last G code", "G1 X1 E1 / X-2 E2", "0,0,0>1,0,0 1,0,0>-2,0,0"],
  ["G60 and G61", "G1 X1 Y1 / G60 S1 / G1 X9 Y9 E-5 / G61 S1 / G1 X2 E1", "1,1,0>2,1,0"],
  ["G61 on some axes", "G1 X1 Y1 / G60 / G1 X9 Y9 Z9 / G61 X Y2 / G61 S4 / G1 X2 E1", "1,3,9>2,3,9"],
  ["RepRapFirmware's return to a saved position", "G1 X1 / G60 S2 / G1 X9 / G1 R2 X0 / G1 X2 E1", "1,0,0>2,0,0"],
  ["relative E in the settings", "G1 X1 E1 / G1 X2 E1 / ; use_relative_e_distances = 1", "0,0,0>1,0,0 1,0,0>2,0,0"],
  ["an extruder named A", "M104 S200 / G1 X1 A1 / G1 X2 / G92 A0 / G1 X3 A1", "0,0,0>1,0,0 2,0,0>3,0,0"],
])("follows %s", async ([, text, lines]) => {
  expect(await linesOf(text)).toBe(lines);
});

it.for([
  ["G3 X0 Y10 I-10 J0", [0, 0], 0.25],
  ["G2 X0 Y10 I-10", [0, 0], 0.75],
  ["G3 X0 Y10 R10", [0, 0], 0.25],
  ["G2 X0 Y10 R10", [10, 10], 0.25],
  ["G2 X0 Y10 R-10", [0, 0], 0.75],
  ["G3 X-10 R10", [0, 0], 0.5],
  ["G2 I-10", [0, 0], 1],
])("draws %s about %j for %d of a turn", async ([arc, [x, y], turns]) => {
  const points = pointsOf((await open(`G1 X10 / ${arc} E1`)).mesh);
  for (const point of points) expect(Math.hypot(point[0] - x, point[1] - y)).toBeCloseTo(10, 2);
  const length = points.reduce(
    (sum, [u, v], at) => sum + (at % 2 && Math.hypot(u - points[at - 1][0], v - points[at - 1][1])),
    0,
  );
  expect(length / (20 * Math.PI)).toBeCloseTo(turns, 2);
});

it.for([
  [";TYPE:External perimeter", ";TYPE:Perimeter", ";TYPE:Internal infill", ";TYPE:Support material"],
  [";TYPE:Outer wall", ";TYPE:Inner wall", ";TYPE:Sparse infill", ";TYPE:Support"],
  ["; FEATURE: Outer wall", "; FEATURE: Inner wall", "; FEATURE: Sparse infill", "; FEATURE: Support"],
  [";structure:shell-outer", ";structure:shell-inner", ";structure:infill-sparse", ";structure:line-support-sparse"],
  [";TYPE:WALL-OUTER", ";TYPE:WALL-INNER", ";TYPE:FILL", ";TYPE:SUPPORT"],
  ["; feature outer perimeter", "; feature inner perimeter", "; feature infill", "; feature support"],
])("colours and names the features after %s", async (comments) => {
  const { scene, mesh, materials } = await open(
    comments.map((text, at) => `${text} / G1 X${at + 1} E${at + 1}`).join(" / "),
  );
  expect(partsOf(scene).map(({ name }) => name)).toEqual(["outer wall", "inner wall", "infill", "support"]);
  expect(new Set(Array.from(mesh.attributes.materialIndices, (at) => String(materials[at].color))).size).toBe(4);
});

it("sees that a macro has made E relative, and does not take wipes for that", async () => {
  const relative = " / G1 X9 E.8 / G1 Y5 E.6 / G1 X0 E.8 / G1 Y0 E.6".repeat(5);
  expect((await open(`PRINT_START${relative}`)).facts.lines).toBe(20);
  const wiped = " / G92 E0 / G1 X9 E5 / G1 X8 E4 / G1 X0 / G1 E5 / G1 X1 E6".repeat(9);
  expect((await open(`PRINT_START${wiped}`)).facts.lines).toBe(18);
});

it("draws G5, and goes on smoothly where I and J are left out", async () => {
  const { facts, mesh } = await open("M83 / G5 I0 J10 P0 Q10 X10 Y0 E1 / G5 P0 Q-10 X20 E1");
  expect(facts).toMatchObject({ min: [0, -7.5, 0], max: [20, 7.5, 0] });
  expect(pointsOf(mesh).at(-1)).toEqual([20, 0, 0]);
});

it("warns once of moves that it does not know, and goes on from where they end", async () => {
  const { mesh, warnings } = await open("G29 X9 / G80 / G1 X1 E1 / G6 X5 E2 / G7 Y5 E3 / G1 X6 E4");
  expect(linesIn(mesh)).toBe("0,0,0>1,0,0 5,5,0>6,5,0");
  expect(warnings).toEqual(["a.gcode:4: rastty does not understand G6; such lines are left out (2 in all)"]);
  expect((await open(SLICED.replace("G90", "G161 X Y F3300 / G380 S2 Z30"))).warnings).toEqual([]);
  expect((await open(SLICED.replace("G2 X", "G200 X"))).warnings).toEqual([expect.stringContaining("G200")]);
});

it("reads FlashPrint's text from where its header says", async () => {
  const header = Buffer.alloc(300);
  header.write("xgcode 1.0\n");
  for (const at of [20, 24]) header.writeUInt32LE(header.length, at);
  const { mesh } = await read({ stdin: Buffer.concat([header, Buffer.from(SLICED)]) });
  expect(linesIn(mesh)).toBe(await linesOf(SLICED));
  await expect(read({ "a.gx": header.subarray(0, 99) })).rejects.toThrow("a.gx: cut short at byte 99");
});

it("tells tools apart", async () => {
  const { mesh, materials } = await open("M83 / G1 X1 E1 / T1 / M104 T0 S0 / G1 X2 E1 / T1000 / G1 X3 E1");
  expect(Array.from(mesh.attributes.materialIndices, (at) => materials[at].name)).toEqual([
    "tool 0",
    "tool 1",
    "tool 1",
  ]);
  expect([...mesh.attributes.properties.get("tool")]).toEqual([0, 0, 1, 1, 1]);
});

it("shades walls by the way that they face, whichever way they were printed", async () => {
  const { mesh } = await open("M83 / G1 X9 E1 / G1 Y9 E1 / G1 X0 E1 / G1 Y0 E1");
  const [front, right, back, left] = [0, 2, 4, 6].map(
    (corner) => mesh.attributes.colors.values[4 * mesh.indices[corner]],
  );
  expect([back, left]).toEqual([front, right]);
  expect(front - right).toBeGreaterThan(50);
});

it.for([
  ["by its comments", SLICED],
  ["with no comments", SLICED.replace(/;.*/g, "")],
])("finds the layers and leaves out the purge line, %s", async ([, text]) => {
  const { scene, facts } = await open(text);
  expect(scene.layers).toEqual([0.2, 0.4, 0.6]);
  expect(facts).toMatchObject({ min: [50, 50, 0.2], max: [60, 60, 0.6], up: "z", unit: "mm", format: "G-code" });
});

it("keeps a first object that lies apart, since it is no narrow strip", async () => {
  const square = (x) => `G1 X${x} Y0 / G1 X${x + 9} E1 / G1 Y9 E1 / G1 X${x} E1 / G1 Y0 E1`;
  expect((await open(`M83 / ${[0, 20, 40, 60].map(square).join(" / ")}`)).facts.min).toEqual([0, 0, 0]);
});

it("keeps all of a print whose only comment comes late", async () => {
  const moves = Array.from({ length: 1200 }, (_, at) => `G1 X${(at + 1) % 2} Y${at / 100} E1`);
  expect((await open(`M83 / ${moves.join(" / ")} / ;TYPE:Ironing / G1 X5 E1`)).facts.lines).toBe(1201);
});

it("cuts a spiral with no comments into layers", async () => {
  const moves = Array.from(
    { length: 1000 },
    (_, at) => `G1 X${Math.cos(at).toFixed(2)} Y${Math.sin(at).toFixed(2)} Z${(at + 1) / 500} E1`,
  );
  const { layers } = (await open(`M83 / ${moves.join(" / ")}`)).scene;
  expect([layers.length, layers.at(-1)]).toEqual([11, 2]);
});

it("warns of a placeholder that a slicer left, and refuses what prints nothing or stops halfway", async () => {
  expect((await open("G1 X1 E1 / G1 X0 Y{depth}")).warnings).toEqual([
    expect.stringMatching(/^a.gcode:2: "Y\{depth\}" is not/),
  ]);
  await expect(open("G0 X1 / G0 Z-1 F100")).rejects.toThrow("a.gcode: the G-code has no moves that print or cut");
  await expect(open(SLICED.replace(/ E[.\d]+/g, ""))).rejects.toThrow("a.gcode: the G-code has no extruding moves");
  await expect(open(SLICED.slice(0, -40))).rejects.toThrow(/^a.gcode:\d+: cut short/);
});

describe("binary G-code", () => {
  it("gives the time and the filament that its metadata states", async () => {
    const totals = [
      "filament used [mm]=986.61, 13.39",
      "filament used [g]=2.94",
      "estimated printing time (normal mode)=1h 32m 6s",
      "estimated first layer printing time (normal mode)=1m 8s\n",
    ].join("\n");
    const { facts } = await read({ "a.bgcode": binaryGcode(SLICED, { totals }) });
    expect(facts).toMatchObject({ seconds: 5526, filament: 1000 });
  });

  it.for(
    [0, 1, 2, 3].flatMap((compression) =>
      [0, 2].map((encoding) => ({ compression, encoding, checksum: encoding / 2 })),
    ),
  )("gives what the text does, with %j", async (options) => {
    const [binary, text] = [await read({ stdin: binaryGcode(SLICED, options) }), await open(SLICED)];
    expect([pointsOf(binary.mesh), binary.materials]).toEqual([pointsOf(text.mesh), text.materials]);
  });

  it("unpacks MeatPack's whole bytes in either half, or both", () => {
    const bytes = [255, 255, 251, 0x1d, 0xfb, 0x59, 0x9f, 0x5a, 0xff, 0x41, 0x42, 0xcc];
    expect(Buffer.from(unpackMeat(Uint8Array.from(bytes))).toString()).toBe("G1 YZ9AB\n");
  });

  it("refuses a block that claims gigabytes, and one with the wrong checksum", async () => {
    const bytes = binaryGcode(SLICED, { checksum: 0 });
    bytes.writeUInt32LE(2e9, bytes.indexOf("picture") + 11);
    await expect(read({ "a.bgcode": bytes })).rejects.toThrow("a.bgcode: unpacks to more than the limit");
    const changed = binaryGcode(SLICED);
    changed[changed.length - 9] ^= 1;
    await expect(read({ "a.bgcode": changed })).rejects.toThrow("its checksum is wrong");
  });
});

itWith("prusa-slicer")("gives a box that PrusaSlicer has sliced its size", async () => {
  const cwd = scratchFolder({ "a.stl": textStl() });
  const settings = "--scale 5 --skirts 0 --layer-height 0.25 --first-layer-height 0.25 --datadir settings";
  await run("prusa-slicer", ["-g", "a.stl", "-o", "a.gcode", ...settings.split(" ")], { cwd });
  const { facts, scene, warnings } = await read({ "a.gcode": readFileSync(join(cwd, "a.gcode")) });
  const [width, depth, height] = BOX.max.map((value, axis) => 5 * (value - BOX.min[axis]));
  // The outer wall's path runs half of its width inside the surface.
  for (const inset of [width - facts.size[0], depth - facts.size[1]]) expect(inset).toBeCloseTo(0.45, 1);
  expect([facts.max[2], scene.layers.length, warnings]).toEqual([height, 4 * height, []]);
});

itWith("prusa-slicer", "openscad")("counts layers of support as PrusaSlicer does", async () => {
  const cwd = scratchFolder({ "a.scad": "cube([4, 4, 5]); translate([-6, -6, 5]) cube([16, 16, 1.5]);" });
  await run("openscad", ["-o", "a.stl", "a.scad"], { cwd });
  const settings = "--support-material --raft-layers 2 --layer-height 0.15";
  await run("prusa-slicer", ["-g", "a.stl", "-o", "a.gcode", "--datadir", "settings", ...settings.split(" ")], {
    cwd,
  });
  const text = readFileSync(join(cwd, "a.gcode"), "utf8");
  const heights = Array.from(text.matchAll(/^;Z:(.*)/gm), ([, height]) => Number(height));
  expect(heights.some((height, at) => height - heights[at - 1] < 0.01)).toBe(true);
  for (const variant of [text, text.replace(/;.*/g, "")]) {
    expect((await open(variant)).scene.layers).toEqual(heights.map((height) => expect.closeTo(height, 2.9)));
  }
});
