import { writeFileSync } from "node:fs";
import path from "node:path";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it, vi } from "vitest";
import { Renderer } from "../../../src/render/renderer.js";
import { gridFor } from "../../../src/viewer/features/gallery/grid.js";
import { PYRAMID_OBJ } from "../../support/models.js";
import { rasttyInPty } from "../../support/pty.js";
import { scratchFolder } from "../../support/scratch.js";
import { open, until } from "../in-process.js";
import { boxObj, cubeScene } from "../scenes.js";
import { click, isRestored, KEYS, mouse, pixels } from "../screen.js";

const WAITING = "· · ·";
const sourcesNamed = (names, openOf = async (_name, _observer) => cubeScene()) =>
  names.map((name) => ({ name, open: (observer) => openOf(name, observer) }));
const numbered = (count) => Array.from({ length: count }, (_, at) => `part-${at}`);

async function galleryOf(sources, host = {}) {
  const viewer = open(new Renderer(), sources, host);
  const shows = (text) => until(() => viewer.seen.text.includes(text));
  await shows("triangles");
  viewer.type("T");
  await shows("type to search");
  return { ...viewer, shows };
}

it("has a grid that lies within any window, with the largest tiles that show all", () => {
  for (const [count, columns, rows] of [2, 13, 500].flatMap((n) => [1, 7, 80, 200].map((c) => [n, c, 1 + (c >> 2)]))) {
    const { across, down, width, height, left, top } = gridFor(count, columns, rows);
    expect([Math.min(left, top) >= 0, Math.min(width, height) >= 1]).toEqual([true, true]);
    expect([left + across * width <= columns, top + down * height <= rows]).toEqual([true, true]);
  }
  expect([gridFor(500, 80, 23), gridFor(2, 80, 23)]).toMatchObject([
    { across: 4, down: 2 },
    { across: 2, down: 1 },
  ]);
});

describe("the gallery", () => {
  it("finds by words, whatever the case and accents, and opens what is chosen", async () => {
    const { type, shows, seen, state } = await galleryOf(sourcesNamed([...numbered(30), "x/Quérlager 2", "quer 3"]));
    type("/quer");
    await shows("1/2 of 32");
    expect(seen.text).not.toContain("part-");
    type("z\r");
    await shows("none of 32");
    type("\x7f X/\r");
    await shows("? help");
    expect([state.playlist.name, seen.closed]).toEqual(["x/Quérlager 2", []]);
  });

  it("is steered by keys and the mouse, and Esc leaves the view as it was", async () => {
    const { type, shows, state } = await galleryOf(sourcesNamed(numbered(30)));
    const { view } = state.live;
    const moves = [
      [KEYS.up + KEYS.right + KEYS.up + KEYS.down, 6],
      ["\x1b[6~", 14],
      ["\x1b[F", 30],
      ["\x1b[H", 1],
      [click([50, 15]), 7],
      [mouse(65, [0, 0]), 11],
    ];
    for (const [keys, place] of moves) {
      type(keys);
      await shows(`· ${place}/30 · part-${place - 1} `);
    }
    expect(state.live.view).toBe(view);
    type("\x1b");
    await shows("? help");
    expect(state.playlist.index).toBe(0);
    type(`T${click([30, 5])}${click([30, 5])}`);
    await until(() => state.playlist.index === 1);
  });

  it("opens only what is on or near the screen, in order, and lets go of each scene", async () => {
    const [opened, released] = [[], []];
    const openOf = async (name) => opened.push(name) && cubeScene();
    await galleryOf(sourcesNamed(numbered(500), openOf), { release: (scene) => released.push(scene) });
    await until(() => released.length === 15);
    expect(opened).toEqual(numbered(16));
  });

  it("draws the others while models that never end are loading, and keeps one of those at most", async () => {
    const loading = new Set();
    const openOf = async (name, { progress }) => {
      try {
        for (; name.startsWith("huge"); await progress(0)) loading.add(name);
        return cubeScene();
      } finally {
        loading.delete(name);
      }
    };
    const { seen, type } = await galleryOf(sourcesNamed(["a", "huge 1", "huge 2", "b", "c"], openOf));
    await until(() => seen.text.split(WAITING).length - 1 === 2);
    expect([...loading]).toEqual(["huge 1"]);
    type("\x1b");
    await until(() => loading.size === 0);
  });

  it.each([
    ["kitty", "\x1b_Gi=31;OK\x1b\\"],
    ["sixel", "\x1b[6;20;10t\x1b[?62;4c"],
  ])("is drawn in real pixels with %s", async (glyphs, answer) => {
    const { type, terminal, seen } = open(new Renderer(), sourcesNamed(numbered(9)), {}, { glyphs, spin: 0 });
    await until(() => seen.text.includes("triangles"));
    const present = vi.spyOn(terminal, "present");
    type(`${answer}T`);
    await until(() => seen.text.includes("type to search") && !seen.text.includes(WAITING));
    const { picture, glyphs: used } = present.mock.lastCall[0];
    const middles = [10, 29, 48, 67].map((column) => picture.pixelAt(10 * column, 20 * 16)[3]);
    expect([used, picture.width, middles, seen.closed]).toEqual([glyphs, 800, [255, 255, 255, 255], []]);
  });

  it("does its work in the viewer's turns", async () => {
    let [isInTurn, opened] = [false, []];
    const takeTurn = (work) =>
      setImmediate(() => {
        isInTurn = true;
        work();
        queueMicrotask(() => process.nextTick(() => (isInTurn = false)));
      });
    const openOf = async () => opened.push(isInTurn) && cubeScene();
    await galleryOf(sourcesNamed(numbered(3), openOf), { takeTurn });
    await until(() => opened.length === 3);
    expect(opened.slice(1)).toEqual([true, true]);
  });
});

