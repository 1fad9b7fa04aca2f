// Which way each part goes when a model is exploded.

import { type Box, boxOfPoints, centerOf, EMPTY_BOX, union } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import { partsOf } from "./parts.js";
import { IN_PLACE } from "./pose.js";
import type { Scene } from "./scene.js";
import { boxOfVertices } from "./shown-extent.js";
import { batchesAt } from "./vertices.js";

const known = new Memos<Scene, Vec3[]>();

/** For each part, from the middle of the model to its own middle. A part goes the same way in each of a diff's versions. */
export function partDirections(scene: Scene): Vec3[] {
  return known.of(scene, [partsOf(scene)], () => {
    const versions = scene.versions.length > 0 ? scene.versions : [{ scene, parts: [...partsOf(scene).keys()] }];
    const boxes: Box[] = [];
    for (const { scene: each, parts } of versions) {
      for (const batch of batchesAt(each, IN_PLACE, { only: { has: () => true } })) {
        const { part = 0, mesh, matrix, indices } = batch;
        const box = indices === mesh.indices ? boxOfPoints(mesh.positions, mesh.used, matrix) : boxOfVertices([batch]);
        boxes[parts[part]] = boxes[parts[part]] ? union(boxes[parts[part]], box) : box;
      }
    }
    const middle = centerOf(boxes.reduce(union, EMPTY_BOX));
    const { parts } = versions.find((version) => version.scene === scene) ?? versions[0];
    return parts.map((part) => vec3.subtract(centerOf(boxes[part] ?? EMPTY_BOX), middle));
  });
}
