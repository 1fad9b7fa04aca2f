import { expect, it } from "vitest";
import { atCorners, outlineEdges, read } from "../reading.js";
import { BOX, CORNERS, lines, QUADS } from "../samples.js";

const body = (afterVertex = "", afterFace = "") =>
  lines(
    CORNERS.map((corner) => corner.join(" ") + afterVertex),
    QUADS.map((quad) => `4 ${quad.join(" ")}${afterFace}`),
  );

it.for([
  ["plain", `OFF\n8 6 12\n${body()}`],
  ["with the counts glued on", `OFF8 6 0\n${body()}`],
  ["with the counts on the first line", `OFF 8 6\n${body()}`],
  ["with no keyword", `8 6 0\n${body()}`],
  ["with comments and blank lines", `# box\n\nOFF # a\n\n8 6 0\n# b\n${body(" # c\n", "\n# d")}`],
  ["with normals", `NOFF\n8 6 0\n${body(" 0 0 1")}`],
  ["with normals but no N", `OFF\n8 6 0\n${body(" 0.6 0 0.8")}`],
  ["with normals along an axis but no N", `OFF\n8 6 0\n${body(" 0 -1 0")}`],
  ["with a dimension", `nOFF\n3\n8 6 0\n${body()}`],
  ["with weights", `4OFF\n8 6 0\n${body(" 1")}`],
  ["with an index of a colour", `OFF\n8 6 0\n${body("", " 7")}`],
])("reads a box %s", async ([, text]) => {
  const { facts, mesh, warnings } = await read({ "a.off": text });
  expect(facts).toMatchObject({ ...BOX, format: "OFF" });
  expect([outlineEdges(mesh), mesh.attributes.colors, warnings]).toEqual([24, undefined, []]);
});

it.for([
  `COFF\n8 6 0\n${body(" 255 51 0 255")}`,
  `COFF\n8 6 0\n${body(" 1 0.2 0")}`,
  `OFF\n8 6 0\n${body(" 255 51 0 255")}`,
  `NOFF\n8 6 0\n${body(" 0 0 1 1 0.2 0")}`,
  `OFF\n8 6 0\n${body(" 0 0 -1 255 51 0")}`,
  `STCNOFF\n8 6 0\n${body(" 0 0 1 1 0.2 0 1 0.5 0.5")}`,
  `OFF\n8 6 0\n${body("", " 255 51 0")}`,
  `OFF\n8 6 0\n${body("", " 1.0 0.2 0.0 0.75")}`,
])("reads the colours of vertices and faces (%#)", async (text) => {
  expect(atCorners((await read({ stdin: text })).mesh, "colors")).toEqual(Array(36).fill([255, 51, 0, 255]));
});

it("takes a file with no faces for points", async () => {
  expect((await read({ "a.off": "OFF\n2 0 0\n0 0 0\n1 1 1" })).facts.points).toBe(2);
});

it.for([
  ["OFF\n100000000 1 0\n0 0 0", /^a.off:2: cut short/],
  ["OFF\n3 60000000 0\n", /60,000,000 triangles is over the limit/],
  [`OFF\n8 7 0\n${body()}`, /cut short: it has 6 of its 7 faces/],
  [`OFF\n8 7 0\n${body()}3 0 1 8`, /^a.off:17: face 6 uses vertex 8, but the file has 8/],
  ["OFF BINARY\n", /binary OFF/],
])("refuses %#", async ([text, message]) => {
  await expect(read({ "a.off": text })).rejects.toThrow(message);
});

it("takes colours that overshoot 1 a little for fractions", async () => {
  const { mesh } = await read({ "a.off": `COFF\n8 6 0\n${body(" 1.001 0.2 0")}` });
  expect(atCorners(mesh, "colors")[0]).toEqual([255, 51, 0, 255]);
});
