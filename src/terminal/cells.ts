import { checkSettings } from "../arguments/check.js";
import { cellCharacters, characterWidth } from "./text.js";

/** sRGB as 0xrrggbb, or `paletteColor(n)`, or `DEFAULT_COLOR`. */
export type CellColor = number;

/** The terminal's own foreground or background. */
export const DEFAULT_COLOR: CellColor = -1;
export const PALETTE = 1 << 24;
/** One of the terminal's 256 colours. The first 16 follow the user's theme. */
export const paletteColor = (index: number): CellColor => PALETTE | index;

/**
 * The upper 8 of the first 16. The Linux console, like others with 16 colours, shows them only as foregrounds, and
 * does so by turning bold on. As backgrounds it shows the lower 8 in their place.
 */
export const isBright = (color: CellColor): boolean => color >> 3 === (PALETTE | 8) >> 3;

// A glyph:  bit 23      22     21     20 to 0
//           TWO_TONE  INVERSE  BOLD  code point
export const CODE_POINT = (1 << 21) - 1;
export const BOLD = 1 << 21;
export const INVERSE = 1 << 22;
export const ATTRIBUTES = BOLD | INVERSE;
/**
 * A block character that only divides its cell between two colours, so it may be sent as its complement with the
 * colours swapped. As either of them, `DEFAULT_COLOR` is the terminal's background.
 */
export const TWO_TONE = 1 << 23;

/** The glyph of a cell that holds nothing: in an overlay, the picture shows through it. */
export const EMPTY = 0;
/** The glyph of the cell that the right half of a wide character covers. */
export const WIDE_TAIL = 1;
export const SPACE = 0x20;

export interface TextStyle {
  readonly foreground?: CellColor;
  readonly background?: CellColor;
  readonly bold?: boolean;
  readonly inverse?: boolean;
}

const STYLES = ["foreground", "background", "bold", "inverse"] satisfies (keyof TextStyle)[];

/** Rows of terminal cells, from the top left. It starts out empty. */
export class CellGrid {
  readonly glyphs: Int32Array;
  readonly foregrounds: Int32Array;
  readonly backgrounds: Int32Array;

  constructor(
    readonly columns: number,
    readonly rows: number,
  ) {
    this.glyphs = new Int32Array(columns * rows);
    this.foregrounds = new Int32Array(columns * rows).fill(DEFAULT_COLOR);
    this.backgrounds = new Int32Array(columns * rows).fill(DEFAULT_COLOR);
  }

  /** Empties the rows from `firstRow` down. */
  clear(firstRow = 0): void {
    const start = firstRow * this.columns;
    this.glyphs.fill(EMPTY, start);
    this.foregrounds.fill(DEFAULT_COLOR, start);
    this.backgrounds.fill(DEFAULT_COLOR, start);
  }

  /** Takes another grid's cells in reading order, as many as there is room for. */
  copy({ glyphs, foregrounds, backgrounds }: CellGrid): void {
    const count = this.glyphs.length;
    this.glyphs.set(glyphs.subarray(0, count));
    this.foregrounds.set(foregrounds.subarray(0, count));
    this.backgrounds.set(backgrounds.subarray(0, count));
  }

  set(index: number, glyph: number, foreground: CellColor, background: CellColor): void {
    this.glyphs[index] = glyph;
    this.foregrounds[index] = foreground;
    this.backgrounds[index] = background;
  }

  /** Writes any text safely along one row, cut off at the grid's edges. Returns the column after it. */
  write(column: number, row: number, text: string, style: TextStyle = {}): number {
    // The viewer's spans are styles that also hold their text.
    if (!Object.hasOwn(style, "text")) checkSettings(style, "a text style", STYLES);
    const { foreground = DEFAULT_COLOR, background = DEFAULT_COLOR, bold, inverse } = style;
    const attributes = (bold ? BOLD : 0) | (inverse ? INVERSE : 0);
    let next = column;
    for (const codePoint of cellCharacters(text)) {
      const width = characterWidth(codePoint);
      if (row >= 0 && row < this.rows && next >= 0 && next + width <= this.columns) {
        const index = row * this.columns + next;
        this.#splitWideAt(index);
        this.#splitWideAt(index + width);
        this.set(index, codePoint | attributes, foreground, background);
        if (width === 2) this.set(index + 1, WIDE_TAIL, foreground, background);
      }
      next += width;
    }
    return next;
  }

  /** No terminal can show half of a wide character, so one that straddles this cell's left side becomes spaces. */
  #splitWideAt(index: number): void {
    if (this.glyphs[index] === WIDE_TAIL) this.glyphs.fill(SPACE, index - 1, index + 1);
  }
}
