import { expect, it } from "vitest";
import { demoScenes } from "../../../src/formats/demos/index.js";
import { Renderer } from "../../../src/render/renderer.js";
import { colorOfPixel, lumaOf } from "../../../src/terminal/rgb.js";
import { drawThumbnail } from "../../../src/viewer/features/gallery/thumbnail.js";
import { FEATURES } from "../../../src/viewer/features.js";

it("shows a scene that only its own surfaces light", async () => {
  const observer = { warn() {}, progress() {} };
  const scene = await demoScenes.find(({ name }) => name === "showroom").open(observer);
  const style = { viewport: { width: 18, height: 10 }, backdrop: undefined, settings: { threads: 1 } };
  const pixels = await drawThumbnail({ renderer: new Renderer(), features: FEATURES }, scene, style, observer);
  const median = Array.from(pixels, (pixel) => lumaOf(colorOfPixel(pixel))).sort((a, b) => a - b)[90];
  expect(median).toBeGreaterThan(80);
});
