import type { Column, Points } from "../../mesh/cloud-block.js";
import { NumberType } from "../binary-number.js";
import { isPlace } from "../limits.js";

/** Which of a row's numbers are what. */
export interface RowLayout {
  readonly axes: readonly number[];
  /** Changes each row in place before it is read. */
  readonly prepare?: (row: Float64Array) => void;
  /** Red, green and blue, and what takes them to bytes. */
  readonly color?: { readonly columns: readonly number[]; readonly scale: number };
  /** Each is kept as float32, unless it has a `type` that takes less room. */
  readonly properties: readonly { readonly name: string; readonly column: number; readonly type?: NumberType }[];
}

const arrayFor = (type: NumberType | undefined): (new (length: number) => Column) =>
  type === NumberType.uint8 ? Uint8Array : type === NumberType.uint16 ? Uint16Array : Float32Array;

/** What takes colours to bytes, given lists of their levels. They may run to 1, to 255 or to 65,535, or a little over. */
export function colorScaleFor(...lists: readonly ArrayLike<number>[]): number {
  let brightest = 0;
  for (const levels of lists) {
    for (let at = 0; at < levels.length; at++)
      if (levels[at] > brightest && levels[at] < Infinity) brightest = levels[at];
  }
  return brightest > 256 ? 1 / 257 : brightest > 0 && brightest <= 2 ? 255 : 1;
}

/** It may give the same array each time. */
export type RowAt = (index: number) => Float64Array;

export function gatherRows(layout: RowLayout, count: number, rowAt: RowAt): GatheredPoints {
  const points = new GatheredPoints(layout, count);
  for (let index = 0; index < count; index++) points.add(rowAt(index));
  return points;
}

/** Gathers rows of numbers as points. Depth cameras write NaN for each pixel that saw nothing, so those are passed over. */
export class GatheredPoints implements Points {
  count = 0;
  readonly positions: Float64Array;
  readonly colors: Uint8Array | undefined;
  readonly properties: ReadonlyMap<string, Column>;
  readonly #levels: Uint8ClampedArray;
  readonly #columns: readonly Column[];

  constructor(
    private readonly layout: RowLayout,
    readonly capacity: number,
    /** For a mesh, whose vertices must keep their numbers. */
    private readonly keepsLost = false,
  ) {
    this.positions = new Float64Array(3 * capacity);
    this.#levels = new Uint8ClampedArray(layout.color ? 3 * capacity : 0);
    this.colors = layout.color && new Uint8Array(this.#levels.buffer);
    this.#columns = layout.properties.map(({ type }) => new (arrayFor(type))(capacity));
    this.properties = new Map(layout.properties.map(({ name }, index) => [name, this.#columns[index]]));
  }

  add(row: Float64Array): void {
    const { axes, prepare, color, properties } = this.layout;
    prepare?.(row);
    const isLost = !isPlace(row[axes[0]], row[axes[1]], row[axes[2]]);
    if (isLost && !this.keepsLost) return;
    if (isLost) row[axes[0]] = Number.NaN;
    const point = this.count++;
    for (let axis = 0; axis < 3; axis++) {
      this.positions[3 * point + axis] = row[axes[axis]];
      if (color) this.#levels[3 * point + axis] = row[color.columns[axis]] * color.scale;
    }
    for (let index = 0; index < properties.length; index++) this.#columns[index][point] = row[properties[index].column];
  }
}
