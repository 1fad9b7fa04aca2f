import fc from "fast-check";
import { expect, it } from "vitest";
import { Camera, cube, Framebuffer, Renderer, SceneObject } from "../../src/index.js";
import { differing, matte, sceneOf } from "./stage.js";

const CAMERA = new Camera({ position: [0, 0, 22] });
const [SMALL, LARGE] = [cube(), cube().deformed(cube().positions.map((value) => 1.3 * value))];
const cubeAt = (at) =>
  new SceneObject(SMALL, matte(), { position: [3 * (at % 6) - 7.5, 3 * Math.floor(at / 6) - 7.5, 3 * (at % 7) - 9] });

/** Each changes the scene or the options, by a small number. */
const CHANGES = {
  move: (scene, _, at) => scene.objects[at].transform.set({ rotation: [at, 1, 0] }),
  repaint: (scene, _, at) => Object.assign(scene.objects[at], { materials: matte([1, at / 8, 0]) }),
  reshape: (scene, _, at) => Object.assign(scene.objects[at], { mesh: LARGE }),
  add: (scene, _, at) => scene.add(cubeAt(36 + at)),
  remove: (scene, _, at) => scene.objects.at(-1 - at).detach(),
  cut: (_, options, at) => Object.assign(options, { section: at > 0 ? [0, 0, -1, 3 * at - 11.5] : undefined }),
  hide: (_, { parts }, at) => parts.delete(at) || parts.set(at, { hidden: true }),
  tint: (_, { parts }, at) => parts.set(1, { tint: [0, 1, at / 8], offset: [at / 8, 0, 0] }),
  shadows: (_, options) => Object.assign(options, { shadows: !options.shadows }),
  colour: (_, options) => Object.assign(options, { colorBy: options.colorBy ? undefined : "height" }),
  mode: (_, options, at) => Object.assign(options, { mode: ["phong", "pbr", "hidden-line"][at % 3] }),
};

it("draws a scene that has been changed as it draws one that it has never seen", () => {
  const [used, fresh] = [new Renderer(), new Renderer()];
  const change = fc.tuple(fc.constantFrom(...Object.keys(CHANGES), "cut"), fc.nat(7));
  const drawsAlike = (changes) => {
    const scene = sceneOf(...Array.from({ length: 36 }, (_, at) => cubeAt(at)));
    const options = { parts: new Map(), threads: 1 };
    for (const [name, at] of changes) {
      CHANGES[name](scene, options, at);
      const [kept, anew] = [used, fresh].map((renderer) => {
        const picture = new Framebuffer(48, 48);
        renderer.render(scene, CAMERA, picture, options);
        return picture;
      });
      fresh.forget(scene);
      expect(differing(kept, anew)).toBe(0);
    }
    used.forget(scene);
  };
  fc.assert(fc.property(fc.array(change, { minLength: 14, maxLength: 14 }), drawsAlike), { seed: 1, numRuns: 15 });
  for (const renderer of [used, fresh]) renderer.dispose();
});
