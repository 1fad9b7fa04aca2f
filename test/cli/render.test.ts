import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { PYRAMID_OBJ } from "../support/models.js";
import { hasShared, RASTTY, sharedPath } from "../support/paths.js";
import { rasttyInPty } from "../support/pty.js";
import { rastty, run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

/** Runs each line in one new folder, and returns a way to read what they wrote. */
async function render(...lines) {
  const cwd = scratchFolder({ "pyramid.obj": PYRAMID_OBJ });
  for (const line of lines) {
    expect(await rastty(["render", ...line.split(" ")], { cwd })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  }
  const read = (name) => readFileSync(path.join(cwd, name));
  const folder = (name) => new Map(readdirSync(path.join(cwd, name)).map((file) => [file, read(`${name}/${file}`)]));
  return { read, folder, png: (name) => PNG.sync.read(read(name)) };
}

const pixelOf = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];

describe("pictures", () => {
  it("are opaque unless asked to be transparent, and the same as PNG and PPM", async () => {
    const { png, read } = await render(
      "cube -o a.png --size 64x48 --background #336699",
      "cube -o a.PPM --size 64x48 --background 336699",
      "cube -o clear.png --size 64x48 --background transparent",
      "cube -o plain.png",
    );
    expect(pixelOf(png("a.png"), 0, 0)).toEqual([0x33, 0x66, 0x99, 255]);
    const colors = png("a.png").data.filter((_, at) => at % 4 !== 3);
    expect(read("a.PPM")).toEqual(Buffer.concat([Buffer.from("P6\n64 48\n255\n"), colors]));
    expect([pixelOf(png("clear.png"), 0, 0)[3], pixelOf(png("clear.png"), 32, 24)[3]]).toEqual([0, 255]);
    const plain = png("plain.png");
    expect([plain.width, plain.height, pixelOf(plain, 0, 0)[3]]).toEqual([800, 600, 255]);
  });

  it("are coloured by height, and an unknown property names the file", async () => {
    const { png } = await render("cube -o a.png --size 64x64 --yaw 0 --pitch 0 --mode unlit --color-by height");
    const [high, low] = [pixelOf(png("a.png"), 32, 14), pixelOf(png("a.png"), 32, 50)];
    expect([high[0] > high[2], low[0] > low[2]]).toEqual([true, false]);
    const { status, stderr } = await rastty(["render", "cube", "-o", "-", "--color-by", "age"]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^rastty: cube: no property "age".*\n$/)]);
  });

  it("have the colour scale at the top left, from its lowest colour to its highest", async () => {
    const { png } = await render("cube -o a.png --size 240x160 --color-by height --background transparent");
    const picture = png("a.png");
    const dots = (left) =>
      Array.from({ length: 7 }, (_, y) =>
        [0, 1, 2, 3, 4].map((x) => ".#"[pixelOf(picture, left + x, 4 + y)[0] >> 7]).join(""),
      );
    const one = ["..#..", ".##..", "..#..", "..#..", "..#..", "..#..", ".###."];
    expect([dots(4)[3], dots(10), dots(88)]).toEqual(["#####", one, one]);
    expect([pixelOf(picture, 20, 7), pixelOf(picture, 83, 7)]).toEqual([
      [0x5a, 0x3f, 0xb8, 255],
      [0xfd, 0xe3, 0x35, 255],
    ]);
  });

  it("are whole when traced in bands", async () => {
    const { png } = await render(
      "sphere -o a.png --size 700x700 --zoom 1 --aa 1 --mode raytrace --background transparent",
    );
    const picture = png("a.png");
    const middle = Array.from({ length: 680 }, (_, y) => pixelOf(picture, 350, y + 10)[3]);
    expect(new Set(middle)).toEqual(new Set([255]));
  });
});

