import { expect, it } from "vitest";
import { atCorners, partList, read } from "../reading.js";
import { BOX, binaryStl, pack, QUADS, TRIANGLES, textStl, utf16 } from "../samples.js";

const readStl = (content) => read({ "a.stl": content });

it.for(
  [
    ["binary", binaryStl()],
    ['binary, with a header that starts with "solid"', binaryStl({ header: "solid box\nfacet normal" })],
    ["binary, with padding", Buffer.concat([binaryStl({ header: "solid" }), Buffer.alloc(100)])],
    ["binary, with no count", binaryStl({ count: 0 })],
    ["binary, with spaces for colours", binaryStl({ words: Array(12).fill(0x2020) })],
    ["binary, with all colour bits set", binaryStl({ words: Array(12).fill(0xffff) })],
    [
      "binary, with a header in UTF-16",
      Buffer.concat([binaryStl({ header: utf16("box").toString("latin1") }), Buffer.alloc(7)]),
    ],
    ["text", textStl()],
    ["text on one line", textStl().replaceAll("\n", " ")],
    [
      "text on one line, with no name and split keywords",
      textStl().replaceAll(" box", "").replaceAll("\n", " ").replaceAll("end", "end "),
    ],
    ["text with a name that is padded with NULs", textStl().replace("box", "box".padEnd(74, "\0"))],
    ["text with keywords in its name", textStl().replaceAll("box", "a solid facet #1")],
    [
      "text with normals that are damaged or missing",
      textStl().replace("normal 0 0 0", "").replaceAll("normal 0 0 0", "normal None ?"),
    ],
    ["text in capitals, with a byte order mark and CR LF", `\ufeff${textStl().toUpperCase().replaceAll("\n", "\r\n")}`],
    ["text with a facet on each line", textStl().replace(/\n(?= |endfacet)/g, " ")],
    ["text with normals that are not numbers", textStl().replaceAll("normal 0 0 0", "normal nan -1.#IND00 0")],
    ["text with split keywords", textStl().replaceAll("end", "end ")],
    ["text with quadrilaterals", textStl(QUADS)],
  ].map(([name, content]) => ({ name, content })),
)("reads a box from $name", async ({ content }) => {
  const { facts, mesh, warnings } = await readStl(content);
  expect(facts).toMatchObject({ ...BOX, up: "z", objects: 1 });
  expect([mesh.attributes.normals, mesh.attributes.colors, warnings]).toEqual([undefined, undefined, []]);
});

it("reads several solids, and does not count an empty one", async () => {
  const { facts } = await readStl(textStl(TRIANGLES.slice(0, 5)) + textStl([]) + textStl(TRIANGLES.slice(5)));
  expect(facts).toMatchObject({ ...BOX, objects: 2 });
});

it("makes one vertex of each place, however many there are", async () => {
  const facet = (x) => `facet\nvertex ${x} 0 0\nvertex ${x + 1} -0 0\nvertex ${x} 1 0\nendfacet\n`;
  const { facts } = await readStl(Array.from({ length: 500 }, (_, x) => facet(x)).join(""));
  expect(facts).toMatchObject({ triangles: 500, vertices: 1001, area: 250 });
});

it("reads colours as VisCAM and as Magics write them", async () => {
  const firstTwo = async (settings) =>
    atCorners((await readStl(binaryStl(settings))).mesh, "colors")
      .slice(2, 4)
      .join(" ");
  expect(await firstTwo({ words: [0x801f] })).toBe("0,0,255,255 200,200,200,255");
  expect(await firstTwo({ header: "COLOR=\x01\x02\x03\xff", words: [0x001f, 0x8000] })).toBe("255,0,0,255 1,2,3,255");
});

