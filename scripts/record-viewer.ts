// Makes the README's GIF: runs the viewer in a pseudo-terminal, presses keys, and films an emulator's screen.
import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { encodeGif } from "../src/hosts/export/gif.js";
import { THEME } from "../src/hosts/export/theme.js";
import { CHARACTER, DotCanvas } from "../src/image/font.js";
import { Framebuffer } from "../src/image/framebuffer.js";
import { PALETTE_RGB } from "../src/terminal/palette.js";

const [COLUMNS, ROWS, FPS] = [132, 36, 12];
const [LEFT, UP, TAB] = ["\x1b[D", "\x1b[A", "\t"];
/** Each key, and the seconds until the next. */
const KEYS: readonly (readonly [string, number])[] = [
  ["", 1.8],
  [LEFT + LEFT, 0.5],
  [UP, 0.8],
  [TAB, 2.6],
  [TAB, 2.6],
  [TAB, 1.8],
];

const emulator = new xterm.Terminal({ cols: COLUMNS, rows: ROWS, allowProposedApi: true });
const env = { TERM: "xterm-256color", COLORTERM: "truecolor", LANG: "C.UTF-8" };
const viewer = spawn(process.execPath, ["bin/rastty.js", "--fps", "24"], { cols: COLUMNS, rows: ROWS, env });
viewer.onData((data) => emulator.write(data));
// A terminal that tells its background colour gets smooth edges.
emulator.parser.registerOscHandler(11, () => {
  viewer.write(`\x1b]11;rgb:${THEME.background.toString(16).padStart(6, "0").match(/../g)?.join("/")}\x1b\\`);
  return true;
});
emulator.onData((reply) => viewer.write(reply));

const screens: Cell[][] = [];
await sleep(400);
for (const [key, seconds] of KEYS) {
  viewer.write(key);
  for (let frame = 0; frame < seconds * FPS; frame++) screens.push(await sleep(1000 / FPS).then(readScreen));
}
viewer.write("q");

const draw = async (frame: number): Promise<Framebuffer> => pictureOf(screens[Math.floor(frame)]);
const clip = { frames: screens.length, fps: FPS, isTransparent: false, draw, preview: draw };
await writeFile("docs/images/viewer.gif", encodeGif(clip, { glyphs: "half", depth: "truecolor" }, console.warn));

interface Cell {
  readonly character: string;
  readonly foreground: number;
  readonly background: number;
}

function readScreen(): Cell[] {
  return Array.from({ length: COLUMNS * ROWS }, (_, index) => {
    const cell = emulator.buffer.active.getLine(Math.floor(index / COLUMNS))?.getCell(index % COLUMNS);
    if (!cell) throw new Error("the emulator has lost a cell");
    const [ink, paper] = [cell.getFgColor(), cell.getBgColor()];
    return {
      character: cell.getChars() || " ",
      foreground: cell.isFgDefault() ? THEME.foreground : cell.isFgPalette() ? PALETTE_RGB[ink] : ink,
      background: cell.isBgDefault() ? THEME.background : cell.isBgPalette() ? PALETTE_RGB[paper] : paper,
    };
  });
}

function pictureOf(cells: readonly Cell[]): Framebuffer {
  const { width, height } = CHARACTER;
  const picture = new Framebuffer(COLUMNS * width, ROWS * height);
  const canvas = new DotCanvas(picture, 1);
  for (const [index, { character, foreground, background }] of cells.entries()) {
    const [left, top] = [(index % COLUMNS) * width, Math.floor(index / COLUMNS) * height];
    const half = "▀▄".indexOf(character);
    canvas.fill(left, top, width, height, character === "█" ? foreground : background);
    if (half >= 0) canvas.fill(left, top + (half * height) / 2, width, height / 2, foreground);
    else if (character !== "█") canvas.write(left, top, character, foreground);
  }
  return picture;
}
