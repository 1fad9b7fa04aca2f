import { expect, it } from "vitest";
import { Camera, cube, Framebuffer, Renderer, Scene, SceneObject } from "../../src/index.js";

const SIDE = 65;

function draw(renderer, scene, options) {
  const picture = new Framebuffer(96, 96);
  renderer.render(scene, new Camera({ position: [0, 0, 110] }), picture, { threads: 1, ...options });
  return picture.data.join();
}

it("writes a crowded scene's records in steps, whatever another view draws in between", async () => {
  const [scene, mesh] = [new Scene(), cube()];
  for (let at = 0; at < SIDE ** 2; at++) {
    scene.add(
      new SceneObject(mesh, undefined, { position: [(at % SIDE) - 32, Math.floor(at / SIDE) - 32, 0], scale: 0.4 }),
    );
  }
  const tinted = { parts: new Map(scene.objects.map((_, index) => [index, { tint: [1, 0, 0] }])) };
  const [renderer, other] = [new Renderer(), new Renderer()];
  const expected = [draw(other, scene), draw(other, scene, tinted)];
  expect(expected[0]).not.toBe(expected[1]);

  let lastSteps = 0;
  const progress = (fraction) => {
    if (fraction === 1 && ++lastSteps === 3) expect(draw(renderer, scene)).toBe(expected[0]);
  };
  await renderer.prepare(scene, { progress, warn() {} }, tinted);
  expect(lastSteps).toBeGreaterThanOrEqual(3);
  expect([draw(renderer, scene), draw(renderer, scene, tinted)]).toEqual(expected);
});
