import { expect, it } from "vitest";
import { toHex } from "../../../src/image/color.js";
import { CLAY } from "../../../src/mesh/material.js";
import { read } from "../reading.js";
import { lines, png, utf16 } from "../samples.js";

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
  "two red bricks.png -bm 0.5 -blendu off",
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
  [{ "a.mtl": RED }, "a.mtl:3: found binary data where text should be, or UTF-16 with no byte order mark"],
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

it.for(["LE", "BE"])("reads a library in UTF-16 %s for a model in UTF-8", async (order) => {
  const library = utf16(lines("# Blender MTL File", "newmtl grün", "Kd 1 0.215861 0", "map_Ke tür.png"), order);
  const files = { "a.obj": obj("mtllib a.mtl", "usemtl grün", FACE), "a.mtl": library, "tür.png": RED };
  const { materials, warnings } = await read(files);
  expect([toHex(materials[1].color), materials[1].emissiveTexture.image.width, warnings]).toEqual([0xff8000, 1, []]);
});

it("asks for a texture with U+FFFD for each byte of its name that is not UTF-8", async () => {
  const library = Buffer.from(lines("newmtl paint", "map_Kd t\xfcr.png"), "latin1");
  expect(await paint("", { "a.mtl": library, "t\ufffdr.png": RED })).toMatchObject({ texture: {}, warnings: [] });
});

it("shows a texture in place of ZBrush's paint", async () => {
  const model = obj("mtllib a.mtl", `#MRGB ${"ff800000".repeat(3)}`, "usemtl paint", FACE);
  const { mesh } = await read({ "a.obj": model, "a.mtl": "newmtl paint\nmap_Kd red.png", "red.png": RED });
  expect(mesh.attributes.colors).toBeUndefined();
});

it("keeps the physically based terms, and changes none of Phong's for them", async () => {
  const plain = ["Kd 1 0.2 0", "Ks 1 1 1", "Ns 90"];
  expect(await paint([...plain, "Pr 0.3", "Pm 2", "Ps 0.25", "Pc 0.5", "Pcr 0"])).toEqual({
    ...(await paint(plain)),
    model: "phong",
    roughness: 0.3,
    metallic: 1,
    sheen: [0.25, 0.25, 0.25],
    sheenRoughness: 0.5,
    clearcoat: 0.5,
    clearcoatRoughness: 0,
  });
});

it("keeps maps of roughness and metal, which a number of zero or none does not switch off", async () => {
  const files = { "r.png": png([40, 40, 40, 255]), "m.png": png([200, 200, 200, 255]) };
  const material = await paint(["map_Pr r.png", "Pm 0", "map_Pm m.png"], files);
  expect(material).toMatchObject({ roughness: 1, metallic: 1 });
  expect([material.roughnessTexture.image.data[1], material.metallicTexture.image.data[2]]).toEqual([40, 200]);
});

it.for([
  ["norm n.png", { strength: undefined }],
  ["map_Bump -bm 0.5 n.png", { strength: 0.5 }],
  ["bump n.png -bm 2", { strength: 2 }],
])("takes a normal map from %j", async ([statement, expected]) => {
  const files = { "n.png": png([128, 128, 255, 255], [160, 100, 245, 255]) };
  const { normalTexture, warnings } = await paint(statement, files);
  expect([{ strength: normalTexture.strength }, normalTexture.image.data[4], warnings]).toEqual([expected, 160, []]);
});

it("makes normals of a bump map's heights", async () => {
  const ramp = png(...Array.from({ length: 256 }, (_, x) => (x < 128 ? [0, 0, 0, 255] : [255, 255, 255, 255])));
  const { data } = (await paint("map_Bump heights.png", { "heights.png": ramp })).normalTexture.image;
  // The step rises by two pixels' width over two pixels, so it faces left at 45°.
  expect([64, 128].map((x) => [...data.subarray(4 * x, 4 * x + 3)])).toEqual([
    [128, 128, 255],
    [37, 128, 218],
  ]);
});

it("shows the model whatever is wrong with a map that Phong's formula does not use", async () => {
  const material = await paint(["Kd 1 0.2 0", "Pm 0", "map_Pm lost.png", "norm cut.png"], {
    "cut.png": RED.subarray(0, 40),
  });
  expect(material).toMatchObject({ hex: 0xff3300, metallic: 0, warnings: { length: 2 } });
  expect(material.normalTexture ?? material.metallicTexture).toBeUndefined();
});

it("mentions every file that is named, whether or not it is read", async () => {
  const keywords = ["map_Ka", "map_Ks", "map_Ns", "map_Ps", "disp", "decal", "refl -type sphere", "map_Bump -bm 1"];
  const unused = keywords.map((keyword, at) => `${keyword} ${at}.png`);
  const { mentioned, opened } = await read({
    "a.obj": obj("mtllib sub/a.mtl lost.mtl", "shadow_obj shadow.obj", FACE),
    "sub/a.mtl": lines("map_Kd early.png", "newmtl a", unused, "map_Kd old.png", "map_Kd new.png", "newmtl a"),
  });
  const inLibrary = [...keywords.keys(), "early", "old", "new"].map((name) => `sub/${name}.png`);
  expect(new Set(mentioned)).toEqual(new Set(["sub/a.mtl", "lost.mtl", "shadow.obj", ...inLibrary]));
  expect(opened).toEqual(["a.obj", "sub/a.mtl"]);
});
