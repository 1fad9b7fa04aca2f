import { choiceFrom, wholeNumberFrom } from "../arguments/check.js";
import type { ColorDepth } from "./color-depth.js";

export const GLYPH_SETS = ["half", "ascii", "braille", "quadrant", "sextant", "kitty", "sixel"] as const;
export type GlyphSet = (typeof GLYPH_SETS)[number];
/** The sets that send real pixels, which only some terminals take. */
export type PixelProtocol = "kitty" | "sixel";
export type TextGlyphSet = Exclude<GlyphSet, PixelProtocol>;

/** In the screen's pixels. */
export interface CellSize {
  readonly width: number;
  readonly height: number;
}

/** Assumed where a terminal does not report its own. */
export const USUAL_CELL: CellSize = { width: 10, height: 20 };

/** The framebuffer that fills some cells. */
export interface PictureSize {
  readonly width: number;
  readonly height: number;
  /** A pixel's width over its height. */
  readonly pixelAspect: number;
}

const PIXELS_PER_CELL: Readonly<Record<TextGlyphSet, CellSize>> = {
  half: { width: 1, height: 2 },
  ascii: { width: 2, height: 4 },
  braille: { width: 2, height: 4 },
  quadrant: { width: 2, height: 2 },
  sextant: { width: 2, height: 3 },
};

export const isPixelProtocol = (glyphs: GlyphSet): glyphs is PixelProtocol => glyphs === "kitty" || glyphs === "sixel";

export const defaultGlyphs = (depth: ColorDepth): GlyphSet => (depth === "none" ? "ascii" : "half");

export function pixelsPerCell(glyphs: GlyphSet, cell: CellSize = USUAL_CELL): CellSize {
  return isPixelProtocol(glyphs) ? cell : PIXELS_PER_CELL[glyphs];
}

export function pictureSize(glyphs: GlyphSet, columns: number, rows: number, cell: CellSize = USUAL_CELL): PictureSize {
  const { width, height } = pixelsPerCell(choiceFrom(glyphs, "glyphs", GLYPH_SETS), cell);
  wholeNumberFrom(columns, "columns");
  wholeNumberFrom(rows, "rows");
  return { width: columns * width, height: rows * height, pixelAspect: (cell.width * height) / (cell.height * width) };
}
