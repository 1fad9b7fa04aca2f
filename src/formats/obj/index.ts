import { CLAY, VERTEX_COLORED } from "../../mesh/material.js";
import { CORNERS, Mesh, type MeshData, type Primitive } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { Byte } from "../byte.js";
import { FormatError, type InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import { scanInSteps } from "../steps.js";
import type { Geometry } from "./geometry.js";
import type { Indexed } from "./indexed.js";
import { Statements } from "./statements.js";

/** Whole files, too, have some vertices that no face uses. */
const STRAY_VERTICES = { count: 100, share: 0.05 };

/** A Wavefront OBJ file becomes at most three meshes: its faces, its lines and its points. */
export async function readObj(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const scanner = new Scanner(file);
  const statements = new Statements(scanner);
  await scanInSteps(scanner, observer, (end) => statements.readUntil(end));
  const { vertices, uvs, normals } = statements.geometry;
  for (const indexed of [vertices, uvs, normals]) indexed.checkIndices();
  if (vertices.count === 0) throw new FormatError(file, "not an OBJ model: it has no vertices");
  for (const warning of statements.warnings.values()) observer.warn(warning);

  const meshes = await buildMeshes(statements);
  const doubt = whyIncomplete(file, statements.geometry, meshes);
  if (doubt) observer.warn(`${file.name}: it may be cut short, since ${doubt}`);
  if (meshes.length === 0) meshes.push(pointCloud(statements.geometry));

  const plain = meshes[0].attributes.colors ? VERTEX_COLORED : CLAY;
  const names = [...statements.materials.keys()].slice(1);
  const named =
    names.length + statements.libraries.size > 0
      ? await (await import("./materials.js")).loadMaterials(file, statements.libraries, names, observer)
      : [];
  const materials = [plain, ...named.map((material) => material ?? plain)];
  const scene = new Scene();
  for (const mesh of meshes) scene.add(new SceneObject(mesh, materials));
  scene.provenance = { format: "OBJ", objects: statements.countObjects() };
  return scene;
}

async function buildMeshes({ geometry, materialChanges, smoothingChanges }: Statements): Promise<Mesh[]> {
  const { triangles, lines, points } = geometry;
  if (triangles + lines.length + points.length === 0) return [];
  const shared = vertexData(geometry);
  const meshes: Mesh[] = [];
  const add = (primitive: Primitive, indices: Uint32Array, more?: Partial<MeshData>): void => {
    const materialIndices = materialChanges.spread(primitive, indices.length / CORNERS[primitive]);
    if (indices.length > 0) meshes.push(new Mesh({ ...shared, ...more, primitive, indices, materialIndices }));
  };
  const indices = geometry.vertices.corners.finish(3 * triangles);
  const uvs = cornerAttribute(geometry.uvs, 2, triangles);
  const normals = cornerAttribute(geometry.normals, 3, triangles);
  let diagonals: Uint8Array | undefined;
  if (geometry.fans.length > 0) {
    const { triangulateFans } = await import("../../mesh/polygon.js");
    const byCorner = [uvs, normals].flatMap((attribute) => (attribute ? [attribute.indices] : []));
    diagonals = triangulateFans(shared.positions, indices, geometry.fans.finish(), byCorner);
  }
  add("triangles", indices, {
    uvs,
    normals,
    diagonals,
    smoothingGroups: smoothingChanges.spread("triangles", triangles),
  });
  add("lines", lines.finish());
  add("points", points.finish());
  return meshes;
}

function cornerAttribute({ corners, data, count }: Indexed<Float32Array>, size: number, triangles: number) {
  if (corners.values.length === 0) return undefined;
  return { values: data.finish(size * (count + 1)), indices: corners.finish(3 * triangles) };
}

/** The format has no counts and no end mark, so a cut that leaves a valid last line can only be suspected. */
function whyIncomplete({ bytes }: InputFile, { vertices, uvs }: Geometry, meshes: readonly Mesh[]): string | undefined {
  if (meshes.length === 0 && uvs.count > 0) return "it has texture coordinates but no faces";
  if (bytes.at(-1) === Byte.lineFeed || bytes.at(-1) === Byte.carriageReturn) return undefined;
  if (meshes.length === 0) return "it ends within a line and has no faces";
  const unused = meshes.reduce(
    (left, { used }) => left - used.reduce((sum, isUsed) => sum + isUsed, 0),
    vertices.count,
  );
  const suspect = unused > STRAY_VERTICES.count && unused > STRAY_VERTICES.share * vertices.count;
  return suspect ? `it ends within a line and no face uses ${unused} of its vertices` : undefined;
}

const pointCloud = (geometry: Geometry): Mesh => new Mesh({ ...vertexData(geometry), primitive: "points" });

function vertexData({ vertices, colors }: Geometry): Pick<MeshData, "positions" | "colors"> {
  const positions = vertices.data.finish(3 * vertices.count);
  if (colors.values.length === 0) return { positions };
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
