import { choiceFrom } from "../arguments/check.js";
import { toHex } from "../image/color.js";
import { type ColorLike, colorFrom } from "../image/color-from.js";
import { COLOR_DEPTHS, type ColorDepth } from "./color-depth.js";
import { GLYPH_CHOICES, type GlyphChoice, type GlyphSet, glyphsFor } from "./glyph-sets.js";

export interface TextStyleOptions {
  /** `half` by default, or `ascii` with no colour. */
  readonly glyphs?: GlyphChoice;
  /** `truecolor` by default. With `none`, text glyphs come with no colour sequence at all. */
  readonly depth?: ColorDepth;
  /** The terminal's background, which edges blend into. Without it they are cut hard. */
  readonly background?: ColorLike;
}

/** Checked, with defaults filled in, and with the background as 0xrrggbb. */
export function styleFrom(options: TextStyleOptions): { glyphs: GlyphSet; depth: ColorDepth; background?: number } {
  const depth = choiceFrom(String(options.depth ?? "truecolor"), "depth", COLOR_DEPTHS);
  const glyphs = glyphsFor(choiceFrom(options.glyphs ?? "auto", "glyphs", GLYPH_CHOICES), depth);
  const background = options.background === undefined ? undefined : toHex(colorFrom(options.background, "background"));
  return { glyphs, depth, background };
}
