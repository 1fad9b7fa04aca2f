import type { Widgets } from "blessed";
import {
  type CellColor,
  type CellGrid,
  CODE_POINT,
  DEFAULT_COLOR,
  EMPTY,
  INVERSE,
  PALETTE,
  TWO_TONE,
} from "../../terminal/cells.js";
import { complementOf } from "../../terminal/glyphs/blocks.js";
import { PALETTE_RGB } from "../../terminal/palette.js";
import { blueOf, greenOf, redOf } from "../../terminal/rgb.js";

/** What blessed's types leave out of its screen. */
interface ScreenBuffer {
  readonly lines: ([attributes: number, character: string][] & { dirty: boolean })[];
  codeAttr(attributes: number): string;
}

/** The bits of blessed's attributes that hold a cell's background, and their value for the terminal's own. */
const BACKGROUND = 0x1ff;

/** The colour that blessed has filled a cell with, as 0xrrggbb; undefined for the terminal's own. */
export function backgroundAt(screen: Widgets.Screen, column: number, row: number): number | undefined {
  const attributes = (screen as unknown as ScreenBuffer).lines[row]?.[column]?.[0] ?? BACKGROUND;
  return PALETTE_RGB.at(attributes & BACKGROUND);
}

/**
 * blessed's attributes hold only 256 colours, but it treats a cell's character as a string to compare and to send.
 * So each character brings its own colours, and then restores the style that blessed believes is in force. Everything
 * else that blessed does, such as covering the picture with other elements and sending only changes, works as ever.
 */
export function copyToScreen(cells: CellGrid, screen: Widgets.Screen, left: number, top: number): void {
  const buffer = screen as unknown as ScreenBuffer;
  let restore = { attributes: -1, sequence: "" };
  for (let row = 0; row < cells.rows; row++) {
    const line = buffer.lines[top + row];
    if (!line) continue;
    line.dirty = true;
    for (let column = 0, index = row * cells.columns; column < cells.columns; column++, index++) {
      const cell = line[left + column];
      if (!cell || cells.glyphs[index] === EMPTY) continue;
      if (cell[0] !== restore.attributes)
        restore = { attributes: cell[0], sequence: `\x1b[m${buffer.codeAttr(cell[0])}` };
      const text = styledCharacter(cells.glyphs[index], cells.foregrounds[index], cells.backgrounds[index]);
      cell[1] = text.startsWith("\x1b") ? text + restore.sequence : text;
    }
  }
}

function styledCharacter(glyph: number, foreground: CellColor, background: CellColor): string {
  // In a block, the default colour is the box's background, which can only be had as a background.
  if (glyph & TWO_TONE && foreground === DEFAULT_COLOR) {
    if (background === DEFAULT_COLOR) return " ";
    return colorSequence(30, background) + String.fromCodePoint(complementOf(glyph & CODE_POINT));
  }
  const inverse = glyph & INVERSE ? "\x1b[7m" : "";
  return (
    inverse + colorSequence(30, foreground) + colorSequence(40, background) + String.fromCodePoint(glyph & CODE_POINT)
  );
}

function colorSequence(base: 30 | 40, color: CellColor): string {
  if (color === DEFAULT_COLOR) return "";
  const index = color - PALETTE;
  if (index < 0) return `\x1b[${base + 8};2;${redOf(color)};${greenOf(color)};${blueOf(color)}m`;
  return index < 16 ? `\x1b[${index < 8 ? base + index : base + 52 + index}m` : `\x1b[${base + 8};5;${index}m`;
}
