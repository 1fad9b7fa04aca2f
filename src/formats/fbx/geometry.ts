// From a Geometry object to meshes.

import { Compactor } from "../../mesh/compact.js";
import { Mesh } from "../../mesh/mesh.js";
import { countIndexed } from "../../mesh/mesh-input.js";
import type { MovingShape } from "../../scene/animation/morph.js";
import type { LoadObserver } from "../../scene/source.js";
import { cornerMeshOf } from "../corner-mesh.js";
import { omitLostVertices } from "../finite.js";
import { Growing } from "../growing.js";
import { checkLimit } from "../limits.js";
import { type PolygonList, readPolygons, type TriangleCorners } from "../polygons.js";
import type { FormatError } from "../reader.js";
import type { SharedValues } from "../share-by-vertex.js";
import { type Amounts, childOf, childrenOf } from "../tree.js";
import { mappingOf, readAttribute } from "./attributes.js";
import type { FbxDocument, FbxObject } from "./document.js";
import type { FbxMaterial } from "./materials.js";
import { arrayIn, type FbxRecord, textIn } from "./records.js";

export interface FbxGeometry {
  /** Its triangles, lines and points, as far as it has any. */
  readonly meshes: readonly Mesh[];
  /** For each of the triangles' `materialIndices`, its place among the materials of a Model. */
  readonly slots: readonly number[];
  /** Of the triangles, if it has deformers. */
  readonly shape?: MovingShape;
}

export const isDrawn = ({ subtype }: FbxObject): boolean => subtype === "Mesh" || subtype === "Line";

/** At least what it will come to, for checking limits before anything is built. */
export function amountsIn({ record }: FbxObject): Partial<Amounts> {
  const marked = arrayIn(record, "PolygonVertexIndex");
  let triangles = marked.length;
  for (let at = 0; at < marked.length; at++) if (marked[at] < 0) triangles -= 2;
  return { triangles: Math.max(0, triangles) };
}

/** `name` and `materials` are those of the first Model that has the geometry. */
export async function readFbxGeometry(
  document: FbxDocument,
  geometry: FbxObject,
  name: string,
  materials: readonly FbxMaterial[],
  observer: LoadObserver,
): Promise<FbxGeometry> {
  const { progress } = observer;
  const { record } = geometry;
  const fault = (cause: string): FormatError => document.fault("mesh", name, cause);
  const positions = readPositions(document, record, geometry.subtype === "Line" ? "Points" : "Vertices", fault);
  const corners = await readPolygons(
    listIn(record, "PolygonVertexIndex"),
    positions,
    document.omissions,
    fault,
    progress,
  );
  const lines =
    geometry.subtype === "Line" ? readPaths(listIn(record, "PointsIndex"), corners.vertexCount) : corners.lines;
  const strokes = [
    ...(lines.length > 0 ? [new Mesh({ primitive: "lines", positions, indices: lines })] : []),
    ...(corners.points.length > 0 ? [new Mesh({ primitive: "points", positions, indices: corners.points })] : []),
  ];
  if (corners.vertices.length === 0) return { meshes: strokes, slots: [0] };

  const { slots, materialIndices } = readSlots(childOf(record, "LayerElementMaterial"), corners);
  const used = slots.map((slot): FbxMaterial | undefined => materials[slot]);
  const read = (element: FbxRecord | undefined, what: string, arrays: readonly string[], size: number) =>
    readAttribute(element, arrays, size, corners, progress, () =>
      document.omissions.add("values", () => fault(`it has too few ${what}`)),
    );
  const readUvs = (element: FbxRecord | undefined) => read(element, "texture coordinates", ["UV", "UVIndex"], 2);
  const uvSets = childrenOf(record, "LayerElementUV");
  const [first, second] = [0, 1].map((index) => used.find((one) => one && index < one.uvSets.length)?.uvSets[index]);
  const uvSetNamed = (wanted?: string) => uvSets.find((set) => textIn(set, "Name") === wanted) ?? uvSets.at(0);
  const uvs = await readUvs(uvSetNamed(first));
  const secondUvs = second === undefined ? undefined : await readUvs(uvSetNamed(second));
  const normals = await read(childOf(record, "LayerElementNormal"), "normals", ["Normals", "NormalsIndex"], 3);
  // Beside a colour map, a colour set holds masks for a game's shaders or nothing at all. Modelling programs do not show it.
  const colorSet = used.every((one) => one?.material.texture) ? undefined : childOf(record, "LayerElementColor");
  const colors = await read(colorSet, "vertex colours", ["Colors", "ColorIndex"], 4);
  const { vertices: indices, diagonals } = corners;
  const data = { positions, indices, diagonals, materialIndices, normals, uvs, secondUvs };
  const { mesh, shape } = await cornerMeshOf({ ...data, colors: colors && colorBytes(colors) }, used, observer);
  return { meshes: [mesh, ...strokes], slots, shape: geometry.children("Deformer").length > 0 ? shape() : undefined };
}

