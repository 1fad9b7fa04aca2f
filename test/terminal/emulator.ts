import xterm from "@xterm/headless";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { PALETTE_RGB } from "../../src/terminal/palette.js";

/** A terminal emulator that is fed by hand. */
export class Emulator {
  readonly terminal;

  constructor(cols, rows) {
    this.terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true, logLevel: "off" });
  }

  write(bytes) {
    return new Promise<void>((resolve) => this.terminal.write(bytes, resolve));
  }

  /** Colours are 0xrrggbb, `palette N`, or undefined for the default. */
  cell(x, y) {
    const { active } = this.terminal.buffer;
    const cell = active.getLine(active.baseY + y).getCell(x);
    const color = (value, isDefault, isRgb) => (isDefault ? undefined : isRgb ? value : `palette ${value}`);
    return {
      character: cell.getChars() || " ",
      foreground: color(cell.getFgColor(), cell.isFgDefault(), cell.isFgRGB()),
      background: color(cell.getBgColor(), cell.isBgDefault(), cell.isBgRGB()),
      bold: Boolean(cell.isBold()),
      inverse: Boolean(cell.isInverse()),
    };
  }

  line(y) {
    const { active } = this.terminal.buffer;
    return active
      .getLine(active.baseY + y)
      .translateToString(true)
      .trimEnd();
  }

  /** The screen as pixels, so many across and down a cell. Undefined is the terminal's own background. */
  pixels(across, down) {
    return Array.from({ length: this.terminal.cols * across * this.terminal.rows * down }, (_, at) => {
      const [x, y] = [at % (this.terminal.cols * across), Math.floor(at / (this.terminal.cols * across))];
      const { character, foreground, background, inverse } = this.cell(Math.floor(x / across), Math.floor(y / down));
      const isInk = inkAt(character, ((x % across) + 0.5) / across, ((y % down) + 0.5) / down);
      return isInk !== inverse ? (foreground ?? "ink") : background;
    });
  }
}

// From the characters' names in Unicode, which number the parts of a cell in reading order.
const QUADRANT_PARTS = {
  " ": "",
  "▀": "12",
  "▄": "34",
  "█": "1234",
  "▌": "13",
  "▐": "24",
  "▖": "3",
  "▗": "4",
  "▘": "1",
  "▙": "134",
  "▚": "14",
  "▛": "123",
  "▜": "124",
  "▝": "2",
  "▞": "23",
  "▟": "234",
};
const SEXTANT_PARTS =
  `1 2 12 3 13 23 123 4 14 24 124 34 134 234 1234 5 15 25 125 35 235 1235 45 145 245 1245 345 1345 2345
  12345 6 16 26 126 36 136 236 1236 46 146 1246 346 1346 2346 12346 56 156 256 1256 356 1356 2356 12356 456 1456 2456
  12456 3456 13456 23456`.split(/\s+/);
// The shapes of 2x4 that have other names than "block octant", and then those that have that name.
const EIGHTHS = {
  118440: "1",
  118443: "2",
  129922: "12",
  130022: "35",
  130023: "46",
  129925: "123456",
  118435: "7",
  118432: "8",
  9602: "78",
  9606: "345678",
};
const OCTANT_PARTS = Array.from({ length: 256 }, (_, mask) =>
  [..."12345678"].filter((_, n) => (mask >> n) & 1).join(""),
)
  .filter((parts) => !Object.values(EIGHTHS).includes(parts))
  .filter((parts) => ["13", "24", "57", "68"].some(([a, b]) => parts.includes(a) !== parts.includes(b)));
const BRAILLE_DOTS = [
  [1, 4],
  [2, 5],
  [3, 6],
  [7, 8],
];

/** Whether a character has ink at a point of its cell, from 0 to 1 each way. */
function inkAt(character, x, y) {
  const codePoint = character.codePointAt(0);
  const part = (rows) => String(2 * Math.floor(y * rows) + Math.floor(x * 2) + 1);
  const eighths = EIGHTHS[codePoint] ?? OCTANT_PARTS[codePoint - 0x1cd00];
  if (eighths) return eighths.includes(part(4));
  if (codePoint >= 0x1fb00) return SEXTANT_PARTS[codePoint - 0x1fb00].includes(part(3));
  if (codePoint >= 0x2800) return Boolean((codePoint >> (BRAILLE_DOTS[Math.floor(y * 4)][Math.floor(x * 2)] - 1)) & 1);
  return QUADRANT_PARTS[character].includes(part(2));
}

/** One of the emulator's colours as 0xrrggbb. */
export const rgbOf = (color, background = 0) =>
  typeof color === "string" ? PALETTE_RGB[Number(color.split(" ")[1])] : (color ?? background);

export const channels = (color) => [color >> 16, (color >> 8) & 255, color & 255];

/** A picture from a function that gives each pixel's 0xrrggbb, [0xrrggbb, alpha], or undefined for none. */
export function paint(width, height, colorAt) {
  const picture = new Framebuffer(width, height);
  for (let at = 0; at < width * height; at++) {
    const [color, alpha = 255] = [colorAt(at % width, Math.floor(at / width))].flat();
    if (color !== undefined) picture.data.set([...channels(color), alpha], 4 * at);
  }
  return picture;
}

/** A shaded ball in front of stripes, as a function of the place from 0 to 1. */
export function ballOnStripes(x, y) {
  const depth = 1 - ((x - 0.5) ** 2 + (y - 0.5) ** 2) / 0.12;
  if (depth < 0) return Math.floor(5 * (x + 0.6 * y)) % 2 ? 0x203060 : 0x90a0b0;
  const light = 0.3 + 0.7 * Math.sqrt(depth);
  return (Math.round(250 * light) << 16) | (Math.round(140 * light) << 8) | 30;
}
