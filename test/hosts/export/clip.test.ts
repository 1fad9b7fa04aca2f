import { expect, it, vi } from "vitest";
import { filmShots, shotsOfScene } from "../../../src/hosts/export/clip.js";
import { Renderer } from "../../../src/render/renderer.js";
import { cubeScene } from "../../viewer/scenes.js";
import { shotOf } from "../../viewer/views.js";

function film(animation?: string) {
  const scene = cubeScene("walk");
  const apply = vi.fn();
  scene.animations.push({ name: "run", duration: 3, apply });
  const plan = { settings: {}, viewport: { width: 4, height: 4 }, fps: 10, frames: undefined };
  const shot = shotOf({ animation }, scene);
  return {
    apply,
    clip: filmShots(new Renderer(), shot, shotsOfScene(shot, plan), plan.viewport, { warn() {}, progress() {} }),
  };
}

it.each(["run", "2"])("plays one loop of the animation called %j", async (name) => {
  const { clip, apply } = film(name);
  await clip.draw(25);
  expect([clip.frames, apply.mock.lastCall[0]]).toEqual([30, 2.5]);
});

it.each(["fly", "0", "3"])("names the animations that there are, for %j", (name) => {
  expect(() => film(name)).toThrow(`no animation "${name}"; choose from: walk, run`);
});
