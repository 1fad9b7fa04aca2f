import { groupBy } from "../list/group-by.js";
import type { Mat4 } from "../math/mat4.js";
import { geometryOf, type MeshGeometry } from "../mesh/geometry.js";
import type { Scene } from "./scene.js";

/** A mesh, and the world matrix of each object that has it. */
export interface Instances {
  readonly mesh: MeshGeometry;
  readonly places: readonly Mat4[];
}

/** As the scene is posed now. The result is plain data, so it can be sent to another thread. */
export function instancesOf({ objects }: Scene): Instances[] {
  const byMesh = [...groupBy(objects, ({ mesh }) => mesh)];
  return byMesh.map(([mesh, alike]) => ({ mesh: geometryOf(mesh), places: alike.map(({ world }) => world.matrix) }));
}
