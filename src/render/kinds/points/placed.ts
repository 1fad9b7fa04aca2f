import type { Color } from "../../../image/color.js";
import { Cloud } from "../../../mesh/cloud.js";
import type { Placement } from "../../../scene/node.js";
import type { SceneObject } from "../../../scene/object.js";
import type { Pose } from "../../../scene/pose.js";
import type { Looks } from "../../resident/looks.js";

/** One object's cloud, as a view has it. */
export interface PlacedCloud {
  readonly object: SceneObject;
  readonly cloud: Cloud;
  readonly world: Placement;
  readonly tint: Color | undefined;
}

export function placeClouds(objects: readonly SceneObject[], pose: Pose, looks: Looks): PlacedCloud[] {
  const placed: PlacedCloud[] = [];
  for (const object of objects) {
    const cloud = object.mesh;
    const world = cloud instanceof Cloud && looks.placeOf(object, pose.worldOf(object));
    if (world) placed.push({ object, cloud, world, tint: looks.lookOf(object).tint });
  }
  return placed;
}
