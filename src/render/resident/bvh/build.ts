// Builds meshes' BVHs in steps, on all threads. A build's state is in its `MeshBvh`, so anyone can take it up where it was left.
import type { Kernel } from "../../../kernel/kernel.js";
import { BvhTask, KernelJob } from "../../../kernel/layout.js";
import { writeFrame } from "../../../kernel/write.js";
import { surfacesOf } from "../../../mesh/geometry.js";
import { finishSteps, type Steps } from "../../../threads/steps.js";
import type { Heap } from "../../heap.js";
import type { WorkerPool } from "../../pool.js";
import type { ResidentInstance } from "../instance.js";
import type { ResidentMesh } from "../mesh.js";
import { MeshBvh, type Task } from "./mesh-bvh.js";

/** For each thread, in triangles grown: about 10 ms. */
const EFFORT_A_STEP = 40_000;
/** The host spends about as long on a task as a thread does on this many triangles. */
const EFFORT_A_TASK = 60;
/** Fewer triangles than this are built before another thread could start. */
const WORTH_THREADS = 200_000;

export interface Builders {
  readonly heap: Heap;
  readonly kernel: Kernel;
  readonly pool: WorkerPool;
  readonly threads: number;
}

const triangleCount = (meshes: readonly ResidentMesh[]): number => meshes.reduce((sum, { count }) => sum + count, 0);

export const isWorthThreads = (meshes: readonly ResidentMesh[]): boolean => triangleCount(meshes) >= WORTH_THREADS;

export function lackingBvh(instances: readonly ResidentInstance[]): ResidentMesh[] {
  const lacking = surfacesOf(instances.filter(({ mesh }) => !mesh.bvh?.isBuilt));
  return [...new Set(lacking.map(({ mesh }) => mesh))];
}

/** Passes over any mesh that is freed meanwhile. */
export function* buildBvhs(builders: Builders, meshes: readonly ResidentMesh[]): Steps<void> {
  const total = triangleCount(meshes);
  for (let first = 0, done = 0; first < meshes.length; ) {
    takeStep(builders, meshes, first);
    while (meshes[first] && (meshes[first].isFreed || meshes[first].bvh?.tasks.length === 0))
      done += meshes[first++].count;
    if (meshes[first]) yield (done + meshes[first].count * (meshes[first].bvh?.progress ?? 0)) / total;
  }
}

/**
 * Fits the BVHs of deforming meshes to their poses. It is not done in steps, because another view could pose them
 * differently in between, and it takes less time than posing them did.
 */
export function refitBvhs(builders: Builders, instances: readonly ResidentInstance[]): void {
  const moved: ResidentMesh[] = [];
  for (const { mesh } of instances) {
    if (!mesh.bvh?.isBuilt || mesh.bvh.pose === mesh.bounds) continue;
    mesh.bvh.refit(mesh.bounds);
    moved.push(mesh);
  }
  finishSteps(buildBvhs(builders, moved));
  const wornOut = moved.filter(({ bvh }) => bvh?.isWornOut);
  wornOut.forEach(dropBvh);
  finishSteps(buildBvhs(builders, wornOut));
}

function dropBvh(mesh: ResidentMesh): void {
  mesh.bvh?.free();
  mesh.bvh = undefined;
}

/** Does a step's worth of the tasks of the meshes from `first` on. */
function takeStep({ heap, kernel, pool, threads }: Builders, meshes: readonly ResidentMesh[], first: number): void {
  const taken: { mesh: ResidentMesh; bvh: MeshBvh; task: Task }[] = [];
  let records = 0;
  try {
    for (let index = first, left = threads * EFFORT_A_STEP; index < meshes.length && left > 0; index++) {
      const mesh = meshes[index];
      if (mesh.isFreed) continue;
      mesh.bvh ??= new MeshBvh(heap, kernel, mesh.stored, mesh.bounds);
      const { bvh } = mesh;
      while (bvh.tasks.length > 0 && left > 0) {
        const task = bvh.tasks.pop() as Task;
        taken.push({ mesh, bvh, task });
        left -= bvh.effortOf(task) + threads * EFFORT_A_TASK;
      }
    }
    records = heap.allocate(taken.length * BvhTask.size);
    for (const [index, { bvh, task }] of taken.entries()) bvh.write(task, records + index * BvhTask.size);
    writeFrame(heap, { bvhTasks: records });
    pool.run(KernelJob.buildBvh, taken.length, taken.length > 1 ? threads : 1);
    for (const [index, { bvh, task }] of taken.entries()) bvh.finish(task, records + index * BvhTask.size);
  } catch (error) {
    // A build that has lost a task, as when memory runs out, can only start again.
    for (const mesh of [...taken.map(({ mesh }) => mesh), ...meshes.filter(({ bvh }) => bvh?.tasks.length)])
      dropBvh(mesh);
    throw error;
  } finally {
    heap.free(records);
  }
}
