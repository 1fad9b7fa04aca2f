import { constants, platform, setPriority } from "node:os";
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { buildClusters, type Clusters } from "../../mesh/clusters.js";
import { Mesh } from "../../mesh/mesh.js";
import { type Normals, normalsOf } from "../../mesh/normals.js";
import { spatialOrder } from "../../mesh/spatial-order.js";
import { type Original, type Simplified, simplify } from "./simplify.js";
import { simplifyLines } from "./simplify-lines.js";

export interface BuiltLevel extends Simplified {
  /** Which of the meshes it is a level of. */
  readonly original: number;
  readonly normals: Normals;
  readonly clusters: Clusters;
}

const SIMPLIFIERS = { triangles: simplify, lines: simplifyLines, points: () => [] };

/** Builds levels of detail, clusters and all. It lowers its thread's priority for good, so that thread must then end. */
export async function buildLevels(
  originals: readonly Original[],
  memory: WebAssembly.Memory,
  onLevel: (level: BuiltLevel) => void,
): Promise<void> {
  // Only on Linux is a priority the thread's own rather than the whole process's.
  if (platform() === "linux") setPriority(constants.priority.PRIORITY_LOW);
  await MeshoptSimplifier.ready;
  originals.forEach((original, index) => {
    for (const { data, error } of SIMPLIFIERS[original.primitive](original, memory.buffer)) {
      const mesh = new Mesh(data);
      const normals = normalsOf(mesh);
      const clusters = buildClusters(mesh, spatialOrder(mesh), normals);
      onLevel({ original: index, data, error, normals, clusters: { ...clusters, corners: clusters.corners.slice() } });
    }
  });
}
