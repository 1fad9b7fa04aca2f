// What legacy and XML files both come to, and the checks that let the rest trust it.

import type { Field, GridNumbers, UnstructuredGrid } from "../../mesh/cells/grid.js";
import { CellType, SHAPES } from "../../mesh/cells/shapes.js";
import { checkLimit } from "../limits.js";
import { FormatError, type NamedFile } from "../reader.js";
import { quote } from "../scanner.js";

export type Cells = Pick<UnstructuredGrid, "types" | "starts" | "nodes">;
export type CellList = Omit<Cells, "types">;

export interface DataArray extends Omit<Field, "component"> {
  readonly name: string;
  /** The file says that these are colours, and not just values. */
  readonly isColor?: boolean;
}

export interface Dataset {
  readonly points: GridNumbers;
  readonly cells: Cells;
  readonly arrays: readonly DataArray[];
}

export const imageVolume = (file: NamedFile): FormatError =>
  new FormatError(file, "this is an image volume, which rastty does not read; save a contour or a slice of it as .vtp");

/** The four lists of a surface's cells, in the order in which their values are given. */
const SURFACE_TYPES = [CellType.points, CellType.polyline, CellType.polygon, CellType.strip];

/** Joins a surface's four lists, of which a file may leave any out. */
export function surfaceCells(lists: readonly (CellList | undefined)[]): Cells {
  const filled = lists.flatMap((list, at) =>
    list && list.starts.length > 1
      ? { ...list, types: new Uint8Array(list.starts.length - 1).fill(SURFACE_TYPES[at]) }
      : [],
  );
  if (filled.length === 1) return filled[0];
  const total = (key: keyof Cells): number => filled.reduce((sum, list) => sum + list[key].length, 0);
  const types = new Uint8Array(total("types"));
  const [starts, nodes] = [new Uint32Array(types.length + 1), new Uint32Array(total("nodes"))];
  let [cell, node] = [0, 0];
  for (const list of filled) {
    types.set(list.types, cell);
    nodes.set(list.nodes, node);
    for (const [at, start] of list.starts.entries()) starts[cell + at] = node + start;
    cell += list.types.length;
    node += list.nodes.length;
  }
  return { types, starts, nodes };
}

/** The cells between points that are numbered along x, then y, then z. */
export function structuredCells(file: NamedFile, sizes: readonly number[], pointCount: number): Cells {
  if (sizes.length !== 3 || sizes.some((size) => !(size >= 1)) || sizes[0] * sizes[1] * sizes[2] !== pointCount) {
    throw new FormatError(file, `a grid of ${sizes.join(" x ")} cannot have ${pointCount} points`);
  }
  const [a, b, c] = [1, sizes[0], sizes[0] * sizes[1]].filter((_, axis) => sizes[axis] > 1);
  const square = [0, a, a + b, b];
  const [type, offsets] = c
    ? [CellType.hexahedron, [...square, ...square.map((offset) => offset + c)]]
    : b
      ? [CellType.quad, square]
      : a
        ? [CellType.polyline, [0, a]]
        : [CellType.points, [0]];
  const [across, down, deep] = sizes.map((size) => Math.max(1, size - 1));
  const types = new Uint8Array(across * down * deep).fill(type);
  const nodes = new Uint32Array(types.length * offsets.length);
  for (let cell = 0, at = 0; cell < types.length; cell++) {
    const first =
      (cell % across) + sizes[0] * ((Math.floor(cell / across) % down) + sizes[1] * Math.floor(cell / (across * down)));
    for (const offset of offsets) nodes[at++] = first + offset;
  }
  return { types, nodes, starts: new Uint32Array(types.length + 1).map((_, cell) => cell * offsets.length) };
}

/** Every combination of the places along x, y and z. */
export function rectilinearPoints(file: NamedFile, axes: readonly GridNumbers[]): Float64Array {
  const [xs, ys, zs] = axes;
  if (axes.length !== 3) throw new FormatError(file, "the grid lacks the coordinates of an axis");
  checkLimit(file, "cells of a grid", xs.length * ys.length * zs.length);
  const points = new Float64Array(3 * xs.length * ys.length * zs.length);
  let at = 0;
  for (const z of zs) {
    for (const y of ys) {
      for (const x of xs) {
        points[at++] = x;
        points[at++] = y;
        points[at++] = z;
      }
    }
  }
  return points;
}

export function checkDataset(file: NamedFile, { points, cells, arrays }: Dataset): void {
  const { types, starts, nodes } = cells;
  const pointCount = points.length / 3;
  if (!Number.isInteger(pointCount)) throw new FormatError(file, "the points do not each have x, y and z");
  if (starts.length !== types.length + 1)
    throw new FormatError(file, `there are ${starts.length - 1} cells, but ${types.length} types`);
  checkLimit(file, "vertices", pointCount);
  checkLimit(file, "cells of a grid", types.length);
  const checkPoints = (cell: number, first: number, end: number): void => {
    for (let at = first; at < end; at++) {
      if (nodes[at] >= pointCount)
        throw new FormatError(file, `cell ${cell} uses a point beyond the file's ${pointCount}`);
    }
  };
  for (let cell = 0; cell < types.length; cell++) {
    const [first, end] = [starts[cell], starts[cell + 1]];
    let isWhole = end <= nodes.length && end - first >= (SHAPES[types[cell]]?.size ?? 0);
    if (isWhole && types[cell] === CellType.polyhedron) {
      for (let face = 0, at = first + 1; isWhole && face < nodes[first]; face++, at += nodes[at] + 1) {
        isWhole = at + nodes[at] < end && nodes[at] > 0;
        if (isWhole) checkPoints(cell, at + 1, at + 1 + nodes[at]);
      }
    } else if (isWhole) checkPoints(cell, first, end);
    if (!isWhole) throw new FormatError(file, `cell ${cell} has too few points for its type`);
  }
  for (const { name, values, width, isPerCell } of arrays) {
    const [count, items] = isPerCell ? [types.length, "cells"] : [pointCount, "points"];
    if (width >= 1 && values.length === width * count) continue;
    throw new FormatError(file, `${quote(name)} has ${values.length} numbers for ${count} ${items}`);
  }
}
