import type { Framebuffer } from "../../image/framebuffer.js";
import { type CellGrid, DEFAULT_COLOR } from "../cells.js";
import type { ColorDepth } from "../color-depth.js";
import { ditherCells } from "../dither.js";
import { pixelsPerCell, type TextGlyphSet } from "../glyph-sets.js";
import { asciiCells } from "./ascii.js";
import { HALVES, OCTANTS, QUADRANTS, SEXTANTS } from "./blocks.js";
import { BRAILLE, dotCells } from "./dots.js";
import { halfCells } from "./half.js";
import { Paper } from "./paper.js";
import { twoToneCells } from "./two-tone.js";

const CHARACTERS = { half: HALVES, quadrant: QUADRANTS, sextant: SEXTANTS, octant: OCTANTS, braille: BRAILLE };

export interface CellStyle {
  readonly glyphs: TextGlyphSet;
  readonly depth: ColorDepth;
  /** The terminal's background as 0xrrggbb, which edges blend into. Without it they are cut hard. */
  readonly background?: number;
  /** Whether the terminal's 16 colours are the Linux console's, rather than xterm's. */
  readonly hasVgaColors?: boolean;
}

/** Fills the grid from the top with a picture of `pictureSize`, and empties any rows below it. */
export function pictureToCells(picture: Framebuffer, cells: CellGrid, style: CellStyle): void {
  const { glyphs, depth, background = DEFAULT_COLOR, hasVgaColors } = style;
  const { width, height } = pixelsPerCell(glyphs);
  const rows = picture.height / height;
  if (picture.width !== cells.columns * width || !Number.isInteger(rows) || rows > cells.rows) {
    const [pixels, grid] = [`${picture.width}x${picture.height}`, `${cells.columns}x${cells.rows}`];
    throw new RangeError(`${pixels} pixels do not fit ${grid} ${glyphs} cells of ${width}x${height} pixels each`);
  }
  const monochrome = depth === "none";
  const paper = new Paper(picture, background, monochrome);
  if (glyphs === "ascii") asciiCells(picture, cells, paper, monochrome);
  else if (glyphs === "braille" || monochrome) dotCells(picture, cells, paper, monochrome, CHARACTERS[glyphs]);
  else if (glyphs === "half") halfCells(picture, cells, background);
  else twoToneCells(picture, cells, background, CHARACTERS[glyphs]);
  cells.clear(rows);
  if (depth === "256") ditherCells(cells, depth, paper.visibleColor);
  if (depth === "16") ditherCells(cells, hasVgaColors ? "vga" : depth, paper.visibleColor);
}
