import { expect, it } from "vitest";
import { toHex } from "../../../src/image/color.js";
import { CLAY } from "../../../src/mesh/material.js";
import { read } from "../reading.js";
import { lines, png } from "../samples.js";

const RED = png([255, 0, 0, 255]);
const FACE = "f 1/1 2/1 3/1";
const obj = (...rows) => lines("v 0 0 0", "v 1 0 0", "v 0 1 0", "vt 0 0", ...rows);

async function paint(definition, files = {}) {
  const { materials, mesh, warnings } = await read({
    "a.obj": `\ufeffmtllib a.mtl\n${obj("usemtl paint", FACE)}`,
    "a.mtl": lines("\ufeffnewmtl paint", definition),
    "red.png": RED,
    ...files,
  });
  const material = materials[mesh.attributes.materialIndices[0]];
  return { ...material, hex: toHex(material.color), warnings };
}

it.for([
  ["Kd 1 0.2 0", 0xff3300],
  ["kd 1,0 0,2 0,0 # orange", 0xff3300],
  ["Kd 255 51 0", 0xff3300],
  ["Kd 0.2", 0x333333],
  ["Ns 10", 0xcccccc],
  ["map_Kd red.png", 0xffffff],
  ["Kd 0 0 0\nmap_Kd red.png", 0xffffff],
  ["Kd 0.64 0.64 0.64\nmap_Kd red.png", 0xffffff],
  ["Kd 0.5 0.1 0\nmap_Kd red.png", 0xff3300],
])("takes the colour of %j", async ([definition, hex]) => {
  expect(await paint(definition)).toMatchObject({ hex, warnings: [] });
});

it.for([
  ["d 0.25", 0.25],
  ["d -halo 0.25", 0.25],
  ["Tr 0.25", 0.75],
  ["Tr 0.25\nd 0.5", 0.5],
  ["d 1\nTr 1", 1],
  ["Tr 1", 1],
  ["d 0", 1],
])("takes the opacity of %j", async ([definition, opacity]) => {
  expect((await paint(definition)).opacity).toBe(opacity);
});

it("keeps highlights, glow and refraction, but lets no value bleach or blacken a surface", async () => {
  expect(await paint(["Ks 1 0 0", "Ns 200", "Ke 0 5 0", "Ni 1.5"])).toMatchObject({
    specular: [0.6, 0, 0],
    shininess: 200,
    emissive: [0, 1, 0],
    ior: 1.5,
  });
  expect(await paint(["Ka 0 0.8 20", "Kd 1 1 1", "Ks 1 1 1", "Ns 0"])).toMatchObject({
    ambient: [0.7, 0.8, 1],
    specular: [0, 0, 0],
    shininess: 1,
  });
  expect((await paint(["Ks 1 1 1", "illum 1"])).specular).toEqual([0, 0, 0]);
});

it.for([
  "-bm 1 -mm 0 1 -blendu off two red bricks.png",
  '-imfchan r "two red bricks.png"',
  "two red bricks.png # wall",
])("finds the file in map_Kd %s", async (text) => {
  const { texture, warnings } = await paint(`map_Kd ${text}`, { "two red bricks.png": RED });
  expect([[...texture.image.data], warnings]).toEqual([[255, 0, 0, 255], []]);
});

it("scales, moves and clamps a texture in the file's coordinates, where v runs upwards", async () => {
  const { texture } = await paint("map_Kd -s 2 4 1 -o 0.25 0.5 -clamp on red.png");
  // The file's v = 0 is our 1, and samples at the file's 0.5, which is our 0.5 too.
  expect(texture).toMatchObject({ transform: [2, 0, 0.25, 0, 4, -3.5], wrap: ["clamp", "clamp"] });
});

it("cuts holes by map_d, from its alpha or else its brightness", async () => {
  const files = { "leaf.png": png([0, 9, 0, 255], [0, 9, 0, 0]), "veil.png": png([128, 128, 128, 255]) };
  expect((await paint("map_Kd leaf.png", files)).alpha).toBe("ignore");
  expect((await paint(["map_Kd leaf.png", "map_d leaf.png"], files)).alpha).toBe("mask");
  const { alpha, texture } = await paint(["map_Kd red.png", "map_d veil.png"], files);
  expect([alpha, ...texture.image.data]).toEqual(["blend", 255, 0, 0, 128]);
});

