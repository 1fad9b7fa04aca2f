import { NumberType, readNumberAt, TYPE_BYTES } from "../binary-number.js";
import { type FileBytes, FormatError } from "../reader.js";
import type { Element } from "./header.js";
import { type PlyColumn, Table } from "./table.js";

/** The data of a binary PLY file. */
export class BinaryBody {
  readonly #view: DataView;

  constructor(
    private readonly file: FileBytes,
    public at: number,
    private readonly littleEndian: boolean,
  ) {
    this.#view = new DataView(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  }

  /** Allocates only once the file is known to be long enough. */
  begin(element: Element, heldRows?: number): Table {
    const fault = (row: number, cause: string): FormatError =>
      new FormatError(this.file, `${element.name} ${row} ${cause}`);
    const leastBytes = element.properties.reduce(
      (sum, { type, lengthType }) => sum + TYPE_BYTES[lengthType ?? type],
      0,
    );
    if (element.count * leastBytes > this.#view.byteLength - this.at) throw this.#cutShort(element.name, element.count);
    return new Table(element, false, fault, heldRows);
  }

  readRows(table: Table, first: number, end: number): void {
    const { columns } = table;
    if (columns.some(({ lengthType }) => lengthType >= 0)) {
      this.#readRaggedRows(table, first, end);
      return;
    }
    // Rows of one size are read a column at a time, which keeps the type the same throughout each loop.
    const stride = columns.reduce((sum, { type }) => sum + TYPE_BYTES[type], 0);
    let { at } = this;
    for (const column of columns) {
      this.#readColumn(column, first - table.firstRow, end - table.firstRow, at, stride);
      at += TYPE_BYTES[column.type];
    }
    this.at += stride * (end - first);
  }

  /** What is wrong with the rest of the file, if it holds more than padding. */
  checkEnd(): Error | undefined {
    const rest = this.file.bytes.subarray(this.at);
    if (rest.every((byte) => byte === 0 || byte === 10 || byte === 13 || byte === 32)) return undefined;
    return new FormatError(
      this.file,
      `byte ${this.at}: ${rest.length} more bytes follow the data that the header states`,
    );
  }

  #readColumn({ type, values }: PlyColumn, first: number, end: number, start: number, stride: number): void {
    const view = this.#view;
    if (type === NumberType.float32 && this.littleEndian) {
      for (let row = first, at = start; row < end; row++, at += stride) values[row] = view.getFloat32(at, true);
      return;
    }
    for (let row = first, at = start; row < end; row++, at += stride)
      values[row] = readNumberAt(view, at, type, this.littleEndian);
  }

  #readRaggedRows(table: Table, first: number, end: number): void {
    const view = this.#view;
    const { columns } = table;
    const { littleEndian } = this;
    const size = view.byteLength;
    let { at } = this;
    for (let row = first; row < end; row++) {
      for (let index = 0; index < columns.length; index++) {
        const { type, lengthType, values, items } = columns[index];
        const firstType = lengthType < 0 ? type : lengthType;
        if (at + TYPE_BYTES[firstType] > size) throw this.#cutShort(table.name, table.rows);
        const value = readNumberAt(view, at, firstType, littleEndian);
        values[row - table.firstRow] = value;
        at += TYPE_BYTES[firstType];
        if (lengthType < 0) continue;
        const step = TYPE_BYTES[type];
        if (value >>> 0 !== value) throw table.fault(row, `has a list of length ${value}`);
        if (at + value * step > size) throw this.#cutShort(table.name, table.rows);
        const last = items.length + value;
        const list = items.reserve(last);
        for (let item = items.length; item < last; item++, at += step)
          list[item] = readNumberAt(view, at, type, littleEndian);
        items.length = last;
      }
    }
    this.at = at;
  }

  #cutShort(name: string, count: number): Error {
    return new FormatError(
      this.file,
      `cut short: it ends at byte ${this.#view.byteLength}, before the last of ${count} ${name} elements`,
    );
  }
}
