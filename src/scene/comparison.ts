// Several models in one set of coordinates.
import { Memos } from "../memo/memo.js";
import type { SceneNode } from "./node.js";
import { partsOf } from "./parts.js";
import { Scene } from "./scene.js";

export class Comparison extends Scene {
  /** A child for each model, with its name. */
  readonly members: SceneNode[] = [];
}

export const membersOf = (scene: Scene): readonly SceneNode[] => (scene instanceof Comparison ? scene.members : []);

const known = new Memos<Scene, number[]>();

/** For each part, the index of the member that it is in. */
export function ownersOf(scene: Scene): readonly number[] {
  const parts = partsOf(scene);
  return known.of(scene, [parts], () => {
    const owners = new Map(membersOf(scene).flatMap((member, at) => member.subtree().map((node) => [node, at])));
    return parts.map(({ pieces }) => owners.get(pieces[0].object) ?? -1);
  });
}
