import { choiceFrom, wholeNumberFrom } from "../arguments/check.js";
import type { ColorDepth } from "./color-depth.js";

/** The sets that send real pixels, which only some terminals take. The best is first. */
export const PIXEL_PROTOCOLS = ["kitty", "iterm", "sixel"] as const;
export type PixelProtocol = (typeof PIXEL_PROTOCOLS)[number];
export const GLYPH_SETS = ["half", "ascii", "braille", "quadrant", "sextant", "octant", ...PIXEL_PROTOCOLS] as const;
export type GlyphSet = (typeof GLYPH_SETS)[number];
export type TextGlyphSet = Exclude<GlyphSet, PixelProtocol>;
/** `auto` is the default set, and in the viewer also the screen's own pixels for a picture at rest. */
export const GLYPH_CHOICES = ["auto", ...GLYPH_SETS] as const;
export type GlyphChoice = (typeof GLYPH_CHOICES)[number];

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
  octant: { width: 2, height: 4 },
};

export const isPixelProtocol = (glyphs: GlyphSet): glyphs is PixelProtocol => !(glyphs in PIXELS_PER_CELL);

/** The set that a choice comes to, for all but the viewer's pictures at rest. */
export function glyphsFor(choice: GlyphChoice | undefined, depth: ColorDepth): GlyphSet {
  return choice && choice !== "auto" ? choice : depth === "none" ? "ascii" : "half";
}

export function pixelsPerCell(glyphs: GlyphSet, cell: CellSize = USUAL_CELL): CellSize {
  return isPixelProtocol(glyphs) ? cell : PIXELS_PER_CELL[glyphs];
}

export function pictureSize(glyphs: GlyphSet, columns: number, rows: number, cell: CellSize = USUAL_CELL): PictureSize {
  const { width, height } = pixelsPerCell(choiceFrom(glyphs, "glyphs", GLYPH_SETS), cell);
  wholeNumberFrom(columns, "columns");
  wholeNumberFrom(rows, "rows");
  return { width: columns * width, height: rows * height, pixelAspect: (cell.width * height) / (cell.height * width) };
}
