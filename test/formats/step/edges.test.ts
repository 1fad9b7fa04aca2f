import { expect, it } from "vitest";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { Renderer } from "../../../src/render/renderer.js";
import { openingOrbit, orbitCamera } from "../../../src/scene/orbit.js";
import { read } from "../reading.js";
import { washerStep } from "./samples.js";

it("draws a round face's boundaries and silhouette, and its facets only in a wireframe", async () => {
  const { scene } = await read({ "a.step": washerStep({}) });
  const renderer = new Renderer();
  /** How many lines cross the middle row, seen from the side. */
  const crossings = (mode, yaw) => {
    const picture = new Framebuffer(300, 300);
    renderer.render(scene, orbitCamera(openingOrbit(scene, { up: "z", yaw, pitch: 0, orthographic: true })), picture, {
      mode,
    });
    return picture.pixels.subarray(150 * 300, 151 * 300).filter((pixel, at, row) => pixel && !row[at - 1]).length;
  };
  expect([0.3, 1.9, 3.5, 5].map((yaw) => crossings("hidden-line", yaw))).toEqual([2, 2, 2, 2]);
  expect(crossings("wireframe", 0.3)).toBeGreaterThan(20);
});
