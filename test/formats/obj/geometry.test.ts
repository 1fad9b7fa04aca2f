import { describe, expect, it } from "vitest";
import { atCorners, outlineEdges, partList, read } from "../reading.js";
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

it("suspects a cut at the end of a line if the opening comment states more", async () => {
  const warningsWith = async (faces) =>
    (await readObj("# Vertices: 3", `# Faces: ${faces}`, THREE, "f 1 2 3")).warnings;
  expect(await warningsWith(1)).toEqual([]);
  expect(await warningsWith(2)).toEqual(["a.obj: it may be cut short, since its opening comment states 2 faces"]);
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

  it.for(["f 1 2 4", "f 1 2 0", "f 1 2 3x", "f 1 2 4294967297"])("finds the fault in %j", async (row) => {
    await expect(readObj(THREE, rows.with(150_000, row))).rejects.toThrow("a.obj:150004: ");
  });
});

it.for(
  [
    ["f 1 2 90", "a.obj:4: face uses vertex 90, but the file has 3"],
    ["f 1 2 4\nf 1 2 5\nf 1 2 9\nv 1 1 1", "a.obj:5: face uses vertex 5, but the file has 4"],
    ["f 0 1 2", "a.obj:4: face uses vertex 0, but indices start at 1"],
    ["l 1 -4", "a.obj:4: line uses vertex -4, but only 3 come before it"],
    ["f 1 2 3\nf 1 2", "a.obj:5: cut short: face needs 3 corners, but has 2"],
    ["f 1 2 3\nf 1 2\0\0\0", "a.obj:5: cut short: face needs 3 corners, but has 2"],
    ["f 1 2 3\nvn 0 0", "a.obj:5: cut short: normal needs 3 numbers, but has 2"],
    ["f 1 2\n", "a.obj:4: face needs 3 corners, but has 2, and nothing is left to draw"],
    [
      "v 1 nan 3\nf 1 2 4\n",
      "a.obj:4: vertex has a coordinate that is not a finite number, and nothing is left to draw",
    ],
    ["vn 0 0 1\nf 1//1 2//1 3/", "a.obj:5: cut short within the last corner"],
    ["f 1 2 3.5", 'a.obj:4: "3.5" is not an index'],
    ["v 1 2", "a.obj:4: vertex needs 3 numbers, but has 2"],
    ["v 1 x 3", 'a.obj:4: "x" is not a number'],
    ["v 1 1e39 3", "a.obj:4: vertex has a coordinate that is over the limit of 1e30"],
    [`f 1 2 3\n${"\0".repeat(4096)}\nf 1 2 3`, "a.obj:5: found binary data where text should be"],
    ["f 1 2\0\0 3\nf 1 2 3", "a.obj:4: found binary data where text should be"],
    [`f${" 1".repeat(100_001)}`, "a.obj:4: more than the limit of 100,000 corners in one face"],
  ].map(([text, message]) => ({ text, message })),
)("refuses with $message", async ({ text, message }) => {
  await expect(read({ "a.obj": lines(THREE) + text })).rejects.toThrow(message);
});

it.for(["\n\0\n", "\r\n\0\0 \r\n", "\0\n", " \0\r\n", "\n\0"])(
  "passes over the NULs in line ends like %j",
  async (end) => {
    const { facts, warnings } = await read({ "a.obj": [...THREE, "g one", "f 1 2 3", "f 3 2 1", ""].join(end) });
    expect([facts.triangles, facts.vertices, facts.parts[0].name, warnings]).toEqual([2, 3, "one", []]);
  },
);

it("refuses prose", async () => {
  await expect(readObj("Dear diary,", "nothing today.")).rejects.toThrow("a.obj: not an OBJ model: it has no vertices");
});

const BOX_ROWS = boxObj().trim().split("\n");
const withCorners = (form) => BOX_ROWS.map((row) => (row[0] === "f" ? row.replace(/\d/g, form) : row));

