import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync, strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { listInputs } from "../../src/hosts/inputs.js";
import { namedFiles } from "../../src/hosts/listed-input.js";
import { joinInputs } from "../../src/hosts/sequences.js";
import { forMutations } from "../formats/damaging.js";
import { boxObj, png, textStl } from "../formats/samples.js";
import { scratchFolder } from "../support/scratch.js";

const RED = png([200, 0, 0, 255]);
const zipOf = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, data]) => [name, typeof data === "string" ? strToU8(data) : data]),
      ),
    ),
  );
const textured = (path) => ({
  "kit/source/a.obj": `mtllib a.mtl\nusemtl a\nvt 0 0\n${boxObj()}f 1/1 2/1 3/1\n`,
  "kit/source/a.mtl": `newmtl a\nmap_Kd ${path}\n`,
});

async function open(zip, folder = scratchFolder()) {
  const path = join(folder, "a.zip");
  writeFileSync(path, zip);
  const [inputs, warnings] = [await listInputs([path], { unconfined: true }), []];
  const scenes = await Promise.all(
    inputs.map((input) => input.open({ warn: (line) => warnings.push(line), progress() {} })),
  );
  return { path, inputs, scenes, warnings, texture: scenes[0].objects[0].materials.at(-1).texture };
}

it("lists its models as a folder does, and keeps the archive from being overwritten", async () => {
  const names = ["b/c/d.stl", "b/10.stl", "b/9.stl", "z.stl", "__MACOSX/b/9.stl", "b/._9.stl", "w\\x.stl", "../up.stl"];
  const others = { "readme.txt": "", "package.json": "{}", "run.scad": "cube();" };
  const { inputs, path } = await open(
    zipOf({ ...Object.fromEntries(names.map((name) => [name, textStl()])), ...others }),
  );
  expect(inputs.map(({ name }) => name)).toEqual(["up.stl", "z.stl", "b/9.stl", "b/10.stl", "b/c/d.stl", "w/x.stl"]);
  expect([inputs[1].path, await namedFiles(inputs[1])]).toEqual([join(path, "z.stl"), [path]]);
});

it("lists a gzipped table of points, and plays numbered steps, as a folder does", async () => {
  const header =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
  const steps = [1, 2, 3, 4].map((step) => [`step_000${step}.ply`, `${header}0 0 0\n1 0 0\n0 1 0\n`]);
  const table = gzipSync(strToU8("x,y,z\n0,0,0\n1,0,0\n0,1,0\n0,0,1\n"));
  const { inputs, path } = await open(zipOf({ "points.csv.gz": table, ...Object.fromEntries(steps) }));
  expect((await joinInputs(inputs, [path], {})).map(({ name }) => name)).toEqual(["points.csv.gz", "step_#.ply"]);
});

it.for(["../textures/wood.png", "WOOD.PNG", "C:\\Users\\me\\wood.png"])("finds the texture %s inside", async (path) => {
  const { texture, warnings } = await open(zipOf({ ...textured(path), "kit/textures/wood.png": RED }));
  expect([[...texture.image.data], warnings]).toEqual([[200, 0, 0, 255], []]);
});

it("reads a name in the code page that Windows saves it in", async () => {
  const zip = zipOf({ ...textured("tür.png"), "kit/source/t_r.png": RED });
  const renamed = Buffer.from(zip.toString("latin1").replaceAll("t_r.png", "t\x81r.png"), "latin1");
  expect((await open(renamed)).texture).toBeDefined();
});

it("never reads a file outside", async () => {
  const folder = scratchFolder({ "wood.png": RED });
  for (const path of ["../../../wood.png", "../../wood.png", join(folder, "wood.png")]) {
    const { texture, warnings } = await open(zipOf(textured(path)), folder);
    expect([texture, warnings]).toEqual([undefined, [expect.stringContaining("no such file in the archive")]]);
  }
});

it("reads a 3MF file that is named like a ZIP as one model", async () => {
  const vertices = ["0 0", "1 0", "0 1"].map((xy) => `<vertex x="${xy[0]}" y="${xy[2]}" z="0"/>`).join("");
  const mesh = `<mesh><vertices>${vertices}</vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>`;
  const model = `<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources><object id="1">${mesh}</object></resources><build><item objectid="1"/></build></model>`;
  const { scenes } = await open(
    zipOf({ "_rels/.rels": "<Relationships/>", "3D/3dmodel.model": model, "extra.stl": textStl() }),
  );
  expect(scenes.map(({ provenance }) => provenance.format)).toEqual(["3MF"]);
});

it("says why an archive has nothing to show", async () => {
  await expect(open(zipOf({ "source/b.zip": "" }))).rejects.toThrow(
    /a.zip: the archive has no models; unpack it to open source\/b.zip$/,
  );
  const [bomb, locked] = [zipOf({ "a.stl": textStl() }), zipOf({ "a.stl": textStl() })];
  bomb.writeUInt32LE(1e9, bomb.indexOf("PK\x01\x02") + 24);
  await expect(open(bomb)).rejects.toThrow("a.zip: unpacks to more than the limit of 200 times its size");
  locked[locked.indexOf("PK\x01\x02") + 8] |= 1;
  await expect(open(locked)).rejects.toThrow("a.zip/a.stl: it is protected by a password");
});

it("is refused in one line, or read, when cut or changed", async () => {
  const [zip, folder] = [zipOf({ "b/a.stl": textStl() }), scratchFolder()];
  const oneLine = /^\S*a\.zip[^\n]*: [^\n]+$/;
  for (let length = 0; length < zip.length; length += 5)
    await expect(open(zip.subarray(0, length), folder)).rejects.toThrow(oneLine);
  await forMutations(zip, 200, (bytes) =>
    open(bytes, folder).then(
      ({ scenes }) => expect(scenes[0].objects[0].mesh.count).toBe(12),
      ({ message }) => expect(message).toMatch(oneLine),
    ),
  );
});
