// Gathers the flat, reflective clusters of a scene into planes. Each plane is one mirror, however many triangles it has.
import { MaterialFlag, Node } from "../../kernel/layout.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import type { Heap } from "../heap.js";
import type { ResidentInstance } from "./instance.js";

/** Each mirror has one bit in a tile's mask. Any more are drawn by rays, as curved ones are. */
export const MAX_MIRRORS = 31;
const SAME_PLANE = 2e-6;

export interface Mirrors {
  /** In render space. */
  readonly planes: readonly Vec4[];
  /** Whether some reflective cluster belongs to none of them. */
  readonly hasCurved: boolean;
}

/** Also notes in each node which mirror it is part of. */
export function findMirrors(heap: Heap, reflective: readonly ResidentInstance[]): Mirrors {
  const planes: Vec4[] = [];
  let hasCurved = false;
  for (const instance of reflective) {
    const flat = instance.mesh.bounds.planes;
    instance.clusterFlags.forEach((flags, cluster) => {
      if (!(flags & MaterialFlag.reflective)) return;
      const plane = flat.get(cluster);
      const mirror = plane ? numberOf(vec4.normalizePlane(mat4.pullBackPlane(instance.toObject, plane)), planes) : -1;
      heap.setInt(instance.nodeAddress(cluster) + Node.mirror, mirror);
      hasCurved ||= mirror === -1;
    });
  }
  return { planes, hasCurved };
}

function numberOf(plane: Vec4, planes: Vec4[]): number {
  const matches = (other: Vec4, sign: number): boolean =>
    other.every((value, index) => Math.abs(value - sign * plane[index]) < SAME_PLANE);
  const known = planes.findIndex((other) => matches(other, 1) || matches(other, -1));
  return known === -1 && planes.length < MAX_MIRRORS ? planes.push(plane) - 1 : known;
}
