import { isInteger, NumberType, TYPE_BYTES } from "../binary-number.js";
import { Growing } from "../growing.js";
import type { FormatError } from "../reader.js";
import type { Element, PlyProperty } from "./header.js";

/** One property's values for every row of an element. */
export class PlyColumn {
  /** In lower case. */
  readonly key: string;
  readonly type: NumberType;
  /** -1 unless it is a list. */
  readonly lengthType: number;
  /** For a list, each row's length. */
  readonly values: Float32Array | Float64Array;
  /** For a list, the items of all rows, one after another. */
  readonly items: Growing<Int32Array | Float32Array>;
  readonly holdsIndices: boolean;

  constructor(
    readonly property: PlyProperty,
    rows: number,
    fromText: boolean,
  ) {
    const { name, type, lengthType } = property;
    this.key = name.toLowerCase();
    this.type = type;
    this.lengthType = lengthType ?? -1;
    this.holdsIndices = lengthType !== undefined && /^vertex_ind(ices|ex)$/.test(this.key);
    // Text may state a survey coordinate more exactly than the float that its header names.
    const exact = fromText && /^[xyz]$/.test(this.key);
    const narrow =
      lengthType !== undefined ||
      (!exact && (type === NumberType.float32 || (isInteger(type) && TYPE_BYTES[type] < 4)));
    this.values = new (narrow ? Float32Array : Float64Array)(rows);
    this.items = new Growing<Int32Array | Float32Array>(this.holdsIndices ? Int32Array : Float32Array, 3 * rows);
  }
}

/** An element's data, column by column. */
export class Table {
  readonly name: string;
  readonly rows: number;
  readonly columns: readonly PlyColumn[];
  /** The row that the columns start at. */
  firstRow = 0;

  /** `fault` makes an error that says where in the file a row is. The columns have room for `heldRows` at a time. */
  constructor(
    { name, count, properties }: Element,
    fromText: boolean,
    readonly fault: (row: number, cause: string) => FormatError,
    heldRows = count,
  ) {
    this.name = name;
    this.rows = count;
    this.columns = properties.map((property) => new PlyColumn(property, heldRows, fromText));
  }

  get scalars(): PlyColumn[] {
    return this.columns.filter(({ lengthType }) => lengthType < 0);
  }

  /** The columns of the first of these sets of names, such as "u v", that is complete. */
  find(...choices: readonly string[]): PlyColumn[] | undefined {
    const { scalars } = this;
    return choices
      .map((names) => names.split(" ").map((name) => scalars.find(({ key }) => key === name)))
      .find((columns): columns is PlyColumn[] => !columns.includes(undefined));
  }
}

/** The values of several columns, row by row. */
export function interleave<Values extends Float32Array | Float64Array>(
  columns: readonly PlyColumn[],
  type: new (length: number) => Values,
): Values {
  const stride = columns.length;
  const all = new type(stride * columns[0].values.length);
  for (const [offset, { values }] of columns.entries()) copyStrided(values, all, offset, stride);
  return all;
}

function copyStrided(
  from: Float32Array | Float64Array,
  to: Float32Array | Float64Array,
  offset: number,
  stride: number,
): void {
  for (let row = 0; row < from.length; row++) to[offset + stride * row] = from[row];
}
