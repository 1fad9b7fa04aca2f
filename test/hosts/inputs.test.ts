import { execFileSync } from "node:child_process";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { fileInput, inputAt, listInputs } from "../../src/hosts/inputs.js";
import { distinctNames } from "../../src/hosts/listed-input.js";
import { countPrimitives } from "../../src/scene/count.js";
import { binaryStl, boxObj, png } from "../formats/samples.js";
import { RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { rastty, run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

const QUIET = { warn() {}, progress() {} };
const names = async (...args) => (await listInputs(args)).map(({ name }) => name);

it("lists every demo when given nothing, the cube first", async () => {
  const inputs = await listInputs([]);
  expect(inputs[0].name).toBe("cube");
  expect(inputs.every(({ location }) => location.isDemo)).toBe(true);
});

it("lists a folder's models in natural order, then those of its subfolders", async () => {
  const files = ["p10.stl", "p2.STL", "a/z.obj.gz", "p2.mtl", "notes.txt", "._p2.stl", ".git/a.obj"];
  const json = { "package.json": '{"name": "a"}', "room.json": '{"objects": []}' };
  const folder = scratchFolder({ ...Object.fromEntries(files.map((name) => [name, ""])), ...json });
  expect(await names(folder, "torus")).toEqual(["p2.STL", "p10.stl", "room.json", "a/z.obj.gz", "torus"]);
  await expect(names(scratchFolder())).rejects.toThrow(/: the folder has no models$/);
});

it("gives each input as much of its path as tells it from the others", async () => {
  const paths = ["x/a/out/model.obj", "x/b/out/model.obj", "x/c/model.obj", "x/c/other.obj", "x/c/model.obj"];
  const folder = scratchFolder(Object.fromEntries(paths.map((name) => [name, ""])));
  const shown = async (...args) => distinctNames(await listInputs(args.map((arg) => path.join(folder, arg))));
  expect(await shown(...paths)).toEqual([
    "a/out/model.obj",
    "b/out/model.obj",
    "c/model.obj",
    "other.obj",
    "c/model.obj",
  ]);
  expect(await shown("x/a", "x/b")).toEqual(["a/out/model.obj", "b/out/model.obj"]);
  expect(await shown("x/a")).toEqual(["out/model.obj"]);
});

it("gives `info` each model's path", async () => {
  const cwd = scratchFolder({ "runs/1/model.obj": boxObj(), "runs/2/model.obj": boxObj() });
  const lines = (await rastty(["info", "runs", "cube", "--json"], { cwd })).stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { name: "model.obj", path: "runs/1/model.obj" },
    { name: "model.obj", path: "runs/2/model.obj" },
    { name: "cube", path: "cube" },
  ]);
  expect((await rastty(["info", "runs"], { cwd })).stdout.match(/^\S+/gm)).toEqual(["1/model.obj", "2/model.obj"]);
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
  expect(missing.files()).toEqual([path.resolve("lost/a.obj")]);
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

it("refuses a model by its header, without waiting for the rest", async () => {
  const header =
    "ply\nformat binary_little_endian 1.0\nelement vertex 2000000000\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
  const line = '(cat header; cat /dev/zero) | "$0" info -';
  const { stderr } = await run("sh", ["-c", line, RASTTY], { cwd: scratchFolder({ header }) });
  expect(stderr).toMatch(/^rastty: stdin.*2,000,000,000 .* over the limit/);
});

it("does not take a large file into memory to find that it is no model", async () => {
  const file = path.join(scratchFolder({ "a.blend": "BLENDER" }), "a.blend");
  truncateSync(file, 2 ** 30);
  const allocate = vi.spyOn(Buffer, "allocUnsafeSlow");
  await expect(fileInput(file).open(QUIET)).rejects.toThrow("this is a Blender file");
  expect(allocate).not.toHaveBeenCalledWith(2 ** 30);
  allocate.mockRestore();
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

  async function open(folder, options?) {
    const warnings = [];
    const input = fileInput(path.join(folder, "source/a.obj"), { unconfined: true, ...options });
    const scene = await input.open({ ...QUIET, warn: (text) => warnings.push(text.replace(/^.*a.mtl: /, "")) });
    return { texture: scene.objects[0].materials[1].texture, warnings, files: input.files() };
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

  describe("in another encoding", () => {
    const OTHER = png([1, 2, 3, 255], [4, 5, 6, 255]);
    /** Each name is given as its bytes, one to a character. */
    function folderOfBytes(reference, ...names) {
      const folder = folderWith("", { "source/a.mtl": Buffer.from(`newmtl a\nmap_Kd ${reference}\n`, "latin1") });
      for (const [at, name] of names.entries()) {
        const file = Buffer.concat([Buffer.from(`${folder}/source/`), Buffer.from(name, "latin1")]);
        mkdirSync(file.subarray(0, file.lastIndexOf("/")), { recursive: true });
        writeFileSync(file, at === 0 ? PICTURE : OTHER);
      }
      return folder;
    }
    const utf8 = (name) => Buffer.from(name).toString("latin1");
    const onLinux = it.runIf(process.platform === "linux");

    onLinux.for([
      ["Windows-1252 in the model", "T\xfcr.png", utf8("tür.png"), "tor.png", utf8("tü.png"), utf8("für.png")],
      ["Windows-1252 on disk", utf8("tür.png"), "t\xfcr.png", utf8("tör.png")],
      ["Windows-1252 in both", "t\xfcr.png", "t\xfcr.png"],
      ["a decomposed letter", "t\xfcr.png", utf8("tu\u0308r.png")],
      ["a folder", "C:\\B\xe4ume\\eiche.png", utf8("Bäume/eiche.png")],
      ["a folder on disk", utf8("Bäume/eiche.png"), "B\xe4ume/eiche.png"],
      ["the textures folder", "t\xfcr.png", utf8("textures/tür.png")],
      ["Shift JIS in the model", "\x83e\x83N_d.png", utf8("テク_d.png"), utf8("テク_n.png")],
      ["Shift JIS on disk", utf8("テク_d.png"), "\x83e\x83N_d.png"],
      ["Shift JIS with a backslash", "\x95\\\x8e\x86.png", utf8("表紙.png")],
    ])("finds the one file that fits: %s", async ([, reference, ...names]) => {
      const { texture, warnings } = await open(folderOfBytes(reference, ...names), { unconfined: false });
      expect([texture?.image.data.length, warnings]).toEqual([4, []]);
    });

    it("takes no file where several fit, and says why", async () => {
      const { texture, warnings } = await open(folderOfBytes("t\xfcr.png", utf8("tür.png"), utf8("tör.png")));
      expect([texture, warnings]).toEqual([
        undefined,
        [expect.stringMatching(/another encoding.* \(tör.png, tür.png\)/)],
      ]);
    });

    it("does not take one UTF-8 name for another", async () => {
      const { warnings } = await open(folderOfBytes(utf8("tür.png"), utf8("tör.png")));
      expect(warnings).toEqual(["texture tür.png: no such file"]);
    });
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

it("finds a robot's packages from its location, as a thumbnail does, where opening it finds them", async () => {
  const mesh = '<mesh filename="package://parts/a.obj"/>';
  const folder = scratchFolder({
    "robots/r.urdf": `<robot name="r"><link name="l"><visual><geometry>${mesh}</geometry></visual></link></robot>`,
    "src/parts/a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
  });
  const [{ location }] = await listInputs([folder], { unconfined: true });
  const scene = await (await inputAt(location)).open({ warn: expect.unreachable, progress() {} });
  expect(scene.objects).toHaveLength(1);
});
