import { CLAY, type Material, VERTEX_COLORED } from "../../mesh/material.js";
import { CORNERS, Mesh, type MeshData, type Primitive } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { Byte, bufferOf } from "../byte.js";
import { FormatError, type InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import type { ObjGeometry } from "./geometry.js";
import type { Indexed } from "./indexed.js";
import { findParts, type Parts } from "./parts.js";
import { readInPieces } from "./pieces.js";
import { Statements } from "./statements.js";

/** Whole files, too, have some vertices that no face uses. */
const STRAY_VERTICES = { count: 100, fraction: 0.05 };
/** As MeshLab, Open3D and the Stanford repository state them in their first lines. */
const STATED_COUNTS = {
  vertices: /^# (?:(?:number of )?vertices:|vertex count =) (\d+)\s*$/im,
  faces: /^# (?:faces:|number of triangles:|face count =) (\d+)\s*$/im,
};
const OPENING_BYTES = 1024;

/** A Wavefront OBJ file becomes at most three meshes: its faces, its lines and its points. */
export async function readObj(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const scanner = new Scanner(file);
  const statements = new Statements(scanner);
  await readInPieces(statements, observer.progress);
  for (const reference of statements.otherFiles) file.mention(reference);
  const { geometry } = statements;
  for (const indexed of [geometry.vertices, geometry.uvs, geometry.normals]) indexed.checkIndices();
  if (geometry.vertices.count === 0) throw new FormatError(file, "not an OBJ model: it has no vertices");

  const parts = findParts(statements.objects, statements.groups, geometry);
  const paint = statements.polypaint.finish(geometry.vertices.count);
  const shared = vertexData(geometry, paint);
  if (!geometry.hasElements) (await import("../cloud/unmeasured.js")).omitUnmeasured(shared.positions);
  const drawn: MeshData[] = geometry.hasElements
    ? await gatherElements(statements, shared, parts)
    : [{ ...shared, primitive: "points" }];
  let meshes = buildMeshes(drawn);
  scanner.omissions.report(observer, meshes.length > 0);
  for (const warning of statements.warnings.values()) observer.warn(warning);
  const doubt = whyIncomplete(geometry, meshes);
  if (doubt) observer.warn(`${file.name}: it may be cut short, since ${doubt}`);

  const named = await loadNamedMaterials(file, statements, observer);
  // ZBrush bakes the paint into the texture and exports both, which multiplied together would be too dark.
  if (paint && named.some((material) => material?.texture))
    meshes = buildMeshes(drawn.map((data) => ({ ...data, colors: undefined })));
  const plain = meshes[0].attributes.colors ? VERTEX_COLORED : CLAY;
  const materials = [plain, ...named.map((material) => material ?? plain)];
  const scene = new Scene();
  const objects = meshes.map((mesh) => new SceneObject(mesh, materials, { name: parts.name }));
  for (const object of objects) scene.add(Object.assign(object, { partOf: objects[0] }));
  scene.provenance = { format: "OBJ", objects: parts.objectCount };
  return scene;
}

const buildMeshes = (drawn: readonly MeshData[]): Mesh[] =>
  drawn.map((data) => new Mesh(data)).filter(({ count }) => count > 0);

async function gatherElements(statements: Statements, shared: MeshData, parts: Parts): Promise<MeshData[]> {
  const { geometry, materialChanges, smoothingChanges } = statements;
  const { triangles, lines, points } = geometry;
  const drawn: MeshData[] = [];
  const add = (primitive: Primitive, indices: Uint32Array, more?: Partial<MeshData>): void => {
    const count = indices.length / CORNERS[primitive];
    if (count === 0) return;
    const materialIndices = materialChanges.spread(primitive, count);
    drawn.push({ ...shared, ...more, primitive, indices, materialIndices, parts: parts.of(primitive, count) });
  };
  const indices = geometry.vertices.corners.finish(3 * triangles);
  const uvs = cornerAttribute(geometry.uvs, 2, triangles);
  const normals = cornerAttribute(geometry.normals, 3, triangles);
  let diagonals: Uint8Array | undefined;
  if (geometry.fans.length > 0) {
    const { finishFans } = await import("../polygons.js");
    const byCorner = [uvs, normals].flatMap((attribute) => (attribute ? [attribute.indices] : []));
    diagonals = finishFans(shared.positions, indices, geometry.fans.finish(), geometry.scanner.omissions, byCorner);
  }
  add("triangles", indices, {
    uvs,
    normals,
    diagonals,
    smoothingGroups: smoothingChanges.spread("triangles", triangles),
  });
  add("lines", lines.finish());
  add("points", points.finish());
  return drawn;
}

function cornerAttribute({ corners, data, count }: Indexed<Float32Array>, size: number, triangles: number) {
  if (count === 0 || corners.values.length === 0) return undefined;
  return { values: data.finish(size * (count + 1)), indices: corners.finish(3 * triangles) };
}

/** For each name after `usemtl`, in the order of their numbers. */
async function loadNamedMaterials(
  file: InputFile,
  { materials, libraries }: Statements,
  observer: LoadObserver,
): Promise<(Material | undefined)[]> {
  const names = [...materials.keys()].slice(1);
  if (names.length + libraries.size === 0) return [];
  return (await import("./materials.js")).loadMaterials(file, libraries, names, observer);
}

/** The format has no counts and no end mark, so a cut that leaves a valid last line can only be suspected. */
function whyIncomplete(geometry: ObjGeometry, meshes: readonly Mesh[]): string | undefined {
  const { vertices, uvs, hasElements } = geometry;
  const { bytes } = geometry.scanner;
  const comments = bufferOf(bytes).toString("latin1", 0, OPENING_BYTES);
  for (const [what, pattern] of Object.entries(STATED_COUNTS)) {
    const stated = Number(pattern.exec(comments)?.[1]);
    // A face is at least one triangle.
    const found = what === "faces" ? geometry.triangles : vertices.count;
    if (found < stated && !geometry.scanner.omissions.has("faces"))
      return `its opening comment states ${stated} ${what}`;
  }
  if (!hasElements && uvs.count > 0) return "it has texture coordinates but no faces";
  if (bytes.at(-1) === Byte.lineFeed || bytes.at(-1) === Byte.carriageReturn) return undefined;
  if (!hasElements) return "it ends within a line and has no faces";
  const unused = meshes.reduce(
    (left, { used }) => left - used.reduce((sum, isUsed) => sum + isUsed, 0),
    vertices.count,
  );
  const suspect = unused > STRAY_VERTICES.count && unused > STRAY_VERTICES.fraction * vertices.count;
  return suspect ? `it ends within a line and no face uses ${unused} of its vertices` : undefined;
}

function vertexData(
  { vertices, colors }: ObjGeometry,
  paint: Uint8Array | undefined,
): MeshData & { positions: Float64Array } {
  const positions = vertices.data.finish(3 * vertices.count);
  if (colors.values.length === 0) return { positions, colors: paint && { values: paint } };
  const stated = colors.finish(4 * vertices.count);
  // Most programs write colours from 0 to 1, and may overshoot a little. Some write them from 0 to 255.
  const scale = stated.some((value) => value >= 2) ? 1 : 255;
  const bytes = new Uint8ClampedArray(stated.length).fill(255);
  for (let at = 0; at < stated.length; at += 4) {
    if (stated[at + 3] === 0) continue;
    for (let channel = at; channel < at + 3; channel++) bytes[channel] = scale * stated[channel];
  }
  return { positions, colors: { values: new Uint8Array(bytes.buffer) } };
}