describe("in a terminal", () => {
  const FILES = { "a.obj": boxObj(), "b\x1b[2J.obj": PYRAMID_OBJ, "c.obj": "f 1 2 9\n", "d.scad": "cube();" };
  const zipped = () => zipSync(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, strToU8(text)])));
  /** The pixels that the second of three tiles covers. */
  const secondTile = (session) =>
    pixels(session)
      .slice(2, 20)
      .flatMap((row) => row.slice(41, 76))
      .filter((pixel) => pixel !== undefined).length;

  async function start(input, cwd) {
    const session = rasttyInPty([input], { cwd });
    await session.waitFor("? help");
    session.type("T");
    await session.waitFor(() => session.text.includes("cannot be shown") && !session.text.includes(WAITING));
    return session;
  }

  it.each([
    ["a folder", ".", () => FILES],
    ["a ZIP archive", "all.zip", () => ({ "all.zip": zipped() })],
  ])("shows the models of %s, and why one is broken", async (_, input, files) => {
    const session = await start(input, scratchFolder(files()));
    expect([secondTile(session) > 50, session.text.includes("b\ufffd[2J.obj")]).toEqual([true, true]);
    session.type(KEYS.down);
    await session.waitFor(/3\/3 · .*c\.obj:1: /);
    session.type("\x03");
    expect([(await session.exited).exitCode, isRestored(session)]).toEqual([0, true]);
  });

  it("draws a file again that has changed since the last time", async () => {
    const cwd = scratchFolder(FILES);
    const session = await start(".", cwd);
    const before = secondTile(session);
    session.type("\r");
    await session.waitFor("? help");
    writeFileSync(path.join(cwd, "b\x1b[2J.obj"), boxObj([9, 1, 1]));
    writeFileSync(path.join(cwd, "c.obj"), boxObj());
    session.type("T");
    await session.waitFor(() => session.text.includes("type to search") && !session.text.includes("cannot be shown"));
    expect(secondTile(session)).not.toBe(before);
  });
});
