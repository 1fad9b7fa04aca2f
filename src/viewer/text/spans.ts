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

/** Joins words with spaces, in as few lines as fit a width. No word is broken, however long. */
export function wrap(words: Line, width: number): Line[] {
  const lines: Span[][] = [];
  let used = Infinity;
  for (const word of words) {
    const cells = textWidth(word.text);
    used += 1 + cells;
    if (used <= width) lines[lines.length - 1].push(plain(" "), word);
    else [lines[lines.length], used] = [[word], cells];
  }
  return lines;
}

/** The same for plain text. */
export const filledRows = (pieces: readonly string[], width: number): string[] =>
  wrap(pieces.map(plain), width).map((line) => line.map(({ text }) => text).join(""));
