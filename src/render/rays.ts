// Readies the two levels of BVH: each mesh's own, built once, and a small one over the instances, built every frame.

import type { Kernel } from "../kernel/kernel.js";
import { BvhItem, BvhNode, Frame, Instance } from "../kernel/layout.js";
import { writeRecord } from "../kernel/write.js";
import { transformBox } from "../math/bounds.js";
import * as vec3 from "../math/vec3.js";
import type { Drawing } from "./drawing.js";
import type { ResidentInstance } from "./resident/instance.js";
import type { ResidentScene } from "./resident/scene.js";
import type { Steps } from "./steps.js";

/** In scene radii: less than rays clear a surface by, so that those leaving a flat floor miss its box. */
const PADDING = 1e-6;

/** A mesh that deforms is left out: its BVH lasts for one frame, and is built with that frame. */
export function lackingBvh(instances: readonly ResidentInstance[]): ResidentInstance[] {
  return instances.filter(({ isSurface, mesh }) => isSurface && !mesh.hasBvh && !mesh.mesh.rest);
}

/** Stops early if the instances' records are made anew meanwhile. */
export function* buildMeshBvhs(
  kernel: Kernel,
  resident: ResidentScene,
  instances: readonly ResidentInstance[],
): Steps<void> {
  const { clusters } = resident;
  for (const [index, { mesh, place }] of instances.entries()) {
    yield index / instances.length;
    if (resident.clusters !== clusters) return;
    resident.attach();
    mesh.bvh(kernel, place.firstNode);
  }
}

/** Returns the address of the instances' BVH, which the caller frees. */
export function buildBvh({ heap, kernel, resident }: Drawing): number {
  const surfaces = resident.instances.filter(({ isSurface }) => isSurface);
  const nodeBytes = Math.max(1, surfaces.length) * BvhNode.size;
  for (const { mesh, place } of surfaces) heap.setInt(place.record + Instance.bvh, mesh.bvh(kernel, place.firstNode));
  const nodes = heap.allocate(nodeBytes + surfaces.length * BvhItem.size);
  surfaces.forEach(({ worldBounds, place }, index) => {
    const item = nodes + nodeBytes + index * BvhItem.size;
    const { min, max } = transformBox(resident.space.inverse, worldBounds);
    writeRecord(heap, BvhItem, item, {
      min: vec3.addScaled(min, [1, 1, 1], -PADDING),
      max: vec3.addScaled(max, [1, 1, 1], PADDING),
      value: place.record,
    });
  });
  kernel.buildInstanceBvh(nodes + nodeBytes, surfaces.length, nodes);
  heap.setInt(Frame.bvh, nodes);
  return nodes;
}
