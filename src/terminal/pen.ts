import type { ByteWriter } from "./byte-writer.js";
import {
  ATTRIBUTES,
  BOLD,
  type CellColor,
  type CellGrid,
  CODE_POINT,
  DEFAULT_COLOR,
  EMPTY,
  INVERSE,
  isBright,
  PALETTE,
  SPACE,
  TWO_TONE,
} from "./cells.js";
import { complementOf, FULL_BLOCK } from "./glyphs/blocks.js";
import { blueOf, difference, greenOf, mix, redOf } from "./rgb.js";

/** No cell takes more, with a cursor move before it. */
export const MAX_CELL_BYTES = 80;

/** Only sRGB colours can be near each other without being the same. */
export function isClose(a: CellColor, b: CellColor, tolerance: number): boolean {
  return a === b || (tolerance > 0 && (a | b) >>> 24 === 0 && difference(a, b) <= tolerance);
}

/** Writes cells at the cursor, keeping track of the terminal's current style so as to change it as little as it can. */
export class Pen {
  #foreground = DEFAULT_COLOR;
  #background = DEFAULT_COLOR;
  #attributes = 0;

  constructor(readonly out: ByteWriter) {}

  get foreground(): CellColor {
    return this.#foreground;
  }

  get background(): CellColor {
    return this.#background;
  }

  /** Writes a character in just these colours. */
  put(codePoint: number, foreground: CellColor, background: CellColor): void {
    this.#style(0, foreground, background);
    this.out.utf8(codePoint);
  }

  /** Writes a cell, and leaves in it the colours that were used, which are within the tolerance of its own. */
  draw(cells: CellGrid, index: number, tolerance: number): void {
    const glyph = cells.glyphs[index];
    if (glyph & TWO_TONE) {
      this.#drawTwoTone(cells, index, tolerance);
    } else if (glyph === EMPTY || glyph === SPACE) {
      this.#style(0, this.#foreground, cells.backgrounds[index]);
      this.out.byte(SPACE);
    } else {
      if (isClose(cells.foregrounds[index], this.#foreground, tolerance)) cells.foregrounds[index] = this.#foreground;
      this.#style(glyph & ATTRIBUTES, cells.foregrounds[index], cells.backgrounds[index]);
      this.out.utf8(glyph & CODE_POINT);
    }
  }

  /** Makes the terminal's own background current, as erasing needs. */
  clearBackground(): void {
    this.#style(0, this.#foreground, DEFAULT_COLOR);
  }

  /** Returns to the terminal's default style. */
  reset(): void {
    this.#style(0, DEFAULT_COLOR, DEFAULT_COLOR);
  }

  #drawTwoTone(cells: CellGrid, index: number, tolerance: number): void {
    const glyph = cells.glyphs[index];
    const ink = cells.foregrounds[index];
    const rest = cells.backgrounds[index];
    const inkIsBehind = isClose(ink, this.#background, tolerance);
    const restIsBehind = isClose(rest, this.#background, tolerance);
    if (inkIsBehind && restIsBehind) return void this.#drawSolid(cells, index, this.#background);
    if (ink === rest) return void this.#drawSolid(cells, index, ink);
    if (isClose(ink, rest, 2 * tolerance)) return void this.#drawSolid(cells, index, mix(ink, rest, 128));

    const inkIsInFront = ink !== DEFAULT_COLOR && isClose(ink, this.#foreground, tolerance);
    const restIsInFront = rest !== DEFAULT_COLOR && isClose(rest, this.#foreground, tolerance);
    // A tie goes to the swap, which makes ▀ into ▄: in many fonts ▀ stops short of the top, and leaves a hairline.
    const prefersSwap =
      (inkIsBehind ? 1 : 0) + (restIsInFront ? 1 : 0) >= (inkIsInFront ? 1 : 0) + (restIsBehind ? 1 : 0);
    // The terminal's background can only be had as a background, and a bright colour only as a foreground.
    if (ink === DEFAULT_COLOR || isBright(rest) || (prefersSwap && rest !== DEFAULT_COLOR && !isBright(ink))) {
      this.#style(0, restIsInFront ? this.#foreground : rest, inkIsBehind ? this.#background : ink);
      this.out.utf8(complementOf(glyph & CODE_POINT));
      cells.set(index, glyph, this.#background, this.#foreground);
    } else {
      this.#style(0, inkIsInFront ? this.#foreground : ink, restIsBehind ? this.#background : rest);
      this.out.utf8(glyph & CODE_POINT);
      cells.set(index, glyph, this.#foreground, this.#background);
    }
  }

  #drawSolid(cells: CellGrid, index: number, color: CellColor): void {
    if (isBright(color)) {
      // Its darker twin goes behind, for fonts in which the block leaves a gap.
      this.#style(0, color, color - 8);
      this.out.utf8(FULL_BLOCK);
    } else {
      this.#style(0, this.#foreground, color);
      this.out.byte(SPACE);
    }
    cells.foregrounds[index] = color;
    cells.backgrounds[index] = color;
  }

  #style(attributes: number, foreground: CellColor, background: CellColor): void {
    if (attributes === this.#attributes && foreground === this.#foreground && background === this.#background) return;
    const { out } = this;
    out.byte(0x1b);
    out.byte(0x5b);
    // The bold with which the Linux console shows a bright colour stays on for the next colour.
    const endsBright = isBright(this.#foreground) && !isBright(foreground);
    const isPlain = foreground === DEFAULT_COLOR && background === DEFAULT_COLOR;
    if (attributes !== this.#attributes || isPlain || endsBright) {
      out.ascii("0;");
      if (attributes & BOLD) out.ascii("1;");
      if (attributes & INVERSE) out.ascii("7;");
      this.#foreground = this.#background = DEFAULT_COLOR;
    }
    if (foreground !== this.#foreground) this.#color(30, foreground);
    if (background !== this.#background) this.#color(40, background);
    // The last parameter's semicolon becomes the final letter.
    out.length--;
    out.byte(0x6d);
    this.#attributes = attributes;
    this.#foreground = foreground;
    this.#background = background;
  }

  #color(base: 30 | 40, color: CellColor): void {
    const { out } = this;
    const index = color - PALETTE;
    if (color === DEFAULT_COLOR) {
      out.parameter(base + 9);
    } else if (index < 0) {
      out.parameter(base + 8);
      out.parameter(2);
      out.parameter(redOf(color));
      out.parameter(greenOf(color));
      out.parameter(blueOf(color));
    } else if (index < 16) {
      out.parameter(index < 8 ? base + index : base + 52 + index);
    } else {
      out.parameter(base + 8);
      out.parameter(5);
      out.parameter(index);
    }
  }
}
