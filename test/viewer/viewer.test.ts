import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { type PtyOptions, rasttyInPty } from "../support/pty.js";
import { scratchFolder } from "../support/scratch.js";
import { boxObj } from "./scenes.js";
import { click, drag, KEYS, mouse, outline, pixels, settle } from "./screen.js";

async function openStill(args: string[], options?: PtyOptions) {
  const session = rasttyInPty([...args, "--spin", "0"], options);
  await settle(session);
  return session;
}

const FROM_THE_FRONT = ["--yaw", "0", "--pitch", "0", "--ortho"];
const openBox = (size?: [number, number, number], args = FROM_THE_FRONT, faces?: number) =>
  openStill(["box.obj", ...args], { cwd: scratchFolder({ "box.obj": boxObj(size, faces) }) });

describe("the picture", () => {
  it("is a spinning cube over a status line, until space stops it and nothing more is written", async () => {
    const session = rasttyInPty([]);
    await session.waitFor(/^ cube 1\/\d+ · phong · 12 triangles · +[1-9]\d* fps +\? help$/m);
    const first = pixels(session).join();
    await session.waitFor(() => pixels(session).join() !== first);
    await settle(session, " ");
    const written = session.bytes.length;
    await sleep(2500);
    expect([session.bytes.length, session.lines[23]]).toEqual([written, expect.stringContaining("paused")]);
  });

  it("is drawn again by Ctrl+L, over whatever else has written on the screen", async () => {
    const session = await openStill(["cube"]);
    const before = pixels(session).join();
    session.terminal.write("\x1b[12;1HBroadcast message from root, which runs right across the cube");
    await session.waitFor("Broadcast");
    session.type("\x0c");
    await session.waitFor(() => !session.text.includes("Broadcast") && pixels(session).join() === before);
  });

  it("has a round sphere in the middle of the window, whatever its size", async () => {
    const session = await openStill(["sphere", "--zoom", "1"]);
    for (const [columns, rows] of [
      [120, 41],
      [50, 45],
    ]) {
      session.resize(1, 1);
      await sleep(100);
      session.resize(columns, rows);
      await session.waitFor(() => session.lines[rows - 1].endsWith("? help") && outline(session).area > 0);
      const { left, right, width, height } = outline(session);
      expect(Math.abs(width - Math.min(columns, 2 * (rows - 1)))).toBeLessThanOrEqual(2);
      expect(Math.abs(width - 2 * height)).toBeLessThanOrEqual(2);
      expect(Math.abs(left + right + 1 - columns)).toBeLessThanOrEqual(1);
    }
  });

  it("opens in a window of one cell, and takes keys and clicks there", async () => {
    const session = rasttyInPty([], { columns: 1, rows: 1 });
    await session.waitFor(() => session.bytes.includes("\x1b[?2026l"));
    // The list of commands takes all that is typed, until Esc closes it.
    for (const key of "?\x1biiGAEcPveLgmx\t") {
      session.type(key + click([0, 0]));
      await sleep(30);
    }
    session.resize(80, 24);
    await session.waitFor(/ 2\/\d+ /);
    session.type("q");
    expect((await session.exited).exitCode).toBe(0);
  });

  it("comes to rest exactly as if it had never moved, even ray traced in a large window", async () => {
    const session = await openStill(["knot", "--mode", "raytrace", "--shadows"], { columns: 220, rows: 60 });
    const before = pixels(session).join();
    await settle(session, KEYS.left);
    expect(pixels(session).join()).not.toBe(before);
    await settle(session, "r");
    await session.waitFor(() => pixels(session).join() === before);
  });
});

