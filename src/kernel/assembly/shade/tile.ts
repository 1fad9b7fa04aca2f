// Queues a tile's covered samples. Those that cannot be shaded directly become rays from the eye.

import { firstLanes, laneCount, packLanes } from "../compact";
import {
  bottomOf,
  hasEffect,
  leftOf,
  needsFilm,
  rightOf,
  sampleOffset,
  tileArea,
  tileSampleWidth,
  topOf,
} from "../frame";
import { choose, laneNumbers, splat } from "../lanes";
import { Effect, Frame, NO_TRIANGLE, QUEUE_LENGTH, Queue, Shading } from "../layout";
import { shadePaths } from "../paths/path";
import { startThroughputs } from "../physical/pbr";
import { shadeQueue } from "./batch";
import { queueAt } from "./columns";
import { mayShadeDirectly } from "./direct/choice";
import { queuedDepthAt, shadeDirectly } from "./direct/runs";
import { awaitsThisMirror, noteMirrorsSeen } from "./mirrors";
import { aimAtFilm, castFromEye } from "./places";

/** Appends the samples of a row that are to be shaded to the first queue, and returns its new length. */
function queueRow(y: i32, left: i32, right: i32, queued: usize): usize {
  const isMirrorPass = load<i32>(Frame.passKey) !== 0;
  const depths = load<usize>(Frame.depths);
  const idBuffer = load<usize>(Frame.ids);
  let end = queueAt(0) + 4 * queued;
  let offset = sampleOffset(left, y);
  let places = i32x4.add(i32x4.splat((y << 16) | left), laneNumbers());
  for (let rest = right - left; rest > 0; rest -= 4, offset += 16, places = i32x4.add(places, i32x4.splat(4))) {
    const depth = v128.load(depths + offset);
    let wanted = f32x4.gt(depth, splat(0));
    let ids = v128.load(idBuffer + offset);
    if (isMirrorPass) {
      ids = choose(wanted, ids, i32x4.splat(NO_TRIANGLE));
      wanted = awaitsThisMirror(offset);
    }
    if (i32x4.all_true(wanted) && rest >= 4) {
      v128.store(end + Queue.place, places);
      v128.store(end + Queue.id, ids);
      v128.store(queuedDepthAt(end), depth);
      end += 16;
    } else if (v128.any_true(wanted)) {
      const lanes = i32x4.bitmask(wanted) & firstLanes(rest);
      v128.store(end + Queue.place, packLanes(places, lanes));
      v128.store(end + Queue.id, packLanes(ids, lanes));
      v128.store(queuedDepthAt(end), packLanes(depth, lanes));
      end += 4 * laneCount(lanes);
    }
  }
  return (end - queueAt(0)) / 4;
}

export function shadeTile(column: i32, row: i32): void {
  const area = tileArea(column, row);
  let queued: usize = 0;
  for (let y = topOf(area); y < bottomOf(area); y++) {
    queued = queueRow(y, leftOf(area), rightOf(area), queued);
    // Another row may not fit.
    if (i32(queued) + tileSampleWidth() > QUEUE_LENGTH || y === bottomOf(area) - 1) {
      if (mayShadeDirectly()) queued = shadeDirectly(queued, column, row);
      if (queued > 0) shadeFromEye(queued, column, row);
      queued = 0;
    }
  }
  noteMirrorsSeen(column, row);
}

function shadeFromEye(count: usize, column: i32, row: i32): void {
  castFromEye(queueAt(0), count);
  if (needsFilm() || hasEffect(Effect.occlusion)) aimAtFilm(queueAt(0), count, column, row);
  const shading = load<i32>(Frame.shading);
  if (shading === Shading.pbr) startThroughputs(queueAt(0), count);
  if (shading === Shading.paths) shadePaths(count);
  else shadeQueue(0, count);
}
