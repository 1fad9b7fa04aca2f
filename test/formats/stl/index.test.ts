import { expect, it } from "vitest";
import { atCorners, read } from "../reading.js";
import { BOX, binaryStl, QUADS, TRIANGLES, textStl } from "../samples.js";

const readStl = (content) => read({ "a.stl": content });

it.for(
  [
    ["binary", binaryStl()],
    ['binary, with a header that starts with "solid"', binaryStl({ header: "solid box\nfacet normal" })],
    ["binary, with padding", Buffer.concat([binaryStl({ header: "solid" }), Buffer.alloc(100)])],
    ["binary, with no count", binaryStl({ count: 0 })],
    ["binary, with spaces for colours", binaryStl({ words: Array(12).fill(0x2020) })],
    ["binary, with all colour bits set", binaryStl({ words: Array(12).fill(0xffff) })],
    ["text", textStl()],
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
    [binaryStl({ count: 5 }), "a.stl: the header states 5 triangles, but the file's 684 bytes hold 12"],
    [binaryStl().fill(255, 146, 150), "a.stl: byte 146: triangle 2 has a coordinate that is not a finite number"],
    [textStl().replace("endsolid box\n", ""), 'a.stl:85: cut short: the file ends with no "endsolid"'],
    [textStl([[0, 1]]), "a.stl:7: facet needs 3 vertices, but has 2"],
    [textStl().replace("vertex 0 0 0", "vertex 0 0"), "a.stl:4: vertex needs 3 numbers, but has 2"],
    [
      textStl().replace("vertex 0 0 0", "vertex 0 inf 0"),
      "a.stl:4: vertex has a coordinate that is not a finite number",
    ],
    [textStl([]), "a.stl: the file has no geometry"],
    ["Dear diary", 'a.stl:1: "Dear" is not a word of STL'],
  ].map(([content, message]) => ({ content, message })),
)("refuses with $message", async ({ content, message }) => {
  await expect(readStl(content)).rejects.toThrow(message);
});
