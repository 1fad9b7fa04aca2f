// The text that belongs to a shot rather than to the viewer, so that an export can show it too.
import type { Viewport } from "../../scene/camera.js";
import type { CellGrid } from "../../terminal/cells.js";
import { textWidth } from "../../terminal/text.js";
import type { Caption } from "../options/table.js";
import type { Shot } from "../view/shot.js";
import { MARKS } from "./marks.js";
import { keyName, type Line, plain, widthOf } from "./spans.js";

/** Longer lines are hard to read. */
const LONGEST_LINE = 100;

/** Writes marks and the caption over a picture that covers `rows` of the grid. Returns the rows above the caption. */
export function writeLettering(cells: CellGrid, rows: number, shot: Shot, viewport: Viewport): number {
  const { columns } = cells;
  for (const { at, text, style, isCentered } of MARKS.flatMap((marksOf) => marksOf(shot, viewport))) {
    const [column, row] = [(at[0] * columns) / viewport.width, (at[1] * rows) / viewport.height].map(Math.floor);
    cells.write(column - (isCentered ? Math.floor(textWidth(text) / 2) : 0), row, text, style);
  }
  const { caption } = shot.view;
  const lines = caption ? wrapEvenly(caption, Math.min(LONGEST_LINE, columns - 2)) : [];
  const top = Math.max(0, rows - lines.length);
  for (const [index, line] of lines.slice(0, rows).entries()) {
    cells.write(0, top + index, " ".repeat(columns));
    let column = Math.floor((columns - widthOf(line)) / 2);
    for (const span of line) column = cells.write(column, top + index, span.text, span);
  }
  return top;
}

/** In as few lines as fit, and those as narrow as they can be, so that the last is not one stray word. */
function wrapEvenly({ title, text }: Caption, width: number): Line[] {
  const words = [...title.split(" ").map(keyName), ...text.split(" ").map(plain)];
  let lines = wrap(words, width);
  for (let narrower = width - 1; narrower > 0; narrower--) {
    const tried = wrap(words, narrower);
    if (tried.length > lines.length) break;
    lines = tried;
  }
  return lines;
}

function wrap(words: Line, width: number): Line[] {
  const lines: Line[] = [];
  for (const word of words) {
    const longer = [...(lines.at(-1) ?? []), plain(" "), word];
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push([word]);
  }
  return lines;
}
