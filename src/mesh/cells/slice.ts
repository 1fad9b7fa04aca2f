// Where a plane cuts a grid's solid cells, and the values there.
import type { Vec4 } from "../../math/vec4.js";
import type { Interior, InteriorCut } from "../mesh-data.js";
import { type Field, fieldValueAt, fieldValues, type UnstructuredGrid } from "./grid.js";
import { CellType, faceListOf, isSolid } from "./shapes.js";

/** A place on the edge between two points. */
interface Crossing {
  readonly cell: number;
  readonly from: number;
  readonly to: number;
  readonly fraction: number;
}

export function interiorOf(grid: UnstructuredGrid): Interior {
  return {
    valuesOf(property) {
      const field = grid.fields.get(property);
      return field && fieldValues(field);
    },
    slice: (plane) => sliceGrid(grid, plane),
  };
}

function sliceGrid(grid: UnstructuredGrid, plane: Vec4): InteriorCut {
  const { points, types, starts, nodes } = grid;
  const heights = new Float64Array(points.length / 3);
  for (let point = 0, at = 0; point < heights.length; point++, at += 3) {
    heights[point] = plane[0] * points[at] + plane[1] * points[at + 1] + plane[2] * points[at + 2] + plane[3];
  }
  const corners: Crossing[] = [];
  for (let cell = 0; cell < types.length; cell++) {
    const [first, end] = [starts[cell], starts[cell + 1]];
    let above = 0;
    for (let at = first; at < end; at++) if (heights[nodes[at]] > 0) above++;
    const mayBeCut = types[cell] === CellType.polyhedron || (above > 0 && above < end - first);
    if (mayBeCut && isSolid(types[cell])) sliceCell(grid, cell, heights, corners);
  }
  const between = (a: number, b: number, fraction: number): number => a + fraction * (b - a);
  const positions = new Float64Array(3 * corners.length).map((_, at) => {
    const [{ from, to, fraction }, axis] = [corners[Math.floor(at / 3)], at % 3];
    return between(points[3 * from + axis], points[3 * to + axis], fraction);
  });
  const sampled = (field: Field): Float32Array =>
    Float32Array.from(corners, ({ cell, from, to, fraction }) =>
      field.isPerCell
        ? fieldValueAt(field, cell)
        : between(fieldValueAt(field, from), fieldValueAt(field, to), fraction),
    );
  return { positions, properties: new Map([...grid.fields].map(([name, field]) => [name, sampled(field)])) };
}

/** Each face that is cut gives a side of the cell's section, and a fan from one of its corners fills that. */
function sliceCell(grid: UnstructuredGrid, cell: number, heights: Float64Array, corners: Crossing[]): void {
  const list = faceListOf(grid, cell);
  let hub: Crossing | undefined;
  const isHub = ({ from, to }: Crossing): boolean => from === hub?.from && to === hub.to;
  for (let face = 0, at = 1; face < list[0]; face++) {
    const end = at + list[at];
    let start: Crossing | undefined;
    for (let before = list[end]; ++at <= end; before = list[at]) {
      if (heights[before] > 0 === heights[list[at]] > 0) continue;
      // From the lower number, so that cells on both sides of an edge find just the same place.
      const [from, to] = [Math.min(before, list[at]), Math.max(before, list[at])];
      const crossing = { cell, from, to, fraction: heights[from] / (heights[from] - heights[to]) };
      hub ??= crossing;
      if (start && !isHub(start) && !isHub(crossing)) corners.push(hub, start, crossing);
      start = start ? undefined : crossing;
    }
  }
}
