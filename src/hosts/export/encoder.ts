import type { ColorDepth } from "../../terminal/color-depth.js";
import type { GlyphSet } from "../../terminal/glyph-sets.js";
import type { ExportClip } from "./clip.js";

export interface PrintStyle {
  readonly glyphs: GlyphSet;
  readonly depth: ColorDepth;
}

export const HALF_BLOCKS: PrintStyle = { glyphs: "half", depth: "truecolor" };

/** Yields a file piece by piece, holding one frame at a time. */
export type Encoder = (
  clip: ExportClip,
  style: PrintStyle,
  warn: (message: string) => void,
) => AsyncIterable<Uint8Array | string>;
