import { ByteWriter } from "./byte-writer.js";
import { CellGrid, CODE_POINT, DEFAULT_COLOR, EMPTY, SPACE, TWO_TONE, WIDE_TAIL } from "./cells.js";
import { complementOf } from "./glyphs/blocks.js";
import { isClose, MAX_CELL_BYTES, Pen } from "./pen.js";
import { SweptArea } from "./swept-area.js";
import { AS_USUAL, BLOCK, KEEP, SOLID, type Trade, Trellis } from "./trellis.js";

/** From this many empty cells on, erasing them is shorter than writing spaces. */
const SHORTEST_ERASE = 10;
/** A glyph that no cell has, so that whatever comes next differs from it. */
const UNKNOWN = 2;
/** The most by which the colours of dots, letters and text are left off, out of 255, to keep to a budget. */
const LOOSEST = 16;
/** About what a cell of a shaded picture takes when it is sent exactly. */
const USUAL_CELL_BYTES = 25;

/** Brings a terminal's screen from the cells that it was last sent to new ones, in few bytes. */
export class CellEncoder {
  #shown: CellGrid | undefined;
  readonly out = new ByteWriter();
  #pen = new Pen(this.out);
  #trellis: Trellis | undefined;
  /** The index of the cell under the cursor, or -1 where that is not certain. */
  #cursor = -1;
  #swept = new SweptArea(0, 0);
  /** The first and last column at which a block has been drawn in the row in hand; -1 before any. */
  #firstBlock = -1;
  #lastBlock = -1;

  /** Clears the screen, whatever state it is in. */
  clear(columns: number, rows: number): CellGrid {
    this.out.append("\x1b[0m\x1b[2J");
    this.#pen = new Pen(this.out);
    this.#swept = new SweptArea(columns, rows);
    this.#shown = new CellGrid(columns, rows);
    return this.#shown;
  }

  /** Takes the screen to show these cells. Returns its own copy of them, which `encode` keeps up to date. */
  resumeFrom(cells: CellGrid): CellGrid {
    this.#shown = new CellGrid(cells.columns, cells.rows);
    this.#shown.copy(cells);
    return this.#shown;
  }

  /** What the screen shows. It is cleared first if it is of another size. */
  shownFor({ columns, rows }: CellGrid): CellGrid {
    return this.#shown?.columns === columns && this.#shown.rows === rows ? this.#shown : this.clear(columns, rows);
  }

