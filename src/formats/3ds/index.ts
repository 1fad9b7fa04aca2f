import * as mat4 from "../../math/mat4.js";
import { CLAY, type Material } from "../../mesh/material.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { checkLimit, isPlace } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { Textures } from "../textures.js";
import { Chunk } from "./chunks.js";
import { type KeyframerNode, placeMesh, readNodes, worldMatrices } from "./keyframer.js";
import { type PendingMaterial, readMaterial } from "./materials.js";
import { readMesh, type StoredMesh } from "./meshes.js";

const ID = { main: 0x4d4d, editor: 0x3d3d, object: 0x4000, mesh: 0x4100, material: 0xafff, keyframer: 0xb000 };

interface Contents {
  /** Names are cut to ten letters, so several meshes may have the same one. */
  readonly meshes: Map<string, StoredMesh[]>;
  readonly materials: Map<string, PendingMaterial>;
  nodes: readonly KeyframerNode[];
}

export async function read3ds(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const contents = await readContents(file, observer);
  const placed = placeMeshes(contents);
  const materials = await buildMaterials(file, contents, observer);
  const scene = new Scene();
  for (const { name, stored, matrix } of placed) {
    const object = new SceneObject(stored.mesh, materials.get(stored), { name });
    object.transform.setMatrix(matrix);
    const { min, max } = object.worldBounds;
    if (!isPlace(...min) || !isPlace(...max))
      throw new FormatError(file, `the keyframer puts ${quote(name)} out of range`);
    scene.add(object);
  }
  scene.provenance = { format: "3DS" };
  return scene;
}

async function readContents(file: InputFile, observer: LoadObserver): Promise<Contents> {
  if (file.bytes[0] + 256 * file.bytes[1] !== ID.main)
    throw new FormatError(file, "not a 3DS model: it has no main chunk");
  const contents: Contents = { meshes: new Map(), materials: new Map(), nodes: [] };
  let [meshCount, triangles] = [0, 0];
  for (const section of Chunk.root(file).child().children()) {
    if (section.id === ID.keyframer) contents.nodes = readNodes(section);
    if (section.id !== ID.editor) continue;
    for (const chunk of section.children()) {
      await observer.progress(chunk.end / file.bytes.length);
      if (chunk.id === ID.material) {
        const material = readMaterial(chunk);
        checkLimit(file, "materials", contents.materials.set(material.name, material).size);
      } else if (chunk.id === ID.object) {
        const name = chunk.text();
        const meshChunk = chunk.childrenById().get(ID.mesh);
        const stored = meshChunk && readMesh(meshChunk);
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

/** A mesh appears once for each node that names it, and where it is stored if none does. */
function placeMeshes({ meshes, nodes }: Contents) {
  const unplaced = new Map([...meshes].map(([name, namesakes]) => [name, namesakes.toReversed()]));
  const worlds = worldMatrices(nodes);
  const placed = nodes.flatMap((node) => {
    const { name, pivot } = node;
    const stored = node.isMesh && (unplaced.get(name)?.pop() ?? meshes.get(name)?.[0]);
    return stored ? [{ name, stored, matrix: placeMesh(stored.matrix, pivot, worlds.get(node)) }] : [];
  });
  const rest = [...unplaced].flatMap(([name, left]) => left.map((stored) => ({ name, stored, matrix: mat4.IDENTITY })));
  return [...placed, ...rest];
}

async function buildMaterials(file: InputFile, { meshes, materials }: Contents, observer: LoadObserver) {
  const all = [...meshes.values()].flat();
  const textures = new Textures(file, observer);
  const built = new Map<string | undefined, Material | undefined>();
  const names = new Set(all.flatMap((stored) => stored.materials).filter((name) => name !== undefined));
  for (const name of names) built.set(name, await materials.get(name)?.build(textures));
  const missing = [...names].find((name) => !built.get(name));
  if (missing) observer.warn(`${file.name}: material ${quote(missing)} is not defined`);
  return new Map(all.map((stored) => [stored, stored.materials.map((name) => built.get(name) ?? CLAY)]));
}
