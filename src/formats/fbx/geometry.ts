// From a Geometry object to meshes.

import { Compactor } from "../../mesh/compact.js";
import { Mesh } from "../../mesh/mesh.js";
import { countIndexed } from "../../mesh/mesh-input.js";
import type { MovingShape } from "../../scene/animation/morph.js";
import type { LoadObserver } from "../../scene/source.js";
import { omitVertex } from "../finite.js";
import { checkLimit, isPlace } from "../limits.js";
import { type Corners, countFanTriangles, readPaths, readPolygons, tangentsFor } from "../polygons.js";
import type { FormatError } from "../reader.js";
import type { SharedValues } from "../share-by-vertex.js";
import type { Amounts } from "../tree.js";
import { mappingOf, readAttribute } from "./attributes.js";
import type { FbxDocument, FbxObject } from "./document.js";
import type { FbxMaterial } from "./materials.js";
import { arrayIn, childOf, childrenOf, type FbxRecord, textIn } from "./records.js";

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
  return { triangles: countFanTriangles(arrayIn(record, "PolygonVertexIndex")) };
}

/** `name` and `materials` are those of the first Model that has the geometry. */
export async function readGeometry(
  document: FbxDocument,
  geometry: FbxObject,
  name: string,
  materials: readonly FbxMaterial[],
  { progress, skipsPixels }: LoadObserver,
): Promise<FbxGeometry> {
  const { record } = geometry;
  const fault = (cause: string): FormatError => document.fault("mesh", name, cause);
  const positions = readPositions(document, record, geometry.subtype === "Line" ? "Points" : "Vertices", fault);
  const listed = arrayIn(record, "PolygonVertexIndex");
  const corners = await readPolygons(listed, positions, document.omissions, fault, progress);
  const lines =
    geometry.subtype === "Line" ? readPaths(arrayIn(record, "PointsIndex"), corners.vertexCount) : corners.lines;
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
  const readUvs = async (element: FbxRecord | undefined) => {
    const uvs = await read(element, "texture coordinates", ["UV", "UVIndex"], 2);
    for (let at = 1; uvs && at < uvs.values.length; at += 2) uvs.values[at] = 1 - uvs.values[at];
    return uvs;
  };
  const uvSets = childrenOf(record, "LayerElementUV");
  const [first, second] = [0, 1].map((index) => used.find((one) => one && index < one.uvSets.length)?.uvSets[index]);
  const uvSetNamed = (wanted?: string) => uvSets.find((set) => textIn(set, "Name") === wanted) ?? uvSets.at(0);
  const uvs = await readUvs(uvSetNamed(first));
  const secondUvs = second === undefined ? undefined : await readUvs(uvSetNamed(second));
  const normals = await read(childOf(record, "LayerElementNormal"), "normals", ["Normals", "NormalsIndex"], 3);
  // Beside a colour map, a colour set holds masks for a game's shaders or nothing at all. Modelling programs do not show it.
  const colorSet = used.every((one) => one?.material.texture) ? undefined : childOf(record, "LayerElementColor");
  const colors = await read(colorSet, "vertex colours", ["Colors", "ColorIndex"], 4);
  const normalMap = skipsPixels ? undefined : used.find((one) => one?.material.normalTexture)?.material.normalTexture;
  const mappedBy = normalMap && (normalMap.uvSet === 1 ? secondUvs : uvs);
  const tangents = normals && mappedBy && (await tangentsFor(corners, positions, normals, mappedBy, progress));

  await progress(1);
  const mesh = new Mesh({
    positions,
    indices: corners.vertices,
    diagonals: corners.diagonals,
    materialIndices,
    normals,
    uvs,
    secondUvs,
    tangents,
    colors: colors && colorBytes(colors),
  });
  const shape: MovingShape | undefined =
    geometry.children("Deformer").length === 0
      ? undefined
      : {
          positions: new Float32Array(positions),
          normals: normals?.values,
          splitNormals: normals?.splitVertices,
          tangents: tangents?.values,
          splitVertices: tangents?.splitVertices,
          triangles: corners.vertices,
        };
  return { meshes: [mesh, ...strokes], slots, shape };
}

function readPositions(document: FbxDocument, record: FbxRecord, name: string, fault: (cause: string) => FormatError) {
  const listed = arrayIn(record, name);
  const count = Math.floor(listed.length / 3);
  checkLimit(document.file, "vertices", count);
  const positions = (listed instanceof Float64Array ? listed : new Float64Array(listed)).subarray(0, 3 * count);
  for (let at = 0; at < positions.length; at += 3) {
    if (isPlace(positions[at], positions[at + 1], positions[at + 2])) continue;
    omitVertex(positions.subarray(at, at + 3), document.omissions, (cause) => fault(`vertex ${at / 3} ${cause}`));
  }
  return positions;
}

function readSlots(
  element: FbxRecord | undefined,
  corners: Corners,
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
