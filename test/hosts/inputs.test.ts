import { execFileSync } from "node:child_process";
import { mkdirSync, truncateSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { fileInput, listInputs } from "../../src/hosts/inputs.js";
import { countPrimitives } from "../../src/scene/count.js";
import { binaryStl, boxObj, png } from "../formats/samples.js";
import { itWith } from "../support/programs.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

const QUIET = { warn() {}, progress() {} };
const names = async (...args) => (await listInputs(args)).map(({ name }) => name);

it("lists every demo when given nothing, the cube first", async () => {
  const inputs = await listInputs([]);
  expect(inputs[0].name).toBe("cube");
  expect(inputs.every(({ demo }) => demo)).toBe(true);
});

it("lists a folder's models in natural order, then those of its subfolders", async () => {
  const files = ["p10.stl", "p2.STL", "a/z.obj.gz", "p2.mtl", "notes.txt", "._p2.stl", ".git/a.obj"];
  const json = { "package.json": '{"name": "a"}', "room.json": '{"objects": []}' };
  const folder = scratchFolder({ ...Object.fromEntries(files.map((name) => [name, ""])), ...json });
  expect(await names(folder, "torus")).toEqual(["p2.STL", "p10.stl", "room.json", "z.obj.gz", "torus"]);
  await expect(names(scratchFolder())).rejects.toThrow(/: the folder has no models$/);
});

it("prefers a file to the demo of its name, but not a folder without models", async () => {
  const cwd = scratchFolder({ sphere: binaryStl(), "cube/000.png": "" });
  expect(JSON.parse((await rastty(["info", "sphere", "--json"], { cwd })).stdout).format).toBe("STL (binary)");
  expect(JSON.parse((await rastty(["info", "cube", "--json"], { cwd })).stdout).triangles).toBe(12);
});

it("reads a gzipped model from standard input", async () => {
  const { stdout } = await rastty(["info", "-", "--json"], { input: gzipSync(binaryStl()) });
  expect(JSON.parse(stdout)).toMatchObject({ triangles: 12, volume: 24 });
});

it("fails on a missing file only when it is opened", async () => {
  const [missing] = await listInputs(["lost/a.obj"]);
  await expect(missing.open(QUIET)).rejects.toThrow(/^lost.a.obj: no such file or directory$/);
  expect([...missing.files]).toEqual([path.resolve("lost/a.obj")]);
});

it("reads a file of several pieces whole, and refuses one over 2 GB unread", async () => {
  const file = path.join(
    scratchFolder({ "a.obj": boxObj() + `#${" ".repeat(1000)}\nf 1 2 3\n`.repeat(20_000) }),
    "a.obj",
  );
  expect(countPrimitives(await fileInput(file).open(QUIET)).triangles).toBe(20_012);
  truncateSync(file, 2 ** 31);
  await expect(fileInput(file).open(QUIET)).rejects.toThrow("2,147,483,648 bytes is over the limit of 2 GB");
});

itWith("mkfifo")("reads a pipe that the user names", async () => {
  const pipe = path.join(scratchFolder(), "pipe");
  execFileSync("mkfifo", [pipe]);
  const [scene] = await Promise.all([fileInput(pipe).open(QUIET), writeFile(pipe, boxObj())]);
  expect(countPrimitives(scene).triangles).toBe(12);
});

itWith("mkfifo")("stops waiting for a pipe when the observer cancels", async () => {
  const pipe = path.join(scratchFolder(), "pipe");
  execFileSync("mkfifo", [pipe]);
  const progress = () => Promise.reject(new Error("cancelled"));
  await expect(fileInput(pipe).open({ ...QUIET, progress })).rejects.toThrow(/^cancelled$/);
});

describe("a model's references", () => {
  const PICTURE = png([1, 2, 3, 255]);
  const folderWith = (reference, files = {}) =>
    scratchFolder({
      "source/a.obj": `mtllib A.MTL\nusemtl a\n${boxObj()}`,
      "source/a.mtl": `newmtl a\nmap_Kd ${reference}\n`,
      ...files,
    });

  async function open(folder) {
    const warnings = [];
    const input = fileInput(path.join(folder, "source/a.obj"));
    const scene = await input.open({ ...QUIET, warn: (text) => warnings.push(text.replace(/^.*a.mtl: /, "")) });
    return { texture: scene.objects[0].materials[1].texture, warnings, files: input.files };
  }

  it.for([
    [".\\maps\\wood.png", "source/maps/wood.png"],
    ["MAPS/WOOD.PNG", "source/Maps/wood.png"],
    ["../art/wood.png", "art/wood.png"],
    ["C:\\Users\\me\\art\\wood.png", "source/art/wood.png"],
    ["/home/me/art/wood.png", "source/wood.png"],
    ["wood.png", "source/Textures/wood.png"],
    ["wood.png", "textures/wood.png"],
    ["caf\u00e9.png", "source/cafe\u0301.png"],
  ])("finds %s at %s", async ([reference, place]) => {
    const folder = folderWith(reference, { [place]: PICTURE });
    const { texture, warnings, files } = await open(folder);
    expect([texture?.image.width, warnings]).toEqual([1, []]);
    expect(files).toContain(path.join(folder, place));
  });

  it("notes where a missing file would be, so that it can be watched for", async () => {
    const folder = folderWith("wood.png");
    const { warnings, files } = await open(folder);
    expect(warnings).toEqual(["texture wood.png: no such file"]);
    expect(files).toContain(path.join(folder, "source/wood.png"));
  });

  it("never opens a URL, even one for a file that is there", async () => {
    const elsewhere = path.join(scratchFolder({ "wood.png": PICTURE }), "wood.png");
    expect((await open(folderWith(`file://${elsewhere}`))).warnings).toEqual([
      expect.stringMatching(/URLs are never opened$/),
    ]);
  });

  it("opens an absolute path, but not one that Windows would take for a network share", async () => {
    const elsewhere = path.join(scratchFolder({ "wood.png": PICTURE }), "wood.png");
    expect((await open(folderWith(elsewhere))).warnings).toEqual([]);
    expect((await open(folderWith(`/${elsewhere}`))).warnings).toEqual([expect.stringMatching(/no such file$/)]);
  });

  itWith("mkfifo")("opens neither a pipe nor a folder", async () => {
    const [withPipe, withFolder] = [folderWith("wood.png"), folderWith("wood.png")];
    execFileSync("mkfifo", [path.join(withPipe, "source/wood.png")]);
    mkdirSync(path.join(withFolder, "source/wood.png"));
    for (const folder of [withPipe, withFolder])
      expect((await open(folder)).warnings).toEqual(["texture wood.png: not a regular file"]);
  });
});
