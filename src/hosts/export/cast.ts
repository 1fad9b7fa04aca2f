import { CellGrid } from "../../terminal/cells.js";
import { pixelsPerCell } from "../../terminal/glyph-sets.js";
import { Screen } from "../../terminal/pixels/index.js";
import type { ExportClip } from "./clip.js";
import type { PrintStyle } from "./encoder.js";

const HIDE_CURSOR = "\x1b[?25l";
const SHOW_CURSOR = "\x1b[?25h";

/** An asciicast v2: a line of JSON for the header, then one for each frame, which holds only the cells that changed. */
export async function* encodeCast(
  { frames, fps, draw, writeText, startOf = (frame) => frame / fps }: ExportClip,
  { glyphs, depth }: PrintStyle,
): AsyncIterable<string> {
  const screen = new Screen();
  const decoder = new TextDecoder();
  const cell = pixelsPerCell(glyphs);
  const event = (frame: number, text: string): string =>
    `${JSON.stringify([Number(startOf(frame).toFixed(6)), "o", text])}\n`;

  for (let frame = 0; frame < frames; frame++) {
    const picture = await draw(frame);
    const [columns, rows] = [picture.width / cell.width, picture.height / cell.height];
    if (frame === 0) {
      yield `${JSON.stringify({ version: 2, width: columns, height: rows, env: { TERM: "xterm-256color" } })}\n`;
    }
    const overlay = new CellGrid(columns, rows);
    writeText?.(frame, overlay);
    const changes = decoder.decode(screen.update({ columns, rows, glyphs, depth, picture, overlay }));
    yield event(frame, frame === 0 ? HIDE_CURSOR + changes : changes);
    // The last frame gets its time on screen too, so that the recording loops evenly.
    if (frame === frames - 1) yield event(frames, `\x1b[${rows}H${SHOW_CURSOR}`);
  }
}
