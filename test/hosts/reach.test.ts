import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { listInputs } from "../../src/hosts/inputs.js";
import { loadScene } from "../../src/hosts/load-scene.js";
import { Neighbors } from "../../src/hosts/neighbors.js";
import { Reach } from "../../src/hosts/reach.js";
import { boxObj, png } from "../formats/samples.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

const PICTURE = png([1, 2, 3, 255]);
const MODEL = "shop/chair/a.obj";
const REFUSED = { isTextured: false, warnings: [expect.stringMatching(/leads outside .*--root DIR$/)] };
const SHOWN = { isTextured: true, warnings: [] };

/** A model whose texture is `reference`, in which `~` is the top folder. `links` maps each link to its target. */
function layOut(reference, files = {}, links = {}) {
  const top = scratchFolder({
    [MODEL]: `mtllib a.mtl\nusemtl a\n${boxObj()}`,
    "private/secret.png": PICTURE,
    ...files,
  });
  const at = (name) => path.join(top, name);
  writeFileSync(at("shop/chair/a.mtl"), `newmtl a\nmap_Kd ${reference.replace("~", top)}\n`);
  for (const [link, target] of Object.entries(links)) symlinkSync(target, at(link));
  return at;
}

async function open(input, options = {}) {
  const warnings = [];
  const scene = await loadScene(input, { warn: (text) => warnings.push(text), ...options });
  return { isTextured: scene.objects[0].materials.some(({ texture }) => texture), warnings };
}

it.for([
  ["an absolute path", "~/private/secret.png"],
  ["a relative path", "../../private/secret.png"],
  ["backslashes and another case", "..\\..\\PRIVATE\\secret.png"],
  ["a link to a file", "secret.png", { "shop/chair/secret.png": "../../private/secret.png" }],
  ["a link to a folder", "ART/secret.png", { "shop/chair/art": "../../private" }],
  ["a link named textures", "secret.png", { "shop/chair/textures": "../../private" }],
  ["a link in place of ../textures", "secret.png", { "shop/textures": "../private" }],
])("refuses %s alike whether or not the file is there, unless its folder is a root", async ([, reference, links]) => {
  const at = layOut(reference, {}, links);
  const refused = await open(at(MODEL));
  expect(refused).toEqual(REFUSED);
  expect(await open(at(MODEL), { root: at("private") })).toEqual(SHOWN);
  rmSync(at("private"), { recursive: true });
  expect(await open(at(MODEL))).toEqual(refused);
});

it.for([
  ["a stale absolute path, beside the model", "~/private/secret.png", { "shop/chair/secret.png": PICTURE }],
  ["an absolute path into the folder", "~/shop/chair/x/wood.png", { "shop/chair/x/wood.png": PICTURE }],
  ["../textures", "../textures/oak/wood.png", { "shop/textures/oak/wood.png": PICTURE }],
  ["../Textures", "wood.png", { "shop/Textures/wood.png": PICTURE }],
  ["a link within the folder", "wood.png", { "shop/chair/x/1": PICTURE }, { "shop/chair/wood.png": "x/1" }],
])("finds %s", async ([, reference, files, links]) => {
  expect(await open(layOut(reference, files, links)(MODEL))).toEqual(SHOWN);
});

it.for(["chair2", "textures2"])("does not take the folder %s for one that it begins like", async (folder) => {
  const at = layOut(`../${folder}/wood.png`, { [`shop/${folder}/wood.png`]: PICTURE });
  expect(await open(at(MODEL))).toEqual(REFUSED);
});

it("opens a model through a link to its folder, and gives up on a circle of links", async () => {
  const links = { latest: "shop/chair", "shop/chair/loop.png": "loop.png" };
  expect(await open(layOut("wood.png", { "shop/chair/wood.png": PICTURE }, links)("latest/a.obj"))).toEqual(SHOWN);
  expect((await open(layOut("loop.png", {}, links)(MODEL))).isTextured).toBe(false);
});

it("reaches all of a folder that is given as input", async () => {
  const at = layOut("../common/wood.png", { "shop/common/wood.png": PICTURE });
  expect([await open(at(MODEL)), await open(at("shop"))]).toEqual([REFUSED, SHOWN]);
});

it("gives a material library the reach of its model, wherever it lies", async () => {
  const withLibrary = (library, reference, links) =>
    layOut(
      "",
      {
        [MODEL]: `mtllib ${library}\nusemtl a\n${boxObj()}`,
        [path.join("shop/chair", library)]: `newmtl a\nmap_Kd ${reference}\n`,
        "shop/chair/art/wood.png": PICTURE,
        "textures/far.png": PICTURE,
      },
      links,
    )(MODEL);
  expect(await open(withLibrary("mtl/b.mtl", "../art/wood.png"))).toEqual(SHOWN);
  expect(await open(withLibrary("../textures/b.mtl", "../../textures/far.png"))).toEqual(REFUSED);
  const link = { "shop/chair/mtl/s.png": "../../../private/secret.png" };
  expect(await open(withLibrary("mtl/b.mtl", "s.png", link))).toEqual(REFUSED);
});

