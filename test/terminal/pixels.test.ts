// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these match escape sequences
import { readFileSync } from "node:fs";
import path from "node:path";
import { inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { CellGrid } from "../../src/terminal/cells.js";
import { Screen } from "../../src/terminal/pixels/index.js";
import { printPicture } from "../../src/terminal/print.js";
import { itWith } from "../support/programs.js";
import { run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { ballOnStripes, paint } from "./emulator.js";

const cell = { width: 8, height: 16 };
const base = { columns: 10, rows: 5, depth: "truecolor", cell, background: 0x000000 } as const;
const dotAt = (left, top) => paint(80, 64, (x, y) => (x === left && y === top ? 0xff0000 : undefined));
const update = (screen, frame) => Buffer.from(screen.update({ ...base, ...frame })).toString();

describe("kitty", () => {
  const commandsIn = (text) =>
    [...text.matchAll(/\x1b_G([^;\x1b]*);?([^\x1b]*)\x1b\\/g)].map(([, keys, payload]) => ({
      ...Object.fromEntries(keys.split(",").map((pair) => pair.split("="))),
      payload,
    }));

  it("carries the exact pixels, compressed, in chunks that the protocol allows", () => {
    const picture = paint(160, 120, (x, y) => [ballOnStripes(x / 160, y / 120), (x * y * 7) & 255]);
    const commands = commandsIn(printPicture(picture, { glyphs: "kitty" }));
    expect(commands[0]).toMatchObject({ a: "T", f: "32", o: "z", s: "160", v: "120", q: "2" });
    expect(commands.map(({ m }) => m).join("")).toMatch(/^1+0$/);
    expect(Math.max(...commands.map(({ payload }) => payload.length))).toBe(4096);
    const data = inflateSync(Buffer.from(commands.map(({ payload }) => payload).join(""), "base64"));
    expect(data.equals(picture.data)).toBe(true);
  });

  it("sends only the cells that are covered, and removes the old image after the new one is up", () => {
    const screen = new Screen();
    const [first] = commandsIn(update(screen, { glyphs: "kitty", picture: dotAt(0, 0) }));
    const text = update(screen, { glyphs: "kitty", picture: dotAt(20, 40) });
    const [second, removal] = commandsIn(text);
    expect(text).toContain("\x1b[3;3H\x1b_G");
    expect(second).toMatchObject({ s: "8", v: "16", c: "1", r: "1" });
    expect(second.i).not.toBe(first.i);
    expect(removal).toMatchObject({ a: "d", d: "I", i: first.i });
    expect(update(screen, { glyphs: "kitty", picture: dotAt(20, 40) })).toBe("");
  });

  it("leaves a hole for text", () => {
    const overlay = new CellGrid(10, 5);
    overlay.write(0, 0, "x");
    const [image] = commandsIn(
      update(new Screen(), { glyphs: "kitty", picture: paint(80, 16, () => 0xff0000), overlay }),
    );
    expect(image).toMatchObject({ s: "72", v: "16" });
  });

  it("leaves no image behind when the glyphs change", () => {
    const screen = new Screen();
    const [shown] = commandsIn(update(screen, { glyphs: "kitty", picture: dotAt(0, 0) }));
    const after = commandsIn(update(screen, { glyphs: "half", picture: paint(10, 8, () => 0) }));
    expect(after).toContainEqual(expect.objectContaining({ a: "d", d: "I", i: shown.i }));
  });
});

describe("iTerm2", () => {
  it("carries the exact pixels in a PNG, for the cells that have changed", () => {
    const picture = paint(80, 64, (x, y) => (x >= 8 && y >= 16 ? [ballOnStripes(x / 80, y / 64), 255 - x] : undefined));
    const text = update(new Screen(), { glyphs: "iterm", picture });
    const [, size, payload] =
      /\x1b\[2;2H\x1b\]1337;File=inline=1;size=(\d+);width=9;height=3;[^:]*:([^\x07]*)\x07/.exec(text);
    const file = Buffer.from(payload, "base64");
    const { width, height, data } = PNG.sync.read(file);
    expect([file.length, width, height]).toEqual([Number(size), 72, 48]);
    expect([...data.subarray(4 * 72 * 20, 4 * 72 * 21)]).toEqual([
      ...picture.data.subarray(4 * (80 * 36 + 8), 4 * 80 * 37),
    ]);
  });
});

it.each(["kitty", "iterm", "sixel"])(
  "keeps moving %s pictures to their budget, and is exact again at rest",
  (glyphs) => {
    const [screen, size] = [new Screen(), { glyphs, columns: 30, rows: 11 }];
    const pictureAt = (step) => paint(240, 160, (x, y) => (x * 5 + step * 9) * 0x010203 + y * y * 0x0700);
    const frames = [0, 1, 2, 3, 4].map((step) =>
      update(screen, { ...size, picture: pictureAt(step), tolerance: 3, budget: 6000 }),
    );
    expect(update(new Screen(), { ...size, picture: pictureAt(0), tolerance: 3 }).length).toBeGreaterThan(10_000);
    expect(frames[4].length).toBeLessThan(6000);
    const imageIn = (text) => /\x1b[_P\]].*?(\x1b\\|\x07)/.exec(text)[0].replace(/i=\d+/, "");
    const still = { ...size, picture: pictureAt(4), budget: 6000 };
    expect(imageIn(update(screen, still))).toBe(imageIn(update(new Screen(), still)));
  },
);

describe("sixel", () => {
  itWith("sixel2png")("is decoded by libsixel to the picture", async () => {
    // 100 rows end in the middle of a band.
    const picture = paint(160, 100, (x, y) => ballOnStripes(x / 160, y / 100) + ((x >> 2) & 31));
    const folder = scratchFolder({ "ball.six": printPicture(picture, { glyphs: "sixel" }) });
    await run("sixel2png", ["-i", "ball.six", "-o", "ball.png"], { cwd: folder });
    const { width, height, data } = PNG.sync.read(readFileSync(path.join(folder, "ball.png")));
    expect([width, height]).toEqual([160, 100]);
    const errors = picture.data.map((value, at) => Math.abs(value - data[at]));
    expect(errors.reduce((most, error) => Math.max(most, error))).toBeLessThanOrEqual(12);
    expect(errors.reduce((sum, error) => sum + error, 0) / (3 * 160 * 100)).toBeLessThan(2);
  });

  it("repaints only the cells round what changed, the place that it left included", () => {
    const screen = new Screen();
    update(screen, { glyphs: "sixel", picture: dotAt(9, 20) });
    expect(update(screen, { glyphs: "sixel", picture: dotAt(30, 20) })).toContain('\x1b[2;2H\x1bP0;1;0q"1;1;24;16#');
    expect(update(screen, { glyphs: "sixel", picture: dotAt(30, 20) })).toBe("");
  });

  it("paints round text, and over its place once it is gone", () => {
    const [screen, overlay, picture] = [new Screen(), new CellGrid(10, 5), paint(80, 64, () => 0xff0000)];
    overlay.write(1, 0, "x");
    expect(update(screen, { glyphs: "sixel", picture, overlay })).toContain("#1!8~!8?!64~$-");
    expect(update(screen, { glyphs: "sixel", picture })).toContain('\x1b[1;2H\x1bP0;1;0q"1;1;8;16#');
  });

  it("uses no more colours than the terminal has", () => {
    const picture = paint(80, 64, (x, y) => ballOnStripes(x / 80, y / 64));
    expect(update(new Screen(), { glyphs: "sixel", picture, sixelColors: 16 }).match(/#\d+;2;/g)).toHaveLength(16);
  });

  it("cuts a picture that is too large for xterm into tiles", () => {
    const picture = paint(1040, 1024, () => 0xff0000);
    const text = update(new Screen(), { glyphs: "sixel", columns: 130, rows: 65, picture });
    const tiles = [...text.matchAll(/\x1b\[(\d+;\d+)H\x1bP0;1;0q"1;1;(\d+;\d+)#/g)];
    expect(tiles.map(([, place, size]) => `${size} at ${place}`)).toEqual([
      "992;992 at 1;1",
      "48;992 at 1;125",
      "992;32 at 63;1",
      "48;32 at 63;125",
    ]);
  });

  it("keeps off the last row, which would scroll", () => {
    expect(update(new Screen(), { glyphs: "sixel", picture: paint(80, 80, () => 0xff0000) })).toContain('"1;1;80;64#');
  });
});
