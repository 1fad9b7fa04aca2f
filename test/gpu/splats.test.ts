import { expect } from "vitest";
import { Camera, Framebuffer, loadScene, openingOrbit, orbitCamera } from "../../src/index.js";
import { card, differing, glowing, pixelCamera, sceneOf } from "../render/stage.js";
import { hasShared, sharedPath } from "../support/paths.js";
import { randomSplats, splat, splatObject } from "../support/splats.js";
import { drawOn, expectAgreement, itWithGpu, renderer, SMALL } from "./adapter.js";

const angled = (more) => new Camera({ position: [2.4, 1.9, 3.8], target: [0, 0, 0], fov: 0.7, ...more });

itWithGpu("blends from front to back, whatever order the splats are stored in", async () => {
  const sheet = (z, color) => splat({ center: [2, -2, z], scale: [500, 500, 0.01], color, opacity: 0.5 });
  const sheets = [sheet(-2, [0, 1, 0]), sheet(-1, [1, 0, 0]), sheet(-3, [0, 0, 1])];
  for (const device of ["cpu", "gpu"]) {
    const picture = await drawOn(device, sceneOf(splatObject(sheets)), pixelCamera(4, 4), [4, 4], {
      background: [0, 0, 0],
    });
    expect(picture.pixelAt(2, 2)).toEqual([127.5, 63.75, 31.875, 255].map((level) => expect.closeTo(level, -0.3)));
  }
});

itWithGpu.for([
  { name: "harmonics of degree 1", degree: 1 },
  { name: "harmonics of degree 2, over a background", degree: 2, options: { background: [0.1, 0.2, 0.6] } },
  { name: "harmonics of degree 3, in an orthographic view", degree: 3, camera: angled({ orthographic: true }) },
  { name: "a section, and tall pixels", options: { section: [1, 0, 0, 0], pixelAspect: 0.5, aa: 1 } },
  {
    name: "two clip planes",
    options: {
      clipPlanes: [
        [1, 0, 0, 0.3],
        [0, -1, 0, 0.2],
      ],
    },
  },
  { name: "a tint", degree: 1, options: { parts: new Map([[0, { tint: [1, 0.4, 0] }]]) } },
  { name: "a camera among them", camera: angled({ position: [0.3, 0.2, 0.5] }) },
  { name: "a list of several blocks", count: 3000 },
  {
    name: "splats so small that they are supersampled",
    count: 2000,
    sizes: [0.01, 0.02],
    options: { aa: 3, rows: [3, 32] },
  },
  { name: "more tiles than one digit can number", count: 60, size: [4200, 4], options: { pixelAspect: 0.001, aa: 1 } },
])("agrees with the kernel on $name", ({ count = 300, degree = 0, sizes, camera = angled(), options, size }) =>
  expectAgreement(sceneOf(splatObject(randomSplats(count, { degree, sizes }))), camera, options, { size }),
);

itWithGpu("agrees on models that are turned, mirrored and run through each other", () => {
  const turned = splatObject(randomSplats(140, { degree: 3 }), { rotation: [1, 2, 0], scale: [-1, 0.5, 1] });
  return expectAgreement(sceneOf(turned, splatObject(randomSplats(60, { degree: 1, seed: 2 }))), angled(), {});
});

itWithGpu("agrees on thin splats that were trained without anti-aliasing", () => {
  const needles = randomSplats(300).map((one) => ({ ...one, scale: [0.3, 0.0005, 0.0005] }));
  return expectAgreement(sceneOf(splatObject(needles, { isAntialiased: false })), angled(), { aa: 3 });
});

itWithGpu.skipIf(!hasShared)("agrees on the angel", async () => {
  const scene = await loadScene(sharedPath("samples/splats/angel.sog"));
  await expectAgreement(scene, orbitCamera(openingOrbit(scene)), {}, { within: 3 });
});

itWithGpu("draws some rows as they are in the whole, and nothing when it looks away", async () => {
  const scene = sceneOf(splatObject(randomSplats(200)));
  const whole = await drawOn("gpu", scene, angled(), SMALL);
  whole.pixels.fill(0, 0, 11 * whole.width);
  expect(differing(await drawOn("gpu", scene, angled(), SMALL, { rows: [11, 32] }), whole, 1)).toBe(0);
  expect((await drawOn("gpu", scene, angled({ target: [9, 9, 9] }), SMALL)).pixels.some(Boolean)).toBe(false);
});

itWithGpu("leaves splats among surfaces to the kernel", async () => {
  const scene = sceneOf(splatObject(randomSplats(50)), card([-1, -1, 1, 1], 0, glowing()));
  await renderer.draw(scene, angled(), new Framebuffer(...SMALL), { device: "gpu" });
  expect(renderer.lastDevice).toBe("cpu");
});
