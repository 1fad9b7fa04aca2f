import { afterEach, describe, expect, onTestFinished, vi } from "vitest";
import { GpuDriver } from "../../src/gpu/driver.js";
import { Film, Framebuffer, Renderer, SceneObject, sphere } from "../../src/index.js";
import { matte } from "../render/stage.js";
import { itWithGpu, withFaults } from "./adapter.js";
import { front, ringOf } from "./scenes.js";

afterEach(() => vi.unstubAllEnvs());

function rendererWith(faults) {
  for (const [name, value] of Object.entries(withFaults(faults))) vi.stubEnv(name, value);
  const [renderer, warnings] = [new Renderer(), []];
  onTestFinished(() => renderer.dispose());
  /** Returns the device. A frame that the kernel draws must be exactly the kernel's own. */
  async function draw(scene, options, side = 16) {
    const [picture, expected] = [0, 1].map(() => new Framebuffer(side, side));
    const all = { mode: "raytrace", threads: 1, ...options };
    await renderer.draw(scene, front, picture, all, { progress() {}, warn: (message) => warnings.push(message) });
    const device = renderer.lastDevice;
    if (device !== "cpu" || options.film) return device;
    renderer.render(scene, front, expected, all);
    expect(Buffer.compare(picture.data, expected.data)).toBe(0);
    return device;
  }
  return { renderer, warnings, draw };
}

itWithGpu.for([
  ["abort", /^the GPU's driver crashed \(SIGSEGV\); drawing on the CPU$/],
  ["loss", /^the GPU was lost .*; drawing on the CPU$/],
  ["shader", /^a shader failed: tracing.wgsl:\d+: .*missing.*; drawing on the CPU$/],
  ["invalid", /^the GPU failed: .*; drawing on the CPU$/],
])("hands frames back with one warning after this fault: %s", async ([fault, message]) => {
  const [{ draw, warnings }, scene, film] = [rendererWith(fault), ringOf(matte()), new Film(16, 16)];
  const options = [{ mode: "pathtrace", samples: 4, film }, {}].map((more) => ({ device: "gpu", ...more }));
  expect(await Promise.all(options.map((one) => draw(scene, one)))).toEqual(["cpu", "cpu"]);
  expect(await draw(scene, { device: "gpu" })).toBe("cpu");
  expect(film.leastSamples).toBe(4);
  expect(warnings).toEqual([expect.stringMatching(message)]);
});

itWithGpu("hands back a scene that is past the adapter's limits, but not a smaller one", async () => {
  const { draw, warnings } = rendererWith("small");
  const [small, large] = [ringOf(matte()), ringOf(matte(), new SceneObject(sphere(400)))];
  const devices = [];
  for (const scene of [small, large, large, small]) devices.push(await draw(scene, { device: "gpu" }));
  expect(devices).toEqual(["test-card", "cpu", "cpu", "test-card"]);
  expect(warnings).toEqual([expect.stringContaining("more than the 8 MB that the GPU can address")]);
});

describe("auto", () => {
  /** The plan goes by the picture's size, so a frame can be heavy on paper and still quick. */
  const lookingAway = () => {
    const scene = ringOf(matte());
    for (const object of scene.objects) object.transform.set({ position: [0, 0, 50] });
    return scene;
  };

  itWithGpu("starts nothing for light frames, for a few heavy ones, or for modes that the GPU lacks", async () => {
    const calls = vi.spyOn(GpuDriver.prototype, "call");
    onTestFinished(() => calls.mockRestore());
    const [{ draw }, scene] = [rendererWith("hardware"), lookingAway()];
    for (let frame = 0; frame < 20; frame++) await draw(scene, {}, 8);
    await draw(scene, {}, 300);
    await draw(scene, { mode: "phong", shadows: true, aa: 4 }, 500);
    await draw(scene, { mode: "pathtrace", samples: 64, device: "cpu" }, 300);
    expect(calls).not.toHaveBeenCalled();
  });

  itWithGpu.for([
    ["hardware", "test-card"],
    ["software", "cpu"],
  ])("with %s, draws a very heavy frame on: %s", async ([kind, device]) => {
    const { draw, warnings } = rendererWith(kind);
    expect(await draw(lookingAway(), { mode: "pathtrace", samples: 64 }, 300)).toBe(device);
    expect(await draw(ringOf(matte()), { device: "gpu" })).toBe("test-card");
    expect(warnings).toEqual([]);
  });

  itWithGpu("leaves frames to the kernel while the GPU starts, and light ones after that", async () => {
    const [{ draw, renderer }, scene] = [rendererWith("hardware"), lookingAway()];
    expect(await draw(scene, { aa: 4 }, 500)).toBe("cpu");
    await renderer.settleDevice();
    expect([await draw(scene, {}, 300), await draw(scene, {}, 8)]).toEqual(["test-card", "cpu"]);
  });
});
