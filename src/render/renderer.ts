import { availableParallelism } from "node:os";
import type { Framebuffer } from "../image/framebuffer.js";
import { type Kernel, kernelModule, startKernel } from "../kernel/kernel.js";
import { SCRATCH_BYTES, Strokes } from "../kernel/layout.js";
import type { Vec2 } from "../math/vec2.js";
import type { Mesh } from "../mesh/mesh.js";
import type { Camera, Viewport } from "../scene/camera.js";
import type { SceneObject } from "../scene/object.js";
import type { Scene } from "../scene/scene.js";
import { Cap } from "../scene/section/caps.js";
import { buildBvhs, isWorthThreads, lackingBvh } from "./bvh/build.js";
import { Canvas } from "./canvas.js";
import { checkedOptions } from "./check-options.js";
import type { Drawing, DrawObserver } from "./drawing.js";
import { outlineReach } from "./effects/outline.js";
import { drawFrame } from "./frame.js";
import { kernelMs, mayUseGpu, programFor } from "./gpu/choice.js";
import type { Gpu, GpuFrame } from "./gpu/gpu.js";
import { Heap } from "./heap.js";
import { Lens, type Slice } from "./lens.js";
import { MAX_SIDE, MAX_THREADS, type RenderOptions } from "./options.js";
import { environmentOf } from "./physical/lighting.js";
import { Surroundings } from "./physical/surroundings.js";
import { type Picked, pickFrom } from "./pick.js";
import { type FramePlan, planFrame } from "./plan.js";
import { gatherPoints } from "./points/draw.js";
import type { CloudFilm } from "./points/film.js";
import { pickPoint } from "./points/pick.js";
import { WorkerPool } from "./pool.js";
import { ResidentScene } from "./resident/scene.js";
import { pickSplat } from "./splats/pick.js";
import { finishSteps, type Steps } from "./steps.js";
import { type Style, styleOf } from "./style.js";
import { Waiter } from "./waiter.js";
import { Workload } from "./workload.js";

/** A larger picture is drawn in slices, so that its buffers take no more memory than this many samples do. */
const SLICE_SAMPLES = 2 ** 23;

interface Engine {
  readonly heap: Heap;
  readonly kernel: Kernel;
  readonly pool: WorkerPool;
  readonly surroundings: Surroundings;
  readonly scenes: Map<Scene, ResidentScene>;
  canvas?: Canvas;
  gpu?: Gpu;
}

/** A scene whose records are in step with a view of it, and the plan for drawing that view. */
type Ready = Pick<Drawing, "scene" | "resident" | "options" | "plan">;

/** Draws scenes into framebuffers. One serves any number of scenes, cameras and sizes. */
export class Renderer {
  #running: Engine | undefined;
  readonly #workload = new Workload();
  #lastDevice = "cpu";

  /** What drew the last frame: `cpu`, or the name of the GPU's adapter. */
  get lastDevice(): string {
    return this.#lastDevice;
  }

  /** The bytes that scenes and buffers take in the kernel's memory. */
  get memoryInUse(): number {
    return this.#running?.heap.bytesInUse ?? 0;
  }

  /**
   * Does the slow part of a frame ahead of it, in steps: uploading the scene, and whatever else these options need, such
   * as a BVH for rays. Optional.
   */
  async prepare(scene: Scene, observer?: DrawObserver, options: RenderOptions = {}): Promise<void> {
    await this.#whenReady(scene, options, observer, () => {});
  }