  /** Notes that something else has drawn over a cell. */
  forget(index: number): void {
    if (this.#shown) this.#shown.glyphs[index] = UNKNOWN;
  }

  /**
   * Adds the changes to `out`. No channel of any colour on screen is then further off than the tolerance, unless there
   * is a trade: then blocks are sent only as far as they are worth their bytes.
   */
  encode(cells: CellGrid, tolerance = 0, trade?: Trade): void {
    const { columns, rows } = cells;
    const shown = this.shownFor(cells);
    this.#cursor = -1;
    for (let row = 0; row < rows; row++) {
      this.out.reserve((columns + 1) * MAX_CELL_BYTES);
      this.#firstBlock = -1;
      if (trade) this.#tradeRow(cells, shown, row, tolerance, trade);
      else this.#encodeRow(cells, shown, row, tolerance);
      if (tolerance > 0 && this.#firstBlock >= 0) this.#swept.add(row, this.#firstBlock, this.#lastBlock);
    }
    this.#pen.reset();
  }

  /**
   * Makes the screen exact, and paints again what inexact frames have swept over. It stops after the row that brings
   * `out` past a length. Returns whether it got to the end.
   */
  settle(cells: CellGrid, length = Number.POSITIVE_INFINITY): boolean {
    const { columns, rows } = cells;
    const shown = this.shownFor(cells);
    const { starts, ends } = this.#swept;
    this.#cursor = -1;
    let row = 0;
    for (; row < rows && this.out.length <= length; row++) {
      this.out.reserve((columns + 1) * MAX_CELL_BYTES);
      if (starts[row] < ends[row]) {
        const [first, end] = [row * columns + starts[row], row * columns + ends[row]];
        // Writing on half of a wide character takes all of it away.
        shown.glyphs.fill(UNKNOWN, cells.glyphs[first] === WIDE_TAIL ? first - 1 : first, end);
        this.#swept.removeRow(row);
      }
      this.#encodeRow(cells, shown, row, 0);
    }
    this.#pen.reset();
    return row === rows;
  }

  /** Roughly how many bytes `settle` would take. */
  bytesToSettle(cells: CellGrid): number {
    const shown = this.shownFor(cells);
    const { starts, ends } = this.#swept;
    let count = 0;
    for (let row = 0, index = 0; row < cells.rows; row++) {
      for (let column = 0; column < cells.columns; column++, index++) {
        const isSwept = column >= starts[row] && column < ends[row];
        if (cells.glyphs[index] !== EMPTY && (isSwept || !looksAlike(cells, shown, index, 0))) count++;
      }
    }
    return count * USUAL_CELL_BYTES;
  }

  #encodeRow(cells: CellGrid, shown: CellGrid, row: number, tolerance: number): void {
    const { glyphs } = cells;
    const shownGlyphs = shown.glyphs;
    const end = (row + 1) * cells.columns;
    for (let index = row * cells.columns; index < end; ) {
      const isBlank = glyphs[index] === EMPTY && shownGlyphs[index] === EMPTY;
      // Compared with what was last sent, not last rendered, so skipped changes cannot add up.
      if (isBlank || looksAlike(cells, shown, index, tolerance)) index++;
      else index += this.#send(cells, shown, index, row, tolerance);
    }
  }

  #tradeRow(cells: CellGrid, shown: CellGrid, row: number, tolerance: number, trade: Trade): void {
    const { columns } = cells;
    const start = row * columns;
    if (this.#trellis?.columns !== columns) this.#trellis = new Trellis(columns);
    this.#trellis.plan(cells, shown, start, trade, this.#pen.foreground, this.#pen.background);
    const { actions, foregrounds, backgrounds } = this.#trellis;
    // Dots and letters have only their colour to give up.
    const loose = Math.max(tolerance, Math.min(LOOSEST, Math.round(2 * Math.sqrt(trade.price))));
    for (let column = 0; column < columns; column++) {
      const [action, index] = [actions[column], start + column];
      if (action === KEEP) continue;
      const glyph = cells.glyphs[index];
      if (action === AS_USUAL || glyph === EMPTY) {
        if (!looksAlike(cells, shown, index, loose)) column += this.#send(cells, shown, index, row, loose) - 1;
        continue;
      }
      const [front, behind] = [foregrounds[column], backgrounds[column]];
      this.#moveTo(index, row, start);
      if (action === SOLID) {
        this.#pen.put(SPACE, this.#pen.foreground, behind);
        shown.set(index, behind === DEFAULT_COLOR ? EMPTY : glyph, behind, behind);
      } else if (action === BLOCK) {
        this.#pen.put(glyph & CODE_POINT, front, behind);
        shown.set(index, glyph, front, behind);
      } else {
        this.#pen.put(complementOf(glyph & CODE_POINT), front, behind);
        shown.set(index, glyph, behind, front);
      }
      this.#noteBlock(column);
      this.#cursor = column + 1 < columns ? index + 1 : -1;
    }
  }

  /** Sends a cell, or a run of empty ones that starts with it, and returns how many. */
  #send(cells: CellGrid, shown: CellGrid, index: number, row: number, tolerance: number): number {
    const glyph = cells.glyphs[index];
    const start = row * cells.columns;
    const end = start + cells.columns;
    if (glyph !== WIDE_TAIL) this.#moveTo(index, row, start);
    const erased = glyph === EMPTY ? this.#erase(cells, shown, index, end) : 0;
    if (erased > 0) return erased;
    shown.set(index, glyph, cells.foregrounds[index], cells.backgrounds[index]);
    if (glyph === WIDE_TAIL) return 1;
    this.#pen.draw(shown, index, tolerance);
    if (glyph & TWO_TONE) this.#noteBlock(index - start);
    this.#cursor = index + 1 < end && isSurelyNarrow(glyph) ? index + 1 : -1;
    return 1;
  }

  #noteBlock(column: number): void {
    if (this.#firstBlock < 0) this.#firstBlock = column;
    this.#lastBlock = column;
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
