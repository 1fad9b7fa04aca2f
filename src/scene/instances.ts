import type { Mat4 } from "../math/mat4.js";
import { type Geometry, geometryOf, type MeshGeometry } from "../mesh/geometry.js";
import type { Scene } from "./scene.js";

/** A mesh, and the world matrix of each object that has it. */
export interface Instances {
  readonly mesh: MeshGeometry;
  readonly places: readonly Mat4[];
}

/** As the scene is posed now. The result is plain data, so it can be sent to another thread. */
export function instancesOf(scene: Scene): Instances[] {
  const placesOf = new Map<Geometry, Mat4[]>();
  for (const { mesh, world } of scene.objects) {
    if (!placesOf.get(mesh)?.push(world.matrix)) placesOf.set(mesh, [world.matrix]);
  }
  return [...placesOf].map(([mesh, places]) => ({ mesh: geometryOf(mesh), places }));
}
