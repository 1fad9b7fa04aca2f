import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { readScene } from "../../src/formats/index.js";
import { read } from "./reading.js";
import { BOX, binaryStl, boxChunk, boxObj, boxPly, file3ds, png, textStl } from "./samples.js";

describe.for([
  { format: "OBJ", content: `# a box\n${boxObj()}` },
  { format: "STL (text)", content: textStl() },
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
  ["a.FBX", "\x01", "a.FBX: this is an FBX file, which rastty does not read; convert it with: assimp export"],
  ["stdin", "ISO-10303-21;", /a STEP file.*FreeCAD/],
  ["a.usdz", "PK\x03\x04", /a USD file.*Blender/],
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
  const shares = [];
  const reading = readScene({ name: "a.obj.gz", bytes }, { progress: (share) => void shares.push(share) });
  await expect(reading).rejects.toThrow("a.obj.gz: unpacks to more than the limit of 200 times its size");
  expect(shares.at(-1)).toBeLessThan(0.01);
});

it("reports progress as it goes, and lets the observer cancel", async () => {
  const bytes = gzipSync(boxObj() + "f 1 2 3\n".repeat(500_000));
  const shares = [];
  const progress = (share) => {
    shares.push(share);
    if (share > 0.8) throw new Error("cancelled");
  };
  await expect(readScene({ name: "a.obj.gz", bytes }, { progress })).rejects.toThrow(/^cancelled$/);
  expect(shares.length).toBeGreaterThan(5);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
});
