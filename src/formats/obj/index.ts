import { CLAY, VERTEX_COLORED } from "../../mesh/material.js";
import { CORNERS, Mesh, type MeshData, type Primitive } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { FormatError, type InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import { scanInSteps } from "../steps.js";
import type { Geometry } from "./geometry.js";
import { type Change, Statements } from "./statements.js";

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
  // Point clouds come from programs that end their last line and that write no texture coordinates.
  if (meshes.length === 0 && (uvs.count > 0 || !/[\r\n]/.test(String.fromCharCode(file.bytes.at(-1) ?? 0)))) {
    observer.warn(`${file.name}: it has no faces and may be cut short; showing its vertices as points`);
  }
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
    const materialIndices = spread(materialChanges, primitive, indices.length / CORNERS[primitive]);
    if (indices.length > 0) meshes.push(new Mesh({ ...shared, ...more, primitive, indices, materialIndices }));
  };
  const indices = geometry.vertices.corners.finish(3 * triangles);
  const [uvs, normals] = [geometry.uvs, geometry.normals].map(({ corners, data, count }, which) =>
    corners.values.length > 0
      ? { values: data.finish((which === 0 ? 2 : 3) * (count + 1)), indices: corners.finish(3 * triangles) }
      : undefined,
  );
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
    smoothingGroups: spread(smoothingChanges, "triangles", triangles),
  });
  add("lines", lines.finish());
  add("points", points.finish());
  return meshes;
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

/** The value that holds at each primitive. */
function spread(changes: readonly Change[], primitive: Primitive, count: number): Uint32Array | undefined {
  if (changes.length === 0) return undefined;
  const values = new Uint32Array(count);
  for (const [index, change] of changes.entries())
    values.fill(change.value, change[primitive], changes[index + 1]?.[primitive]);
  return values;
}
