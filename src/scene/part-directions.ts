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
    const count = versions.flatMap(({ parts }) => parts).reduce((most, part) => Math.max(most, part + 1), 0);
    // The corners of each part's box. Thousands of `Box` objects would take six times the memory.
    const [lows, highs] = [Infinity, -Infinity].map((start) => new Float64Array(3 * count).fill(start));
    const boxOf = (part: number): Box => ({ min: vec3.at(lows, part), max: vec3.at(highs, part) });
    let whole = EMPTY_BOX;
    for (const { scene: each, parts } of versions) {
      for (const batch of batchesAt(each, IN_PLACE, { only: { has: () => true } })) {
        const { part = 0, mesh, matrix, indices } = batch;
        const box = indices === mesh.indices ? boxOfPoints(mesh.positions, mesh.used, matrix) : boxOfVertices([batch]);
        const { min, max } = union(boxOf(parts[part]), box);
        lows.set(min, 3 * parts[part]);
        highs.set(max, 3 * parts[part]);
        whole = union(whole, box);
      }
    }
    const middle = centerOf(whole);
    const { parts } = versions.find((version) => version.scene === scene) ?? versions[0];
    return parts.map((part) => vec3.subtract(centerOf(boxOf(part)), middle));
  });
}
