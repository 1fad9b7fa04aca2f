import type { CellGrid } from "../../terminal/cells.js";
import { type CellColor, paletteColor } from "../../terminal/cells.js";
import { textWidth } from "../../terminal/text.js";

/** A run of text in one style. The text may come from a file, and may hold anything. */
export interface Span {
  readonly text: string;
  readonly foreground?: CellColor;
  readonly bold?: boolean;
}

export type Line = readonly Span[];

/** Mid tones from the fixed part of the palette, which read on dark and light terminals alike. */
export const TEXT_TONES = { muted: 244, accent: 32, warning: 166, error: 167 } as const;

export const plain = (text: string): Span => ({ text });
export const strong = (text: string): Span => ({ text, bold: true });
export const toned = (tone: keyof typeof TEXT_TONES, text: string): Span => ({
  text,
  foreground: paletteColor(TEXT_TONES[tone]),
});
export const muted = (text: string): Span => toned("muted", text);
export const keyName = (text: string): Span => ({ ...toned("accent", text), bold: true });

export const widthOf = (line: Line): number => line.reduce((width, { text }) => width + textWidth(text), 0);

/** Returns the column after it. */
export const writeLine = (cells: CellGrid, column: number, row: number, line: Line): number =>
  line.reduce((next, span) => cells.write(next, row, span.text, span), column);

export const padded = (line: Line, width: number): Line => [
  ...line,
  plain(" ".repeat(Math.max(0, width - widthOf(line)))),
];

/** Cuts out the middle, since files in a folder tend to differ at their ends. */
export function shortened(text: string, width: number): string {
  if (textWidth(text) <= width) return text;
  const characters = [...text];
  const keeping = (count: number): string =>
    [...characters.slice(0, Math.ceil(count / 2)), "…", ...characters.slice(characters.length - (count >> 1))].join("");
  let count = Math.min(characters.length, width) - 1;
  while (count > 0 && textWidth(keeping(count)) > width) count--;
  return width > 0 ? keeping(count) : "";
}

/** Joins some pieces of text with spaces, in as few rows as fit a width. No piece is broken, however long. */
export function filledRows(pieces: readonly string[], width: number): string[] {
  const rows = pieces.slice(0, 1);
  for (const piece of pieces.slice(1)) {
    const joined = `${rows.at(-1)} ${piece}`;
    if (textWidth(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(piece);
  }
  return rows;
}
