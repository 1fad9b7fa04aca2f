import type { Mesh } from "../mesh/mesh.js";
import type { Placement, SceneNode } from "./node.js";
import type { SceneObject } from "./object.js";

/**
 * Puts a copy of each of another scene's objects under `parent`, where that scene has it, and leaves that scene as it is.
 * Call the function that this returns after posing that scene, and the copies follow.
 */
export function replicate(
  originals: readonly SceneObject[],
  parent: SceneNode,
  copyOf: (original: SceneObject, index: number) => SceneObject,
): () => void {
  const pairs = originals.map((original, index) => ({
    original,
    copy: parent.add(copyOf(original, index)),
    seenMesh: original.mesh,
    seenWorld: undefined as Placement | undefined,
  }));
  const catchUp = (): void => {
    for (const pair of pairs) {
      const { original, copy, seenMesh, seenWorld } = pair;
      const { mesh, world } = original;
      if (world !== seenWorld) copy.transform.setMatrix(world.matrix);
      if (copy.mesh === seenMesh) copy.mesh = mesh;
      else if (mesh !== seenMesh)
        copy.mesh = copy.mesh.deformed(absolutePositions(mesh), mesh.attributes.normals?.values);
      pair.seenMesh = mesh;
      pair.seenWorld = world;
    }
  };
  catchUp();
  return catchUp;
}

/** The positions that a mesh was made from, to make another like it. */
export function absolutePositions({ positions, origin }: Mesh): Float64Array {
  const absolute = new Float64Array(positions);
  for (let at = 0; at < absolute.length; at++) absolute[at] += origin[at % 3];
  return absolute;
}
