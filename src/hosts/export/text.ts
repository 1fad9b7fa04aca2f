import { isPixelProtocol, pixelsPerCell } from "../../terminal/glyph-sets.js";
import { printWithText } from "../../terminal/print.js";
import { printable } from "../../terminal/text.js";
import { captionLines } from "../../viewer/text/caption.js";
import { widthOf } from "../../viewer/text/spans.js";
import type { ExportClip } from "./clip.js";
import type { PrintStyle } from "./encoder.js";

/** Lines to print, with their labels and caption. The caption of a picture that is sent as pixels follows it. */
export async function* encodeText(
  { frames, draw, writeText, shotAt }: ExportClip,
  style: PrintStyle,
): AsyncIterable<string> {
  for (let frame = 0; frame < frames; frame++) {
    const picture = await draw(frame);
    yield printWithText(picture, style, (overlay) => writeText?.(frame, overlay));
    const words = isPixelProtocol(style.glyphs) && (await shotAt?.(frame))?.view.caption;
    const columns = Math.ceil(picture.width / pixelsPerCell(style.glyphs).width);
    for (const line of words ? captionLines(words, columns) : []) {
      const indent = " ".repeat(Math.max(0, (columns - widthOf(line)) >> 1));
      yield `${indent}${printable(line.map(({ text }) => text).join("")).trimEnd()}\n`;
    }
  }
}
