import type { Color } from "../image/color.js";
import type { Mat4 } from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import { Memo, Memos } from "../memo/memo.js";
import type { Primitive } from "../mesh/mesh.js";
import type { SceneNode } from "./node.js";
import type { SceneObject } from "./object.js";
import type { Scene } from "./scene.js";

/** An object, or with `within` those of its primitives that its mesh's `parts` give that index. */
export interface PartPiece {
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
  readonly pieces: readonly PartPiece[];
  readonly triangles: number;
}

/** How one part is drawn, where that differs from the file. */
export interface PartLook {
  readonly hidden?: boolean;
  /** Takes the place of its materials. */
  readonly tint?: Color;
  /** Carries its objects from where the scene has them, as a robot's joints do. It is a matrix in the world. */
  readonly motion?: Mat4;
  /** Moves it after that, in the world. */
  readonly offset?: Vec3;
}

/** By the index of a part. */
export type PartLooks = ReadonlyMap<number, PartLook>;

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

interface Draft extends Part {
  pieces: PartPiece[];
  triangles: number;
}

function makeIndex(scene: Scene): Index {
  const parts: Draft[] = [];
  const byObject = new Map<SceneObject, Part[]>();
  const byNode = new Map<SceneNode, Draft>();
  const surfaces = new Set<SceneObject>(scene.surfaces);
  const lastAssemblies = new Memo<SceneNode[]>();
  /** Adds a piece to a part, or makes a part of it. `holder` is the innermost node that may be its assembly. */
  const add = (part: Draft | undefined, piece: PartPiece, count: number, name: string, holder?: SceneNode): Draft => {
    const triangles = surfaces.has(piece.object) ? count : 0;
    if (part) {
      part.pieces.push(piece);
      part.triangles += triangles;
      return part;
    }
    const assemblies = lastAssemblies.of([holder], () => namedFrom(holder));
    parts.push({ index: parts.length, name, assemblies, pieces: [piece], triangles });
    return parts[parts.length - 1];
  };
  // A file's faces, lines and points are separate meshes, side by side, that have one list of names.
  let shared: { names?: readonly string[]; primitives: Primitive[]; parts: Draft[] } = { primitives: [], parts: [] };
  for (const object of scene.objects) {
    const { mesh, partOf } = object;
    const named = mesh.proxy.attributes.parts;
    if (!named) {
      const part = add(
        byNode.get(partOf),
        { object, within: undefined },
        mesh.count,
        partOf.name || object.name,
        partOf.parent,
      );
      byNode.set(partOf, part);
      byObject.set(object, [part]);
      continue;
    }
    const isSameModel = shared.names === named.names && !shared.primitives.includes(mesh.primitive);
    if (!isSameModel) shared = { names: named.names, primitives: [], parts: [] };
    shared.primitives.push(mesh.primitive);
    const counts = new Uint32Array(named.names.length);
    for (let at = 0; at < named.indices.length; at++) counts[named.indices[at]]++;
    const own: Part[] = [];
    named.names.forEach((name, within) => {
      if (counts[within] === 0) return;
      own[within] = shared.parts[within] = add(shared.parts[within], { object, within }, counts[within], name, object);
    });
    byObject.set(object, own);
  }
  return { parts, byObject };
}

/** A node and its ancestors, outermost first, less those with no name and the scene itself. */
function namedFrom(start: SceneNode | undefined): SceneNode[] {
  const nodes: SceneNode[] = [];
  for (let node = start; node?.parent; node = node.parent) if (node.name) nodes.push(node);
  return nodes.reverse();
}
