import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import { SceneNode } from "./node.js";
import type { Pose } from "./pose.js";
import type { Scene } from "./scene.js";

/** Values are in radians, or for a joint that slides in the scene's unit. */
export interface JointSettings {
  readonly name: string;
  readonly slides: boolean;
  /** One unit long. */
  readonly axis: Vec3;
  /** Infinite where there is no limit. */
  readonly lower: number;
  readonly upper: number;
}

/** A node that turns about an axis or slides along it. It has no name as a node, or it would be an assembly of parts. */
export class Joint extends SceneNode {
  /** For a joint that mimics another. The leader mimics none. */
  follows: { readonly leader: Joint; readonly multiplier: number; readonly offset: number } | undefined;

  constructor(readonly settings: JointSettings) {
    super();
  }

  /** Its value, given those that are wanted by name. A mimic ignores its own limits, which files often get wrong. */
  valueAmong(wanted: ReadonlyMap<string, number>): number {
    const { follows, settings } = this;
    if (follows) return follows.multiplier * follows.leader.valueAmong(wanted) + follows.offset;
    return Math.min(settings.upper, Math.max(settings.lower, wanted.get(settings.name) ?? 0));
  }
}

const known = new Memos<Scene, readonly Joint[]>();

/** Those nearest the root come first. */
export function jointsOf(scene: Scene): readonly Joint[] {
  return known.of(scene, [scene.revision], () => scene.subtree().filter((node) => node instanceof Joint));
}

/** A joint that is not named goes as near to zero as it can. */
export function poseJoints(scene: Scene, wanted: ReadonlyMap<string, number>, pose: Pose): void {
  for (const joint of jointsOf(scene)) {
    const [{ slides, axis }, value] = [joint.settings, joint.valueAmong(wanted)];
    if (slides) pose.transformOf(joint).set({ position: vec3.scale(axis, value) });
    else pose.transformOf(joint).setRotation(mat4.rotationAbout(axis, value));
  }
}