it("reads several libraries, with spaces and # in names, and gives each face its material", async () => {
  const { mesh, materials, warnings } = await read({
    "a.obj": obj(
      "mtllib my paints.mtl b.mtl",
      "mtllib sub/c.mtl",
      FACE,
      ["Paint #1", "Paint #2", "c"].flatMap((name) => [`usemtl ${name}`, FACE]),
    ),
    "my paints.mtl": "newmtl Paint #1\nKd 1 0 0",
    "b.mtl": "newmtl Paint #2\nKd 0 1 0\nnewmtl Paint #1\nKd 0 0 0\nnewmtl unused\nmap_Kd lost.png",
    "sub/c.mtl": "newmtl c\nKd 0 0 1\nmap_Kd beside.png",
    "sub/beside.png": RED,
  });
  const colors = Array.from(mesh.attributes.materialIndices, (index) => toHex(materials[index].color));
  expect(colors).toEqual([toHex(CLAY.color), 0xff0000, 0x00ff00, 0x0000ff]);
  expect(warnings).toEqual([]);
});

it.for([
  [{}, "a.obj: material library a.mtl: no such file"],
  [{ "a.mtl": "newmtl other" }, 'a.obj: material "one" and 1 more are not defined in any material library'],
  [{ "a.mtl": RED }, "a.mtl:3: found binary data where text should be"],
  [{ "a.mtl": "newmtl one\nKd x\nnewmtl two\nd" }, "a.mtl:2: Kd has no valid value, so it is skipped"],
  [{ "a.mtl": "newmtl one\nKd 0 0 0\nmap_Kd x.png\nnewmtl two\nmap_Kd x.png" }, "a.mtl: texture x.png: no such file"],
  [
    { "a.mtl": "newmtl one\nmap_Kd x.png\nnewmtl two", "x.png": RED.subarray(0, 40) },
    "a.mtl: texture x.png: damaged PNG picture: it is cut short",
  ],
])("shows the model, with one warning: %#", async ([files, warning]) => {
  const { facts, materials, warnings } = await read({
    "a.obj": obj("mtllib a.mtl", "usemtl one", FACE, "usemtl two", FACE),
    ...files,
  });
  expect([facts.triangles, warnings]).toEqual([2, [warning]]);
  expect(materials.map(({ color }) => toHex(color))).not.toContain(0);
});

it.for(["# Blender 4.2.1 MTL File: 'None'", "# Blender MTL File: 'a.blend'"])(
  "reads linear colours after %s",
  async (header) => {
    const written = (...rows) => paint("", { "a.mtl": lines(header, "newmtl paint", "Kd 1 0.215861 0", ...rows) });
    expect((await written()).hex).toBe(0xff8000);
    expect((await written("map_Kd red.png")).hex).toBe(0xffffff);
  },
);

it("does not tint a texture with its own average colour, but shows that colour if the texture is lost", async () => {
  const definition = ["Kd 0.6 0.4 0.2", "map_Kd wood.png"];
  expect((await paint(definition, { "wood.png": png([150, 105, 50, 255]) })).hex).toBe(0xffffff);
  expect((await paint(definition)).hex).toBe(0x996633);
});

it("tells apart materials whose names are not UTF-8", async () => {
  // Two words of one length in Windows-1251.
  const [white, blue] = ["\xc1\xe5\xeb\xfb\xe9", "\xd1\xe8\xed\xe8\xe9"];
  const { materials, mesh } = await read({
    "a.obj": Buffer.from(obj("mtllib a.mtl", `usemtl ${white}`, FACE, `usemtl ${blue}`, FACE), "latin1"),
    "a.mtl": Buffer.from(lines(`newmtl ${white}`, "Kd 1 1 1", `newmtl ${blue}`, "Kd 0 0 1"), "latin1"),
  });
  const colors = Array.from(mesh.attributes.materialIndices, (index) => toHex(materials[index].color));
  expect(colors).toEqual([0xffffff, 0x0000ff]);
});

it("finds a library that was renamed along with its model", async () => {
  const { materials, warnings } = await read({
    "chair.obj": obj("mtllib untitled.mtl", "usemtl voilà", FACE),
    "chair.mtl": lines("newmtl voilà", "Kd 0 0 1"),
  });
  expect([materials[1].name, toHex(materials[1].color), warnings]).toEqual(["voilà", 0x0000ff, []]);
});
