import type { MeshData } from "../../mesh/mesh.js";
import type { Progress } from "../../threads/steps.js";
import { flipV } from "../finite.js";
import { Growing } from "../growing.js";
import { checkLimit, LIMITS, overLimit } from "../limits.js";
import type { Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { readColors } from "./attributes.js";
import type { PlyColumn, Table } from "./table.js";

type Faces = Pick<MeshData, "diagonals" | "colors" | "uvs" | "materialIndices"> & { indices: Uint32Array };

/** The triangles of the face element, with what each face adds: a colour, texture coordinates and a texture's number. */
export async function readFaces(
  file: InputFile,
  faces: Table,
  positions: ArrayLike<number>,
  textures: number,
  omissions: Omissions,
  progress: Progress,
): Promise<Faces> {
  const list = indexList(file, faces);
  const items = list.items.finish();
  const sizes = list.values;
  const { triangles, allAreTriangles } = checkFaces(faces, sizes, items, positions.length / 3, omissions);
  checkLimit(file, "triangles", triangles);
  const vertices = new Uint32Array(items.buffer, 0, items.length);
  const colors = readColors(faces);
  const texcoords = faces.columns.find(({ key, lengthType }) => key === "texcoord" && lengthType >= 0);
  const [textureNumbers] = faces.find("texnumber") ?? [];
  // Most large files are of bare triangles, whose list is the mesh's indices as it stands.
  if (allAreTriangles && !colors && !texcoords && !textureNumbers) return { indices: vertices };

  const { polygonAtCorners, readPolygons } = await import("../polygons.js");
  const fault = (cause: string) => new FormatError(file, cause);
  const triangulated = await readPolygons({ listed: vertices, sizes }, positions, omissions, fault, progress);
  const { vertices: indices, places: corners, polygons: owners, diagonals } = triangulated;
  const textureOf = (face: number): number => Math.max(0, Math.min(textures - 1, textureNumbers.values[face]));
  return {
    indices,
    diagonals: allAreTriangles ? undefined : diagonals,
    ...(colors && { colors: { values: colors, indices: polygonAtCorners(triangulated) } }),
    ...(texcoords && { uvs: { values: cornerUvs(texcoords, sizes, items.length), indices: corners } }),
    materialIndices: textureNumbers && owners.map(textureOf),
  };
}

/** The triangles of Stanford's `tristrips` element, in which -1 starts a new strip. */
export function readStrips(file: InputFile, strips: Table, vertexCount: number): Uint32Array {
  const { items, values: lengths } = indexList(file, strips);
  const indices = new Growing(Uint32Array, 3 * items.length);
  for (let row = 0, at = 0; row < strips.rows; row++) {
    for (let run = 0, end = Math.min(items.length, at + lengths[row]); at < end; at++) {
      const vertex = items.values[at];
      run = vertex === -1 ? 0 : run + 1;
      if (vertex < -1 || vertex >= vertexCount) throw badIndex(strips, row, vertex, vertexCount);
      if (run < 3) continue;
      indices.push(items.values[at - 1 - (run % 2)]);
      indices.push(items.values[at - 2 + (run % 2)]);
      indices.push(vertex);
    }
  }
  checkLimit(file, "triangles", indices.length / 3);
  return indices.finish();
}

export function readEdges(edges: Table, vertexCount: number): Uint32Array {
  const ends = edges.find("vertex1 vertex2");
  return Uint32Array.from({ length: ends ? 2 * edges.rows : 0 }, (_, at) => {
    const vertex = ends?.[at % 2].values[at >> 1] ?? 0;
    if (!(vertex >= 0 && vertex < vertexCount)) throw badIndex(edges, at >> 1, vertex, vertexCount);
    return vertex;
  });
}

function indexList(file: InputFile, table: Table): PlyColumn {
  const list = table.columns.find(({ holdsIndices }) => holdsIndices);
  if (!list) throw new FormatError(file, `the ${table.name} element has no list named "vertex_indices"`);
  return list;
}

function checkFaces(
  faces: Table,
  sizes: ArrayLike<number>,
  items: ArrayLike<number>,
  vertexCount: number,
  omissions: Omissions,
) {
  const omit = (row: number): void =>
    omissions.add("faces", () => faces.fault(row, `needs 3 corners, but has ${sizes[row]}`));
  let triangles = 0;
  let allAreTriangles = true;
  for (let row = 0, at = 0; row < sizes.length; row++) {
    const size = sizes[row];
    if (size !== 3) allAreTriangles = false;
    if (size < 3) {
      omit(row);
      at += size;
      continue;
    }
    if (size > LIMITS["corners in one face"]) throw faces.fault(row, `has ${overLimit("corners in one face")}`);
    triangles += size - 2;
    for (const end = at + size; at < end; at++) {
      if (items[at] >>> 0 >= vertexCount) throw badIndex(faces, row, items[at], vertexCount);
    }
  }
  return { triangles, allAreTriangles };
}

const badIndex = (table: Table, row: number, vertex: number, count: number): Error =>
  table.fault(row, `uses vertex ${vertex}, but the file has ${count}, numbered from 0`);

/** Two numbers for each place in the faces' list of vertices. A face with no texture may have an empty list. */
function cornerUvs({ items, values: lengths }: PlyColumn, sizes: ArrayLike<number>, count: number): Float32Array {
  const uvs = new Float32Array(2 * count);
  for (let face = 0, from = 0, to = 0; face < sizes.length; from += lengths[face], to += 2 * sizes[face++]) {
    for (let at = Math.min(lengths[face], 2 * sizes[face]) - 1; at >= 0; at--) uvs[to + at] = items.values[from + at];
  }
  return flipV(uvs);
}
