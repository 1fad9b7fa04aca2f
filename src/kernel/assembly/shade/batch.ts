// The one shading function, for rasterized samples and for rays alike.
import { Finish, Frame, NO_TRIANGLE, Node, Shading } from "../../layout";
import { laneOffsets } from "../compact";
import { finishOf, nodeOf } from "../frame";
import { add, choose, firsts, fourths, mad, mul, saturate, seconds, splatAt, thirds } from "../lanes";
import { firstHit } from "../rays/trace";
import { Scratch, scratch } from "../scratch";
import { findColors } from "./color";
import { BATCH, Queue, queueAt, Surface, surface, vectorAt, xAt, yAt, zAt } from "./columns";
import { findRun, gatherCorners } from "./corners";
import { showDepths, showNormals } from "./diagrams";
import { sendOnward } from "./onward";
import { light } from "./phong";
import { locate, weighCorners } from "./surface";

/** Adds the colour of every ray in a level's queue to its pixel, following reflections and transparency. */
export function shadeQueue(level: i32, bytes: usize): void {
  const end = queueAt(level) + bytes;
  for (let rays = queueAt(level); rays < end; ) {
    const batchEnd = min(end, rays + 4 * BATCH);
    let queued: usize = 0;
    while (rays < batchEnd) {
      if (load<i32>(rays, Queue.id) === NO_TRIANGLE) {
        addBackdrop(load<usize>(rays, Queue.sum), rays + Queue.share);
        rays += 4;
      } else {
        const run = findRun(rays, batchEnd - rays);
        queued = shadeRun(rays, run, level, queued);
        rays += run;
      }
    }
    if (queued === 0) continue;
    traceQueue(queueAt(level + 1), queued);
    shadeQueue(level + 1, queued);
  }
}

function shadeRun(rays: usize, bytes: usize, level: i32, queued: usize): usize {
  const node = nodeOf(load<i32>(rays, Queue.id));
  const instance = load<usize>(node, Node.instance);
  const material = load<usize>(node, Node.material);
  gatherCorners(bytes);
  weighCorners(rays, instance, bytes);
  locate(instance, surface(Surface.weights), bytes);
  findColors(rays, instance, material, bytes);

  const shading = load<i32>(Frame.shading);
  let colors = surface(Surface.shaded);
  if (shading === Shading.normals) showNormals(bytes);
  else if (shading === Shading.depth) showDepths(bytes);
  else if (shading === Shading.unlit || finishOf(material) & Finish.unlit) colors = surface(Surface.color);
  else light(rays, instance, material, bytes);

  queued = sendOnward(rays, instance, material, bytes, level, queued);
  addToPixels(rays, colors, bytes);
  return queued;
}

function traceQueue(queue: usize, bytes: usize): void {
  for (let ray = queue; ray < queue + bytes; ray += 4) {
    store<i32>(
      ray,
      firstHit(
        vectorAt(ray + Queue.origin),
        vectorAt(ray + Queue.direction),
        0,
        Infinity,
        load<f32>(ray, Queue.lookBack),
      ),
      Queue.id,
    );
  }
}

function addBackdrop(sum: usize, share: usize): void {
  v128.store(sum, mad(v128.load(Frame.backdrop), splatAt(share), v128.load(sum)));
}

function addTo(sum: usize, color: v128): void {
  v128.store(sum, add(v128.load(sum), color));
}

/** A sum's fourth lane adds up the shares, and so becomes alpha. */
function addToPixels(rays: usize, colors: usize, bytes: usize): void {
  const spare = i32x4.splat(i32(scratch + Scratch.discard));
  for (let at: usize = 0; at < bytes; at += 16) {
    const isUsed = i32x4.lt_s(laneOffsets(), i32x4.splat(i32(bytes - at)));
    const sums = choose(isUsed, v128.load(rays + at, Queue.sum), spare);
    const share = v128.load(rays + at, Queue.share);
    const red = mul(saturate(xAt(colors + at)), share);
    const green = mul(saturate(yAt(colors + at)), share);
    const blue = mul(saturate(zAt(colors + at)), share);
    addTo(i32x4.extract_lane(sums, 0), firsts(red, green, blue, share));
    addTo(i32x4.extract_lane(sums, 1), seconds(red, green, blue, share));
    addTo(i32x4.extract_lane(sums, 2), thirds(red, green, blue, share));
    addTo(i32x4.extract_lane(sums, 3), fourths(red, green, blue, share));
  }
}