describe("keys", () => {
  it("are not lost when typed before the first frame", async () => {
    const session = rasttyInPty(["cube"]);
    session.type("mmm ");
    await session.waitFor(/wireframe.*paused/);
  });

  it("turn the model, though they come a byte at a time", async () => {
    const session = await openBox();
    const { width } = outline(session);
    for (const byte of KEYS.right) {
      session.type(byte);
      await sleep(5);
    }
    await settle(session);
    const turn = (15 * Math.PI) / 180;
    expect(Math.abs(outline(session).width - width * (Math.cos(turn) + Math.sin(turn)))).toBeLessThan(2);
  });

  it("open a panel that Esc closes, before Esc quits", async () => {
    const session = await openBox([10, 20, 30]);
    session.type("i");
    await session.waitFor(/size +10 x 20 x 30.*watertight +yes.*volume +6000/s);
    session.type("\x1b");
    await session.waitFor(() => !session.text.includes("watertight") && session.text.includes("? help"));
    session.type("\x1b");
    expect((await session.exited).exitCode).toBe(0);
  });

  it("move the model out from under the information, and back", async () => {
    const session = await openBox();
    const before = outline(session);
    session.type("i");
    await session.waitFor(() => outline(session).left < before.left - 8 && outline(session).width === before.width);
    session.type("i");
    await session.waitFor(() => outline(session).left === before.left);
  });

  it("switch a texture off, and shadows with their floor on", async () => {
    const cwd = scratchFolder({
      "card.obj": "mtllib card.mtl\nusemtl card\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
      "card.mtl": "newmtl card\nKd 1 1 1\nmap_Kd red.ppm\n",
      "red.ppm": Buffer.from("P6 1 1 255\n\xff\0\0", "latin1"),
    });
    const session = await openStill(["card.obj", "--mode", "unlit"], { cwd });
    const colors = () => new Set(pixels(session).flat());
    expect(colors()).toEqual(new Set([undefined, 0xff0000]));
    await settle(session, "t");
    expect(colors()).toEqual(new Set([undefined, 0xffffff]));
    const { area } = outline(session);
    await settle(session, "MMMMMMx");
    expect(outline(session).area).toBeGreaterThan(1.5 * area);
  });

  it("offer only the glyph sets that the terminal has, the better ones first", async () => {
    const session = await openStill(["cube"]);
    for (const glyphs of ["sextant", "quadrant", "braille", "ascii", "octant", "half"]) {
      session.type("g");
      await session.waitFor(`${glyphs} glyphs`);
    }
  });

  it("save pictures beside, never over, one that is there, even just before quitting", async () => {
    const cwd = scratchFolder({ "cube-001.png": "mine" });
    const session = await openStill(["cube"], { cwd });
    session.type("p");
    await session.waitFor("saved cube-002.png");
    session.type("pq");
    await session.exited;
    expect(readdirSync(cwd)).toEqual(["cube-001.png", "cube-002.png", "cube-003.png"]);
    expect(readFileSync(path.join(cwd, "cube-001.png"), "utf8")).toBe("mine");
    const { width, height, data } = PNG.sync.read(readFileSync(path.join(cwd, "cube-003.png")));
    expect([width, height, data[3], data[4 * (552 * 1920 + 960) + 3]]).toEqual([1920, 1104, 0, 255]);
  });
});

describe("the mouse", () => {
  it("pans with the pointer, and turns a quarter for a drag of half the height", async () => {
    const session = await openBox([40, 10, 10], [...FROM_THE_FRONT, "--zoom", "1"]);
    const before = outline(session);
    await settle(session, drag(2, [40, 12], [50, 9]));
    expect(outline(session)).toMatchObject({ left: before.left + 10, top: before.top - 3, width: before.width });
    await settle(session, drag(0, [20, 12], [43, 12]));
    expect(Math.abs(outline(session).width - before.width / 4)).toBeLessThanOrEqual(1);
  });

  it("zooms towards the pointer", async () => {
    const session = await openBox([20, 20, 20], [...FROM_THE_FRONT, "--zoom", "0.5"]);
    const { left, top, width } = outline(session);
    await settle(session, mouse(64, [left, top]).repeat(5));
    const after = outline(session);
    expect(Math.max(Math.abs(after.left - left), Math.abs(after.top - top))).toBeLessThanOrEqual(1);
    expect(after.width / width).toBeCloseTo(2, 0);
  });

  it("brings a point to the middle on a double click", async () => {
    const session = await openBox();
    const { right, bottom } = outline(session);
    await settle(session, click([right - 1, bottom - 1]).repeat(2));
    expect(Math.abs(outline(session).right - 41)).toBeLessThanOrEqual(1);
    expect(Math.abs(outline(session).bottom - 12)).toBeLessThanOrEqual(1);
  });

  it("measures a 20 mm cube from corner to corner, with clicks that are only near them", async () => {
    const session = await openBox([20, 20, 20], ["--yaw", "45", "--pitch", "20", "--ortho"]);
    // The two ends of a body diagonal, at the top of the left edge and the bottom of the right one.
    const { left, right } = outline(session);
    const covered = (x: number) => pixels(session).flatMap((row, y) => (row[x] === undefined ? [] : [y >> 1]));
    session.type(`e${click([left + 1, covered(left + 1)[0]])}${click([right + 1, covered(right - 1).at(-1)])}`);
    await session.waitFor(/measure 34\.641\b.*Δx 20 +Δy 20 +Δz 20/s);
  });
});

it("gives each inspection its reading", async () => {
  const session = await openBox([20, 40, 20], [], 5);
  session.type("Gcc]vP");
  for (const reading of ["section y = 22", "grid 10", /height 0 █+ 40/, "4 open edges"]) await session.waitFor(reading);
});

it("says so when the terminal lacks the graphics that were asked for", async () => {
  const session = rasttyInPty(["cube", "--glyphs", "kitty"]);
  await session.waitFor("this terminal cannot show kitty graphics");
  expect(outline(session).area).toBeGreaterThan(500);
});