it.for(
  [
    [
      binaryStl().subarray(0, 600),
      "a.stl: cut short, or not an STL model: the header states 12 triangles, but the file's 600 bytes hold 10",
    ],
    [binaryStl({ header: "solid box" }).subarray(0, 600), "the header states 12 triangles"],
    [
      binaryStl({ count: 1e9 }).subarray(0, 100),
      "the header states 1000000000 triangles, but the file's 100 bytes hold 0",
    ],
    [textStl().replaceAll("\n", " ").slice(0, -14), 'a.stl:1: cut short: the file ends with no "endsolid"'],
    [binaryStl().fill(255, 84), /^a.stl: byte 96: .* not a finite number, and nothing is left to draw$/],
    [textStl().replace("endsolid box\n", ""), 'a.stl:85: cut short: the file ends with no "endsolid"'],
    [textStl([[0, 1]]), "a.stl:7: facet needs 3 vertices, but has 2, and nothing is left to draw"],
    [textStl().replace("vertex 0 0 0", "vertex 0 0"), "a.stl:4: vertex needs 3 numbers, but has 2"],
    [textStl([]), "a.stl: the file has no geometry"],
    ["Dear diary", 'a.stl:1: "Dear" is not a word of STL'],
  ].map(([content, message]) => ({ content, message })),
)("refuses with $message", async ({ content, message }) => {
  await expect(readStl(content)).rejects.toThrow(message);
});

it("reads colours as MeshLab writes them", async () => {
  const header = "COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f \x7f\x7f\x7f \x7f\x7f\x7f";
  const colors = async (settings) => atCorners((await readStl(binaryStl(settings))).mesh, "colors");
  const varied = Array(12).fill(0x83e0).with(0, 0x801f);
  for (const start of [header, "COLOR=abcd"])
    expect((await colors({ header: start, words: varied })).slice(2, 4).join(" ")).toBe("255,0,0,255 0,255,0,255");
  expect((await colors({ header, words: Array(12).fill(0x801f) }))[0]).toEqual([255, 0, 0, 255]);
  expect((await readStl(binaryStl({ header }))).mesh.attributes.colors).toBeUndefined();
  // From Magics, the same bits ask for the model's colour.
  expect((await colors({ header: "COLOR=\x01\x02\x03\xff", words: Array(12).fill(0x8000) }))[0]).toEqual([
    1, 2, 3, 255,
  ]);
});

const lostFacet = (value) => Buffer.concat([pack("float", [0, 0, 0, 9, 9, 9, value, 0, 0, 1, 1, 1]), Buffer.alloc(2)]);
const withFacet = (...vertices) =>
  textStl().replace("\n", `\nfacet normal 0 0 0\n${vertices.map((vertex) => `vertex ${vertex}\n`).join("")}endfacet\n`);

it.for(
  [
    [
      binaryStl({ count: 10 }),
      "a.stl: the header states 10 triangles, but the file's 684 bytes hold 12, so all of those are read",
    ],
    [
      Buffer.concat([binaryStl({ count: 14 }), lostFacet(Number.NaN), lostFacet(-Infinity)]),
      "a.stl: byte 708: a vertex of triangle 13 has a coordinate that is not a finite number; such vertices are left out (2 in all)",
    ],
    [
      withFacet("9 9 9", "1 0 0", "0 1 0", "inf 0 0"),
      "a.stl:6: vertex has a coordinate that is not a finite number; such vertices are left out",
    ],
    [withFacet("9 9 9", "1 0 0"), "a.stl:5: facet needs 3 vertices, but has 2; such faces are left out"],
  ].map(([content, warning]) => ({ content, warning })),
)("shows the box, with one warning: $warning", async ({ content, warning }) => {
  expect(await readStl(content)).toMatchObject({ facts: BOX, warnings: [warning] });
});

it("keeps each triangle's colour where one before it is left out", async () => {
  const { mesh } = await readStl(binaryStl({ words: [0xfc00, 0x801f] }).fill(255, 96, 100));
  expect(atCorners(mesh, "colors")[0]).toEqual([0, 0, 255, 255]);
});

it.for([
  ["as they are", (text) => text],
  ["on one line", (text) => text.replaceAll("\n", " ")],
  ["with no line end between them", (text) => text.replace("endsolid lid\n", "endsolid lid")],
])("keeps named solids as parts, %s", async ([, change]) => {
  const solid = (name, faces) => textStl(faces).replaceAll("box", name);
  const { scene } = await readStl(change(solid("lid", TRIANGLES.slice(0, 2)) + solid("tin für #1", QUADS.slice(1))));
  expect(partList(scene)).toEqual([
    ["lid", 2],
    ["tin für #1", 10],
  ]);
});

it("names a lone solid with no index for each triangle", async () => {
  const { scene, mesh } = await readStl(textStl().replaceAll("box", "front end solid"));
  expect([partList(scene), mesh.attributes.parts]).toEqual([[["front end solid", 12]], undefined]);
});