  /** Whether `render` could start on the frame at once. */
  isPrepared(scene: Scene, options: RenderOptions = {}): boolean {
    return Boolean(this.#ready(scene, options).next().done);
  }

  /** Builds the levels that `detail: "auto"` uses now, where they would else arrive over a huge scene's first frames. */
  async prepareDetail(scene: Scene): Promise<void> {
    const { resident } = finishSteps(this.#ready(scene, {}));
    resident.meshes.detail.order(resident.instances);
    await resident.meshes.detail.finish();
  }

  /** What a frame with these options involves. It is quick once the scene has been prepared. */
  plan(scene: Scene, given: RenderOptions = {}): FramePlan {
    const options = checkedOptions(given);
    const style = styleOf(scene, options);
    const resident = this.#resident(scene);
    finishSteps(resident.upload(options, style));
    resident.update(options, style);
    return planFrame(this.#engine.heap, resident, style, options);
  }

  render(scene: Scene, camera: Camera, target: Framebuffer, options: RenderOptions = {}): void {
    this.#drawSlices(finishSteps(this.#ready(scene, options)), camera, target);
  }

  /** As `render`, but it may use the GPU, and slow preparation is done in steps, between which `observer` may let events through. */
  async draw(
    scene: Scene,
    camera: Camera,
    target: Framebuffer,
    options: RenderOptions = {},
    observer?: DrawObserver,
  ): Promise<void> {
    const onKernel = (ready: Ready): void => this.#drawSlices(ready, camera, target);
    await this.#whenReady(scene, options, observer, async (ready) => {
      if (!mayUseGpu(ready, target)) return onKernel(ready);
      if (!(await this.#drawOnGpu(ready, camera, target, observer)))
        await this.#whenReady(scene, options, observer, onKernel);
    });
  }

  /** As `draw`, but returns false instead of drawing on the CPU: for a caller that would divide such a frame into steps. */
  async drawOnGpu(
    scene: Scene,
    camera: Camera,
    target: Framebuffer,
    options: RenderOptions = {},
    observer?: DrawObserver,
  ): Promise<boolean> {
    const attempt = (ready: Ready) => mayUseGpu(ready, target) && this.#drawOnGpu(ready, camera, target, observer);
    return (await this.#whenReady(scene, options, observer, attempt)) ?? true;
  }

  /** Starts the GPU that `device: "gpu"` would, and returns its name; or fails with a line that says what to install. */
  async openGpu(): Promise<string> {
    return (await (await this.#gpu()).open()).name;
  }

  /** Waits for any GPU that `device: "auto"` has begun to start. */
  async settleDevice(): Promise<void> {
    await this.#running?.gpu?.starting;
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
    const { cull, section, printCheck, time, animation, parts, pixelAspect = size.pixelAspect } = options;
    const seen = { cull, section, printCheck, time, animation, parts, pixelAspect };
    const bare: RenderOptions = { ...seen, mode: "hidden-line", aa: 1, threads: 1 };
    const reach = Math.ceil(snapPixels);
    const [first, end] = [
      Math.max(0, Math.floor(position[1]) - reach),
      Math.min(size.height, Math.floor(position[1]) + reach + 1),
    ];
    if (first >= end) return undefined;
    const { blendsSplats } = styleOf(scene, options);
    const ready = finishSteps(this.#ready(scene, bare, { strokes: Strokes.none, blendsSplats }));
    const cloudsThinned: Ready = { ...ready, plan: { ...ready.plan, thinsClouds: true } };
    const drawing = this.#drawSlice(cloudsThinned, camera, size, [first, end]);
    return (
      pickSplat(drawing, camera, position) ??
      pickFrom(drawing, camera, position, snapPixels) ??
      pickPoint(drawing, position, snapPixels)
    );
  }

  /** Adds some more of a view's clouds to a film, so that a frame with all of a huge cloud can be drawn in short steps. */
  gatherPoints(scene: Scene, camera: Camera, size: Viewport, film: CloudFilm, options: RenderOptions = {}): void {
    const ready = finishSteps(this.#ready(scene, options));
    gatherPoints(this.#drawingOf(ready, camera, size, options.rows ?? [0, size.height]), film);
  }

  /** The objects that the last frame of a scene did not cull, each with the mesh that was drawn for it. */
  lastDrawn(scene: Scene): { object: SceneObject; mesh: Mesh }[] {
    const visible = this.#running?.scenes.get(scene)?.lists.items("visible") ?? [];
    return visible.map(({ object, mesh }) => ({ object, mesh: mesh.mesh }));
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
    this.#running?.gpu?.close();
    this.#running = undefined;
  }

  get #engine(): Engine {
    if (this.#running) return this.#running;
    const heap = new Heap();
    const kernel = startKernel(kernelModule(), heap.memory, heap.allocate(SCRATCH_BYTES));
    this.#running = {
      heap,
      kernel,
      pool: new WorkerPool(heap, kernel),
      surroundings: new Surroundings(heap),
      scenes: new Map(),
    };
    return this.#running;
  }

  #resident(scene: Scene): ResidentScene {
    const { heap, scenes } = this.#engine;
    const resident = scenes.get(scene) ?? new ResidentScene(heap, scene);
    scenes.set(scene, resident);
    return resident;
  }

  /** Other views may use the scene between steps, so it is ready only when one pass finds nothing left to do. */
  *#ready(scene: Scene, given: RenderOptions, changes?: Partial<Style>, waiter?: Waiter): Steps<Ready> {
    const options = checkedOptions(given);
    const style = { ...styleOf(scene, options), ...changes };
    const { heap, kernel, pool } = this.#engine;
    const resident = this.#resident(scene);
    for (;;) {
      const uploads = this.#uploads(scene, options, style, waiter);
      if (!uploads.next().done) {
        yield 0;
        yield* uploads;
        continue;
      }
      resident.update(options, style);
      const plan = planFrame(heap, resident, style, options);
      const unbuilt = plan.castsRays
        ? lackingBvh(options.detail === "auto" ? resident.withLevels() : resident.instances)
        : [];
      // Another view could replace a section's caps between two steps, so they are built at once.
      const isBrief = unbuilt.every((mesh) =>
        resident.instances.some((one) => one.object instanceof Cap && one.mesh === mesh),
      );
      if (isBrief) {
        finishSteps(buildBvhs({ heap, kernel, pool, threads: 1 }, unbuilt));
        return { scene, resident, options, plan };
      }
      yield 0;
      const threads = this.#chooseThreads(options.threads, () => isWorthThreads(unbuilt));
      yield* buildBvhs({ heap, kernel, pool, threads }, unbuilt);
    }
  }

  *#uploads(scene: Scene, options: RenderOptions, style: Style, waiter?: Waiter): Steps<void> {
    yield* this.#resident(scene).upload(options, style, waiter);
    if (style.model === "physical") yield* this.#engine.surroundings.upload(environmentOf(scene, options));
  }

  /** `use` runs straight after the last step, before any other view can. It does not run if the scene is forgotten first. */
  async #whenReady<Result>(
    scene: Scene,
    options: RenderOptions,
    observer: DrawObserver | undefined,
    use: (ready: Ready) => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    const resident = this.#resident(scene);
    const waiter = new Waiter();
    const steps = this.#ready(scene, options, {}, waiter);
    for (let done = 0; this.#running?.scenes.get(scene) === resident; ) {
      const step = steps.next();
      if (step.done) return use(step.value);
      done = Math.max(done, step.value);
      if (waiter.awaited) await waiter.pause();
      await observer?.progress(done);
    }
  }

  async #gpu(): Promise<Gpu> {
    const engine = this.#engine;
    const { Gpu } = await import("./gpu/gpu.js");
    engine.gpu ??= new Gpu(engine.heap);
    return engine.gpu;
  }

  /** It counts as drawn if the scene is forgotten meanwhile. */
  async #drawOnGpu(ready: Ready, camera: Camera, target: Framebuffer, observer?: DrawObserver): Promise<boolean> {
    const { scene, resident, options } = ready;
    const [program, slices] = [programFor(ready), slicesOf(ready, target)];
    const isForgotten = (): boolean => this.#running?.scenes.get(scene) !== resident;
    const withSlice: GpuFrame["withSlice"] = async (rows, use) =>
      isForgotten()
        ? undefined
        : this.#whenReady(scene, options, observer, (again) => use(this.#onCanvas(again, camera, target, rows)));
    const pixels = slices.reduce((sum, [first, end]) => sum + (end - first) * target.width, 0);
    const gpu = await this.#gpu();
    if (isForgotten()) return true;
    if (options.device === "gpu") await gpu.open();
    const isTaken =
      program && (options.device === "gpu" || (await gpu.isWorthwhile(program, kernelMs(ready, pixels), observer)));
    if (!isTaken || !(await gpu.draw({ program, target, slices, observer, withSlice }))) return isForgotten();
    this.#finishPicture(ready, target, gpu.adapter?.name);
    return true;
  }

  #drawSlices(ready: Ready, camera: Camera, target: Framebuffer): void {
    for (const rows of slicesOf(ready, target)) {
      const { canvas, slice } = this.#drawSlice(ready, camera, target, rows);
      canvas.copyTo(target, slice.top, ...rows);
    }
    this.#finishPicture(ready, target);
  }

  #finishPicture({ options: { rows, film } }: Ready, target: Framebuffer, device = "cpu"): void {
    this.#lastDevice = device;
    if ((rows?.[1] ?? Infinity) >= target.height) film?.judge(target);
  }

