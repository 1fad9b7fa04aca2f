import * as mat4 from "../math/mat4.js";
import { Transform } from "../math/transform.js";
import { Memos } from "../memo/memo.js";
import { Placement, type SceneNode } from "./node.js";
import type { SceneObject } from "./object.js";
import { type PartLooks, partsByObjectOf } from "./parts.js";
import type { Pose } from "./pose.js";
import type { Scene } from "./scene.js";

/** So that an object which has not moved keeps its placement, and is not written to the renderer again. */
const placements = new Memos<SceneNode, Placement>(2);

/** A pose with some parts, given by their indices, carried to other places in the world. */
export function withMotions(pose: Pose, scene: Scene, parts: PartLooks | undefined): Pose {
  if (!parts || !hasMotion(parts)) return pose;
  const partsByObject = partsByObjectOf(scene);
  return {
    transformOf: (node) => pose.transformOf(node),
    meshOf: (object) => pose.meshOf(object),
    setMesh: (object, mesh) => pose.setMesh(object, mesh),
    worldOf(node) {
      const world = pose.worldOf(node);
      const motion = parts.get(partsByObject.get(node as SceneObject)?.[0]?.index ?? -1)?.motion;
      if (!motion) return world;
      return placements.of(node, [world, ...motion], () => {
        const { inverse } = new Transform().setMatrix(motion);
        return new Placement(mat4.multiply(motion, world.matrix), mat4.multiply(world.inverse, inverse));
      });
    },
  };
}

function hasMotion(parts: PartLooks): boolean {
  for (const { motion } of parts.values()) if (motion) return true;
  return false;
}
