import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Broadcast } from "../../src/terminal/broadcast.js";
import { CellGrid } from "../../src/terminal/cells.js";
import { pixelsPerCell } from "../../src/terminal/glyph-sets.js";
import { LEAST_TOLERANCE } from "../../src/terminal/pacer.js";
import { Screen } from "../../src/terminal/pixels/index.js";
import { channels, Emulator, paint, rgbOf } from "./emulator.js";
import { connect } from "./far-terminal.js";

afterEach(() => void vi.useRealTimers());

const [columns, rows] = [60, 15];

/** A rippled ball that goes to and fro. */
function ballAt(step, x, y) {
  const across = x - 30 - 14 * Math.sin(step / 20);
  const depth = 1 - (across ** 2 + (y - 15) ** 2) / 180;
  if (depth < 0) return undefined;
  const light = 0.3 + 0.6 * Math.sqrt(depth) + 0.05 * Math.sin(across / 2);
  return (Math.round(250 * light) << 16) | (Math.round(170 * light) << 8) | Math.round(110 * light);
}
const ball = (step) => paint(columns, 2 * rows, (x, y) => ballAt(step, x, y));

/** The error in each of the ball's pixels on a screen, and how many others have paint on them. */
async function errorsIn(written, step) {
  vi.useRealTimers();
  const emulator = new Emulator(columns, rows);
  await emulator.write(written);
  const errors = [];
  let trails = 0;
  emulator.pixels(1, 2).forEach((shown, at) => {
    const wanted = ballAt(step, at % columns, Math.floor(at / columns));
    if (wanted === undefined) trails += shown === undefined ? 0 : 1;
    else errors.push(Math.max(...channels(wanted).map((value, n) => Math.abs(value - channels(rgbOf(shown))[n]))));
  });
  return { trails, most: Math.max(...errors), mean: errors.reduce((sum, each) => sum + each) / errors.length };
}

/** Offers a frame every 33 ms, as a viewer or a presenter does, and reports on the last two seconds. */
function play({ terminal, state }, seconds, send) {
  const lags = [];
  let [step, isDue, lastMs, gap] = [0, false, 0, 0];
  for (let ms = 0; ms < 1000 * seconds; ms++) {
    isDue ||= ms % 33 === 0;
    if (isDue && terminal.mayDraw()) {
      [step, isDue] = [Math.floor(ms / 33), false];
      send(ball(step));
      if (ms >= 1000 * (seconds - 2)) {
        lags.push(state.arrivesAt - performance.now());
        gap = Math.max(gap, ms - lastMs);
      }
      lastMs = ms;
    }
    vi.advanceTimersByTime(1);
  }
  return { step, gap, fps: lags.length / 2, lag: Math.max(...lags) };
}

const WAYS = {
  "a viewer": (terminal) => (picture) => terminal.present({ glyphs: "half", picture, moving: true }),
  "a follower": (terminal) => {
    const broadcast = new Broadcast();
    return (picture) => {
      broadcast.frame = { picture, overlay: new CellGrid(columns, rows), moving: true };
      terminal.relay(broadcast, "half");
    };
  },
};

describe.for(Object.keys(WAYS))("%s", (way) => {
  it("keeps its frames on a thin link, with little error, no trails and no backlog", async () => {
    vi.useFakeTimers();
    const session = connect({ bytesPerMs: 50, roundTrip: 100 }, { columns, rows });
    const { step, fps, lag, gap } = play(session, 5, WAYS[way](session.terminal));
    expect(fps).toBeGreaterThanOrEqual(25);
    expect(lag).toBeLessThan(130);
    expect(gap).toBeLessThan(100);
    const { mean, trails } = await errorsIn(session.state.written, step);
    expect(mean).toBeLessThan(8);
    expect(trails).toBe(0);
  });

  it("loses nothing once the link is fast", async () => {
    vi.useFakeTimers();
    const link = { bytesPerMs: 50, roundTrip: 100 };
    const session = connect(link, { columns, rows });
    const send = WAYS[way](session.terminal);
    play(session, 3, send);
    link.bytesPerMs = 10_000;
    const { step } = play(session, 4, send);
    expect((await errorsIn(session.state.written, step)).most).toBeLessThanOrEqual(LEAST_TOLERANCE);
  });
});

