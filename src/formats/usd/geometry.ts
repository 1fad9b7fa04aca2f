// From a Mesh or Points prim to a mesh. A primvar is an attribute that has a value for the whole, or for each face,
// vertex or corner, perhaps by way of indices.

import { sequence } from "../../mesh/mesh-data.js";
import { toColorBytes } from "../../mesh/vertex-colors.js";
import type { LoadObserver } from "../../scene/source.js";
import { runSteps } from "../../threads/steps.js";
import { type CornerData, type CornerMesh, cornerMeshOf } from "../corner-mesh.js";
import { omitLostVertices } from "../finite.js";
import { checkLimit } from "../limits.js";
import type { Omissions } from "../omissions.js";
import { readPolygons } from "../polygons.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { type SharedValues, shareByVertex } from "../share-by-vertex.js";
import { asText } from "./layer.js";
import type { UsdMaterial } from "./materials.js";
import type { Prim } from "./prim.js";

export interface Reading {
  readonly file: InputFile;
  readonly omissions: Omissions;
  readonly observer: LoadObserver;
}

const UV_NAMES = ["st", "st0", "UVMap", "uv", "st_0", "map1"];

/** The groups of faces that may have materials of their own. */
export const subsetsOf = (prim: Prim): Prim[] =>
  [...prim.children.values()].filter(
    (child) =>
      child.type === "GeomSubset" &&
      child.isPresent &&
      (child.text("familyName") === "materialBind" || child.targets("material:binding").length > 0),
  );

/** The primvar that gives the vertex colours: the one that a material reads, or `displayColor` where there is no material. */
export const colorsFor = (materials: readonly (UsdMaterial | undefined)[]): string | undefined =>
  materials.some(Boolean) ? materials.find((one) => one?.colors)?.colors : "displayColor";

/** `materials` are the prim's own, and then each subset's. */
export async function readUsdGeometry(
  prim: Prim,
  materials: readonly (UsdMaterial | undefined)[],
  { file, omissions, observer }: Reading,
): Promise<CornerMesh> {
  const fault = (cause: string) => new FormatError(file, `mesh ${quote(prim.name)}: ${cause}`);
  const progress = () => observer.progress(0);
  const points = prim.numbers("points");
  checkLimit(file, "vertices", Math.floor(points.length / 3));
  const positions = new Float64Array(points.subarray(0, points.length - (points.length % 3)));
  omitLostVertices(positions, omissions, (vertex, cause) => fault(`vertex ${vertex} ${cause}`));
  const { listed, sizes, places, faces } = listFaces(prim, positions.length / 3, (cause) =>
    omissions.add("faces", () => fault(cause)),
  );
  checkLimit(file, "triangles", listed.length - 2 * faces.length);
  const polygons = await readPolygons({ listed, sizes }, positions, omissions, fault, progress);
  const isCloud = prim.type === "Points";
  const corners = isCloud ? { ...polygons, vertices: polygons.points } : polygons;

  const faceAt = (corner: number): number => faces[polygons.polygons[Math.floor(corner / 3)]];
  const read = async (name: string, size: number, standard = "constant"): Promise<SharedValues | undefined> => {
    const owner = prim.lineage.find((one) => one.numbers(name).length > 0);
    if (!owner) return undefined;
    const [values, indices] = [owner.numbers(name), owner.numbers(`${name}:indices`)];
    const spread = asText(owner.detail(name, "interpolation")) ?? standard;
    const [needed, entryOf] =
      spread === "constant"
        ? [1, () => 0]
        : isCloud || spread === "vertex" || spread === "varying"
          ? [corners.vertexCount, (corner: number) => corners.vertices[corner]]
          : spread === "uniform"
            ? [(faces.at(-1) ?? 0) + 1, faceAt]
            : [listed.length, (corner: number) => places[corners.places[corner]]];
    if ((indices.length || values.length / size) < needed) {
      return void omissions.add("values", () => fault(`${quote(name)} has too few values`));
    }
    const indexOf = indices.length > 0 ? (corner: number) => indices[entryOf(corner)] : entryOf;
    // Colours may have a fourth number, and texture coordinates a third.
    const stored = Number(/\d/.exec(asText(owner.detail(name, "typeName")) ?? "")?.[0] ?? size);
    const kept = stored > size ? values.filter((_, at) => at % stored < size) : values;
    return runSteps(shareByVertex(kept, size, indexOf, corners), progress);
  };
  const readUvs = async (wanted: string | undefined) => {
    const names = wanted === undefined ? [] : [wanted, ...UV_NAMES].map((name) => `primvars:${name}`);
    const name = names.find((each) => prim.numbers(each).length > 0);
    return name ? read(name, 2) : undefined;
  };
  const [uvs, secondUvs] = [
    await readUvs(materials.find((one) => one?.uvSets[0])?.uvSets[0]),
    await readUvs(materials.find((one) => one?.uvSets[1])?.uvSets[1]),
  ];
  const colorName = colorsFor(materials);
  const colors = colorName ? await read(`primvars:${colorName}`, 3) : undefined;
  // Stated normals would be those of one moment.
  const isMorphing = prim.times("points").length > 1;
  const normals = isMorphing
    ? undefined
    : ((await read("primvars:normals", 3)) ?? (await read("normals", 3, "vertex")));

  const data: CornerData = {
    primitive: isCloud ? "points" : "triangles",
    positions,
    indices: corners.vertices,
    diagonals: isCloud ? undefined : polygons.diagonals,
    materialIndices: materials.length > 1 ? subsetIndices(prim, faces, polygons.polygons) : undefined,
    normals,
    uvs,
    secondUvs,
    colors: colors && { values: toColorBytes(colors.values, 3), indices: colors.indices },
  };
  return cornerMeshOf(data, materials, { ...observer, progress });
}

