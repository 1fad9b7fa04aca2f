// The rays' way through shading, which can show any surface. A rasterized sample takes it as the ray from the eye.

import { occludeColors } from "../effects/occlude";
import { flagsOf, hasEffect, isPhysical, needsFilm, nodeOf } from "../frame";
import { mul, splatAt } from "../lanes";
import { BATCH, Effect, Frame, Hit, MaterialFlag, NO_TRIANGLE, Node, Physical, Queue, Shading } from "../layout";
import { shadePbr, showSky } from "../physical/pbr";
import { traceQueue } from "../rays/queue";
import { addTo } from "../vector";
import { copyColumns, hits, queueAt } from "./columns";
import { findRun } from "./corners";
import { addToFilm, paintPixels } from "./deliver";
import { showDepths, showNormals } from "./diagrams";
import { findHits } from "./find-hits";
import { onwardCount, sendOnward, startOnward } from "./onward";
import { shadePhong } from "./phong";

/**
 * Adds the colour of every ray in a queue to its pixel, following reflections and transparency. The rays that a batch
 * gives rise to wait in the next queue. Those of the last batch move up into this one, so that a ray can pass through
 * any number of surfaces without using up the queues.
 */
export function shadeQueue(level: i32, count: usize): void {
  const queue = queueAt(level);
  let isFromEye = level === 0;
  // A ray that is split into colours may give rise to four.
  const batch: usize = isPhysical() && load<bool>(Physical.disperses) ? BATCH / 2 : BATCH;
  for (let first: usize = 0; first < count; ) {
    const last = min(count, first + batch);
    const queued = shadeBatch(queue + 4 * first, last - first, level, isFromEye);
    first = last;
    if (queued === 0) continue;
    traceQueue(queueAt(level + 1), queued);
    if (last < count) {
      shadeQueue(level + 1, queued);
      continue;
    }
    copyColumns(queueAt(level + 1), queue, Queue.size, queued);
    first = 0;
    count = queued;
    isFromEye = false;
  }
}

/** Returns how many rays it has put in the next queue. */
function shadeBatch(rays: usize, count: usize, level: i32, isFromEye: bool): usize {
  startOnward(level + 1, isFromEye);
  for (const end = rays + 4 * count; rays < end; ) {
    let run: usize = 1;
    if (load<i32>(rays, Queue.id) === NO_TRIANGLE) {
      if (isPhysical()) run = showSky(rays, (end - rays) / 4);
      else addTo(load<usize>(rays, Queue.pixel), mul(v128.load(Frame.backdrop), splatAt(rays + Queue.weight)));
    } else {
      run = findRun(rays, (end - rays) / 4);
      shadeRun(rays, run);
    }
    rays += 4 * run;
  }
  return onwardCount();
}

function shadeRun(rays: usize, count: usize): void {
  const node = nodeOf(load<i32>(rays, Queue.id));
  const instance = load<usize>(node, Node.instance);
  const material = load<usize>(node, Node.material);
  findHits(rays, instance, material, count);
  if (hasEffect(Effect.occlusion) && !(flagsOf(material) & MaterialFlag.unlit)) occludeColors(rays, count);
  if (isPhysical()) {
    shadePbr(rays, instance, material, count);
    return;
  }

  const shading = load<i32>(Frame.shading);
  let colors = hits(Hit.shaded);
  if (shading === Shading.normals) showNormals(count);
  else if (shading === Shading.depth) showDepths(count);
  else if (shading === Shading.unlit || flagsOf(material) & MaterialFlag.unlit) colors = hits(Hit.color);
  else shadePhong(rays, instance, material, count);

  if (!needsFilm()) {
    paintPixels(rays, colors, count);
    return;
  }
  sendOnward(rays, instance, material, count);
  addToFilm(rays, colors, count);
}