  #drawSlice(ready: Ready, camera: Camera, size: Viewport, rows: Vec2): Drawing {
    const drawing = this.#onCanvas(ready, camera, size, rows);
    drawFrame(drawing);
    return drawing;
  }

  #onCanvas(ready: Ready, camera: Camera, size: Viewport, rows: Vec2): Drawing {
    const planned = this.#drawingOf(ready, camera, size, rows);
    return { ...planned, canvas: this.#canvasFor(planned.slice) };
  }

  #drawingOf(ready: Ready, camera: Camera, { width, height }: Viewport, [first, end]: Vec2): Omit<Drawing, "canvas"> {
    const { heap, kernel, pool, surroundings } = this.#engine;
    const { scene, resident, options, plan } = ready;
    // Strokes and outlines look at the pixels next to their own, so a slice takes in more rows on each side.
    const margin = plan.hasOutline ? outlineReach({ width, height }) : 1;
    const top = Math.max(0, first - margin);
    const rows = Math.min(height, end + margin) - top;
    const slice: Slice = { width, height, pixelAspect: options.pixelAspect, top, rows, aa: plan.aa };
    const lens = new Lens(camera, resident, slice);
    if (options.detail === "auto" && plan.strokes === Strokes.none)
      resident.reduceDetail(lens, plan.aa, plan.castsRays);
    const threads = this.#chooseThreads(options.threads, () => this.#workload.isWorthThreads(plan, slice));
    return {
      heap,
      kernel,
      pool,
      threads,
      scene,
      camera,
      resident,
      options,
      plan,
      surroundings,
      slice,
      rows: [first, end] as const,
      lens,
    };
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

/** The first and the end row of each part of a picture that is drawn in one go. */
function slicesOf({ options: { rows, film }, plan }: Ready, { width, height }: Viewport): Vec2[] {
  if (Math.max(width, height) > MAX_SIDE) throw new RangeError(`a picture can be at most ${MAX_SIDE} pixels a side`);
  if (film && (film.width !== width || film.height !== height))
    throw new RangeError("film must have the picture's size");
  const [first, end] = [Math.max(0, rows?.[0] ?? 0), Math.min(height, rows?.[1] ?? height)];
  const rowsAtOnce = Math.floor(SLICE_SAMPLES / (width * plan.aa ** 2));
  const slices: Vec2[] = [];
  for (let from = first; from < end && width > 0; from += rowsAtOnce)
    slices.push([from, Math.min(end, from + rowsAtOnce)]);
  return slices;
}
