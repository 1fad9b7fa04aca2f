import { isPixelProtocol, pixelsPerCell } from "../../terminal/glyph-sets.js";
import { printPicture } from "../../terminal/print.js";
import { printable } from "../../terminal/text.js";
import { captionLines } from "../../viewer/text/caption.js";
import { widthOf } from "../../viewer/text/spans.js";
import type { Clip } from "./clip.js";
import type { TextStyle } from "./encoder.js";

/** Lines to print. A talk's caption takes the place of the last of them, or follows a picture that is sent as pixels. */
export async function* encodeText({ frames, draw, caption }: Clip, style: TextStyle): AsyncIterable<string> {
  for (let frame = 0; frame < frames; frame++) {
    const picture = await draw(frame);
    const [printed, words] = [printPicture(picture, style), caption?.()];
    if (!words) {
      yield printed;
      continue;
    }
    const columns = Math.ceil(picture.width / pixelsPerCell(style.glyphs).width);
    const below = captionLines(words, columns).map((line) => {
      const indent = " ".repeat(Math.max(0, (columns - widthOf(line)) >> 1));
      return `${indent}${printable(line.map(({ text }) => text).join("")).trimEnd()}\n`;
    });
    const above = isPixelProtocol(style.glyphs)
      ? [printed]
      : printed.split(/(?<=\n)/).slice(0, -below.length || undefined);
    yield [...above, ...below].join("");
  }
}
