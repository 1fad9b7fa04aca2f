import { expect, it } from "vitest";
import { Camera, Mesh, SceneObject } from "../../src/index.js";
import { differing, draw, matte, renderer, sceneOf } from "./stage.js";

it("draws fewer of half a million lines from afar, with the same picture, and all of them from close by", async () => {
  const count = 500_000;
  const positions = new Float32Array(3 * (count + 1));
  for (let at = 0; at <= count; at++)
    positions.set([Math.cos(at / 150), (2 * at) / count - 1, Math.sin(at / 150)], 3 * at);
  const indices = new Uint32Array(2 * count).map((_, corner) => (corner + 1) >> 1);
  const materialIndices = new Uint32Array(count).fill(1, count / 2);
  const mesh = new Mesh({ primitive: "lines", positions, indices, materialIndices });
  const scene = sceneOf(new SceneObject(mesh, [matte([1, 0, 0]), matte([0, 0, 1])]));
  await renderer.prepareDetail(scene);

  const afar = new Camera({ position: [0, 2, 7] });
  const whole = draw(scene, afar, [100, 100]);
  const simpler = draw(scene, afar, [100, 100], { detail: "auto" });
  expect(renderer.lastDrawn(scene)[0].mesh.count).toBeLessThan(count / 4);
  expect(differing(whole, simpler, 24)).toBeLessThan(0.015 * 100 * 100);

  draw(scene, new Camera({ position: [0, 0, 1.3] }), [100, 100], { detail: "auto" });
  expect(renderer.lastDrawn(scene)[0].mesh).toBe(mesh);
});
