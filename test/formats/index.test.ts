import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { checkHead, isModelFile, readScene } from "../../src/formats/index.js";
import { MODEL_FORMAT_NAMES, Z_UP_FORMAT_NAMES } from "../../src/formats/table.js";
import { itWith } from "../support/programs.js";
import { run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { read } from "./reading.js";
import {
  BOX,
  binaryStl,
  boxChunk,
  boxObj,
  boxPly,
  CORNERS,
  file3ds,
  lines,
  pack,
  png,
  TRIANGLES,
  textStl,
  utf16,
} from "./samples.js";

describe.for([
  { format: "OBJ", content: `# a box\n${boxObj()}` },
  { format: "STL (text)", content: textStl() },
  { format: "STL (text)", content: textStl().replaceAll("\n", " ") },
  { format: "STL (binary)", content: binaryStl() },
  { format: "PLY (binary)", content: boxPly("binary_little_endian") },
  { format: "3DS", content: file3ds([boxChunk("box")]) },
])("$format", ({ format, content }) => {
  it.for(["stdin", "a.obj", "a.STL", "a.ply"])(
    "is known by its content when named %s, gzipped or not",
    async (name) => {
      for (const bytes of [content, gzipSync(content)])
        expect((await read({ [name]: bytes })).facts).toMatchObject({ ...BOX, format });
    },
  );
});

it.for([
  ["a.obj", "", "a.obj: the file is empty"],
  ["notes", "Dear diary", /^notes: not a model in a format that rastty reads \(.*STL.*\)$/],
  ["a.DXF", "\x01", "a.DXF: this is a DXF file, which rastty does not read; convert it with: assimp export"],
  ["stdin", "#VRML V2.0", /a VRML file.*FreeCAD/],
  ["stdin", "ISO-10303-21;HEADER;FILE_SCHEMA(('IFC4'));", /an IFC file/],
  ["a.blend", gzipSync("BLENDER-v279"), /a Blender file/],
  ["a.stl", "version https://git-lfs.github.com/spec/v1", /git lfs pull/],
  ["a.obj", "\n<!DOCTYPE html>", /a web page/],
  ["a.obj", png([0, 0, 0, 0]), /a picture/],
  ["a.obj.gz", gzipSync(boxObj()).subarray(0, 30), /a.obj.gz: the gzip data is damaged near byte 30/],
])("says what is wrong with %s (%#)", async ([name, content, message]) => {
  await expect(read({ [name]: content })).rejects.toThrow(message);
});

it("stops unpacking a gzip bomb long before its end", async () => {
  const member = gzipSync(Buffer.alloc(2 ** 24, " "));
  const bytes = Buffer.concat(Array(600).fill(member));
  const fractions = [];
  const reading = readScene({ name: "a.obj.gz", bytes }, { progress: (fraction) => void fractions.push(fraction) });
  await expect(reading).rejects.toThrow("a.obj.gz: unpacks to more than the limit of 200 times its size");
  expect(fractions.at(-1)).toBeLessThan(0.01);
});

it("reports progress as it goes, and lets the observer cancel", async () => {
  const bytes = gzipSync(boxObj() + "f 1 2 3\n".repeat(500_000));
  const fractions = [];
  const progress = (fraction) => {
    fractions.push(fraction);
    if (fraction > 0.8) throw new Error("cancelled");
  };
  await expect(readScene({ name: "a.obj.gz", bytes }, { progress })).rejects.toThrow(/^cancelled$/);
  expect(fractions.length).toBeGreaterThan(5);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
});

describe.for([
  { name: "a.obj", text: `# würfel\n${boxObj()}` },
  { name: "a.stl", text: textStl() },
  { name: "a.ply", text: boxPly("ascii").toString() },
])("the text of $name", ({ name, text }) => {
  it.for([
    ["as UTF-16 LE", utf16(text)],
    ["as UTF-16 BE, with CR LF", utf16(text.replaceAll("\n", "\r\n"), "BE")],
    ["as UTF-8 with a byte order mark", `\ufeff${text}`],
    ["padded with NULs", text + "\0".repeat(500)],
    ["padded with NULs and a line end", `${text}\0\0\r\n`],
    ["as padded UTF-16", utf16(text + "\0".repeat(500))],
    ["ending in Ctrl+Z", `${text}\x1a`],
  ])("reads %s", async ([, content]) => {
    for (const files of [{ [name]: content }, { stdin: gzipSync(content) }]) {
      expect(await read(files)).toMatchObject({ facts: BOX, warnings: [] });
    }
  });
});

it("reads JSON that is saved as UTF-16, and lists such a scene file in a folder", async () => {
  const scene = utf16(JSON.stringify({ version: 1, objects: [{ model: "würfel.obj" }] }));
  expect((await read({ "a.json": scene, "würfel.obj": boxObj() })).facts.triangles).toBe(12);
  expect(await isModelFile("a.json", async () => scene)).toBe(true);
  expect(await isModelFile("package.json", async () => utf16("{}"))).toBe(false);
});

it("mentions every model and picture of a scene file, but no pattern", async () => {
  const painted = (texture) => ({ shape: "cube", material: { texture } });
  const objects = [{ model: "box.obj" }, painted("lost.png"), painted("checker")];
  const { mentioned } = await read({ "a.json": { version: 1, objects }, "box.obj": boxObj() });
  expect(mentioned).toEqual(["box.obj", "lost.png"]);
});

describe("a file's head", () => {
  const plyHead = (...elements) => {
    const declared = elements.flatMap((element) => [`element ${element}`, "property float x"]);
    return Buffer.from(lines("ply", "format binary_little_endian 1.0", declared, "end_header"));
  };
  const stlHead = (count) => Buffer.concat([Buffer.alloc(80), pack("uint", [count])]);

  it.for([
    ["a.ply", plyHead("vertex 50000001"), 6e8, "a.ply: 50,000,001 points is over the limit of 50,000,000"],
    ["stdin", plyHead("vertex 50000001", "face 0"), undefined, "50,000,001 points is over the limit"],
    ["a.ply", plyHead("vertex 3", "face 50000001"), 7e8, "50,000,001 triangles is over the limit"],
    ["a.stl", stlHead(50_000_001), 84 + 50 * 50_000_001, "50,000,001 triangles is over the limit"],
    ["a.blend", Buffer.from("BLENDER"), 1e9, "this is a Blender file"],
  ])("condemns %s (%#)", async ([name, head, size, message]) => {
    await expect(checkHead(name, head, size)).rejects.toThrow(message);
  });

  it.for([
    ["a.ply", plyHead("vertex 50000000"), 6e8],
    ["a.ply", plyHead("vertex 60000000", "face 20000000"), 1e9],
    ["a.ply", plyHead("vertex 3").subarray(0, -6), 1e9],
    ["stdin", stlHead(1_000_000), undefined],
    ["a.ply.gz", gzipSync(boxPly("ascii")), 1e9],
  ])("lets %s pass (%#)", async ([name, head, size]) => {
    await expect(checkHead(name, head, size)).resolves.toBeUndefined();
  });

  it("is judged before the rest of a gzip file is unpacked", async () => {
    const rest = Array(30).fill(gzipSync(Buffer.alloc(2 ** 21)));
    const bytes = Buffer.concat([gzipSync(plyHead("vertex 50000001")), ...rest]);
    const fractions = [];
    const progress = (fraction) => void fractions.push(fraction);
    await expect(readScene({ name: "a.ply.gz", bytes }, { progress })).rejects.toThrow("points is over the limit");
    expect(fractions.at(-1)).toBeLessThan(0.05);
  });
});

it("names the formats for the help text", () => {
  expect(MODEL_FORMAT_NAMES).toEqual(expect.arrayContaining(["OBJ", "glTF"]));
  expect(MODEL_FORMAT_NAMES).not.toContain("scene");
  expect(Z_UP_FORMAT_NAMES).toContain("STL");
  expect(Z_UP_FORMAT_NAMES).not.toContain("OBJ");
});

describe("the advice to convert with assimp", () => {
  const vertices = CORNERS.map(
    ([x, y, z]) => `<vertex><coordinates><x>${x}</x><y>${y}</y><z>${z}</z></coordinates></vertex>`,
  );
  const triangles = TRIANGLES.map(([a, b, c]) => `<triangle><v1>${a}</v1><v2>${b}</v2><v3>${c}</v3></triangle>`);
  const amf = lines(
    '<?xml version="1.0"?><amf unit="millimeter"><object id="0"><mesh><vertices>',
    vertices,
    "</vertices><volume>",
    triangles,
    "</volume></mesh></object></amf>",
  );

  itWith("assimp").for([{ name: "a.amf", content: amf }])(
    "keeps the lengths of $name, and does not call them metres",
    async ({ name, content }) => {
      const { message } = await read({ [name]: content }).catch((error) => error);
      const args = /assimp (.*)$/.exec(message)[1].replace("FILE", name).split(" ");
      const cwd = scratchFolder({ [name]: content });
      await run("assimp", args, { cwd });
      const { facts } = await read({ [args.at(-1)]: readFileSync(join(cwd, args.at(-1))) });
      expect(facts).toMatchObject({ max: BOX.max, unit: undefined });
    },
  );
});