it.for(
  [
    [["f 1 2", BOX_ROWS, "f 3", "f"], "a.obj:1: face needs 3 corners, but has 2; such faces are left out (3 in all)"],
    [[BOX_ROWS, "l 1"], "a.obj:15: line needs 2 vertices, but has 1; such lines are left out"],
    [
      [BOX_ROWS, "v nan 0 0"],
      "a.obj:15: vertex has a coordinate that is not a finite number; such vertices are left out",
    ],
    [
      [BOX_ROWS, "v 0 -1.#INF 0", "v 9 9 9", "f 1 2 10 9", "l 1 9", "p 9"],
      "a.obj:15: vertex has a coordinate that is not",
    ],
    [[BOX_ROWS, "v 1e999 0 0", "f 9 1 2 3 4"], "a.obj:15: vertex has a coordinate that is not"],
    [
      [withCorners("$&/$&/$&")],
      "a.obj:9: face uses texture coordinate 1, but the file has 0; such indices are left out",
    ],
    [[withCorners("$&//1")], "a.obj:9: face uses normal 1, but the file has 0; such indices are left out"],
    [[withCorners("$&/-1")], "a.obj:9: face uses texture coordinate -1, but only 0 come before it; such indices"],
    [[withCorners("$&/4294967295/None")], 'a.obj:9: "1/4294967295/None" is not an index; such indices are left out'],
    [["vn 0 0", "vt", "vn None 0 0", BOX_ROWS], "a.obj:1: normal needs 3 numbers, but has 2; such values are left out"],
    [[BOX_ROWS.with(0, "v 0 0 0 red")], 'a.obj:1: "red" is not a number; such values are left out'],
  ].map(([rows, warning]) => ({ rows, warning })),
)("shows the box, with one warning: $warning", async ({ rows, warning }) => {
  const { facts, warnings, scene } = await readObj(...rows);
  expect(facts).toMatchObject({ ...BOX, lines: 0, points: 0 });
  expect([warnings, scene.objects.length]).toEqual([[expect.stringContaining(warning)], 1]);
});

it("keeps the texture coordinates and normals that exist where others do not", async () => {
  const data = ["vt 1 1", "vn", "vn 0 0 1"];
  const { mesh } = await readObj(THREE, data, "f 1/1/2 2/7/2 3/1/3", "f 1/1/1 2/-5/2 3/1/2");
  expect(atCorners(mesh, "uvs").map(([u]) => u)).toEqual([1, 0, 1, 1, 0, 1]);
  expect(atCorners(mesh, "normals").map(([, , z]) => z)).toEqual([1, 1, 0, 0, 1, 1]);
});

it("leaves out a cloud's points that are not finite", async () => {
  const { facts, warnings } = await readObj(THREE, "v nan nan nan");
  expect([facts.points, facts.max, warnings.length]).toEqual([3, [1, 1, 0], 1]);
});

describe("ZBrush's paint", () => {
  const colorsOf = async (...rows) => atCorners((await readObj(...rows)).mesh, "colors").map((color) => color.join());

  it("colours the vertices in order, whatever their masks", async () => {
    expect(await colorsOf(THREE, "# a note", "#MRGB 00FF800080000102", "#MRGB ff0a0b0c", "f 1 2 3")).toEqual([
      "255,128,0,255",
      "0,1,2,255",
      "10,11,12,255",
    ]);
  });

  it("goes to the vertices just before it, where an earlier object has none", async () => {
    const colors = await colorsOf(THREE, "f 1 2 3", THREE, `#MRGB ${"ffff0000".repeat(3)}`, "f 4 5 6");
    expect([colors[2], colors[3]]).toEqual(["255,255,255,255", "255,0,0,255"]);
  });

  it("is passed over where it is all white", async () => {
    expect((await readObj(THREE, `#MRGB ${"00ffffff".repeat(3)}`, "f 1 2 3")).mesh.attributes.colors).toBeUndefined();
  });
});

it.for([
  [
    "o lid|f|o tin can|f|f|o lid|f|o empty",
    [
      ["lid", 2],
      ["tin can", 2],
    ],
    2,
  ],
  [
    "g default|g a|f|g b|f",
    [
      ["a", 1],
      ["b", 1],
    ],
    2,
  ],
  [
    "f|o a|f",
    [
      ["", 1],
      ["a", 1],
    ],
    1,
  ],
  [
    "o a|g x|f|g y|f|o b|f",
    [
      ["a", 2],
      ["b", 1],
    ],
    2,
  ],
  [
    "o car|g door|f|g wheel|f",
    [
      ["door", 1],
      ["wheel", 1],
    ],
    1,
  ],
  ["o tür|g all|f|f|l 1 2", [["tür", 2]], 1],
  ["g only|f", [["only", 1]], 1],
])("keeps the parts of %s", async ([text, parts, objects]) => {
  const { scene, facts, mesh } = await readObj(
    THREE,
    text.split("|").map((row) => (row === "f" ? "f 1 2 3" : row)),
  );
  expect([partList(scene), facts.objects]).toEqual([parts, objects]);
  expect(mesh.attributes.parts !== undefined, "an index for each triangle").toBe(parts.length > 1);
});

it("keeps each face in its part where another is left out", async () => {
  const { scene } = await readObj(THREE, "v nan 0 0", "o a", "f 1 2 4", "f 1 2 3", "o b", "f 1 2 3", "f 3 2 1");
  expect(partList(scene)).toEqual([
    ["a", 1],
    ["b", 2],
  ]);
});
