// What a file will show, worked out from its JSON alone so that it can be refused before anything is decoded.
import { FormatError, type InputFile } from "../reader.js";
import { type Amounts, checkTree } from "../tree.js";
import { MODES } from "./primitives.js";
import type { Gltf, GltfPrimitive } from "./schema.js";

/** The format has a primitive with no positions skipped. */
export const isDrawn = ({ attributes }: GltfPrimitive): boolean => "POSITION" in attributes;

/** The nodes at the top of the file's scene or, if it has none, all that have no parent. */
export function rootsOf({ scenes, scene, nodes }: Gltf): number[] {
  const chosen = scenes[scene] ?? scenes[0];
  if (chosen?.nodes.length) return chosen.nodes;
  const children = new Set(nodes.flatMap((node) => node.children));
  const parentless = [...nodes.keys()].filter((index) => !children.has(index));
  // If every node has a parent there is a cycle, which checking them all will name.
  return parentless.length > 0 ? parentless : [...nodes.keys()];
}

export function checkOutline(file: InputFile, gltf: Gltf, roots: readonly number[]): void {
  const meshes = gltf.meshes.map(({ primitives }) => {
    const amounts: Amounts = { triangles: 0, lines: 0, points: 0, nodes: 0 };
    for (const { attributes, indices = attributes.POSITION, mode } of primitives.filter(isDrawn)) {
      amounts[MODES[mode].primitive] += Math.max(0, MODES[mode].count(gltf.accessors[indices].count));
      amounts.nodes++;
    }
    return amounts;
  });
  checkTree(file, {
    roots,
    nameOf: (index) => `nodes[${index}]`,
    childrenOf: (index) => gltf.nodes[index].children,
    contentOf(index) {
      const { mesh, extensions } = gltf.nodes[index];
      if (mesh === undefined) return {};
      const [listed] = Object.values(extensions?.EXT_mesh_gpu_instancing?.attributes ?? {});
      const copies = gltf.accessors[listed]?.count ?? 1;
      const { triangles, lines, points, nodes } = meshes[mesh];
      const holders = listed === undefined ? 0 : copies;
      return {
        triangles: copies * triangles,
        lines: copies * lines,
        points: copies * points,
        nodes: copies * nodes + holders,
      };
    },
  });
  for (const primitive of gltf.meshes.flatMap(({ primitives }) => primitives.filter(isDrawn))) {
    checkHasData(file, gltf, primitive);
  }
}

/** An accessor with no data is all zeros, which as geometry means that it is packed in a way that we do not know. */
function checkHasData(file: InputFile, { accessors }: Gltf, { attributes, indices, extensions }: GltfPrimitive): void {
  if (extensions.KHR_draco_mesh_compression) return;
  for (const index of [attributes.POSITION, indices ?? attributes.POSITION]) {
    const { bufferView, sparse } = accessors[index];
    if (bufferView === undefined && !sparse) throw new FormatError(file, `accessors[${index}] has no data`);
  }
}
