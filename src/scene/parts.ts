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
  readonly revision: number;
  readonly parts: readonly Part[];
  /** For each object, its part, or the part for each of its mesh's names. */
  readonly byObject: Map<SceneObject, Part[]>;
}

const known = new WeakMap<Scene, Index>();

/** In the file's order. Kept until nodes are added or removed. */
export function partsOf(scene: Scene): readonly Part[] {
  return indexOf(scene).parts;
}

/** The part that a piece belongs to. */
export function partAt(scene: Scene, object: SceneObject, within = 0): Part | undefined {
  return indexOf(scene).byObject.get(object)?.[within];
}

function indexOf(scene: Scene): Index {
  const found = known.get(scene);
  if (found?.revision === scene.revision) return found;
  const index: Index = { revision: scene.revision, parts: findParts(scene), byObject: new Map() };
  for (const part of index.parts) {
    for (const { object, within = 0 } of part.pieces) {
      const ofObject = index.byObject.get(object) ?? [];
      ofObject[within] = part;
      index.byObject.set(object, ofObject);
    }
  }
  known.set(scene, index);
  return index;
}

function findParts(scene: Scene): Part[] {
  const drafts: { name: string; assemblies: SceneNode[]; pieces: Piece[]; triangles: number }[] = [];
  const byNode = new Map<SceneNode, (typeof drafts)[number]>();
  for (const object of scene.objects) {
    const { mesh, partOf } = object;
    const { parts } = mesh.attributes;
    const isSurface = mesh.primitive === "triangles";
    if (parts) {
      const counts = new Uint32Array(parts.names.length);
      for (let at = 0; at < parts.indices.length; at++) counts[parts.indices[at]]++;
      const assemblies = namedFrom(object);
      parts.names.forEach((name, within) => {
        const triangles = isSurface ? counts[within] : 0;
        if (counts[within] > 0) drafts.push({ name, assemblies, pieces: [{ object, within }], triangles });
      });
      continue;
    }
    let draft = byNode.get(partOf);
    if (!draft) {
      draft = { name: partOf.name || object.name, assemblies: namedFrom(partOf.parent), pieces: [], triangles: 0 };
      byNode.set(partOf, draft);
      drafts.push(draft);
    }
    draft.pieces.push({ object });
    if (isSurface) draft.triangles += mesh.count;
  }
  return drafts.map((draft, index) => ({ index, ...draft }));
}

/** A node and its ancestors, outermost first, less those with no name and the scene itself. */
function namedFrom(start: SceneNode | undefined): SceneNode[] {
  const nodes: SceneNode[] = [];
  for (let node = start; node?.parent; node = node.parent) if (node.name) nodes.push(node);
  return nodes.reverse();
}
