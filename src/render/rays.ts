// Readies the two levels of BVH: each mesh's own, built once, and a small one over the instances, built every frame.
import { BvhItem, BvhNode, Frame, Instance } from "../kernel/layout.js";
import { transformBox } from "../math/bounds.js";
import * as vec3 from "../math/vec3.js";
import type { Drawing } from "./drawing.js";

/** In scene radii: less than rays clear a surface by, so that those leaving a flat floor miss its box. */
const PADDING = 1e-6;

/** Returns the address of the instances' BVH, which the caller frees. */
export function buildBvh({ heap, kernel, resident }: Drawing): number {
  const surfaces = resident.instances.filter(({ isSurface }) => isSurface);
  const nodeBytes = Math.max(1, surfaces.length) * BvhNode.size;
  for (const { mesh, place } of surfaces) heap.setInt(place.record + Instance.bvh, mesh.bvh(kernel, place.firstNode));
  const nodes = heap.allocate(nodeBytes + surfaces.length * BvhItem.size);
  surfaces.forEach(({ object, place }, index) => {
    const item = nodes + nodeBytes + index * BvhItem.size;
    const { min, max } = transformBox(resident.space.inverse, object.worldBounds);
    heap.setFloats(item + BvhItem.min, vec3.addScaled(min, [1, 1, 1], -PADDING));
    heap.setFloats(item + BvhItem.max, vec3.addScaled(max, [1, 1, 1], PADDING));
    heap.setInt(item + BvhItem.value, place.record);
  });
  kernel.buildInstanceBvh(nodes + nodeBytes, surfaces.length, nodes);
  heap.setInt(Frame.bvh, nodes);
  return nodes;
}
