import { Memos } from "../memo/memo.js";
import type { Mesh } from "../mesh/mesh.js";
import type { Placement, SceneNode } from "./node.js";
import type { SceneObject } from "./object.js";
import { type Pose, SeparatePose } from "./pose.js";
import type { Scene } from "./scene.js";

/** Moves the copies, in `pose`, to where the originals are at a moment of one of their scene's animations. */
export type PlayReplica = (pose: Pose, seconds: number, animation: number) => void;

/** Puts a copy of each of another scene's objects under `parent`, where that scene has it, and leaves that scene as it is. */
export function replicate(
  model: Scene,
  parent: SceneNode,
  copyOf: (original: SceneObject, index: number) => SceneObject,
): PlayReplica {
  const originals = model.objects;
  const firstCopies = new Map<SceneNode, SceneObject>();
  const copies = originals.map((original, index) => {
    const copy = parent.add(copyOf(original, index));
    copy.transform.setMatrix(original.world.matrix);
    copy.partOf = firstCopies.get(original.partOf) ?? copy;
    if (copy.partOf === copy) firstCopies.set(original.partOf, copy);
    return copy;
  });
  const played = new Memos<Pose, { ofOriginals: Pose; worlds: Placement[] }>();
  return (pose, seconds, animation) => {
    const { ofOriginals, worlds } = played.of(pose, [], () => ({ ofOriginals: new SeparatePose(), worlds: [] }));
    model.pose(seconds, animation, ofOriginals);
    originals.forEach((original, index) => {
      const world = ofOriginals.worldOf(original);
      if (world !== worlds[index]) pose.transformOf(copies[index]).setMatrix(world.matrix);
      worlds[index] = world;
      pose.setMesh(copies[index], ofOriginals.meshOf(original));
    });
  };
}

/** The positions that a mesh was made from, to make another like it. */
export function absolutePositions({ positions, origin }: Mesh): Float64Array {
  const absolute = new Float64Array(positions);
  for (let at = 0; at < absolute.length; at++) absolute[at] += origin[at % 3];
  return absolute;
}
