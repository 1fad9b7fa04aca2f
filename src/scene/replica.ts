import * as mat4 from "../math/mat4.js";
import { Memos } from "../memo/memo.js";
import type { MeshGeometry } from "../mesh/geometry.js";
import { Joint, jointsOf } from "./joint.js";
import type { Placement } from "./node.js";
import { SceneNode } from "./node.js";
import type { SceneObject } from "./object.js";
import { type Pose, SeparatePose } from "./pose.js";
import type { Scene } from "./scene.js";

/** Moves the copies, in `pose`, to where the originals are at a moment of one of their scene's animations. */
export type PlayReplica = (pose: Pose, seconds: number, animation: number) => void;

/**
 * Puts a copy of each of another scene's objects under `parent`, where that scene has it, and leaves that scene as it is.
 * Of the tree above the objects, only the joints are copied.
 */
export function replicate(
  model: Scene,
  parent: SceneNode,
  copyOf: (original: SceneObject, index: number) => SceneObject,
): PlayReplica {
  const originals = model.objects;
  const joints = new Map<SceneNode, Joint>();
  /** Each copy is placed from the nearest joint above its original, or else from `parent`. */
  const placed: { original: SceneNode; copy: SceneNode; base?: SceneNode }[] = [];
  const place = <Copy extends SceneNode>(original: SceneNode, copy: Copy): Copy => {
    let base: SceneNode | undefined = joints.size > 0 ? original : undefined;
    while (base && !joints.has(base)) base = base.parent;
    ((base && joints.get(base)) ?? parent).add(copy);
    copy.transform.setMatrix(seenFrom(base?.world, original.world));
    placed.push({ original, copy, base });
    return copy;
  };
  for (const joint of jointsOf(model)) {
    const copy = place(joint.parent ?? model, new SceneNode()).add(new Joint(joint.settings));
    copy.transform.setMatrix(joint.transform.matrix);
    joints.set(joint, copy);
  }
  for (const [joint, copy] of joints) {
    const { follows } = joint as Joint;
    copy.follows = follows && { ...follows, leader: joints.get(follows.leader) as Joint };
  }
  const firstCopies = new Map<SceneNode, SceneObject>();
  const copies = originals.map((original, index) => {
    const copy = place(original, copyOf(original, index));
    copy.visible &&= original.isShown;
    copy.partOf = firstCopies.get(original.partOf) ?? copy;
    if (copy.partOf === copy) firstCopies.set(original.partOf, copy);
    return copy;
  });
  const played = new Memos<Pose, { ofOriginals: Pose; worlds: Placement[] }>();
  return (pose, seconds, animation) => {
    const { ofOriginals, worlds } = played.of(pose, [], () => ({ ofOriginals: new SeparatePose(), worlds: [] }));
    model.pose(seconds, animation, ofOriginals);
    placed.forEach(({ original, copy, base }, index) => {
      const world = ofOriginals.worldOf(original);
      if (world !== worlds[index]) pose.transformOf(copy).setMatrix(seenFrom(base && ofOriginals.worldOf(base), world));
      worlds[index] = world;
    });
    for (const [index, original] of originals.entries()) pose.setMesh(copies[index], ofOriginals.meshOf(original));
  };
}

const seenFrom = (base: Placement | undefined, { matrix }: Placement): mat4.Mat4 =>
  base ? mat4.multiply(base.inverse, matrix) : matrix;

/** The positions that a mesh was made from, to make another like it. */
export function absolutePositions({ positions, origin }: Pick<MeshGeometry, "positions" | "origin">): Float64Array {
  const absolute = new Float64Array(positions);
  for (let at = 0; at < absolute.length; at++) absolute[at] += origin[at % 3];
  return absolute;
}
