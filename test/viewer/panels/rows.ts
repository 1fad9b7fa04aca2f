import { type CellGrid, CODE_POINT, EMPTY, WIDE_TAIL } from "../../../src/terminal/cells.js";

/** The text of each row. Where the picture shows through, it has spaces. */
export const rowsOf = ({ glyphs, columns, rows }: CellGrid): string[] =>
  Array.from({ length: rows }, (_, row) => {
    const shown = glyphs.subarray(row * columns, (row + 1) * columns).filter((glyph) => glyph !== WIDE_TAIL);
    return String.fromCodePoint(...shown.map((glyph) => (glyph === EMPTY ? 32 : glyph & CODE_POINT)));
  });
