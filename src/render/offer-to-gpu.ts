import type { Framebuffer } from "../image/framebuffer.js";
import type { Camera } from "../scene/camera.js";
import type { DrawObserver } from "./drawing.js";
import type { Engine } from "./engine.js";
import { kernelMs, programFor } from "./gpu/choice.js";
import type { GpuFrame } from "./gpu/gpu.js";
import { type Ready, whenReady } from "./ready.js";
import { onCanvas, slicesOf } from "./slices.js";

/** Offers a frame to the GPU. One that it declines is the kernel's, unless it is no longer wanted. */
export async function offerToGpu(
  engine: Engine,
  ready: Ready,
  camera: Camera,
  target: Framebuffer,
  observer?: DrawObserver,
): Promise<"drawn" | "declined" | "forgotten"> {
  const { scene, resident, options } = ready;
  const [program, slices] = [programFor(ready), slicesOf(ready, target)];
  const isForgotten = (): boolean => engine.scenes.get(scene) !== resident || observer?.signal?.aborted === true;
  const withSlice: GpuFrame["withSlice"] = async (rows, use) =>
    isForgotten()
      ? undefined
      : whenReady(engine, scene, options, observer, (again) => use(onCanvas(engine, again, camera, target, rows)));
  const pixels = slices.reduce((sum, [first, end]) => sum + (end - first) * target.width, 0);
  const gpu = await engine.loadGpu();
  if (isForgotten()) return "forgotten";
  if (options.device === "gpu") await gpu.open();
  const isTaken =
    program && (options.device === "gpu" || (await gpu.isWorthwhile(program, kernelMs(ready, pixels), observer)));
  if (isTaken && (await gpu.draw({ program, target, slices, observer, withSlice }))) return "drawn";
  return isForgotten() ? "forgotten" : "declined";
}
