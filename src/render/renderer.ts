import type { Framebuffer } from "../image/framebuffer.js";
import type { Vec2 } from "../math/vec2.js";
import type { Mesh } from "../mesh/mesh.js";
import type { Camera, Viewport } from "../scene/camera.js";
import type { SceneObject } from "../scene/object.js";
import type { Scene } from "../scene/scene.js";
import { finishSteps } from "../threads/steps.js";
import { checkedOptions } from "./check-options.js";
import { depthsInView } from "./depths.js";
import type { DrawObserver } from "./drawing.js";
import { Engine } from "./engine.js";
import type { CloudFilm } from "./films/cloud-film.js";
import { mayUseGpu } from "./gpu/choice.js";
import { gatherPoints } from "./kinds/points/draw.js";
import { planView, uploadKinds } from "./kinds/table.js";
import { offerToGpu } from "./offer-to-gpu.js";
import type { RenderOptions } from "./options.js";
import { type Picked, pickInView } from "./pick.js";
import type { FramePlan } from "./plan.js";
import { getReady, type Ready, whenReady } from "./ready.js";
import { mainPass } from "./shading/write-style.js";
import { drawingOf, drawSlices } from "./slices.js";
import { stagesOf } from "./stages.js";
import { styleOf } from "./style.js";

/** Draws scenes into framebuffers. One serves any number of scenes, cameras and sizes. */
export class Renderer {
  #running: Engine | undefined;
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
    await whenReady(this.#engine, scene, options, observer, () => {});
  }

  /** Whether `render` could start on the frame at once. */
  isPrepared(scene: Scene, options: RenderOptions = {}): boolean {
    return Boolean(getReady(this.#engine, scene, options).next().done);
  }

  /** Builds the levels that `detail: "auto"` uses now, where they would else arrive over a huge scene's first frames. */
  async prepareDetail(scene: Scene): Promise<void> {
    const { resident } = finishSteps(getReady(this.#engine, scene, {}));
    resident.meshes.detail.order(resident.instances);
    await resident.meshes.detail.finish();
  }

  /** What a frame with these options involves. It is quick once the scene has been prepared. */
  plan(scene: Scene, given: RenderOptions = {}): FramePlan {
    const options = checkedOptions(given);
    const view = { resident: this.#engine.residentOf(scene), options, style: styleOf(scene, options) };
    finishSteps(uploadKinds(view));
    return planView(view);
  }

  render(scene: Scene, camera: Camera, target: Framebuffer, options: RenderOptions = {}): void {
    this.#drawOnKernel(finishSteps(getReady(this.#engine, scene, options)), camera, target);
  }

  /** As `render`, but it may use the GPU, and slow preparation is done in steps, between which `observer` may let events through. */
  async draw(
    scene: Scene,
    camera: Camera,
    target: Framebuffer,
    options: RenderOptions = {},
    observer?: DrawObserver,
  ): Promise<void> {
    const onKernel = (ready: Ready): void => this.#drawOnKernel(ready, camera, target);
    await whenReady(this.#engine, scene, options, observer, async (ready) => {
      if (!mayUseGpu(ready, target)) return onKernel(ready);
      if (!(await this.#drawOnGpu(ready, camera, target, observer)))
        await whenReady(this.#engine, scene, options, observer, onKernel);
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
    return (await whenReady(this.#engine, scene, options, observer, attempt)) ?? true;
  }

  /** Starts the GPU that `device: "gpu"` would, and returns its name; or fails with a line that says what to install. */
  async openGpu(): Promise<string> {
    return (await (await this.#engine.loadGpu()).open()).name;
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
    return pickInView(this.#engine, scene, camera, size, position, options, snapPixels);
  }

  /** For each pixel from the top left, how far in front of the camera the nearest thing is; Infinity where there is none. */
  depths(scene: Scene, camera: Camera, size: Viewport, options: RenderOptions = {}): Float32Array {
    return depthsInView(this.#engine, scene, camera, size, options);
  }

  /** Adds some more of a view's clouds to a film, so that a frame with all of a huge cloud can be drawn in short steps. */
  gatherPoints(scene: Scene, camera: Camera, size: Viewport, film: CloudFilm, options: RenderOptions = {}): void {
    const ready = finishSteps(getReady(this.#engine, scene, options));
    const drawing = drawingOf(this.#engine, ready, camera, size, options.rows ?? [0, size.height]);
    gatherPoints(drawing, mainPass(drawing), film);
  }

  /** The objects that the last frame of a scene did not cull, each with the mesh that was drawn for it. */
  lastDrawn(scene: Scene): { object: SceneObject; mesh: Mesh }[] {
    const visible = this.#running?.scenes.get(scene)?.lists.items("visible") ?? [];
    return visible.map(({ object, mesh }) => ({ object, mesh: mesh.mesh }));
  }

  /** Frees a scene's copy in the kernel's memory. Drawing the scene again makes a new one. */
  forget(scene: Scene): void {
    this.#running?.forget(scene);
  }

  /** Ends the threads and lets go of all memory. */
  dispose(): void {
    this.#running?.dispose();
    this.#running = undefined;
  }

  get #engine(): Engine {
    this.#running ??= new Engine();
    return this.#running;
  }

  #drawOnKernel(ready: Ready, camera: Camera, target: Framebuffer): void {
    const stages = stagesOf(ready, target);
    drawSlices(this.#engine, stages.ready, camera, stages.target);
    if (stages.showing) this.render(ready.scene, camera, target, stages.showing);
    if (!ready.plan.showsFilm) this.#finishPicture(ready, target);
  }

  /** Returns false if the CPU should draw the frame. If the scene is forgotten meanwhile, nothing is left to draw. */
  async #drawOnGpu(ready: Ready, camera: Camera, target: Framebuffer, observer?: DrawObserver): Promise<boolean> {
    const engine = this.#engine;
    const stages = stagesOf(ready, target);
    const outcome = await offerToGpu(engine, stages.ready, camera, stages.target, observer);
    if (outcome === "drawn" && stages.showing) await this.draw(ready.scene, camera, target, stages.showing, observer);
    if (outcome === "drawn") this.#finishPicture(ready, target, engine.gpu?.adapter?.name);
    return outcome !== "declined";
  }

  #finishPicture({ options: { rows, film } }: Ready, target: Framebuffer, device = "cpu"): void {
    this.#lastDevice = device;
    if ((rows?.[1] ?? Infinity) >= target.height) film?.judge(target);
  }
}
