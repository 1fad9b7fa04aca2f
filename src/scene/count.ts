import type { Primitive } from "../mesh/mesh.js";
import type { Scene } from "./scene.js";

/** With fewer objects than this, a pass over them all takes a few milliseconds. */
export const CROWD = 4096;

/** Each instance counts. It takes no time per triangle, so a status line can afford it. */
export function countPrimitives(scene: Scene): Record<Primitive, number> {
  const counts = { triangles: 0, lines: 0, points: 0 };
  for (const { mesh } of scene.objects) counts[mesh.primitive] += mesh.count;
  return counts;
}