function readPositions(document: FbxDocument, record: FbxRecord, name: string, fault: (cause: string) => FormatError) {
  const listed = arrayIn(record, name);
  const count = Math.floor(listed.length / 3);
  checkLimit(document.file, "vertices", count);
  const positions = (listed instanceof Float64Array ? listed : new Float64Array(listed)).subarray(0, 3 * count);
  omitLostVertices(positions, document.omissions, (vertex, cause) => fault(`vertex ${vertex} ${cause}`));
  return positions;
}

/** A file marks the last vertex of each polygon or path by inverting its bits. */
function listIn(record: FbxRecord, name: string): PolygonList {
  const marked = arrayIn(record, name);
  const [listed, sizes] = [new Uint32Array(marked.length), new Growing(Uint32Array, marked.length / 3)];
  for (let at = 0, first = 0; at < marked.length; at++) {
    listed[at] = marked[at] < 0 ? ~marked[at] : marked[at];
    if (marked[at] >= 0 && at < marked.length - 1) continue;
    sizes.push(at + 1 - first);
    first = at + 1;
  }
  return { listed, sizes: sizes.finish() };
}

/** The two ends of each line. */
function readPaths({ listed, sizes }: PolygonList, vertexCount: number): Uint32Array {
  const ends = new Growing(Uint32Array);
  for (let path = 0, first = 0; path < sizes.length; first += sizes[path++]) {
    for (let at = first + 1; at < first + sizes[path]; at++)
      if (Math.max(listed[at - 1], listed[at]) < vertexCount) ends.append([listed[at - 1], listed[at]]);
  }
  return ends.finish();
}

function readSlots(
  element: FbxRecord | undefined,
  corners: TriangleCorners,
): { slots: number[]; materialIndices?: Uint32Array } {
  const listed = arrayIn(element, "Materials");
  const entryOf = element && listed.length > 1 ? mappingOf(element, corners) : undefined;
  if (!entryOf) return { slots: [Math.max(0, listed[0] | 0)] };
  const materialIndices = corners.polygons.map((_, triangle) => listed[entryOf(3 * triangle)] & 0xffff);
  const slots = [...new Compactor().renumber(materialIndices, countIndexed(materialIndices))];
  return { slots, materialIndices: slots.length > 1 ? materialIndices : undefined };
}

/** Undefined for a set that is black throughout, which is one that was made and never painted. */
function colorBytes({ values, indices }: SharedValues) {
  const bytes = new Uint8ClampedArray(values.length);
  for (let at = 0; at < values.length; at++) bytes[at] = at % 4 === 3 ? 255 : 255 * values[at];
  return bytes.some((byte, at) => byte > 0 && at % 4 < 3)
    ? { values: new Uint8Array(bytes.buffer), indices }
    : undefined;
}
