// The thread that builds levels of detail, clusters and all, and sends each as it is done.
import { constants, platform, setPriority } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { buildClusters } from "../../mesh/clusters.js";
import { Mesh } from "../../mesh/mesh.js";
import { normalsOf } from "../../mesh/normals.js";
import { spatialOrder } from "../../mesh/spatial-order.js";
import type { BuiltLevel, DetailOrder } from "./messages.js";
import { simplify } from "./simplify.js";
import { simplifyLines } from "./simplify-lines.js";

const SIMPLIFIERS = { triangles: simplify, lines: simplifyLines, points: () => [] };
const { originals, memory } = workerData as DetailOrder;

// Frames come first. Only on Linux is a priority the thread's own rather than the whole process's.
if (platform() === "linux") setPriority(constants.priority.PRIORITY_LOW);
await MeshoptSimplifier.ready;
originals.forEach((original, index) => {
  for (const { data, error } of SIMPLIFIERS[original.primitive](original, memory.buffer)) {
    const mesh = new Mesh(data);
    const normals = normalsOf(mesh);
    const clusters = buildClusters(mesh, spatialOrder(mesh), normals);
    const level: BuiltLevel = {
      original: index,
      data,
      error,
      normals,
      clusters: { ...clusters, corners: clusters.corners.slice() },
    };
    parentPort?.postMessage(level);
  }
});
