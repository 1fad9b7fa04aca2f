// The GPU's rows of `npm run bench`. A software adapter gets no figures, since they would say nothing about a GPU.
import { basename } from "node:path";
import { Camera, Framebuffer, loadScene, openingOrbit, orbitCamera, Renderer } from "../../dist/index.js";
import { GpuDriver } from "../../src/gpu/driver.js";
import { sceneOf } from "../support/scene.js";
import { randomSplats, splatObject } from "../support/splats.js";

const [WIDTH, HEIGHT] = [1920, 1080];
const PATHS = 64;
/** One core is timed over fewer paths, and its time is scaled up. */
const CORE_PATHS = 4;
const SPLATS = 5_000_000;
const SPLATS_A_MODEL = 250_000;
const FRAMES = 5;

async function findAdapter() {
  let gpu: GpuDriver | undefined;
  try {
    gpu = new GpuDriver();
    return await gpu.call("open");
  } catch (error) {
    return { name: `none: ${error.message}`, isSoftware: true };
  } finally {
    gpu?.end("done");
  }
}

/** The quickest of some frames, after one that uploads the scene and compiles the shaders. */
async function time(renderer, scene, camera, options, frames) {
  const picture = new Framebuffer(WIDTH, HEIGHT);
  const times = [];
  for (let frame = 0; frame <= frames; frame++) {
    const start = performance.now();
    await renderer.draw(scene, camera, picture, { ...options, threads: 1 });
    times.push(performance.now() - start);
  }
  if (options.device === "gpu" && renderer.lastDevice === "cpu") throw new Error("the GPU handed a frame back");
  return Math.min(...times.slice(1));
}

/** Models side by side in a grid, each a cube full of splats with all harmonics. */
function splatField() {
  const splats = randomSplats(SPLATS_A_MODEL, { degree: 3, sizes: [0.002, 0.012] });
  const placed = (_, index) =>
    splatObject(splats, { position: [2 * (index % 5) - 4, 2 * Math.floor(index / 5) - 3, 0] });
  return sceneOf(...Array.from({ length: SPLATS / SPLATS_A_MODEL }, placed));
}

/** Each row has a frame's name, its times on one core and on the GPU, their ratio, the target and the adapter. */
export async function* gpuRows(models: string[]) {
  const { name, isSoftware } = await findAdapter();
  if (isSoftware) {
    yield ["not timed: needs a real GPU", "", "", "", "", name];
    return;
  }
  const renderer = new Renderer();
  const row = (frame, core, gpu, target) => [
    frame,
    core.toFixed(1),
    gpu.toFixed(1),
    `${(core / gpu).toFixed(1)}x`,
    target,
    name,
  ];
  for (const model of models) {
    const scene = await loadScene(model);
    const camera = orbitCamera(openingOrbit(scene));
    const core = await time(renderer, scene, camera, { mode: "pathtrace", samples: CORE_PATHS, device: "cpu" }, 1);
    const gpu = await time(renderer, scene, camera, { mode: "pathtrace", samples: PATHS, device: "gpu" }, FRAMES);
    yield row(`${basename(model)}, ${PATHS} paths`, (core * PATHS) / CORE_PATHS, gpu, "100x");
    renderer.forget(scene);
  }
  const [field, camera] = [splatField(), new Camera({ position: [0, 0, 12] })];
  const core = await time(renderer, field, camera, { device: "cpu", aa: 1 }, 1);
  yield row("5 million splats", core, await time(renderer, field, camera, { device: "gpu", aa: 1 }, FRAMES), "16.7 ms");
  renderer.dispose();
}
