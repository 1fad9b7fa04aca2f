// What a file will show, worked out from its JSON alone so that it can be refused before anything is decoded.

import { getOrMake } from "../../memo/get-or-make.js";
import type { Steps } from "../../threads/steps.js";
import { formatPath, valueAt } from "../json.js";
import { type Amounts, checkTreeInSteps } from "../tree.js";
import type { GltfDocument, Path } from "./document.js";
import { DRAW_MODES } from "./modes.js";
import type { GltfPrimitive } from "./schema.js";

export interface GltfContents {
  readonly roots: readonly number[];
  /** The children of each node that is shown. */
  readonly children: ReadonlyMap<number, readonly number[]>;
  /** The primitives of each mesh that is shown. */
  readonly meshes: ReadonlyMap<number, readonly GltfPrimitive[]>;
}

const NONE: readonly number[] = [];

export function* readContents(document: GltfDocument): Steps<GltfContents> {
  const roots = rootsOf(document);
  const children = new Map<number, readonly number[]>();
  const meshes = new Map<number, readonly GltfPrimitive[]>();
  const amounts = new Map<number, Amounts>();
  yield* checkTreeInSteps(document.file, {
    roots,
    nameOf: (index) => `nodes[${index}]`,
    childrenOf(index) {
      const listed = document.item("nodes", index).children;
      children.set(index, listed === undefined ? NONE : nodesIn(document, listed, ["nodes", index, "children"]));
      return children.get(index) ?? NONE;
    },
    contentOf(index) {
      const { mesh, extensions } = document.item("nodes", index);
      if (mesh === undefined) return {};
      const primitives = getOrMake(meshes, mesh, () => drawnPrimitives(document, mesh));
      const once = getOrMake(amounts, mesh, () => amountsOf(document, primitives));
      const [listed] = Object.values(extensions?.EXT_mesh_gpu_instancing?.attributes ?? {});
      if (listed === undefined) return once;
      const copies = document.item("accessors", listed).count;
      const { triangles, lines, points, nodes } = once;
      return {
        triangles: copies * triangles,
        lines: copies * lines,
        points: copies * points,
        nodes: copies * (nodes + 1),
      };
    },
  });
  return { roots, children, meshes };
}

/** The nodes at the top of the file's scene or, if it has none, all that have no parent. */
function rootsOf(document: GltfDocument): number[] {
  const chosen = document.json.scene < document.list("scenes").length ? document.json.scene : 0;
  const path = ["scenes", chosen, "nodes"];
  const listed = nodesIn(document, valueAt(document.json, path), path);
  if (listed.length > 0) return listed;
  const nodes = document.list("nodes");
  const children = new Set(nodes.flatMap((node) => valueAt(node, ["children"])));
  const parentless = [...nodes.keys()].filter((index) => !children.has(index));
  // If every node has a parent there is a cycle, which checking them all will name.
  return nodesIn(document, parentless.length > 0 ? parentless : [...nodes.keys()], ["nodes"]);
}

/** Those of a list of indices that name a node. */
function nodesIn(document: GltfDocument, list: unknown, path: Path): number[] {
  const nodes = document.list("nodes");
  return [list ?? []].flat().filter((index): index is number => {
    const node = typeof index === "number" ? nodes[index] : undefined;
    if (typeof node === "object" && node !== null) return true;
    document.omit("nodes", `${formatPath(path)} names ${JSON.stringify(index)}, which is not a node`);
    return false;
  });
}

/** The format has a primitive with no positions skipped. */
function drawnPrimitives(document: GltfDocument, mesh: number): GltfPrimitive[] {
  return (document.item("meshes", mesh).primitives ?? []).filter(({ attributes }, at) => {
    if (attributes.POSITION !== undefined) return true;
    document.omit("primitives", `meshes[${mesh}].primitives[${at}] has no positions`);
    return false;
  });
}

function amountsOf(document: GltfDocument, primitives: readonly GltfPrimitive[]): Amounts {
  const amounts: Amounts = { triangles: 0, lines: 0, points: 0, nodes: primitives.length };
  for (const { attributes, indices = attributes.POSITION, mode } of primitives) {
    amounts[DRAW_MODES[mode].primitive] += Math.max(
      0,
      DRAW_MODES[mode].count(document.item("accessors", indices).count),
    );
  }
  return amounts;
}
