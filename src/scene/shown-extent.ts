import { type Box, boxOfPoints, centerOf, EMPTY_BOX, isEmpty, reachOfPoints, union } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import * as vec3 from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import type { Extent, Scene } from "./scene.js";
import { type Batch, batchesOverTime, forEachRun, type Showing } from "./vertices.js";

const known = new Memos<object, Extent>();

/** The extent of the parts that are shown, where they have been moved to. With none shown, it is the scene's. */
export function shownExtent(scene: Scene, parts: Showing["parts"]): Extent {
  const changes: unknown[] = [];
  for (const [index, { hidden, motion, offset }] of parts ?? [])
    if (hidden || motion || offset) changes.push(index, hidden, motion, offset);
  if (!parts || changes.length === 0) return scene.extent;
  changes.push(scene.extent);
  return known.of(parts, changes, () => extentOf(batchesOverTime(scene, { parts }).flat()) ?? scene.extent);
}

function extentOf(batches: readonly Batch[]): Extent | undefined {
  const box = boxOfVertices(batches);
  if (isEmpty(box)) return undefined;
  const center = centerOf(box);
  const fromCenter = mat4.translation(vec3.scale(center, -1));
  let radius = 0;
  forEachRun(batches, (points) => {
    radius = Math.max(radius, reachOfPoints(points, undefined, fromCenter));
  });
  return { box, sphere: { center, radius: radius || 1 } };
}

export function boxOfVertices(batches: readonly Batch[]): Box {
  let box = EMPTY_BOX;
  forEachRun(batches, (points) => {
    box = union(box, boxOfPoints(points));
  });
  return box;
}