describe("numbered frames", () => {
  it("make one full turn, from 0, in folders that did not exist", async () => {
    const { folder, read } = await render(
      "cube -o deep/er/%03d.ppm --frames 4 --size 40x40 --zoom 1 --yaw 10",
      "cube -o half.ppm --size 40x40 --zoom 1 --yaw 190",
    );
    const frames = folder("deep/er");
    expect([...frames.keys()]).toEqual(["000.ppm", "001.ppm", "002.ppm", "003.ppm"]);
    expect(frames.get("002.ppm")).toEqual(read("half.ppm"));
    expect(frames.get("000.ppm")).not.toEqual(read("half.ppm"));
  });

  it("are not asked for by a per cent sign before a word", async () => {
    const { folder } = await render(
      "cube -o out/20%dense.ppm --size 4x4",
      "cube -o out/%010d.ppm --size 4x4 --frames 1",
    );
    expect([...folder("out").keys()]).toEqual(["0000000000.ppm", "20%dense.ppm"]);
  });

  it.each([
    ["cube --spin 0.001", "one loop would take 10800000 frames, and the limit is 1000000; give --frames"],
    ["cube --animation 1", 'cube: no animation "1"; the model has none'],
  ])("are refused for %s", async (line, message) => {
    const cwd = scratchFolder();
    const { status, stderr } = await rastty(["render", ...line.split(" "), "-o", "%d.ppm"], { cwd });
    expect([status, stderr, readdirSync(cwd)]).toEqual([1, `rastty: ${message}\n`, []]);
  });

  it("play an animation at --fps", async () => {
    const { read } = await render(
      "pinhole -o fast%d.ppm --frames 4 --fps 30 --size 128x128",
      "pinhole -o slow%d.ppm --frames 2 --fps 10 --size 128x128",
    );
    expect(read("slow1.ppm").equals(read("fast3.ppm"))).toBe(true);
    expect(read("slow1.ppm").equals(read("fast1.ppm"))).toBe(false);
  });

  it.each(["pyramid.obj -o @/%02d.png", "lights -o @/%02d.ans"])(
    "add up from parts, byte for byte: %s",
    async (job) => {
      const line = (name) => `${job.replace("@", name)} --frames 7 --size 48x32`;
      const { folder } = await render(line("whole"), ...[1, 2, 3].map((part) => `${line(part)} --part ${part}/3`));
      expect([...folder("2").keys()].map((name) => Number.parseInt(name, 10))).toEqual([1, 4]);
      expect(new Map([...folder("1"), ...folder("2"), ...folder("3")])).toEqual(folder("whole"));
    },
  );

  it.skipIf(!hasShared)("are, for the pinhole demo, the 360 known ones", async () => {
    const frames = (await render("pinhole -o frames/%03d.ppm")).folder("frames");
    const hashes = [...frames.values()].map((bytes) => createHash("sha256").update(bytes).digest("hex"));
    expect(hashes).toEqual(readFileSync(sharedPath("pinhole.sha256"), "utf8").match(/^[\da-f]{64}/gm));
  });
});

describe("text", () => {
  it("is sized in cells, with colour in .ans and none in .txt", async () => {
    const { read } = await render("sphere -o a.txt --size 40x20", "sphere -o a.ans --size 40x20");
    const lines = read("a.txt").toString().split("\n");
    expect(read("a.txt").toString()).toMatch(/^[ -~\n]+$/);
    expect([lines.length - 1, Math.max(...lines.map((line) => line.length))]).toEqual([20, 40]);
    expect(read("a.ans").toString()).toContain("38;2;");
  });

  it.each([
    [{ COLORTERM: "truecolor" }, [], /8;2;.*[▀▄]/],
    [{ TERM: "xterm-256color" }, [], /8;5;.*[▀▄]/],
    [{ COLORTERM: "truecolor", NO_COLOR: "1" }, [], /^[ -~\n]+$/],
    [{ TERM: "dumb", FORCE_COLOR: "3" }, [], /8;2;/],
    [{ NO_COLOR: "1" }, ["--color", "256"], /8;5;/],
  ])("on standard output follows %j and %j", async (env, options, expected) => {
    expect((await rastty(["render", "cube", "-o", "-", ...options], { env })).stdout).toMatch(expected);
  });

  it("is what the viewer prints into a pipe, in the size of a previewer's pane", async () => {
    const piped = await rastty(["-"], {
      input: PYRAMID_OBJ,
      env: { FZF_PREVIEW_COLUMNS: "30", FZF_PREVIEW_LINES: "9" },
    });
    const rendered = await rastty(["render", "-", "-o", "-", "--size", "30x9"], { input: PYRAMID_OBJ });
    expect(piped).toMatchObject({ status: 0, stderr: "", stdout: rendered.stdout });
    expect(piped.stdout.match(/\n/g)).toHaveLength(9);
  });

  it("fills a terminal but for the prompt's row", async () => {
    const session = rasttyInPty(["render", "cube", "-o", "-", "--background", "#ff0000"], { columns: 50, rows: 12 });
    await session.exited;
    expect([session.cell(0, 0), session.cell(49, 10), session.cell(0, 11)].map(({ background }) => background)).toEqual(
      [0xff0000, 0xff0000, undefined],
    );
    expect(session.terminal.buffer.active.baseY).toBe(0);
  });

  it("ends quietly, and at once, when its reader leaves", async () => {
    const line = 'set -o pipefail; "$0" render cube -o - --frames 1000000 | head -1';
    expect(await run("bash", ["-c", line, RASTTY])).toMatchObject({ status: 0, stderr: "" });
  });
});

it.each(["-", "a.png"])("warns when the one picture for %s is blank, and only then", async (output) => {
  const cwd = scratchFolder({ "back.obj": "v 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 3\n" });
  const render = (cull) =>
    rastty(["render", "back.obj", "-o", output, "--size", "20x10", "--yaw", "30", "--cull", cull], { cwd });
  expect(await render("back")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^rastty: warning: back.obj: nothing shows.*--cull none.*\n$/),
  });
  expect(await render("none")).toMatchObject({ status: 0, stderr: "" });
});

it("does not blame culling for a blank picture of points", async () => {
  const cwd = scratchFolder({ "dots.xyz": "0 0 0\n1 0 0\n0 1 1\n" });
  const { stderr } = await rastty(["render", "dots.xyz", "-o", "a.png", "--size", "20x10", "--zoom", "100"], { cwd });
  expect(stderr).toBe("rastty: warning: dots.xyz: nothing shows from here\n");
});
