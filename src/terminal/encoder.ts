import { ByteWriter } from "./byte-writer.js";
import { CellGrid, CODE_POINT, DEFAULT_COLOR, EMPTY, TWO_TONE, WIDE_TAIL } from "./cells.js";
import { isClose, MAX_CELL_BYTES, Pen } from "./pen.js";

/** From this many empty cells on, erasing them is shorter than writing spaces. */
const SHORTEST_ERASE = 10;
/** A glyph that no cell has, so that whatever comes next differs from it. */
const UNKNOWN = 2;

/** Brings a terminal's screen from the cells that it was last sent to new ones, in few bytes. */
export class CellEncoder {
  #shown: CellGrid | undefined;
  #pen: Pen;
  /** The index of the cell under the cursor, or -1 where that is not certain. */
  #cursor = -1;

  constructor(readonly out: ByteWriter = new ByteWriter()) {
    this.#pen = new Pen(out);
  }

  /** Clears the screen, whatever state it is in. */
  clear(columns: number, rows: number): CellGrid {
    this.out.append("\x1b[0m\x1b[2J");
    this.#pen = new Pen(this.out);
    this.#shown = new CellGrid(columns, rows);
    return this.#shown;
  }

  /** Takes the screen to show these cells. Returns its own copy of them, which `encode` keeps up to date. */
  resumeFrom({ columns, rows, glyphs, foregrounds, backgrounds }: CellGrid): CellGrid {
    this.#shown = new CellGrid(columns, rows);
    this.#shown.glyphs.set(glyphs);
    this.#shown.foregrounds.set(foregrounds);
    this.#shown.backgrounds.set(backgrounds);
    return this.#shown;
  }

  /** Notes that something else has drawn over a cell. */
  forget(index: number): void {
    if (this.#shown) this.#shown.glyphs[index] = UNKNOWN;
  }

  /** Adds the changes to `out`. No channel of any colour on screen is then further off than the tolerance. */
  encode(cells: CellGrid, tolerance = 0): void {
    const { columns, rows } = cells;
    const shown =
      this.#shown?.columns === columns && this.#shown.rows === rows ? this.#shown : this.clear(columns, rows);
    this.#cursor = -1;
    for (let row = 0; row < rows; row++) {
      this.out.reserve((columns + 1) * MAX_CELL_BYTES);
      this.#encodeRow(cells, shown, row, tolerance);
    }
    this.#pen.reset();
  }

  #encodeRow(cells: CellGrid, shown: CellGrid, row: number, tolerance: number): void {
    const { glyphs, foregrounds, backgrounds } = cells;
    const start = row * cells.columns;
    const end = start + cells.columns;
    for (let index = start; index < end; index++) {
      // Compared with what was last sent, not last rendered, so skipped changes cannot add up.
      if (looksAlike(cells, shown, index, tolerance)) continue;
      const glyph = glyphs[index];
      if (glyph === WIDE_TAIL) {
        shown.set(index, glyph, foregrounds[index], backgrounds[index]);
        continue;
      }
      this.#moveTo(index, row, start);
      const erased = glyph === EMPTY ? this.#erase(cells, shown, index, end) : 0;
      if (erased > 0) {
        index += erased - 1;
        continue;
      }
      shown.set(index, glyph, foregrounds[index], backgrounds[index]);
      this.#pen.draw(shown, index, tolerance);
      this.#cursor = index + 1 < end && isSurelyNarrow(glyph) ? index + 1 : -1;
    }
  }

  /** Erases the run of empty cells from `first`, if that pays, and returns its length. */
  #erase(cells: CellGrid, shown: CellGrid, first: number, end: number): number {
    let count = 0;
    for (let index = first; index < end && cells.glyphs[index] === EMPTY; index++) {
      if (shown.glyphs[index] !== EMPTY) count = index + 1 - first;
    }
    if (count < SHORTEST_ERASE) return 0;
    this.#pen.clearBackground();
    this.#control(count, "X");
    for (let index = first; index < first + count; index++) shown.set(index, EMPTY, DEFAULT_COLOR, DEFAULT_COLOR);
    return count;
  }

  #moveTo(index: number, row: number, rowStart: number): void {
    if (this.#cursor < rowStart) {
      this.#control(row + 1, ";");
      this.out.decimal(index - rowStart + 1);
      this.out.ascii("H");
    } else if (index === this.#cursor + 1) {
      this.out.ascii("\x1b[C");
    } else if (index > this.#cursor) {
      this.#control(index - this.#cursor, "C");
    }
    this.#cursor = index;
  }

  #control(parameter: number, ending: string): void {
    this.out.ascii("\x1b[");
    this.out.decimal(parameter);
    this.out.ascii(ending);
  }
}

function looksAlike(a: CellGrid, b: CellGrid, index: number, tolerance: number): boolean {
  const glyph = a.glyphs[index];
  const other = b.glyphs[index];
  if (glyph === EMPTY) return other === EMPTY;
  if (!isClose(a.foregrounds[index], b.foregrounds[index], tolerance)) return false;
  if (!isClose(a.backgrounds[index], b.backgrounds[index], tolerance)) return false;
  // Where the colours are all alike, it does not matter how two blocks divide the cell.
  return (
    glyph === other ||
    ((glyph & other & TWO_TONE) !== 0 &&
      isClose(a.foregrounds[index], b.backgrounds[index], tolerance) &&
      isClose(a.backgrounds[index], b.foregrounds[index], tolerance))
  );
}

/** Terminals disagree on the width of many characters; after one of those, the cursor is placed afresh. */
function isSurelyNarrow(glyph: number): boolean {
  const codePoint = glyph & CODE_POINT;
  const isBoxOrBlock = codePoint >= 0x2500 && codePoint < 0x25a0;
  return (glyph & TWO_TONE) !== 0 || codePoint < 0x300 || isBoxOrBlock || codePoint >> 8 === 0x28;
}
