import type { ColorDepth } from "../../terminal/color-depth.js";
import type { GlyphSet } from "../../terminal/glyph-sets.js";
import type { Clip } from "./clip.js";

export interface TextStyle {
  readonly glyphs: GlyphSet;
  readonly depth: ColorDepth;
}

export const HALF_BLOCKS: TextStyle = { glyphs: "half", depth: "truecolor" };

/** Yields a file piece by piece, holding one frame at a time. */
export type Encoder = (
  clip: Clip,
  style: TextStyle,
  warn: (message: string) => void,
) => AsyncIterable<Uint8Array | string>;
