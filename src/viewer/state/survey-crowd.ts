import { CROWD } from "../../scene/count.js";
import { partDirections } from "../../scene/part-directions.js";
import { partTreeOf } from "../../scene/part-tree.js";
import { partsOf } from "../../scene/parts.js";
import { IN_PLACE } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import { batchesAt } from "../../scene/vertices.js";
import type { Steps } from "../../threads/steps.js";

/** Finds what is kept about a crowded scene, a pass in each step. The first click would otherwise wait for them all at once. */
export function* surveyCrowd(scene: Scene): Steps<void> {
  if (scene.objects.length < CROWD) return;
  const listParts = () => batchesAt(scene, IN_PLACE, { only: new Set() });
  for (const pass of [() => scene.extent, partsOf, partTreeOf, listParts, partDirections]) {
    yield 0;
    pass(scene);
  }
}
