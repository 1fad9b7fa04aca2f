import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { strToU8, zipSync } from "fflate";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { png, textStl } from "../formats/samples.js";
import { PYRAMID_OBJ } from "../support/models.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { boxObj } from "../viewer/scenes.js";

const BROKEN = "v 0 0 0\nf 1 2 9\n";
const TEXTURED = {
  "in/z.obj": `mtllib z.mtl\nusemtl a\nvt 0 0\n${boxObj()}f 1/1 2/1 3/1\n`,
  "in/z.mtl": "newmtl a\nmap_Kd a.png\n",
  "in/a.png": png([200, 0, 0, 255]),
  "in/a.obj": boxObj(),
};

function folderOf(files) {
  const cwd = scratchFolder(files);
  return {
    cwd,
    render: (line) => rastty(["render", ...line.split(" ")], { cwd }),
    read: (name) => readFileSync(path.join(cwd, name)),
    list: (name) =>
      readdirSync(path.join(cwd, name), { recursive: true })
        .filter((file) => /\.(png|gif)$/.test(file))
        .sort(),
  };
}

describe("{name}", () => {
  it("gives each model the picture that it has alone, and a bad one its line", async () => {
    const { render, read, list } = folderOf({
      ...{ "in/a.obj": boxObj(), "in/bad.obj": BROKEN },
      ...{ "in/sub/v1.2.obj": PYRAMID_OBJ, "in/$&50%d.obj": boxObj() },
    });
    const { status, stderr } = await render("in -o out/{name}.png --size 40x30");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^rastty: in.bad\.obj:2: .*\n$/)]);
    expect(list("out")).toEqual(["$&50%d.png", "a.png", "sub/v1.2.png"]);
    await render("in/sub/v1.2.obj -o alone.png --size 40x30");
    expect(read("out/sub/v1.2.png")).toEqual(read("alone.png"));
  });

  it("tells apart models that differ only in extension or folder, and says so", async () => {
    const { render, list } = folderOf({ "a/x.obj": boxObj(), "a/x.stl": textStl(), "b/x.obj": boxObj() });
    const { status, stderr } = await render("a b a/x.stl cube -o out/{name}.gif --size 16x16 --frames 2");
    expect([status, stderr.match(/also named x,/g).length]).toEqual([0, 3]);
    expect(list("out")).toEqual(["a/x.obj.gif", "b/x.obj.gif", "cube.gif", "x.stl.gif"]);
  });

  it("does not write two models to one file by any other way", async () => {
    const { cwd, render } = folderOf({ "in/a.obj": boxObj(), "in/b.obj": PYRAMID_OBJ });
    symlinkSync("a.png", path.join(cwd, "b.png"));
    const stderr = "rastty: in/b.obj: will not overwrite b.png: it is the picture of a.obj\n";
    expect(await render("in -o {name}.png --size 16x16")).toMatchObject({ status: 1, stderr });
  });

  it("keeps the texture of a later model", async () => {
    const { render, read, list } = folderOf(TEXTURED);
    const stderr = "rastty: in/a.obj: will not overwrite in/a.png: it is an input\n";
    expect(await render("in -o in/{name}.png --size 16x16")).toMatchObject({ status: 1, stderr });
    expect([read("in/a.png"), list("in")]).toEqual([Buffer.from(TEXTURED["in/a.png"]), ["a.png", "z.png"]]);
  });

  it("does not become the texture that a later model lacks", async () => {
    const { "in/a.png": _, ...files } = TEXTURED;
    const { render, list } = folderOf(files);
    const { status, stderr } = await render("in -o in/{name}.png --size 16x16");
    expect([status, stderr, list("in")]).toEqual([1, expect.stringContaining("will not write in/a.png"), ["z.png"]]);
  });

  it("stays below the output folder, whatever an archive calls its models", async () => {
    const names = ["../../up.obj", "/root.obj", "..\\..\\back.obj"];
    const zip = zipSync(Object.fromEntries(names.map((name) => [name, strToU8(boxObj())])));
    const { render, list } = folderOf({ "a.zip": zip, "...obj": boxObj() });
    expect(await render("a.zip ...obj -o x/y/{name}/%d.png --frames 1 --size 16x16")).toMatchObject({ status: 0 });
    expect(list(".")).toEqual(["_", "back", "root", "up"].map((name) => `x/y/${name}/0.png`));
  });
});

describe("a contact sheet", () => {
  const FILES = { "in/a.obj": boxObj(), "in/bad.obj": BROKEN, "in/c.obj": PYRAMID_OBJ };

  it("has each model over its name, and a bad one marked in red", async () => {
    const { render, read } = folderOf(FILES);
    const { status, stderr } = await render("in -o sheet.png");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^rastty: in.bad\.obj:2: .*\n$/)]);
    const { width, height, data } = PNG.sync.read(read("sheet.png"));
    const colorsIn = (left, top, rows) =>
      new Set(
        Array.from({ length: 320 * rows }, (_, at) =>
          data.readUIntBE(4 * ((top + Math.floor(at / 320)) * width + left + (at % 320)), 3),
        ),
      );
    expect([width, height]).toEqual([640, 544]);
    expect([colorsIn(0, 0, 236).size > 3, colorsIn(0, 272, 236).size > 3]).toEqual([true, true]);
    expect(colorsIn(0, 240, 32)).toEqual(new Set([0x16161e, 0xe6e6ee]));
    expect(colorsIn(320, 0, 272)).toEqual(new Set([0x16161e, 0xd75f5f]));
    expect(colorsIn(320, 272, 272)).toEqual(new Set([0x16161e]));
  });

  it("may be text, of a given size", async () => {
    const { stdout } = await folderOf(FILES).render("in -o - --size 60x10 --color none");
    const lines = stdout.split("\n").slice(0, -1);
    expect([lines.length, lines[9].trim().split(/ {2,}/)]).toEqual([10, ["a.obj", "! bad.obj", "c.obj"]]);
    expect([0, 20, 40].map((left) => lines[5].slice(left, left + 20).trim() !== "")).toEqual([true, false, true]);
  });

  it.each([
    ["in -o in/a.png", 1, "it is an input"],
    ["in -o a.gif", 2, "one still picture"],
    ["in -o a.png --size 40x30", 2, "2 models do not fit"],
  ])("is refused for %s", async (line, status, cause) => {
    expect(await folderOf(TEXTURED).render(line)).toMatchObject({ status, stderr: expect.stringContaining(cause) });
  });
});
