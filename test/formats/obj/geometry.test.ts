import { describe, expect, it } from "vitest";
import { atCorners, outlineEdges, read } from "../reading.js";
import { BOX, boxObj, lines, TRIANGLES } from "../samples.js";

const readObj = (...rows) => read({ "a.obj": lines(...rows) });
const THREE = ["v 0 0 0", "v 1 0 0", "v 0 1 0"];

describe.for([
  ["quadrilaterals", boxObj()],
  ["triangles", boxObj(TRIANGLES)],
])("a box of %s", ([, clean]) => {
  it.for([
    ["nothing odd", (text) => text],
    ["a byte order mark", (text) => `\ufeff${text}`],
    ["a byte order mark before a comment", (text) => `\ufeff#made by me\n${text}`],
    ["CR LF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR alone", (text) => text.replaceAll("\n", "\r")],
    ["no last line end", (text) => text.trim()],
    ["tabs and indents", (text) => text.replaceAll(" ", " \t").replaceAll("\n", " \n\n  ")],
    ["comments after data", (text) => text.replaceAll("\n", " # C:\\models\\\n")],
    ["continued lines", (text) => text.replace(/ (\d)\n/g, " \\\n  $1\n")],
    ["decimal commas", (text) => text.replace(/^v.*/gm, (line) => line.replace(/\d/g, "$&,0"))],
    ["weights", (text) => text.replace(/^v.*/gm, "$& 1.0")],
    ["empty parts of corners", (text) => text.replace(/^f.*/gm, (line) => line.replace(/\d/g, "$&//"))],
  ])("reads with %s", async ([, change]) => {
    const { facts, warnings } = await read({ "a.obj": change(clean) });
    expect(facts).toMatchObject(BOX);
    expect(warnings).toEqual([]);
  });

  it("reads with its faces before its vertices", async () => {
    const at = clean.indexOf("f");
    expect((await read({ "a.obj": clean.slice(at) + clean.slice(0, at) })).facts).toMatchObject(BOX);
  });
});

it("counts negative indices back from the vertices read so far", async () => {
  const { mesh } = await readObj(THREE, "f -3 -2 -1", THREE, "f -3 2 -1");
  expect([...mesh.indices]).toEqual([0, 1, 2, 3, 1, 5]);
});

it("gives each corner its own texture coordinate and normal, with v downwards", async () => {
  const data = ["vt 0 0", "vt 1 0.25 0", "vt 0.5", "vn 0 0 1", "vn nan nan nan"];
  const { mesh } = await readObj(THREE, data, "f 1 2 3", "f 1/3 2/2 3/1", "f 1//1 2//1 3//2", "f 1/-1/-2 2/1/1 3/2/1");
  expect(mesh.vertexCount).toBe(3);
  expect(atCorners(mesh, "uvs").join(" ")).toBe("0,0 0,0 0,0 0.5,1 1,0.75 0,1 0,0 0,0 0,0 0.5,1 0,1 1,0.75");
  expect(atCorners(mesh, "normals").map(([, , z]) => z)).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 1]);
});

it("leaves the notch of a concave face empty, and keeps its attributes with their corners", async () => {
  const outline = [
    [0, 0],
    [5, 0],
    [5, 4],
    [4, 4],
    [4, 1],
    [1, 1],
    [1, 4],
    [0, 4],
  ];
  const { facts, mesh } = await readObj(
    outline.flatMap(([x, y]) => [`v ${x} ${y} 0`, `vt ${x} ${1 - y}`]),
    `f ${outline.map((_, at) => `${at + 1}/${at + 1}`).join(" ")}`,
  );
  expect(facts).toMatchObject({ triangles: 6, area: 11 });
  expect(outlineEdges(mesh)).toBe(8);
  expect(atCorners(mesh, "uvs")).toEqual(Array.from(mesh.indices, (vertex) => outline[vertex]));
});

it("reads lines and points beside faces", async () => {
  const { scene } = await readObj(THREE, "vt 0 0", "f 1 2 3", "l 1/1 2/1 -1/1", "p 2 3");
  const parts = scene.objects.map(({ mesh }) => `${mesh.primitive} ${mesh.indices}`);
  expect(parts).toEqual(["triangles 0,1,2", "lines 0,1,1,2", "points 1,2"]);
});

it("shows bare vertices as points, and says so if faces seem to be missing", async () => {
  expect(await readObj(THREE)).toMatchObject({ facts: { points: 3 }, warnings: [] });
  expect((await read({ "a.obj": "v 0 0 0\nv 1 0 0.1" })).warnings).toEqual([expect.stringContaining("cut short")]);
});

it.for([["1 0.2 0"], ["255 51 0"]])("reads the vertex colour %s", async ([color]) => {
  const { mesh } = await readObj(`v 0 0 0 ${color}`, THREE, "f 1 3 4");
  expect(atCorners(mesh, "colors").slice(0, 2)).toEqual([
    [255, 51, 0, 255],
    [255, 255, 255, 255],
  ]);
});

