import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CellGrid, paletteColor } from "../../src/terminal/cells.js";
import { pixelsPerCell } from "../../src/terminal/glyph-sets.js";
import { Screen } from "../../src/terminal/pixels/index.js";
import { printPicture } from "../../src/terminal/print.js";
import { channels, Emulator, paint } from "./emulator.js";

const [columns, rows] = [14, 3];
const base = { columns, rows, glyphs: "half", depth: "truecolor" } as const;

// Few colours, some of them close, so that every way of saving bytes comes up.
const color = fc.constantFrom(undefined, undefined, 0x000000, 0x808080, 0x818280, 0x848484, 0x888888, 0xff2000);
const runs = fc.array(fc.tuple(color, fc.integer({ min: 1, max: 30 })), { minLength: 1, maxLength: 40, size: "max" });
const colors = runs.map((list) => list.flatMap(([value, length]) => Array(length > 20 ? length : 1).fill(value)));
const pictureOf = (list, glyphs = "half") => {
  const { width, height } = pixelsPerCell(glyphs);
  return paint(columns * width, rows * height, (x, y) => list[(y * columns * width + x) % list.length]);
};

const label = fc.record({
  x: fc.integer({ min: -2, max: columns }),
  y: fc.nat(rows - 1),
  text: fc.string({ unit: fc.constantFrom("a", " ", "é", "漢", "字", "─"), maxLength: 6 }),
  style: fc.record(
    {
      foreground: fc.constantFrom(0x808080, paletteColor(9)),
      background: fc.constant(0xff2000),
      bold: fc.boolean(),
      inverse: fc.boolean(),
    },
    { requiredKeys: [] },
  ),
});
function overlayOf(labels) {
  const overlay = new CellGrid(columns, rows);
  for (const { x, y, text, style } of labels) overlay.write(x, y, text, style);
  return overlay;
}

async function show(frames) {
  const [screen, emulator] = [new Screen(), new Emulator(columns, rows)];
  await emulator.write(Buffer.concat(frames.map((frame) => screen.update({ ...base, ...frame }))));
  return emulator;
}

describe("a terminal fed any run of frames", () => {
  const tolerance = fc.constantFrom(0, 2, 4, 12);
  const history = fc.array(fc.record({ colors, labels: fc.array(label, { maxLength: 4 }), tolerance }), {
    maxLength: 5,
  });
  const framesOf = (past, glyphs) =>
    past.map(({ colors, labels, tolerance }) => ({
      glyphs,
      picture: pictureOf(colors, glyphs),
      overlay: overlayOf(labels),
      tolerance,
    }));

  it("shows the last one exactly", async () => {
    const property = fc.asyncProperty(history, colors, async (past, last) => {
      const emulator = await show([...framesOf(past, "half"), { picture: pictureOf(last) }]);
      expect(emulator.pixels(1, 2)).toEqual(
        Array.from({ length: columns * rows * 2 }, (_, at) => last[at % last.length]),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it.for(["half", "quadrant", "sextant", "braille"])("stays within the tolerance in %s cells", async (glyphs) => {
    const { width, height } = pixelsPerCell(glyphs);
    const property = fc.asyncProperty(history, colors, tolerance, async (past, last, tolerance) => {
      const frame = { glyphs, picture: pictureOf(last, glyphs) };
      const exact = (await show([frame])).pixels(width, height);
      const shown = (await show([...framesOf(past, glyphs), { ...frame, tolerance }])).pixels(width, height);
      expect(shown.map((color) => color === undefined)).toEqual(exact.map((color) => color === undefined));
      const errors = shown.flatMap((color, at) =>
        channels(color).map((value, n) => Math.abs(value - channels(exact[at])[n])),
      );
      expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
    });
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });

  it("shows the last text, wide characters and styles included, as a fresh terminal would", async () => {
    const cellsOf = (emulator) =>
      Array.from({ length: columns * rows }, (_, at) => emulator.cell(at % columns, Math.floor(at / columns))).map(
        (cell) => (cell.character === " " && !cell.inverse ? { ...cell, foreground: undefined } : cell),
      );
    const property = fc.asyncProperty(history, fc.array(label), async (past, labels) => {
      const frame = { overlay: overlayOf(labels) };
      expect(cellsOf(await show([...framesOf(past, "half"), frame]))).toEqual(cellsOf(await show([frame])));
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
  });
});

describe("Screen", () => {
  const plain = (color) => ({ ...base, picture: pictureOf([color]) });

  it("sends nothing for a frame that is already shown", () => {
    const screen = new Screen();
    screen.update(plain(0x102030));
    expect(screen.update(plain(0x102030))).toHaveLength(0);
  });

  it("sends one changed pixel as one cell, inside synchronized-output marks", () => {
    const screen = new Screen();
    screen.update(plain(undefined));
    const picture = paint(columns, 2 * rows, (x, y) => (x === 4 && y === 3 ? 0x0a141e : undefined));
    expect(Buffer.from(screen.update({ ...base, picture })).toString()).toBe(
      "\x1b[?2026h\x1b[2;5H\x1b[38;2;10;20;30m▄\x1b[0m\x1b[?2026l",
    );
  });

  it("does not let changes within the tolerance add up", async () => {
    const emulator = await show(Array.from({ length: 41 }, (_, step) => ({ ...plain(step), tolerance: 3 })));
    expect(emulator.cell(0, 0).background).toBeGreaterThanOrEqual(37);
  });

  it("draws text over the picture, with its colours reduced to the terminal's", async () => {
    const overlay = new CellGrid(columns, rows);
    overlay.write(1, 1, "漢a\x1b[2Je\u0301", { foreground: 0xff0000, bold: true });
    const emulator = await show([{ ...plain(0x0000ff), overlay, depth: "256" }]);
    expect(emulator.line(1)).toBe(" 漢a\ufffd[2Jé");
    expect(emulator.cell(3, 1)).toMatchObject({ foreground: "palette 196", background: undefined, bold: true });
    expect(emulator.cell(0, 1).background).toBe("palette 21");
  });

  it("blanks the other half of a wide character that is written over", async () => {
    const overlay = new CellGrid(columns, rows);
    overlay.write(0, 0, "漢字");
    overlay.write(1, 0, "ab");
    overlay.write(columns - 1, 0, "漢");
    expect((await show([{ overlay }])).line(0)).toBe(" ab");
  });

  it("refuses a picture of the wrong size, by name", () => {
    expect(() => printPicture(paint(4, 3, () => 0))).toThrow("4x3 pixels do not fit 4x2 half cells of 1x2 pixels each");
  });
});

it("sends all of a suffix whose characters take several bytes each", () => {
  const suffix = "模型".repeat(5000);
  expect(new TextDecoder().decode(new Screen().update(base, suffix)).endsWith(suffix)).toBe(true);
});
