import { describeScene } from "../../src/inspect/info/describe.js";
import { partsOf } from "../../src/scene/parts.js";
import { readFromMemory, rounded } from "../support/memory-files.js";

/** The first file's scene, its first mesh, and what `info` would say of it. */
export async function read(files) {
  const { scene, warnings, opened, mentioned } = await readFromMemory(files);
  const { min, max, area, volume, ...rest } = describeScene(scene);
  const facts = { ...rest, ...rounded({ min, max, area }), volume: volume && rounded(volume) };
  const [{ mesh, materials }] = scene.objects;
  return { scene, warnings, opened, mentioned, facts, mesh, materials };
}

/** An attribute's value at each corner of a mesh. */
export function atCorners(mesh, name) {
  const { values, indices = mesh.indices } = mesh.attributes[name];
  const size = { uvs: 2, normals: 3, colors: 4 }[name];
  return Array.from(indices, (index) => rounded(values.subarray(size * index, size * (index + 1))));
}

/** How many edges a wireframe would draw, counting each once for every face that has it. */
export function outlineEdges({ count, attributes: { diagonals = [] } }) {
  return 3 * count - [...diagonals].reduce((sum, bits) => sum + (bits & 1) + ((bits >> 1) & 1) + (bits >> 2), 0);
}

/** Each part's name and number of triangles. */
export const partList = (scene) => partsOf(scene).map(({ name, triangles }) => [name, triangles]);