it("gives each smoothing group a bit of its own", async () => {
  const face = "f 1 2 3";
  const { mesh } = await readObj(THREE, face, "s 7", face, "s 39", face, "s off", face, "s 7", face);
  const [before, seven, other, off, again] = mesh.attributes.smoothingGroups;
  expect([before, off, seven & other, again]).toEqual([0, 0, 0, seven]);
  expect(seven * other).toBeGreaterThan(0);
});

it("counts the objects, or else the groups, that have faces", async () => {
  const face = "f 1 2 3";
  expect((await readObj("g default", THREE, "g a", face, "g b", face, "g a", face)).facts.objects).toBe(2);
  expect((await readObj("o one", THREE, "g a", face, "g b", face)).facts.objects).toBe(1);
});

it("keeps the shape of a small model at survey coordinates", async () => {
  const { facts } = await readObj(
    "v 512340.11 5403210.02 0",
    "v 512340.31 5403210.02 0",
    "v 512340.11 5403210.12 0",
    "f 1 2 3",
  );
  expect(facts).toMatchObject({ min: [512340.11, 5403210.02, 0], area: 0.01 });
});

it("suspects a cut among the faces if it leaves many vertices unused", async () => {
  const text = `${"v 0 0 0\n".repeat(200)}f 1 2 3`;
  const warning = "a.obj: it may be cut short, since it ends within a line and no face uses 197 of its vertices";
  expect((await read({ "a.obj": text })).warnings).toEqual([warning]);
  expect((await readObj(text)).warnings).toEqual([]);
});

it("warns once of statements that it does not draw", async () => {
  const { warnings } = await readObj(THREE, "f 1 2 3", "curv 0 1 1 2", "surf 0 1", "shine 1", "glow 2", "lod 5");
  expect(warnings).toEqual([
    "a.obj:5: free-form curves and surfaces are not drawn",
    'a.obj:7: skipped the unknown statement "shine"',
  ]);
});

describe("in a file of several steps", () => {
  const faces = Array.from({ length: 200_000 }, (_, at) => [at % 3, (at + 1) % 3, (at + 2) % 3]);
  const rows = faces.map((face) => `f ${face.map((vertex) => vertex + 1).join(" ")}`);

  it.for(["\n", "\r\n"])("reads every face once, with lines that end in %j", async (newline) => {
    const { mesh } = await read({ "a.obj": [...THREE, ...rows.with(150_000, "f 1 2 3 2")].join(newline) });
    expect(mesh.indices.join()).toBe(faces.toSpliced(150_001, 0, [0, 2, 1]).join());
  });

  it.for(["f 1 2 4", "f 1 2 0", "f 1 2", "f 1 2 3x", "f 1 2 4294967297"])("finds the fault in %j", async (row) => {
    await expect(readObj(THREE, rows.with(150_000, row))).rejects.toThrow("a.obj:150004: ");
  });
});

it.for(
  [
    ["f 1 2 90", "a.obj:4: face uses vertex 90, but the file has 3"],
    ["f 1 2 4\nf 1 2 5\nf 1 2 9\nv 1 1 1", "a.obj:5: face uses vertex 5, but the file has 4"],
    ["f 0 1 2", "a.obj:4: face uses vertex 0, but indices start at 1"],
    ["l 1 -4", "a.obj:4: line uses vertex -4, but only 3 come before it"],
    ["f 1/2 2/2 3/2", "a.obj:4: face uses texture coordinate 2, but the file has 0"],
    ["f 1//1 2//1 3//1", "a.obj:4: face uses normal 1, but the file has 0"],
    ["f 1 2", "a.obj:4: face needs 3 corners, but has 2"],
    ["f", "a.obj:4: face needs 3 corners, but has 0"],
    ["vn 0 0 1\nf 1//1 2//1 3/", "a.obj:5: cut short within the last corner"],
    ["f 1 2 3.5", 'a.obj:4: "3.5" is not an index'],
    ["v 1 2", "a.obj:4: vertex needs 3 numbers, but has 2"],
    ["v 1 x 3", 'a.obj:4: "x" is not a number'],
    ["v 1 nan 3", "a.obj:4: vertex has a coordinate that is not a finite number"],
    ["v 1 1e999 3", "a.obj:4: vertex has a coordinate that is not a finite number"],
    ["v 1 1e39 3", "a.obj:4: vertex has a coordinate that is over the limit of 1e30"],
    ["f 1 2 3\n\0\0\0\0", "a.obj:5: found binary data where text should be"],
    [`f${" 1".repeat(100_001)}`, "a.obj:4: more than the limit of 100,000 corners in one face"],
  ].map(([text, message]) => ({ text, message })),
)("refuses with $message", async ({ text, message }) => {
  await expect(read({ "a.obj": lines(THREE) + text })).rejects.toThrow(message);
});

it("refuses prose", async () => {
  await expect(readObj("Dear diary,", "nothing today.")).rejects.toThrow("a.obj: not an OBJ model: it has no vertices");
});
