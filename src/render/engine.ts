import { availableParallelism } from "node:os";
import { kernelModule, startKernel } from "../kernel/kernel.js";
import { SCRATCH_BYTES } from "../kernel/layout.js";
import { getOrMake } from "../memo/get-or-make.js";
import type { Scene } from "../scene/scene.js";
import { Surroundings } from "./environment/surroundings.js";
import type { Gpu } from "./gpu/gpu.js";
import { Heap } from "./heap.js";
import { MAX_THREADS } from "./options.js";
import { WorkerPool } from "./pool.js";
import { ResidentScene } from "./resident/scene.js";
import { Canvas } from "./view/canvas.js";
import type { Slice } from "./view/lens.js";
import { Workload } from "./workload.js";

/** What a renderer keeps from frame to frame: the kernel with its memory and threads, the scenes in there, and any GPU. */
export class Engine {
  readonly heap = new Heap();
  readonly kernel = startKernel(kernelModule(), this.heap.memory, this.heap.allocate(SCRATCH_BYTES));
  readonly pool = new WorkerPool(this.heap, this.kernel);
  readonly surroundings = new Surroundings(this.heap);
  readonly workload = new Workload();
  readonly scenes = new Map<Scene, ResidentScene>();
  /** Once a frame has wanted one. */
  gpu: Gpu | undefined;
  #canvas: Canvas | undefined;

  residentOf(scene: Scene): ResidentScene {
    return getOrMake(this.scenes, scene, () => new ResidentScene(this.heap, scene));
  }

  /** The code for it is loaded only now. */
  async loadGpu(): Promise<Gpu> {
    const { Gpu } = await import("./gpu/gpu.js");
    this.gpu ??= new Gpu(this.heap);
    return this.gpu;
  }

  /** Starts as many threads as were asked for; or else all, if the work is worth it. Returns how many to use. */
  chooseThreads(asked: number | undefined, isWorthThreads: () => boolean): number {
    const wanted = asked ?? (isWorthThreads() ? availableParallelism() : 1);
    const threads = Math.max(1, Math.min(MAX_THREADS, Math.floor(wanted)));
    this.pool.grow(threads);
    if (asked !== undefined && threads > 1) this.pool.awaitStart();
    return threads;
  }

  canvasFor(slice: Slice): Canvas {
    if (this.#canvas?.fits(slice)) return this.#canvas;
    this.#canvas?.free();
    // Cleared first, in case there is no room for the new one.
    this.#canvas = undefined;
    this.#canvas = new Canvas(this.heap, slice);
    return this.#canvas;
  }

  forget(scene: Scene): void {
    this.scenes.get(scene)?.free();
    this.scenes.delete(scene);
  }

  dispose(): void {
    for (const scene of this.scenes.keys()) this.forget(scene);
    this.pool.dispose();
    this.gpu?.close();
  }
}
