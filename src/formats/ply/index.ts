import { CLAY, type Material, VERTEX_COLORED } from "../../mesh/material.js";
import { Mesh, type MeshData } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { isPlace, whyNoPlace } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import { countInSteps } from "../steps.js";
import { vertexAttributes } from "./attributes.js";
import { BinaryBody } from "./binary.js";
import { readEdges, readFaces, readStrips } from "./faces.js";
import { type Header, hasData, readHeader } from "./header.js";
import { interleave, type Table } from "./table.js";
import { TextBody } from "./text.js";

export async function readPly(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const scanner = new Scanner(file);
  const header = readHeader(scanner);
  const tables = await readTables(scanner, header, observer);
  const [stored, chunks] = [tables.get("vertex"), tables.get("chunk")];
  if (!stored) throw new FormatError(file, "the file has no vertices");
  const vertices = chunks ? (await import("./packed-splats.js")).unpackSplats(file, stored, chunks) : stored;
  const axes = vertices.find("x y z");
  if (!axes) throw new FormatError(file, "the vertex element lacks one of the properties x, y and z");
  const isNarrow = axes.every(({ values }) => values instanceof Float32Array);
  const positions = interleave<Float32Array | Float64Array>(axes, isNarrow ? Float32Array : Float64Array);
  const shared = { positions, ...vertexAttributes(vertices) };

  const [faces, strips, edges] = ["face", "tristrips", "edge"].map((name) => tables.get(name));
  const parts: MeshData[] = [];
  if (faces) parts.push({ ...shared, ...(await readFaces(file, faces, positions, header.textures.length)) });
  if (strips) parts.push({ ...shared, indices: readStrips(file, strips, vertices.rows) });
  if (edges) parts.push({ ...shared, primitive: "lines", indices: readEdges(edges, vertices.rows) });
  const drawn = parts.filter(({ indices }) => indices?.length);
  const placed = checkPositions(vertices, positions, drawn);
  if (drawn.length === 0) {
    drawn.push({ ...shared, primitive: "points", indices: placed });
    if (placed)
      observer.warn(`${file.name}: skipped ${vertices.rows - placed.length} of its points, which are not finite`);
  }

  const scene = new Scene();
  const materials = drawn[0].uvs && (await loadTextures(file, header.textures, observer));
  for (const data of drawn) {
    // Programs that write a texture often fill the colours with white, grey or a coarse copy of it.
    const textured = data.uvs && materials;
    const look = textured ? { colors: undefined } : { materialIndices: undefined };
    scene.add(new SceneObject(new Mesh({ ...data, ...look }), textured ? materials : undefined));
  }
  scene.provenance = { format: header.encoding === "ascii" ? "PLY (text)" : "PLY (binary)", objects: 1 };
  return scene;
}

/** Each element that has rows, by name. */
async function readTables(scanner: Scanner, { encoding, elements }: Header, observer: LoadObserver) {
  const { file } = scanner;
  const body =
    encoding === "ascii"
      ? new TextBody(scanner)
      : new BinaryBody(file, scanner.at, encoding === "binary_little_endian");
  const tables = new Map<string, Table>();
  for (const element of elements.filter(hasData)) {
    if (tables.has(element.name)) throw new FormatError(file, `the header has two elements named ${element.name}`);
    const table = body.begin(element);
    const report = () => observer.progress(body.at / file.bytes.length);
    await countInSteps(table.rows, report, (first, end) => body.readRows(table, first, end));
    tables.set(table.name, table);
  }
  const surplus = body.checkEnd();
  if (surplus) throw surplus;
  return tables;
}

/**
 * Depth cameras write NaN for each pixel that saw nothing, so such a vertex is a fault only if something uses it.
 * Where there are any, this zeroes them and returns the others.
 */
function checkPositions(vertices: Table, positions: Float32Array | Float64Array, parts: readonly MeshData[]) {
  const isGood = (vertex: number): boolean =>
    isPlace(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]);
  const fault = (vertex: number): Error =>
    vertices.fault(vertex, whyNoPlace(...positions.subarray(3 * vertex, 3 * vertex + 3)));
  let good = 0;
  for (let vertex = 0; vertex < vertices.rows; vertex++) if (isGood(vertex)) good++;
  if (good === vertices.rows) return undefined;
  if (good === 0) throw fault(0);
  for (const { indices = [] } of parts) for (const vertex of indices) if (!isGood(vertex)) throw fault(vertex);
  const placed = new Uint32Array(good);
  for (let vertex = 0, at = 0; vertex < vertices.rows; vertex++) {
    if (isGood(vertex)) placed[at++] = vertex;
    else positions.fill(0, 3 * vertex, 3 * vertex + 3);
  }
  return placed;
}

/** A material for each texture, unless none of them can be had. */
async function loadTextures(file: InputFile, paths: readonly string[], observer: LoadObserver) {
  if (paths.length === 0) return undefined;
  const textures = new (await import("../textures.js")).Textures(file, observer);
  const materials: Material[] = [];
  for (const path of paths) {
    const image = await textures.load(path);
    materials.push(image ? { ...VERTEX_COLORED, name: path, texture: { image } } : CLAY);
  }
  return materials.some((material) => material !== CLAY) ? materials : undefined;
}
