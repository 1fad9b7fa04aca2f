import { type CellColor, DEFAULT_COLOR, PALETTE, paletteColor } from "./cells.js";
import type { ColorDepth } from "./color-depth.js";
import { blueOf, greenOf, lumaOf, pack, redOf } from "./rgb.js";

const XTERM_THEME = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
  0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];
/** The Linux console's: darker, and with brown for dark yellow. */
const VGA_THEME = Int32Array.of(
  0x000000,
  0xaa0000,
  0x00aa00,
  0xaa5500,
  0x0000aa,
  0xaa00aa,
  0x00aaaa,
  0xaaaaaa,
  0x555555,
  0xff5555,
  0x55ff55,
  0xffff55,
  0x5555ff,
  0xff55ff,
  0x55ffff,
  0xffffff,
);
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** xterm's colours: 16 that themes change, a 6x6x6 cube and 24 greys. */
export const PALETTE_RGB: Int32Array = Int32Array.from({ length: 256 }, (_, index) => {
  if (index < 16) return XTERM_THEME[index];
  if (index >= 232) return 0x010101 * (8 + 10 * (index - 232));
  const level = (step: number): number => CUBE_LEVELS[Math.floor((index - 16) / step) % 6];
  return pack(level(36), level(6), level(1));
});

export type PaletteName = "256" | "16" | "vga";
export const PALETTES: Readonly<Record<PaletteName, Int32Array>> = {
  256: PALETTE_RGB,
  16: PALETTE_RGB,
  vga: VGA_THEME,
};

/** With the channels weighted as the eye weighs them. */
export function distance(a: number, b: number): number {
  return 3 * (redOf(a) - redOf(b)) ** 2 + 4 * (greenOf(a) - greenOf(b)) ** 2 + 2 * (blueOf(a) - blueOf(b)) ** 2;
}

const closer = (color: number, a: number, b: number, palette = PALETTE_RGB): number =>
  distance(color, palette[b]) < distance(color, palette[a]) ? b : a;

/** Of the first `count` of the palette. */
function nearestOfFirst(count: number, color: number, palette = PALETTE_RGB): number {
  let best = 0;
  for (let index = 1; index < count; index++) best = closer(color, best, index, palette);
  return best;
}

/** Leaves out the first 16, which themes change. */
function nearestOf256(color: number): number {
  const level = (value: number): number => (value < 48 ? 0 : Math.max(1, Math.round((value - 55) / 40)));
  const gray = (3 * redOf(color) + 4 * greenOf(color) + 2 * blueOf(color)) / 9;
  const inCube = 16 + 36 * level(redOf(color)) + 6 * level(greenOf(color)) + level(blueOf(color));
  return closer(color, inCube, 232 + Math.min(23, Math.max(0, Math.round((gray - 8) / 10))));
}

/** The palette's colours that may stand for a colour: of the 256, the corners of its part of the cube, and two greys. */
export function colorsAround(color: number, name: PaletteName): number[] {
  if (name !== "256") return XTERM_THEME.map((_, index) => index);
  const below = (value: number): number => Math.min(4, Math.max(0, Math.floor((value - 55) / 40)));
  const corner = 16 + 36 * below(redOf(color)) + 6 * below(greenOf(color)) + below(blueOf(color));
  const gray = 232 + Math.min(22, Math.max(0, Math.floor((lumaOf(color) - 8) / 10)));
  return [0, 1, 6, 7, 36, 37, 42, 43].map((step) => corner + step).concat(gray, gray + 1);
}

/** The closest of the 8 colours that any terminal can show as a background. */
export const nearestBackground = (color: number, palette: Int32Array): CellColor =>
  paletteColor(nearestOfFirst(8, color, palette));

/** Channels that differ by less than this make a grey. */
const MIN_CHROMA = 64;

/** Text is told apart by its hue, and a muted red is nearer to grey than to any red of the 16, so hues are matched at full strength. */
function nearestOf16(color: number): number {
  const channels = [redOf(color), greenOf(color), blueOf(color)];
  const [least, most] = [Math.min(...channels), Math.max(...channels)];
  if (most - least < MIN_CHROMA) return nearestOfFirst(16, color);
  const [red, green, blue] = channels.map((value) => Math.round((most * (value - least)) / (most - least)));
  return nearestOfFirst(16, pack(red, green, blue));
}

/** The closest colour that the depth has, for text. */
export function nearestColor(color: CellColor, depth: ColorDepth): CellColor {
  if (depth === "none" || color === DEFAULT_COLOR) return DEFAULT_COLOR;
  if (depth === "truecolor") return color;
  if (color < PALETTE) return paletteColor(depth === "16" ? nearestOf16(color) : nearestOf256(color));
  return (color & 255) < Number(depth) ? color : nearestColor(PALETTE_RGB[color & 255], depth);
}
