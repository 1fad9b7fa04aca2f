// Which of a PCD file's fields are used, and how they become a row of numbers.
import { TYPE_BYTES } from "../binary-number.js";
import { CLASSIFICATION } from "../cloud/classes.js";
import { colorScaleFor, type RowLayout } from "../cloud/gathering.js";
import type { PcdField, PcdHeader } from "./header.js";

const MOST_PROPERTIES = 16;
const bits = new DataView(new ArrayBuffer(4));

export interface PcdLayout extends RowLayout {
  readonly used: readonly PcdField[];
  /** Red, green and blue in one number. They are unpacked into three more columns. */
  readonly packed: PcdField | undefined;
  /** Red, green and blue as fields of their own, if they are wider than bytes. Only their values tell their range. */
  readonly wideChannels: readonly PcdField[];
  readonly rowLength: number;
}

export function pcdLayoutOf({ fields, columns }: PcdHeader): PcdLayout {
  const named = (name: string) => fields.find((field) => field.name.toLowerCase() === name && field.count > 0);
  const axes = ["x", "y", "z"].map(named) as PcdField[];
  const packed = [named("rgb"), named("rgba")].find((field) => field && TYPE_BYTES[field.type] === 4);
  const channels = ["r g b", "red green blue"].map((set) => set.split(" ").flatMap((name) => named(name) ?? []));
  const apart = packed ? [] : (channels.find((set) => set.length === 3) ?? []);
  const taken = [...axes, ...apart, ...(packed ? [packed] : [])];
  const others = fields
    .filter((field) => field.count === 1 && !taken.includes(field) && !/^(_|normal_[xyz])$/.test(field.name))
    .slice(0, MOST_PROPERTIES);
  const colorColumns = packed ? [columns, columns + 1, columns + 2] : apart.map(({ column }) => column);
  return {
    axes: axes.map(({ column }) => column),
    color: colorColumns.length > 0 ? { columns: colorColumns, scale: 1 } : undefined,
    properties: others.map(({ name, column, type }) => ({
      name: [CLASSIFICATION, "intensity"].find((known) => known === name.toLowerCase()) ?? name,
      column,
      type,
    })),
    prepare: packed && ((row) => unpackColor(row, packed.column)),
    used: [...taken, ...others],
    packed,
    wideChannels: apart.filter(({ type }) => TYPE_BYTES[type] > 1),
    rowLength: columns + 3,
  };
}

/** `rows` are from all through the file. */
export function withColorRange(layout: PcdLayout, rows: readonly Float64Array[]): PcdLayout {
  const levels = rows.flatMap((row) => layout.wideChannels.map(({ column }) => row[column]));
  return { ...layout, color: layout.color && { ...layout.color, scale: colorScaleFor(levels) } };
}

/**
 * In text, a packed colour is an integer or else the float that has that integer's bits, whichever type the header
 * states. Such a float is a tiny fraction or, with an alpha, far beyond any integer's range.
 */
function unpackColor(row: Float64Array, column: number): void {
  let color = row[column];
  if (!Number.isInteger(color) || Math.abs(color) >= 2 ** 32) {
    bits.setFloat32(0, color);
    color = bits.getUint32(0);
  }
  for (let channel = 0; channel < 3; channel++) row[row.length - 1 - channel] = (color >>> (8 * channel)) & 255;
}
