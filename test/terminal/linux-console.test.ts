import fc from "fast-check";
import { expect, it } from "vitest";
import { pictureSize } from "../../src/terminal/glyph-sets.js";
import { Screen } from "../../src/terminal/pixels/index.js";
import { Emulator, paint } from "./emulator.js";

/**
 * Rewrites colour sequences so that an xterm shows what the Linux console would. There, by console_codes(4) and the
 * kernel's vt.c, 90 to 97 set bold, which alone makes a foreground bright, and 100 to 107 are 40 to 47.
 */
function consoleFilter() {
  let [bold, foreground, background] = [false, 39, 49];
  const restate = (_, parameters) => {
    for (const code of parameters.split(";").map(Number)) {
      if (code === 0) [bold, foreground, background] = [false, 39, 49];
      else if (code === 1 || code === 22) bold = code === 1;
      else if (code >= 100) background = code - 60;
      else if (code >= 90) [bold, foreground] = [true, code - 60];
      else if (code >= 40) background = code;
      else foreground = code;
    }
    return `\x1b[0;${bold && foreground < 38 ? foreground + 60 : foreground};${background}m`;
  };
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it matches an escape sequence
  return (bytes) => `${Buffer.from(bytes)}`.replace(/\x1b\[([\d;]*)m/g, restate);
}

const [columns, rows] = [6, 3];

it.for(["half", "quadrant", "braille"])("shows %s in 16 colours just as xterm does", async (glyphs) => {
  const { width, height } = pictureSize(glyphs, columns, rows);
  const color = fc.oneof(fc.nat(0xffffff), fc.constantFrom(undefined, 0xffffff, 0x7f7f7f, 0xff0000));
  const frames = fc.array(fc.array(color, { minLength: 1, maxLength: 9 }), { minLength: 1, maxLength: 3 });
  const holds = async (palettes, hasVgaColors) => {
    const [screen, filter] = [new Screen(), consoleFilter()];
    const [xterm, linux] = [new Emulator(columns, rows), new Emulator(columns, rows)];
    for (const colors of palettes) {
      const picture = paint(width, height, (x, y) => colors[(x + 2 * y) % colors.length]);
      const bytes = screen.update({ columns, rows, glyphs, depth: "16", picture, hasVgaColors });
      await Promise.all([xterm.write(bytes), linux.write(filter(bytes))]);
      expect(linux.pixels(2, 4)).toEqual(xterm.pixels(2, 4));
    }
  };
  await fc.assert(fc.asyncProperty(frames, fc.boolean(), holds), { seed: 1, numRuns: 40 });
});

it.for([
  [0x555555, 8],
  [0xaaaaaa, 7],
  [0xaa5500, 3],
  [0xffff55, 11],
])("shows %d by the console's own colour %d", async ([color, index]) => {
  const picture = paint(columns, 2 * rows, () => color);
  const linux = new Emulator(columns, rows);
  await linux.write(consoleFilter()(new Screen().update({ columns, rows, depth: "16", picture, hasVgaColors: true })));
  expect(new Set(linux.pixels(1, 2))).toEqual(new Set([`palette ${index}`]));
});
