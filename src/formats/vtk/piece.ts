// One `Piece` of an XML file, of any kind of dataset.

import { CellType } from "../../mesh/cells/shapes.js";
import type { LoadObserver } from "../../scene/source.js";
import { Growing } from "../growing.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { childOf, childrenOf } from "../tree.js";
import type { ArrayReader } from "./data-array.js";
import {
  type CellList,
  type Cells,
  type DataArray,
  type Dataset,
  rectilinearPoints,
  structuredCells,
  surfaceCells,
} from "./dataset.js";
import type { VtkElement } from "./document.js";
import { typeNamed } from "./numbers.js";

const POLY_ELEMENTS = ["Verts", "Lines", "Polys", "Strips"];

/** Reads an array of indices by its name. It is empty if there is none. */
type Indices = (name: string) => Promise<Uint32Array>;

export async function readPiece(
  file: InputFile,
  observer: LoadObserver,
  piece: VtkElement,
  reader: ArrayReader,
): Promise<Dataset> {
  const arraysIn = (name: string): VtkElement[] => childrenOf(childOf(piece, name), "DataArray");
  const total = piece.children.reduce((sum, { children }) => sum + children.length, 1);
  let done = 0;
  const read: ArrayReader["read"] = async (...given) => {
    await observer.progress(done++ / total);
    return reader.read(...given);
  };
  const indicesIn =
    (parent: string): Indices =>
    async (name) => {
      const element = arraysIn(parent).find(({ attributes }) => attributes.Name?.toLowerCase() === name);
      return element ? ((await read(element, true)) as Uint32Array) : new Uint32Array();
    };

  const [[listed], axes] = [arraysIn("Points"), await Promise.all(arraysIn("Coordinates").map((axis) => read(axis)))];
  const points = axes.length > 0 ? rectilinearPoints(file, axes) : listed ? await read(listed) : new Float32Array();
  const { Extent: extent, NumberOfPoints: stated = points.length / 3 } = piece.attributes;
  if (Number(stated) !== points.length / 3)
    throw new FormatError(file, `it states ${Number(stated)} points, but has ${points.length} coordinates`);
  const cells =
    extent === undefined
      ? await readCells(file, piece, indicesIn)
      : structuredCells(file, sizesOf(extent), points.length / 3);

  const arrays: DataArray[] = [];
  for (const owner of ["PointData", "CellData"]) {
    const { Normals, TCoords } = childOf(piece, owner)?.attributes ?? {};
    for (const element of arraysIn(owner)) {
      const { Name: name = "values", NumberOfComponents: width, type } = element.attributes;
      if (typeNamed(type) === undefined || name === Normals || name === TCoords) continue;
      arrays.push({ name, width: Number(width || 1), values: await read(element), isPerCell: owner === "CellData" });
    }
  }
  return { points, cells, arrays };
}

/** An extent is the first and the last place along each axis. */
function sizesOf(extent: string): number[] {
  const ends = extent.trim().split(/\s+/).map(Number);
  return [0, 2, 4].map((at) => ends[at + 1] - ends[at] + 1);
}

async function readCells(file: InputFile, piece: VtkElement, indicesIn: (parent: string) => Indices): Promise<Cells> {
  if (!childOf(piece, "Cells")) return surfaceCells(await Promise.all(POLY_ELEMENTS.map(indicesIn).map(readList)));
  const indices = indicesIn("Cells");
  const cells = { types: new Uint8Array(await indices("types")), ...(await readList(indices)) };
  // With no types there are no cells, whatever stands in the other arrays.
  if (cells.types.length === 0) return surfaceCells([]);
  return cells.types.includes(CellType.polyhedron) ? withFaceLists(file, cells, indices) : cells;
}

/** The offsets are where each cell ends. */
async function readList(indices: Indices): Promise<CellList> {
  const ends = await indices("offsets");
  const starts = new Uint32Array(ends.length + 1);
  starts.set(ends, 1);
  return { starts, nodes: await indices("connectivity") };
}

/** A polyhedron's faces are kept apart from its points: in one list up to version 2.2 of the format, and in four after. */
async function withFaceLists(file: InputFile, { types, starts, nodes }: Cells, indices: Indices): Promise<Cells> {
  const [lists, listEnds] = [await indices("faces"), await indices("faceoffsets")];
  const [corners, faceStarts] = [await indices("face_connectivity"), await indices("face_offsets")];
  const [faces, cellStarts] = [await indices("polyhedron_to_faces"), await indices("polyhedron_offsets")];
  const range = (list: Uint32Array, ends: Uint32Array, index: number): Uint32Array =>
    list.subarray(ends[index - 1] ?? 0, ends[index] ?? 0);
  const [joined, newStarts] = [new Growing(Uint32Array), new Uint32Array(types.length + 1)];
  let listStart = 0;
  for (const [cell, type] of types.entries()) {
    if (type !== CellType.polyhedron) joined.append(range(nodes, starts, cell + 1));
    else if (lists.length > 0) {
      joined.append(lists.subarray(listStart, listEnds[cell] ?? 0));
      listStart = listEnds[cell];
    } else {
      const own = range(faces, cellStarts, cell);
      joined.push(own.length);
      for (const points of Array.from(own, (face) => range(corners, faceStarts, face))) {
        joined.push(points.length);
        joined.append(points);
        checkLimit(file, "corners of cells", joined.length);
      }
    }
    checkLimit(file, "corners of cells", joined.length);
    newStarts[cell + 1] = joined.length;
  }
  return { types, starts: newStarts, nodes: joined.finish() };
}
