import { Growing } from "../growing.js";
import type { Scanner } from "../scanner.js";
import type { Element } from "./header.js";
import { Table } from "./table.js";

/** A digit and a space. */
const LEAST_BYTES_A_NUMBER = 2;
const NUMBERS_AT_ONCE = 256;
const EVERY_NUMBER = 2 ** 29;
/** With the list of a face's vertices, the properties that nothing can be drawn without. */
const GEOMETRY = /^([xyz]|vertex[12])$/;

/** The data of a text PLY file: a line for each row. */
export class TextBody {
  readonly #line = new Growing(Float64Array);

  constructor(private readonly scanner: Scanner) {}

  get at(): number {
    return this.scanner.at;
  }

  /** Allocates only once the file is known to be long enough. */
  begin(element: Element, heldRows?: number): Table {
    const { scanner } = this;
    const { name, count, properties } = element;
    const start = scanner.at;
    if (count * properties.length * LEAST_BYTES_A_NUMBER > scanner.bytes.length - start + 1)
      throw this.#cutShort(name, count);
    return new Table(
      element,
      true,
      (row, cause) => {
        scanner.at = start;
        for (let passed = 0; this.#findRow() && passed < row; passed++) scanner.nextLine();
        return scanner.fault(`${name} ${cause}`);
      },
      heldRows,
    );
  }

  readRows(table: Table, first: number, end: number): void {
    const { columns } = table;
    const lastNeeded = columns.findLastIndex(({ key, holdsIndices }) => holdsIndices || GEOMETRY.test(key));
    const hasList = columns.some(({ lengthType }, index) => lengthType >= 0 && index <= lastNeeded);
    const needed = hasList ? EVERY_NUMBER : lastNeeded + 1;
    for (let row = first; row < end; row++, this.scanner.nextLine()) {
      if (!this.#findRow()) throw this.#cutShort(table.name, table.rows);
      const count = this.#readLine(needed);
      const line = this.#line.values;
      let at = 0;
      for (let index = 0; index < columns.length; index++) {
        const { lengthType, values, items, holdsIndices } = columns[index];
        const value = line[at++];
        const length = lengthType < 0 ? 0 : value;
        if (!(at + length <= count)) {
          if (index <= lastNeeded) throw table.fault(row, `has too few numbers: ${count}`);
          this.scanner.omitIncomplete("values", `${table.name} lacks some of its properties`);
          break;
        }
        if (length >>> 0 !== length) throw table.fault(row, `has a list of length ${length}`);
        values[row - table.firstRow] = value;
        for (const last = at + length; at < last; at++) {
          if (holdsIndices && (line[at] | 0) !== line[at])
            throw table.fault(row, `uses vertex ${line[at]}, which is no index`);
          items.push(line[at]);
        }
      }
    }
  }

  checkEnd(): Error | undefined {
    return this.#findRow() ? this.scanner.fault("more lines follow the data that the header states") : undefined;
  }

  /** Passes blank lines and comments. False at the end of the file. */
  #findRow(): boolean {
    const { scanner } = this;
    while (!scanner.done && (scanner.peek() === 0 || scanner.accept("comment"))) scanner.nextLine();
    return !scanner.done;
  }

  #readLine(needed: number): number {
    for (let count = 0; ; count += NUMBERS_AT_ONCE) {
      const more = this.scanner.numbers(
        this.#line.reserve(count + NUMBERS_AT_ONCE),
        count,
        NUMBERS_AT_ONCE,
        needed - count,
      );
      if (more < NUMBERS_AT_ONCE) return count + more;
    }
  }

  #cutShort(name: string, count: number): Error {
    return this.scanner.fault(`cut short: it ends before the last of ${count} ${name} elements`, Infinity);
  }
}
