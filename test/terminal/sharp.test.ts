// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these match escape sequences
import { inflateSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { CellGrid } from "../../src/terminal/cells.js";
import { seededRandom } from "../support/random.js";
import { Emulator, paint } from "./emulator.js";
import { connect } from "./far-terminal.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const FAST = { bytesPerMs: 10_000, roundTrip: 10 };
const KITTY = "\x1b[6;8;4t\x1b_Gi=31;OK\x1b\\";
const TMUX = "\x1b[>84;0;0c\x1bP>|tmux 3.3a\x1b\\";
const OUTER = { name: "kitty(0.41.1)", cell: { width: 4, height: 8 }, sixel: false, passesOn: true, isRemote: false };

const random = seededRandom(1);
const coarse = paint(50, 18, () => 0x804020);
/** Noise, which takes about 70 kB. */
const fine = paint(200, 72, () => Math.floor(random() * 2 ** 24));

/** A terminal that has given some replies, and a viewer at rest that draws whenever it is asked to. */
async function rest(link, replies, options = {}) {
  const { terminal, state } = connect(link, options);
  await terminal.loadPixels();
  terminal.feed(Buffer.from(replies));
  const view = { overlay: new CellGrid(50, 10), sharp: { picture: fine, still: {} }, longestWait: 0 };
  const draw = () => {
    if (!terminal.mayDraw()) return;
    const sharp = terminal.sharpSize(9) && view.sharp;
    terminal.present({ glyphs: "half", picture: coarse, overlay: view.overlay, sharp, moving: false });
    if (state.written.includes("a=T")) view.longestWait = Math.max(view.longestWait, state.freeAt - performance.now());
  };
  const soon = () => setTimeout(draw, 16);
  terminal.on("change", soon).on("ready", soon);
  const settle = () => soon() && vi.advanceTimersByTimeAsync(5000);
  await settle();
  return { terminal, state, view, settle };
}

/** The images that kitty would still have after this text, by id. */
function imagesAfter(text) {
  const images = new Map();
  let image: { data: string };
  for (const [, row, keys, data] of text.matchAll(/(?:\x1b\[(\d+);1H)?\x1b_G([^;\x1b]*);?([^\x1b]*)\x1b\\/g)) {
    const { a, i } = Object.fromEntries(keys.split(",").map((pair) => pair.split("=")));
    if (a === "d") images.delete(i);
    if (a === "T") image = images.set(i, { row: row - 1, data }).get(i);
    if (!a) image.data += data;
  }
  return [...images.values()].sort((a, b) => a.row - b.row);
}
const pixelsAfter = (text) =>
  Buffer.concat(imagesAfter(text).map(({ data }) => inflateSync(Buffer.from(data, "base64"))));

describe("a sharp picture", () => {
  it("takes the place of the cells, exactly, and then nothing more is sent", async () => {
    const { state } = await rest(FAST, KITTY);
    expect(pixelsAfter(state.written).equals(fine.data)).toBe(true);
    expect(vi.getTimerCount()).toBe(0);
    vi.useRealTimers();
    const emulator = new Emulator(50, 10);
    await emulator.write(state.written);
    expect(new Set(emulator.pixels(1, 2))).toEqual(new Set([undefined]));
  });

  it("goes in pieces that keep no key waiting, over a link that takes nearly a second", async () => {
    const { state, view } = await rest({ bytesPerMs: 90, roundTrip: 100 }, KITTY);
    expect(pixelsAfter(state.written).equals(fine.data)).toBe(true);
    expect(view.longestWait).toBeLessThan(150);
  });

  it("is not begun over a link that would take longer", async () => {
    const { state, terminal } = await rest({ bytesPerMs: 50, roundTrip: 100 }, KITTY);
    expect([imagesAfter(state.written), terminal.sharpSize(9)]).toEqual([[], undefined]);
  });

  it("makes room for text and takes it back, sending only that band again", async () => {
    const { state, view, settle } = await rest(FAST, KITTY);
    const before = state.written.length;
    view.overlay.write(0, 0, "x");
    await settle();
    expect(state.written.slice(before).match(/a=T/g)).toHaveLength(1);
    expect([...pixelsAfter(state.written).subarray(0, 16)]).toEqual(Array(16).fill(0));
    view.overlay.clear();
    await settle();
    expect(pixelsAfter(state.written).equals(fine.data)).toBe(true);
  });

  it.each([
    ["motion", (terminal) => terminal.present({ glyphs: "half", picture: coarse, moving: true })],
    ["leaving", (terminal) => terminal.abandon()],
  ])("leaves no image behind on %s", async (_, end) => {
    const { state, terminal } = await rest(FAST, KITTY);
    end(terminal);
    expect(imagesAfter(state.written)).toEqual([]);
  });

  it.each([
    ["kitty", KITTY, {}, "\x1b_Ga=T"],
    ["iTerm2", "\x1b[6;8;4t\x1b[>64;2500;0c\x1bP>|iTerm2 3.4.19\x1b\\", {}, "\x1b]1337;File="],
    ["kitty in tmux", TMUX, { askTmux: async () => OUTER }, "\x1bPtmux;\x1b\x1b_Ga=T"],
    ["kitty with NO_COLOR", KITTY, { environment: { NO_COLOR: "1" } }, undefined],
    ["kitty with 256 colours asked for", KITTY, { depth: "256" }, undefined],
    ["kitty in a window too large for its server", KITTY, { maxPixels: 1000 }, undefined],
    ["an old kitty in tmux", TMUX, { askTmux: async () => ({ ...OUTER, name: "kitty(0.26.5)" }) }, undefined],
    ["a tmux that passes nothing on", TMUX, { askTmux: async () => ({ ...OUTER, passesOn: false }) }, undefined],
    ["a tmux at the far end of SSH", TMUX, { askTmux: async () => ({ ...OUTER, isRemote: true }) }, undefined],
    ["a plain terminal", "\x1b[6;8;4t\x1b[>41;379;0c", {}, undefined],
  ])("is sent to %s only in a way that it has", async (_, replies, options, start) => {
    const { state } = await rest(FAST, replies, options);
    expect(/(\x1bPtmux;\x1b)?\x1b_Ga=T|\x1b\]1337;File=|\x1bP0;1/.exec(state.written)?.[0]).toBe(start);
  });

  it("goes when tmux turns out to have been attached to a terminal with no pixels", async () => {
    const askTmux = vi.fn(async () => ({ ...OUTER, name: "XTerm(379)" })).mockResolvedValueOnce(OUTER);
    const { state, terminal, settle } = await rest(FAST, TMUX, { askTmux });
    expect(state.written).toContain("\u{10eeee}");
    terminal.resize(50, 10);
    await settle();
    expect(state.written.split("\x1b[2J").at(-1)).not.toContain("\u{10eeee}");
  });

  it("names each cell's row, column and image with placeholders in tmux", async () => {
    const { state } = await rest(FAST, TMUX, { askTmux: async () => OUTER });
    const id = Number(/a=T[^;]*,i=(\d+),c=50,r=1,U=1/.exec(state.written)[1]);
    const cells = [...state.written.matchAll(/\u{10eeee}(.)(.)/gu)].map(([, row, column]) => row + column);
    expect(state.written).toContain(`\x1b[38;5;${id % 256}m\x1b[1;1H`);
    expect([cells.length, cells[0], cells[1], cells[49]]).toEqual([
      450,
      "\u0305\u0305",
      "\u0305\u030d",
      "\u0305\u05a9",
    ]);
  });
});

describe("kitty's files", () => {
  it.each([true, false])("are used only if the terminal has read one: %s", async (isLocal) => {
    const files = { write: vi.fn(() => "/file"), clear: vi.fn() };
    const { terminal, state } = await rest(FAST, KITTY + (isLocal ? "\x1b_Gi=32;OK\x1b\\" : ""), { files });
    state.written = "";
    terminal.present({ glyphs: "kitty", picture: fine, moving: true });
    expect([/t=t,s=200,v=72,.*;L2ZpbGU=/.test(state.written), files.clear.mock.calls.length]).toEqual([
      isLocal,
      isLocal ? 0 : 1,
    ]);
  });
});

it.each([
  ["1.4", "xterm-256color", false, "truecolor"],
  ["1.3", "xterm-256color", true, "256"],
  ["1.4 in a terminal of few colours", "xterm", false, "256"],
])("finds the colours of mosh %s", async (_, TERM, isOld, depth) => {
  const { terminal } = await rest(FAST, "\x1b[>1;10;0c", { environment: { TERM }, isMoshOld: async () => isOld });
  expect(terminal.traits.depth).toBe(depth);
});

it("names xterm's limit as the cause when a large window cannot have sixels", () => {
  const { terminal } = connect({ ...FAST, answers: false });
  terminal.feed(Buffer.from("\x1b[?2;0;1000;1000S\x1b[?2;0;1000;800S\x1bP>|XTerm(379)\x1b\\\x1b[?63;4c"));
  expect(terminal.traits.obstacleTo("sixel")).toMatch(/cell size .* maxGraphicSize of 1000x1000$/);
});

it.each([
  ["kitty(0.41.1)", KITTY, "kitty octant sextant quadrant braille ascii half"],
  ["kitty(0.26.5)", KITTY, "kitty sextant quadrant braille ascii octant half"],
])("offers %s its better sets first", async (name, replies, sets) => {
  const { terminal } = await rest(FAST, `${replies}\x1bP>|${name}\x1b\\`);
  expect(terminal.traits.glyphSets.join(" ")).toBe(sets);
});
