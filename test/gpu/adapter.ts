import { existsSync } from "node:fs";
import { afterAll, expect, it } from "vitest";
import { Framebuffer, Renderer } from "../../src/index.js";

const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";

// Set VK_DRIVER_FILES to test another driver.
if (existsSync(SWIFTSHADER)) process.env.VK_DRIVER_FILES ??= SWIFTSHADER;

/** One for a whole file of tests, since a software adapter takes seconds to compile a shader. */
export const renderer = new Renderer();
afterAll(() => renderer.dispose());

const opened = await renderer.openGpu().catch((error) => error);
export const adapterName = opened instanceof Error ? undefined : opened;

/** An `it` that skips, with the reason, where there is no adapter. When CI is set it fails instead. */
export const itWithGpu = it.extend({
  adapter: [
    async ({ skip }, use) => {
      if (!adapterName && process.env.CI) throw new Error(`${opened.message}; .ci/run must install SwiftShader`);
      if (!adapterName) skip(opened.message);
      await use(undefined);
    },
    { auto: true },
  ],
});

const STRICT = { progress() {}, warn: (message) => expect.unreachable(message) };

/** Fails unless the frame is drawn by that device. */
export async function drawOn(device, scene, camera, [width, height], options = {}) {
  const picture = new Framebuffer(width, height);
  await renderer.draw(scene, camera, picture, { threads: 1, ...options, device }, STRICT);
  expect(renderer.lastDevice).toBe(device === "cpu" ? "cpu" : adapterName);
  return picture;
}

/** Of 255, over the pixels that are not the same as the first in both, so that a wide background does not thin it out. */
export function meanDifference(a, b) {
  let [sum, count] = [0, 0];
  a.pixels.forEach((pixel, at) => {
    if (pixel === a.pixels[0] && b.pixels[at] === a.pixels[0]) return;
    const [one, other] = [a, b].map(({ data }) => data.subarray(4 * at, 4 * at + 4));
    const apart = (channel) => Math.abs(one[channel] * one[3] - other[channel] * other[3]) / 255;
    sum += (apart(0) + apart(1) + apart(2)) / 3 + Math.abs(one[3] - other[3]);
    count++;
  });
  expect(count, "pixels that show anything").toBeGreaterThan(a.pixels.length / 40);
  return sum / count;
}

export const SMALL = [48, 32];

export async function expectAgreement(scene, camera, options, { size = SMALL, within = 1 } = {}) {
  const pictures = [
    await drawOn("gpu", scene, camera, size, options),
    await drawOn("cpu", scene, camera, size, options),
  ];
  expect(meanDifference(...pictures)).toBeLessThan(within);
  return pictures[0];
}

/** The environment for a GPU called "test-card" that has these faults, and whose shaders draw nothing. */
export const withFaults = (faults) => ({
  NODE_OPTIONS: `--import ${new URL("faulty-driver.js", import.meta.url)}`,
  GPU_FAULTS: faults,
});
