import { CLAY, type Material, VERTEX_COLORED } from "../../mesh/material.js";
import { Mesh, type MeshData } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { stage } from "../../threads/steps.js";
import { withRunCameras } from "../cameras/beside-splats.js";
import { omitLostVertices } from "../finite.js";
import { Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { vertexAttributes } from "./attributes.js";
import { readTables } from "./body.js";
import { readEdges, readFaces, readStrips } from "./faces.js";
import { readPlyHeader, splatKindOf } from "./header.js";
import { interleave } from "./table.js";

export async function readPly(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const header = readPlyHeader(file);
  for (const path of header.textures) file.mention(path);
  const omissions = new Omissions();
  const splatKind = splatKindOf(header.elements);
  if (splatKind) {
    const read =
      splatKind === "trained"
        ? (await import("./splats.js")).readTrainedSplats
        : (await import("./packed-splats.js")).readPackedSplats;
    return withRunCameras(file, observer, await read(file, header, observer));
  }
  const tables = await readTables(file, header, observer, omissions);
  const vertices = tables.get("vertex");
  if (!vertices) throw new FormatError(file, "the file has no vertices");
  const axes = vertices.find("x y z");
  if (!axes) throw new FormatError(file, "the vertex element lacks one of the properties x, y and z");
  const isNarrow = axes.every(({ values }) => values instanceof Float32Array);
  const positions = interleave<Float32Array | Float64Array>(axes, isNarrow ? Float32Array : Float64Array);
  const shared = { positions, ...vertexAttributes(vertices) };

  const [faces, strips, edges] = ["face", "tristrips", "edge"].map((name) => tables.get(name));
  omitLostVertices(positions, omissions, vertices.fault, !faces && !strips && !edges);
  const stated: MeshData[] = [];
  const { progress } = stage(observer, 1, 1);
  if (faces)
    stated.push({
      ...shared,
      ...(await readFaces(file, faces, positions, header.textures.length, omissions, progress)),
    });
  if (strips) stated.push({ ...shared, indices: readStrips(file, strips, vertices.rows) });
  if (edges) stated.push({ ...shared, primitive: "lines", indices: readEdges(edges, vertices.rows) });
  const drawn = stated.filter(({ indices }) => indices?.length);
  const hasOnlyVertices = drawn.length === 0 && !omissions.has("faces");
  if (hasOnlyVertices) {
    (await import("../cloud/unmeasured.js")).omitUnmeasured(positions);
    drawn.push({ ...shared, primitive: "points" });
  }

  const scene = new Scene();
  const materials = drawn[0]?.uvs && (await loadTextures(file, header.textures, observer));
  for (const data of drawn) {
    // Programs that write a texture often fill the colours with white, grey or a coarse copy of it.
    const textured = data.uvs && materials;
    const isBare = hasOnlyVertices && !textured;
    const mesh = isBare
      ? await (await import("./cloud.js")).loneVertices(data, observer)
      : new Mesh({ ...data, ...(textured ? { colors: undefined } : { materialIndices: undefined }) });
    if (mesh.count > 0) scene.add(new SceneObject(mesh, textured ? materials : undefined));
  }
  const { objects } = scene;
  for (const object of objects) object.partOf = objects[0];
  omissions.report(observer, objects.length > 0);
  scene.provenance = { format: header.encoding === "ascii" ? "PLY (text)" : "PLY (binary)", objects: 1 };
  return scene;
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