it("refuses a model in a folder that is a link out of it, there or not, but opens one that is named", async () => {
  const links = { "shop/b.obj": "../private/b.obj", "shop/c.obj": "../private/c.obj" };
  const at = layOut("", { "private/b.obj": boxObj() }, links);
  const [present, absent] = await listInputs([at("shop")]);
  for (const input of [present, absent]) {
    await expect(input.open({ warn() {}, progress() {} })).rejects.toThrow(/link leads outside the folder.*--root/);
  }
  expect((await open(at("shop/b.obj"))).warnings).toEqual([]);
});

describe("a scene file", () => {
  const naming = (model) => JSON.stringify({ objects: [{ model }] });
  const FAR = naming("../shop/chair/a.obj");

  it.for([
    ["room.json", FAR],
    ["room.json.gz", gzipSync(FAR)],
  ])("reaches anywhere if the user names it, as %s", async ([name, content]) => {
    const at = layOut("wood.png", { [`rooms/${name}`]: content, "shop/chair/wood.png": PICTURE });
    expect(await open(at(`rooms/${name}`))).toEqual(SHOWN);
    await expect(open(at("rooms"))).rejects.toThrow(/a\.obj: leads outside/);
  });

  it("does not pass its reach on to its models, or to other scene files", async () => {
    const files = { "room.json": naming(MODEL), "house.json": naming("rooms/a.json"), "rooms/a.json": FAR };
    const at = layOut("../../private/secret.png", files);
    expect(await open(at("room.json"))).toEqual(REFUSED);
    await expect(open(at("house.json"))).rejects.toThrow(/a\.obj: leads outside/);
  });

  it("has no more reach than a model if it is named like one", async () => {
    await expect(open(layOut("", { "rooms/part.stl": FAR })("rooms/part.stl"))).rejects.toThrow(/leads outside/);
  });
});

describe("the command line", () => {
  const gltf = (extra = {}) =>
    JSON.stringify({
      ...extra,
      asset: { version: "2.0" },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri: "../private/x", byteLength: 36 }],
    });
  const files = {
    "shop/a.gltf": gltf(),
    "shop/b.json": gltf(),
    "shop/c.json": gltf({ extras: { objects: [] } }),
    "private/x": Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer),
    "other/y": "",
  };

  it.for([
    ["info", "a.gltf"],
    ["info", "b.json"],
    ["info", "-"],
    ["render", "a.gltf", "-o", "-"],
    ["bench", "a.gltf", "--frames", "1", "--size", "2x2"],
    ["a.gltf"],
  ])("keeps to the model's folder, unless given roots: %s %s", async (args) => {
    const options = { cwd: path.join(scratchFolder(files), "shop"), input: gltf() };
    const stderr = expect.stringMatching(/^rastty: [^\n]*--root DIR\n$/);
    expect(await rastty(args, options)).toMatchObject({ status: 1, stdout: "", stderr });
    expect((await rastty([...args, "--root", "../private", "--root", "../other"], options)).status).toBe(0);
  });

  it("does not let a glTF file pass for a scene file", async () => {
    expect(await rastty(["info", "shop/c.json"], { cwd: scratchFolder(files) })).toMatchObject({ status: 1 });
  });

  it("does not serve such a model", async () => {
    const args = ["serve", "shop/a.gltf", "--port", "0", "--host-key", "key"];
    const { status, stderr } = await rastty(args, { cwd: scratchFolder(files) });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/--root DIR\n$/)]);
  });

  it("refuses a root that is not a folder", async () => {
    const { stderr } = await rastty(["info", "cube", "--root", "gone"], { cwd: scratchFolder() });
    expect(stderr).toBe("rastty: --root gone: no such folder\n");
  });
});

it("finds a file that is only mentioned wherever it would be opened, within reach or not", async () => {
  const files = { "shop/textures/Bump.png": "", "shop/chair/art/wood.png": "", "shop/chair/mtl/b.mtl": "" };
  const at = layOut("", files);
  const neighbors = new Neighbors();
  const model = neighbors.file(at(MODEL), new Uint8Array(), { reach: new Reach([], at(MODEL)) });
  model.mention("C:\\maps\\bump.PNG");
  model.mention("../../PRIVATE/secret.png");
  (await model.openNeighbor("mtl/b.mtl")).mention("art/wood.png");
  const expected = [...Object.keys(files), "private/secret.png"].map(at);
  expect([...(await neighbors.named())]).toEqual(expect.arrayContaining(expected));
});
