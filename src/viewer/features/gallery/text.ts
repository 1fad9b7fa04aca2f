// The text of the gallery: names, the frame round the chosen tile, a scroll bar, and the search in the last row.

import type { CellGrid } from "../../../terminal/cells.js";
import { textWidth } from "../../../terminal/text.js";
import { BROKEN } from "../../text/labels.js";
import { keyName, type Line, muted, plain, shortened, strong, toned, widthOf, writeLine } from "../../text/spans.js";
import { cornerOf, type Grid } from "./grid.js";
import type { Thumbnail } from "./thumbnail.js";

export interface Tile {
  readonly label: string;
  readonly thumbnail: Thumbnail | undefined;
  readonly isChosen: boolean;
}

export interface SearchLine {
  readonly text: string;
  readonly found: number;
  readonly total: number;
  readonly chosen: { readonly name: string; readonly place: number; readonly failure?: string } | undefined;
}

/** The cells of a tile's lower edge that its name cannot have: the corners. */
export const LABEL_MARGIN = 2;

const HINT: Line = [keyName("Enter"), muted(" open  "), keyName("Esc"), muted(" back ")];
/** The hint gives way if it would leave a name fewer cells than this. */
const LEAST_NAME = 20;

export function writeTile(cells: CellGrid, grid: Grid, place: number, { label, thumbnail, isChosen }: Tile): void {
  const { width, height } = grid;
  const [left, top] = cornerOf(grid, place);
  const [middle, bottom] = [top + (height >> 1), top + height - 1];
  const centered = (text: string): number => left + ((width - textWidth(text)) >> 1);
  if (isChosen && width > 2 && height > 2) {
    const edge = "─".repeat(width - 2);
    writeLine(cells, left, top, [toned("accent", `┌${edge}┐`)]);
    writeLine(cells, left, bottom, [toned("accent", `└${edge}┘`)]);
    for (let row = top + 1; row < bottom; row++) {
      for (const column of [left, left + width - 1]) writeLine(cells, column, row, [toned("accent", "│")]);
    }
  }
  const isBroken = thumbnail?.failure !== undefined;
  if (!thumbnail?.pixels) {
    const mark = isBroken ? toned("error", BROKEN.length + 2 <= width ? BROKEN : "×") : muted("· · ·");
    writeLine(cells, centered(mark.text), middle, [mark]);
  }
  const text = textWidth(label) + LABEL_MARGIN + 2 <= width ? ` ${label} ` : label;
  const style = isChosen ? { ...keyName(text), inverse: true } : isBroken ? toned("error", text) : plain(text);
  cells.write(centered(text), bottom, text, style);
}

/** `from` and `to` are the fractions of all the tiles that are above the screen's top and its bottom. */
export function writeScrollBar(cells: CellGrid, rows: number, from: number, to: number): void {
  const length = Math.max(1, Math.round((to - from) * rows));
  const top = Math.round((from / (1 - (to - from))) * (rows - length));
  for (let row = top; row < top + length; row++) writeLine(cells, cells.columns - 1, row, [muted("█")]);
}

export function writeSearchLine(cells: CellGrid, { text, found, total, chosen }: SearchLine): void {
  const { columns, rows } = cells;
  const typed = text ? [strong(shortened(text, columns >> 1)), toned("accent", "_")] : [muted("type to search")];
  const count = chosen ? `${chosen.place}/${found}${found < total ? ` of ${total}` : ""}` : `none of ${total}`;
  const start = [keyName(" / "), ...typed, muted(" · "), chosen ? plain(count) : toned("warning", count)];
  const room = columns - widthOf(start) - " · ".length - 1;
  const hint = chosen?.failure === undefined && room - widthOf(HINT) >= LEAST_NAME ? HINT : [];
  const about = shortened(chosen?.failure ?? chosen?.name ?? "", room - widthOf(hint));
  const end = about ? [muted(" · "), chosen?.failure ? toned("error", about) : strong(about)] : [];
  writeLine(cells, 0, rows - 1, [...start, ...end]);
  writeLine(cells, columns - widthOf(hint), rows - 1, hint);
}
