/**
 * The part of a screen that moving frames have drawn on, with the cells next to it. In some fonts a block is a little
 * larger than its cell, and xterm leaves what sticks out behind, so this part is painted again when the motion stops.
 */
export class SweptArea {
  /** For each row, the first column and the one after the last. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;

  constructor(
    readonly columns: number,
    readonly rows: number,
  ) {
    this.starts = new Int32Array(rows).fill(columns);
    this.ends = new Int32Array(rows);
  }

  add(row: number, first: number, last: number): void {
    for (let near = Math.max(0, row - 1); near < Math.min(this.rows, row + 2); near++) {
      this.starts[near] = Math.min(this.starts[near], Math.max(0, first - 1));
      this.ends[near] = Math.max(this.ends[near], Math.min(this.columns, last + 2));
    }
  }

  removeRow(row: number): void {
    this.starts[row] = this.columns;
    this.ends[row] = 0;
  }
}
