import {
  type Box,
  boxOfPoints,
  centerOf,
  EMPTY_BOX,
  isEmpty,
  reachOfPoints,
  transformBox,
  union,
} from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import * as vec3 from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import type { Extent, Scene } from "./scene.js";
import { type Batch, batchesOverTime, forEachRun, type Showing } from "./vertices.js";

const known = new Memos<object, Extent>();

/** The extent of the parts that are shown, where they have been moved to. With none shown, it is the scene's. */
export function shownExtent(scene: Scene, parts: Showing["parts"]): Extent {
  const changes: unknown[] = [];
  parts?.forEach(({ hidden, motion, offset }, index) => {
    if (hidden || motion || offset) changes.push(index, hidden || motion, offset);
  });
  if (!parts || changes.length === 0) return scene.extent;
  changes.push(scene.extent);
  return known.of(parts, changes, () => extentOfBatches(batchesOverTime(scene, { parts }).flat()) ?? scene.extent);
}

function extentOfBatches(batches: readonly Batch[]): Extent | undefined {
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

/** Whether each axis is taken to one axis. */
function keepsAxes(m: mat4.Mat4): boolean {
  for (let at = 0; at < 12; at += 4) if (m[at] * m[at + 1] || m[at] * m[at + 2] || m[at + 1] * m[at + 2]) return false;
  return true;
}

export function boxOfVertices(batches: readonly Batch[]): Box {
  // A whole mesh that has not been turned has its box already.
  const [first] = batches;
  if (batches.length === 1 && first.indices === first.mesh.indices && keepsAxes(first.matrix)) {
    const { mesh, matrix } = first;
    return transformBox(mat4.firstMoved(matrix, vec3.scale(mesh.origin, -1)), mesh.bounds);
  }
  let box = EMPTY_BOX;
  forEachRun(batches, (points) => {
    box = union(box, boxOfPoints(points));
  });
  return box;
}
