// One frame's arrays as a table with a row for each point.

import { spreadPlaces } from "../../list/spread.js";
import type { Provenance, Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { NumberType } from "../binary-number.js";
import { findColors, findNormals } from "../cloud/columns.js";
import { colorScaleFor, gatherRows, type RowLayout } from "../cloud/gathering.js";
import { LoadingCloud } from "../cloud/loading.js";
import { checkLimit } from "../limits.js";
import type { InputFile } from "../reader.js";
import { atIndex, numberAt, type StridedArray } from "./array.js";
import type { Roles } from "./roles.js";

const MOST_PROPERTIES = 16;
/** How many rows are looked at to tell what the columns are, and how many are shown while the rest are read. */
const PROBES = 4096;
const PREVIEWED = 2 ** 17;

export class PointTable {
  readonly rows: number;
  readonly layout: RowLayout;
  readonly #columns: readonly StridedArray[];
  readonly #row: Float64Array;

  constructor({ points, colors, values }: Omit<Roles, "frames" | "faces">, frame: number) {
    const columnsOf = (array: StridedArray): StridedArray[] =>
      Array.from({ length: array.shape[2] }, (_, column) => ({
        ...atIndex(atIndex(array, 0, frame), 1, column),
        name: array.shape[2] > 1 ? `${array.name}_${column}` : array.name,
      }));
    const [own, painted] = [points.flatMap(columnsOf), colors.flatMap(columnsOf).slice(0, 3)];
    this.#columns = [...own, ...painted, ...values.flatMap(columnsOf).slice(0, MOST_PROPERTIES)];
    this.#row = new Float64Array(this.#columns.length);
    this.rows = points[0].shape[1];
    this.layout = this.#findLayout(own.length, painted.length > 0);
  }

  /** The next call overwrites it. */
  row(index: number): Float64Array {
    const [columns, row] = [this.#columns, this.#row];
    for (let column = 0; column < columns.length; column++) row[column] = numberAt(columns[column], index);
    return row;
  }

  /** The points' own columns after z have no names, so their values must tell what they are. */
  #findLayout(ownCount: number, hasNamedColors: boolean): RowLayout {
    const probes = spreadPlaces(this.rows, PROBES).map((index) => this.row(index).slice());
    const valuesOf = (column: number): number[] => probes.map((row) => row[column]).filter(Number.isFinite);
    const all = [...this.#columns.keys()];
    const unnamed = all.slice(3, ownCount);
    // Pure red, green and blue are 1 long too.
    const units = findNormals(unnamed, probes);
    const normals = units.flatMap(valuesOf).some((value) => value !== 0 && value !== 1) ? units : [];
    const others = unnamed.filter((column) => !normals.includes(column));
    const colors = hasNamedColors ? all.slice(ownCount, ownCount + 3) : findColors(others, valuesOf);
    const areBytes = colors && this.#columns[colors[0]].type === NumberType.uint8;
    const kept = [...others, ...all.slice(ownCount)].filter((column) => !colors?.includes(column));
    const nameOf = (column: number): string =>
      column >= ownCount ? this.#columns[column].name : column === kept[0] ? "intensity" : `column ${column + 1}`;
    return {
      axes: [0, 1, 2],
      color: colors && { columns: colors, scale: areBytes ? 1 : colorScaleFor(colors.flatMap(valuesOf)) },
      properties: kept.map((column) => ({ name: nameOf(column), column, type: this.#columns[column].type })),
    };
  }
}

export async function readCloud(
  file: InputFile,
  observer: LoadObserver,
  table: PointTable,
  provenance: Provenance,
): Promise<Scene> {
  const { rows, layout } = table;
  checkLimit(file, "points in a cloud", rows);
  const cloud = new LoadingCloud(file, observer, provenance);
  if (cloud.wantsSample && rows > 2 * PREVIEWED) {
    const places = spreadPlaces(rows, PREVIEWED);
    await cloud.showSample(gatherRows(layout, PREVIEWED, (at) => table.row(places[at])));
  }
  await cloud.addRows(layout, rows, (first) => (at) => table.row(first + at));
  return cloud.finish();
}
