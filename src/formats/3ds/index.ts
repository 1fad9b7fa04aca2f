import { transformBox } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import { CLAY, type Material } from "../../mesh/material.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import type { Viewpoint } from "../../scene/viewpoint.js";
import { checkLimit, isPlace } from "../limits.js";
import { Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote, textOf } from "../scanner.js";
import { Textures } from "../textures.js";
import { readViewpoint } from "./cameras.js";
import { Chunk } from "./chunks.js";
import { type KeyframerNode, placeMesh, readNodes, worldMatrices } from "./keyframer.js";
import { type PendingMaterial, readMaterial } from "./materials.js";
import { readMesh, type StoredMesh } from "./meshes.js";

const ID = {
  background: 0x1100,
  main: 0x4d4d,
  editor: 0x3d3d,
  object: 0x4000,
  mesh: 0x4100,
  light: 0x4600,
  spotlight: 0x4610,
  projectedPicture: 0x4653,
  camera: 0x4700,
  material: 0xafff,
  keyframer: 0xb000,
};
/** What comes before the children: a light's position, and a spotlight's target and two angles. */
const DATA_BYTES = { light: 12, spotlight: 20 };

interface Contents {
  /** Names are cut to ten letters, so several meshes may have the same one. */
  readonly meshes: Map<string, StoredMesh[]>;
  readonly materials: Map<string, PendingMaterial>;
  readonly viewpoints: Viewpoint[];
  nodes: readonly KeyframerNode[];
}

export async function read3ds(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const omissions = new Omissions();
  const contents = await readContents(file, observer, omissions);
  const placed = placeMeshes(contents, omissions);
  omissions.report(observer, placed.length > 0);
  const materials = await buildMaterials(file, contents, observer);
  const scene = new Scene();
  for (const { name, stored, matrix } of placed) {
    const object = new SceneObject(stored.mesh, materials.get(stored), { name: textOf(name) });
    object.transform.setMatrix(matrix);
    scene.add(object);
  }
  scene.viewpoints = contents.viewpoints;
  scene.provenance = { format: "3DS" };
  return scene;
}

async function readContents(file: InputFile, observer: LoadObserver, omissions: Omissions): Promise<Contents> {
  if (file.bytes[0] + 256 * file.bytes[1] !== ID.main)
    throw new FormatError(file, "not a 3DS model: it has no main chunk");
  const contents: Contents = { meshes: new Map(), materials: new Map(), viewpoints: [], nodes: [] };
  let [meshCount, triangles] = [0, 0];
  for (const section of new Chunk(file).child().children()) {
    if (section.id === ID.keyframer) contents.nodes = readNodes(section, omissions);
    if (section.id !== ID.editor) continue;
    for (const chunk of section.children()) {
      await observer.progress(chunk.end / file.bytes.length);
      if (chunk.id === ID.background) omissions.attempt("values", () => mention(file, chunk));
      else if (chunk.id === ID.material) {
        const material = omissions.attempt("material settings", () => readMaterial(chunk, omissions));
        if (!material) continue;
        for (const path of material.paths) file.mention(path);
        checkLimit(file, "materials", contents.materials.set(material.name, material).size);
      } else if (chunk.id === ID.object) {
        const name = chunk.text();
        const parts = chunk.childrenById();
        const [meshChunk, light] = [parts.get(ID.mesh), parts.get(ID.light)];
        if (light) omissions.attempt("values", () => mention(file, findProjectedPicture(light)));
        const camera = parts.get(ID.camera);
        const viewpoint = camera && omissions.attempt("values", () => readViewpoint(camera, textOf(name)));
        if (viewpoint) checkLimit(file, "nodes", contents.viewpoints.push(viewpoint));
        const stored = meshChunk && readMesh(meshChunk, omissions);
        if (!stored?.mesh.count) continue;
        triangles += stored.mesh.count;
        checkLimit(file, "triangles", triangles);
        checkLimit(file, "nodes", ++meshCount);
        if (!contents.meshes.get(name)?.push(stored)) contents.meshes.set(name, [stored]);
      }
    }
  }
  return contents;
}

function mention(file: InputFile, name: Chunk | undefined): void {
  const path = name?.text();
  if (path) file.mention(textOf(path));
}

function findProjectedPicture(light: Chunk): Chunk | undefined {
  light.skip(DATA_BYTES.light);
  const spotlight = light.childrenById().get(ID.spotlight);
  spotlight?.skip(DATA_BYTES.spotlight);
  return spotlight?.childrenById().get(ID.projectedPicture);
}

/** A mesh appears once for each node that names it, and where it is stored if none does. */
function placeMeshes({ meshes, nodes }: Contents, omissions: Omissions) {
  const unplaced = new Map([...meshes].map(([name, namesakes]) => [name, namesakes.toReversed()]));
  const worlds = worldMatrices(nodes, omissions);
  const placed = nodes.flatMap((node) => {
    const { name, pivot } = node;
    const stored = node.isMesh && (unplaced.get(name)?.pop() ?? meshes.get(name)?.[0]);
    if (!stored) return [];
    const matrix = placeMesh(stored.matrix, pivot, worlds.get(node));
    const { min, max } = transformBox(matrix, stored.mesh.bounds);
    if (isPlace(...min) && isPlace(...max)) return [{ name, stored, matrix }];
    omissions.add("placements", () => node.chunk.fault(`the keyframer puts ${quote(textOf(name))} out of range`));
    return [{ name, stored, matrix: mat4.IDENTITY }];
  });
  const rest = [...unplaced].flatMap(([name, left]) => left.map((stored) => ({ name, stored, matrix: mat4.IDENTITY })));
  return [...placed, ...rest];
}

async function buildMaterials(file: InputFile, { meshes, materials }: Contents, observer: LoadObserver) {
  const all = [...meshes.values()].flat();
  const textures = new Textures(file, observer);
  const names = new Set(all.flatMap((stored) => stored.materials).filter((name) => name !== undefined));
  const builders = new Map<string | undefined, (() => Material) | undefined>();
  for (const name of names) builders.set(name, await materials.get(name)?.load(textures));
  const built = new Map([...builders].map(([name, build]) => [name, build?.()]));
  const missing = [...names].find((name) => !built.get(name));
  if (missing) observer.warn(`${file.name}: material ${quote(textOf(missing))} is not defined`);
  return new Map(all.map((stored) => [stored, stored.materials.map((name) => built.get(name) ?? CLAY)]));
}
