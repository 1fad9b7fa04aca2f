// What is drawn of a dataset: the outer faces of its solid cells, and its other cells as they are.

import { type Field, fieldValueAt, type UnstructuredGrid } from "../../mesh/cells/grid.js";
import { findOuterFaces } from "../../mesh/cells/outer-faces.js";
import { CellType, faceListOf, facesIn, isSolid, SHAPES } from "../../mesh/cells/shapes.js";
import { interiorOf } from "../../mesh/cells/slice.js";
import { Compactor, gather } from "../../mesh/compact.js";
import { CORNERS, Mesh, type Primitive, sequence } from "../../mesh/mesh.js";
import { triangulateFans } from "../../mesh/polygon.js";
import { type Steps, stretch } from "../../threads/steps.js";
import { omitLostVertices } from "../finite.js";
import { Growing } from "../growing.js";
import { checkLimit } from "../limits.js";
import type { Damaged, Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import type { DataArray, Dataset } from "./dataset.js";

const CELLS_A_STEP = 2 ** 14;
/** A tensor has nine. Longer rows are spectra and the like. */
const MOST_COMPONENTS = 9;
/** In a cell's "vtkGhostType": a copy of another piece's cell, and one that is blanked. */
const GHOST = { duplicate: 1, hidden: 32 };

/** For Lagrange's curve, triangle, quadrilateral and tetrahedron. */
const SECOND_ORDER: Readonly<Record<number, { readonly size: number; readonly type: number }>> = {
  68: { size: 3, type: 21 },
  69: { size: 6, type: 22 },
  70: { size: 9, type: 28 },
  71: { size: 10, type: 24 },
};

/** Primitives of one kind, each with the cell that it is part of. */
class Primitives {
  readonly corners = new Growing(Uint32Array);
  readonly cells = new Growing(Uint32Array);
  readonly fans = new Growing(Uint32Array);

  constructor(readonly primitive: Primitive) {}

  add(cell: number, ...corners: number[]): void {
    for (const corner of corners) this.corners.push(corner);
    this.cells.push(cell);
  }

  addPolygon(given: ArrayLike<number>, cell: number): void {
    const points = Array.from(given).filter((point, at, all) => point !== all.at(at - 1));
    if (points.length > 3) this.fans.append([this.cells.length, points.length]);
    for (let at = 2; at < points.length; at++) this.add(cell, points[0], points[at - 1], points[at]);
  }
}

type OmitCell = (kind: Damaged, cell: number, cause: string) => void;

export function* meshesOf(file: InputFile, { points, cells, arrays }: Dataset, omissions: Omissions): Steps<Mesh[]> {
  const omit: OmitCell = (kind, cell, cause) =>
    omissions.add(kind, () => new FormatError(file, `cell ${cell} ${cause}`));
  const types = drawnTypesOf({ points, cells, arrays }, omit);
  const colors = arrays.find(holdsColors);
  const fields = fieldsOf(
    arrays.filter((array) => array !== colors && !array.isColor && array.name !== "vtkGhostType"),
  );
  const grid: UnstructuredGrid = { ...cells, types, points, fields };
  const [skin, sheets] = [new Primitives("triangles"), new Primitives("triangles")];
  const [lines, dots] = [new Primitives("lines"), new Primitives("points")];
  const hasSolids = types.some(isSolid);
  if (hasSolids)
    yield* stretch(
      findOuterFaces(grid, (face, cell) => skin.addPolygon(face, cell)),
      0,
      0.8,
    );

  const inSolid = hasSolids && types.some((type) => SHAPES[type]?.dimension === 2) ? pointsOfSolids(grid) : undefined;
  for (let cell = 0; cell < types.length; cell++) {
    if (cell % CELLS_A_STEP === 0) yield 0.8 + (0.2 * cell) / types.length;
    const [type, shape] = [types[cell], SHAPES[types[cell]]];
    if (shape?.dimension === 3 || type === CellType.empty) continue;
    const own = cells.nodes.subarray(cells.starts[cell], cells.starts[cell + 1]);
    checkLimit(file, "corners in one face", type === CellType.polygon ? own.length : 0);
    if (!shape) omit("primitives", cell, `is of type ${type}, which rastty does not draw`);
    else if (shape.dimension === 0) for (const point of own) dots.add(cell, point);
    else if (shape.dimension === 1) {
      const path = shape.faces?.[0].map((at) => own[at]) ?? own;
      for (let at = 1; at < path.length; at++) lines.add(cell, path[at - 1], path[at]);
      // Meshers list a solid's boundaries again, to label them.
    } else if (inSolid && own.every((point) => inSolid[point])) continue;
    else if (type === CellType.strip) {
      for (let at = 2; at < own.length; at++) sheets.add(cell, own[at - 2 + (at % 2)], own[at - 1 - (at % 2)], own[at]);
    } else for (const face of shape.faces ? facesIn(faceListOf(grid, cell)) : [own]) sheets.addPolygon(face, cell);
  }
  // Particles are often saved with no cells at all.
  if (types.length === 0) dots.corners.append(sequence(points.length / 3));
  return [skin, sheets, lines, dots]
    .filter(({ corners }) => corners.length > 0)
    .map((found) => meshOf(file, grid, found, colors, found === skin, omissions));
}

/** Ghosts are left out. Lagrange's cells of the second order are laid out as quadratic ones are, and are drawn as those. */
function drawnTypesOf({ cells: { types, starts }, arrays }: Dataset, omit: OmitCell): Uint8Array {
  const ghosts = arrays.find(({ name, isPerCell }) => name === "vtkGhostType" && isPerCell)?.values;
  return types.map((type, cell) => {
    if (ghosts && ghosts[cell] & (GHOST.duplicate | GHOST.hidden)) return CellType.empty;
    if (type < CellType.firstOfAnyOrder) return type;
    const size = starts[cell + 1] - starts[cell];
    if (size === SECOND_ORDER[type]?.size) return SECOND_ORDER[type].type;
    if (size > (SHAPES[type]?.size ?? size))
      omit("points", cell, "is of a high order, with points between its corners");
    return type;
  });
}

const holdsColors = ({ isColor, name, values, width }: DataArray): boolean =>
  (width === 3 || width === 4) && (isColor || (values instanceof Uint8Array && /rgb|colou?r|scalars/i.test(name)));

/** A vector is offered by its length, and by each component. */
function fieldsOf(arrays: readonly DataArray[]): Map<string, Field> {
  const fields = new Map<string, Field>();
  for (const array of arrays) {
    const { width, isPerCell } = array;
    const name = fields.has(array.name) && isPerCell ? `${array.name} (cells)` : array.name;
    fields.set(name, width === 1 ? { ...array, component: 0 } : array);
    for (let component = 0; width > 1 && width <= MOST_COMPONENTS && component < width; component++) {
      fields.set(`${name}_${width <= 3 ? "xyz"[component] : component}`, { ...array, component });
    }
  }
  return fields;
}

function pointsOfSolids(grid: UnstructuredGrid): Uint8Array {
  const marks = new Uint8Array(grid.points.length / 3);
  for (let cell = 0; cell < grid.types.length; cell++) {
    if (!isSolid(grid.types[cell])) continue;
    const list = faceListOf(grid, cell);
    for (let face = 0, at = 1; face < list[0]; face++)
      for (const end = at + list[at++]; at <= end; at++) marks[list[at]] = 1;
  }
  return marks;
}

function meshOf(
  file: InputFile,
  grid: UnstructuredGrid,
  found: Primitives,
  colors: DataArray | undefined,
  isSkin: boolean,
  omissions: Omissions,
): Mesh {
  const { primitive } = found;
  const [corners, cells, fans] = [found.corners.finish(), found.cells.finish(), found.fans.finish()];
  checkLimit(file, primitive, corners.length / CORNERS[primitive]);
  const diagonals = fans.length > 0 ? triangulateFans(grid.points, corners, fans, []) : undefined;
  // A mesh has values only at its vertices, so cells with values of their own cannot share any.
  const isSplit = cells.length > 0 && [colors, ...grid.fields.values()].some((field) => field?.isPerCell);
  const indices = isSplit ? sequence(corners.length) : corners;
  const kept = isSplit ? corners : new Compactor().renumber(indices, grid.points.length / 3);
  const ownerOf = ({ isPerCell }: Pick<Field, "isPerCell">, vertex: number): number =>
    isPerCell ? cells[Math.floor(vertex / CORNERS[primitive])] : kept[vertex];
  const positions = new Float64Array(gather(grid.points, 3, kept));
  omitLostVertices(positions, omissions, (at, cause) => new FormatError(file, `point ${kept[at]} ${cause}`), true);
  const sampled = (field: Field): Float32Array =>
    new Float32Array(kept.length).map((_, vertex) => fieldValueAt(field, ownerOf(field, vertex)));
  const levelAt = ({ values, width, ...array }: DataArray, at: number): number =>
    at % 4 === 3 ? 255 : values[width * ownerOf(array, at >> 2) + (at % 4)] * (values instanceof Uint8Array ? 1 : 255);
  return new Mesh({
    primitive,
    positions,
    indices,
    diagonals,
    colors: colors && {
      values: new Uint8Array(new Uint8ClampedArray(4 * kept.length).map((_, at) => levelAt(colors, at)).buffer),
    },
    properties: new Map([...grid.fields].map(([name, field]) => [name, sampled(field)])),
    interior: isSkin ? interiorOf(grid) : undefined,
  });
}
