import { Memos } from "../memo/memo.js";
import type { Primitive } from "../mesh/mesh.js";
import type { SceneNode } from "./node.js";
import type { SceneObject } from "./object.js";
import type { Scene } from "./scene.js";

/** An object, or with `within` those of its primitives that its mesh's `parts` give that index. */
export interface Piece {
  readonly object: SceneObject;
  readonly within?: number;
}

/** What a user would call one thing: a named body, an OBJ group, or a glTF node with all its primitives. */
export interface Part {
  /** Its place in the file's order, by which a view names it. */
  readonly index: number;
  /** Empty if the file gives none. */
  readonly name: string;
  /** The named groups that it lies in, outermost first. */
  readonly assemblies: readonly SceneNode[];
  readonly pieces: readonly Piece[];
  readonly triangles: number;
}

interface Index {
  readonly parts: readonly Part[];
  /** For each object, its part, or the part for each of its mesh's names. */
  readonly byObject: Map<SceneObject, Part[]>;
}

const known = new Memos<Scene, Index>();

/** In the file's order. Kept until nodes are added or removed. */
export function partsOf(scene: Scene): readonly Part[] {
  return indexOf(scene).parts;
}

/** The part that a piece belongs to. */
export function partAt(scene: Scene, object: SceneObject, within = 0): Part | undefined {
  return indexOf(scene).byObject.get(object)?.[within];
}

/** For a pass over all objects, which would otherwise look this up for each. */
export const partsByObjectOf = (scene: Scene): ReadonlyMap<SceneObject, readonly Part[]> => indexOf(scene).byObject;

const indexOf = (scene: Scene): Index => known.of(scene, [scene.revision], () => makeIndex(scene));

function makeIndex(scene: Scene): Index {
  const index: Index = { parts: findParts(scene), byObject: new Map() };
  for (const part of index.parts) {
    for (const { object, within = 0 } of part.pieces) {
      const ofObject = index.byObject.get(object) ?? [];
      ofObject[within] = part;
      index.byObject.set(object, ofObject);
    }
  }
  return index;
}

interface Draft extends Omit<Part, "index"> {
  pieces: Piece[];
  triangles: number;
}

function findParts(scene: Scene): Part[] {
  const drafts: Draft[] = [];
  const surfaces = new Set<SceneObject>(scene.surfaces);
  const byNode = new Map<SceneNode, Draft>();
  // A file's faces, lines and points are separate meshes, side by side, that have one list of names.
  let shared: { names?: readonly string[]; primitives: Primitive[]; drafts: Draft[] } = { primitives: [], drafts: [] };
  const start = (name: string, assemblies: SceneNode[]): Draft => {
    drafts.push({ name, assemblies, pieces: [], triangles: 0 });
    return drafts[drafts.length - 1];
  };
  for (const object of scene.objects) {
    const { mesh, partOf } = object;
    const { parts } = mesh.proxy.attributes;
    const add = (draft: Draft, count: number, within?: number): void => {
      draft.pieces.push({ object, within });
      if (surfaces.has(object)) draft.triangles += count;
    };
    if (!parts) {
      const draft = byNode.get(partOf) ?? start(partOf.name || object.name, namedFrom(partOf.parent));
      byNode.set(partOf, draft);
      add(draft, mesh.count);
      continue;
    }
    const isSameModel = shared.names === parts.names && !shared.primitives.includes(mesh.primitive);
    if (!isSameModel) shared = { names: parts.names, primitives: [], drafts: [] };
    shared.primitives.push(mesh.primitive);
    const counts = new Uint32Array(parts.names.length);
    for (let at = 0; at < parts.indices.length; at++) counts[parts.indices[at]]++;
    const assemblies = namedFrom(object);
    parts.names.forEach((name, within) => {
      if (counts[within] === 0) return;
      shared.drafts[within] ??= start(name, assemblies);
      add(shared.drafts[within], counts[within], within);
    });
  }
  return drafts.map((draft, index) => ({ index, ...draft }));
}

/** A node and its ancestors, outermost first, less those with no name and the scene itself. */
function namedFrom(start: SceneNode | undefined): SceneNode[] {
  const nodes: SceneNode[] = [];
  for (let node = start; node?.parent; node = node.parent) if (node.name) nodes.push(node);
  return nodes.reverse();
}