it("makes a still picture exact over a thin link without holding it up, and then sends nothing", async () => {
  vi.useFakeTimers();
  const session = connect({ bytesPerMs: 30, roundTrip: 100 }, { columns, rows });
  const { terminal, state } = session;
  const { step } = play(session, 3, WAYS["a viewer"](terminal));
  const present = () => terminal.present({ glyphs: "half", picture: ball(step), moving: false });
  const lags = [];
  let isStale = true;
  terminal.on("change", () => (isStale = true));
  for (let ms = 0; ms < 1500; ms++) {
    if (isStale && terminal.mayDraw()) {
      isStale = false;
      present();
      lags.push(state.arrivesAt - performance.now());
    }
    vi.advanceTimersByTime(1);
  }
  expect([isStale, present()]).toEqual([false, 0]);
  expect(Math.max(...lags)).toBeLessThan(200);
  expect(await errorsIn(state.written, step)).toEqual({ trails: 0, most: 0, mean: 0 });
});

it("paints again, once, the cells that motion has swept and those next to them, and no others", async () => {
  const [screen, emulator] = [new Screen(), new Emulator(9, 5)];
  const frame = (at, tolerance) => {
    const picture = paint(9, 10, (x, y) => (x === at && y === 4 ? 0xff0000 : undefined));
    return screen.update({ columns: 9, rows: 5, glyphs: "half", depth: "truecolor", picture, tolerance });
  };
  for (const at of [3, 4, 5]) frame(at, LEAST_TOLERANCE);
  await emulator.write("#".repeat(45));
  await emulator.write(frame(5, 0));
  const lines = ["#########", "##     ##", "##   ▀ ##", "##     ##", "#########"];
  expect(lines.map((_, y) => emulator.line(y))).toEqual(lines);
  expect(frame(5, 0)).toHaveLength(0);
});

it("shows its text, no trail and only the terminal's colours within any budget, and ends exact", async () => {
  const [columns, rows] = [14, 3];
  const color = fc.oneof(fc.constantFrom(undefined, 0x020202, 0x808080, 0x868080), fc.nat(0xffffff));
  const step = fc.record({ colors: fc.array(color, { minLength: 1, maxLength: 19 }), at: fc.nat(10) });
  const style = fc.record({
    glyphs: fc.constantFrom("half", "quadrant", "sextant", "braille"),
    depth: fc.constantFrom("truecolor", "256", "16"),
    background: fc.constantFrom(undefined, 0),
  });
  const steps = fc.array(step, { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(style, steps, fc.integer({ min: 1, max: 900 }), async (style, steps, budget) => {
    const { width, height } = pixelsPerCell(style.glyphs);
    const frames = steps.map(({ colors, at }) => {
      const picture = paint(columns * width, rows * height, (x, y) => colors[((x >> 1) + 5 * y) % colors.length]);
      const overlay = new CellGrid(columns, rows);
      overlay.write(at, 1, "漢");
      return { ...style, columns, rows, picture, overlay };
    });
    const [screen, last] = [new Screen(), frames.at(-1)];
    const [emulator, fresh] = [new Emulator(columns, rows), new Emulator(columns, rows)];
    const moving = frames.map((frame) => screen.update({ ...frame, tolerance: LEAST_TOLERANCE, budget }));
    await Promise.all([emulator.write(Buffer.concat(moving)), fresh.write(new Screen().update(last))]);
    if (style.depth !== "truecolor") expect(Buffer.concat(moving).includes("8;2;")).toBe(false);
    const { at } = steps.at(-1);
    const pixelsOf = async (each) => {
      expect(each.cell(at, 1).character).toBe("漢");
      await each.write(`\x1b[2;${at + 1}H  `);
      const pixels = each.pixels(width, height);
      await each.write(`\x1b[2;${at + 1}H漢`);
      return pixels;
    };
    const [rough, exact] = [await pixelsOf(emulator), await pixelsOf(fresh)];
    expect(rough.filter((shown, at) => shown !== undefined && exact[at] === undefined)).toEqual([]);
    const still = [];
    do still.push(screen.update({ ...last, budget }));
    while (!screen.isExact && still.length < 20);
    await emulator.write(Buffer.concat(still));
    expect(await pixelsOf(emulator)).toEqual(exact);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});
