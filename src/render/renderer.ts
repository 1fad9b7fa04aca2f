import { availableParallelism } from "node:os";
import type { Framebuffer } from "../image/framebuffer.js";
import { type Kernel, kernelModule, startKernel } from "../kernel/kernel.js";
import { SCRATCH_BYTES, Strokes } from "../kernel/layout.js";
import type { Vec2 } from "../math/vec2.js";
import type { Camera, Viewport } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { Canvas } from "./canvas.js";
import type { Drawing } from "./drawing.js";
import { drawFrame } from "./frame.js";
import { Heap } from "./heap.js";
import { Lens, type Slice } from "./lens.js";
import { MAX_SIDE, MAX_THREADS, type RenderOptions } from "./options.js";
import { type Picked, pickFrom } from "./pick.js";
import { WorkerPool } from "./pool.js";
import { ResidentScene } from "./resident/scene.js";
import { type Style, styleOf } from "./style.js";
import { Workload } from "./workload.js";

/** A larger picture is drawn in slices, so that its buffers take no more memory than this many samples do. */
const SLICE_SAMPLES = 2 ** 23;

interface Engine {
  readonly heap: Heap;
  readonly kernel: Kernel;
  readonly pool: WorkerPool;
  readonly scenes: Map<Scene, ResidentScene>;
  canvas?: Canvas;
}

/** Draws scenes into framebuffers. One serves any number of scenes, cameras and sizes. */
export class Renderer {
  #running: Engine | undefined;
  readonly #workload = new Workload();

  /** The bytes that scenes and buffers take in the kernel's memory. */
  get memoryInUse(): number {
    return this.#running?.heap.bytesInUse ?? 0;
  }

  /** Does the slow part of a scene's first frame ahead of it, in steps. Optional. */
  async prepare(scene: Scene, observer?: Pick<LoadObserver, "progress">): Promise<void> {
    for (const done of this.#resident(scene).upload(scene.objects)) await observer?.progress(done);
  }

  /** Builds the levels that `detail: "auto"` uses now, where they would else arrive over a huge scene's first frames. */
  async prepareDetail(scene: Scene): Promise<void> {
    const resident = this.#resident(scene);
    resident.update(scene);
    resident.detail.order(resident.instances);
    await resident.detail.finish();
  }

  render(scene: Scene, camera: Camera, target: Framebuffer, options: RenderOptions = {}): void {
    const { width, height } = target;
    if (Math.max(width, height) > MAX_SIDE) throw new RangeError(`a picture can be at most ${MAX_SIDE} pixels a side`);
    const style = styleOf(scene, options);
    const [first, end] = [Math.max(0, options.rows?.[0] ?? 0), Math.min(height, options.rows?.[1] ?? height)];
    const rowsAtOnce = Math.floor(SLICE_SAMPLES / (width * style.aa ** 2));
    for (let from = first; from < end && width > 0; from += rowsAtOnce) {
      const to = Math.min(end, from + rowsAtOnce);
      const { canvas, slice } = this.#draw(scene, camera, { width, height }, [from, to], style, options);
      canvas.copyTo(target, slice.top, from, to);
    }
  }

  /** The point of the scene at a position in the picture, or with `snapPixels` any visible vertex that near to it. */
  pick(
    scene: Scene,
    camera: Camera,
    size: Viewport,
    position: Vec2,
    options: RenderOptions = {},
    snapPixels = 0,
  ): Picked | undefined {
    const { cull, section, printCheck, pixelAspect = size.pixelAspect } = options;
    const bare: RenderOptions = { mode: "hidden-line", cull, section, printCheck, pixelAspect, threads: 1 };
    const style = { ...styleOf(scene, bare), strokes: Strokes.none };
    const reach = Math.ceil(snapPixels);
    const [first, end] = [
      Math.max(0, Math.floor(position[1]) - reach),
      Math.min(size.height, Math.floor(position[1]) + reach + 1),
    ];
    if (first >= end) return undefined;
    return pickFrom(this.#draw(scene, camera, size, [first, end], style, bare), camera, position, snapPixels);
  }

  /** Frees a scene's copy in the kernel's memory. Drawing the scene again makes a new one. */
  forget(scene: Scene): void {
    this.#running?.scenes.get(scene)?.free();
    this.#running?.scenes.delete(scene);
  }

  /** Ends the threads and lets go of all memory. */
  dispose(): void {
    for (const scene of this.#running?.scenes.keys() ?? []) this.forget(scene);
    this.#running?.pool.dispose();
    this.#running = undefined;
  }

  get #engine(): Engine {
    if (this.#running) return this.#running;
    const heap = new Heap();
    const kernel = startKernel(kernelModule(), heap.memory, heap.allocate(SCRATCH_BYTES));
    this.#running = { heap, kernel, pool: new WorkerPool(heap, kernel), scenes: new Map() };
    return this.#running;
  }

  #resident(scene: Scene): ResidentScene {
    const { heap, scenes } = this.#engine;
    const resident = scenes.get(scene) ?? new ResidentScene(heap);
    scenes.set(scene, resident);
    return resident;
  }

  #draw(
    scene: Scene,
    camera: Camera,
    size: Viewport,
    [first, end]: Vec2,
    style: Style,
    options: RenderOptions,
  ): Drawing {
    const { heap, kernel, pool } = this.#engine;
    const resident = this.#resident(scene);
    resident.update(scene, style.hasFloor ? style.up : undefined);
    // Strokes look at the pixels next to their own, so a slice takes in one more row on each side.
    const top = Math.max(0, first - 1);
    const rows = Math.min(size.height, end + 1) - top;
    const slice: Slice = {
      width: size.width,
      height: size.height,
      pixelAspect: options.pixelAspect,
      top,
      rows,
      aa: style.aa,
    };
    const lens = new Lens(camera, resident, slice);
    if (options.detail === "auto" && style.strokes === Strokes.none) resident.reduceDetail(lens, style.aa);
    const hasStrokes =
      style.strokes !== Strokes.none ||
      Boolean(options.guides?.length) ||
      resident.instances.some(({ isSurface }) => !isSurface);
    const threads = this.#chooseThreads(options.threads, () => this.#workload.isWorthThreads(resident, slice, style));
    const drawing = {
      heap,
      kernel,
      pool,
      threads,
      scene,
      resident,
      options,
      style,
      hasStrokes,
      slice,
      lens,
      canvas: this.#canvasFor(slice),
    };
    drawFrame(drawing);
    return drawing;
  }

  #chooseThreads(asked: number | undefined, isWorthThreads: () => boolean): number {
    const { pool } = this.#engine;
    const threads = Math.max(
      1,
      Math.min(MAX_THREADS, Math.floor(asked ?? (isWorthThreads() ? availableParallelism() : 1))),
    );
    pool.grow(threads);
    if (asked !== undefined && threads > 1) pool.awaitStart();
    return threads;
  }

  #canvasFor(slice: Slice): Canvas {
    const engine = this.#engine;
    if (engine.canvas?.fits(slice)) return engine.canvas;
    engine.canvas?.free();
    // Cleared first, in case there is no room for the new one.
    engine.canvas = undefined;
    engine.canvas = new Canvas(engine.heap, slice);
    return engine.canvas;
  }
}