/**
 * The faces that are drawn, counter-clockwise and in the form that `readPolygons` takes, with the number that the file
 * has for each corner and each face. A point is a face with one corner.
 */
function listFaces(prim: Prim, vertexCount: number, omit: (cause: string) => void) {
  if (prim.type === "Points")
    return { listed: sequence(vertexCount), sizes: new Uint8Array(vertexCount).fill(1), places: [], faces: [] };
  const [counts, vertices] = [prim.numbers("faceVertexCounts"), prim.numbers("faceVertexIndices")];
  const [holes, isClockwise] = [new Set(prim.numbers("holeIndices")), prim.text("orientation") === "leftHanded"];
  const [listed, places] = [new Float64Array(vertices.length), new Uint32Array(vertices.length)];
  const faces = new Uint32Array(counts.length);
  let [cornerCount, faceCount] = [0, 0];
  for (let face = 0, first = 0; face < counts.length; first += counts[face++]) {
    const size = counts[face];
    if (!(Number.isInteger(size) && size >= 0 && first + size <= vertices.length)) {
      omit("its faces have more corners than it lists");
      break;
    }
    if (size < 3 || holes.has(face)) continue;
    for (let corner = 0; corner < size; corner++, cornerCount++) {
      places[cornerCount] = first + (isClockwise ? size - 1 - corner : corner);
      listed[cornerCount] = vertices[places[cornerCount]];
    }
    faces[faceCount++] = face;
  }
  const drawn = faces.subarray(0, faceCount);
  return { listed: listed.subarray(0, cornerCount), sizes: drawn.map((face) => counts[face]), places, faces: drawn };
}

/** For each triangle, 0 or the number from 1 of its subset. */
function subsetIndices(prim: Prim, faces: ArrayLike<number>, polygons: Uint32Array): Uint32Array {
  const byFace = new Uint32Array(prim.numbers("faceVertexCounts").length);
  for (const [at, subset] of subsetsOf(prim).entries())
    for (const face of subset.numbers("indices")) byFace[face] = at + 1;
  return polygons.map((polygon) => byFace[faces[polygon]]);
}
