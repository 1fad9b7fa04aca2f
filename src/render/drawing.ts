import type { Kernel } from "../kernel/kernel.js";
import type { Camera } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import type { Surroundings } from "./environment/surroundings.js";
import type { Heap } from "./heap.js";
import type { RenderOptions } from "./options.js";
import type { FramePlan } from "./plan.js";
import type { WorkerPool } from "./pool.js";
import type { ResidentScene } from "./resident/scene.js";
import type { Canvas } from "./view/canvas.js";
import type { Lens, Slice } from "./view/lens.js";

/** How a frame talks to whoever waits for it. `progress` is for preparing it, and `warn` for a GPU that has failed. */
export interface DrawObserver extends Pick<LoadObserver, "progress">, Partial<Pick<LoadObserver, "warn">> {
  /** Once it aborts, preparation stops and nothing is drawn. What has been prepared is kept. */
  readonly signal?: AbortSignal;
  /** Gets the fraction of the picture that the GPU has drawn, and may throw to cancel. */
  drawn?(fraction: number): void | Promise<void>;
}

/** All that the stages of one frame work with. */
export interface Drawing {
  readonly heap: Heap;
  readonly kernel: Kernel;
  readonly pool: WorkerPool;
  readonly threads: number;
  readonly scene: Scene;
  readonly camera: Camera;
  readonly resident: ResidentScene;
  readonly options: RenderOptions;
  readonly plan: FramePlan;
  readonly surroundings: Surroundings;
  readonly slice: Slice;
  /** The picture's rows that are wanted. The slice may have more. */
  readonly rows: readonly [first: number, end: number];
  readonly lens: Lens;
  readonly canvas: Canvas;
}
