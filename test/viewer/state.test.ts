import { once } from "node:events";
import { expect, it, vi } from "vitest";
import { Renderer } from "../../src/render/renderer.js";
import { cubeScene } from "./scenes.js";
import { controllerOf, stateOf } from "./views.js";

async function viewerOf(scenes, settings = {}) {
  const sources = scenes.map((scene, at) => ({ name: `input ${at}`, open: async () => scene }));
  const state = stateOf({ renderer: new Renderer(), sources, settings });
  const controller = controllerOf(state);
  const press = (keys: string) => {
    for (const key of keys.split(" ")) controller.press(key, Number.NaN);
  };
  await once(state, "tried");
  return { state, press };
}

it("keeps on Tab what the user switched, but not the camera, the inspections or a scene's own defaults", async () => {
  const { state, press } = await viewerOf([Object.assign(cubeScene(), { staged: true }), cubeScene()]);
  press("m t S-g S-a S-e S-p space + c v e");
  state.step(1);
  await once(state, "tried");
  expect(state.live.view).toMatchObject({
    ...{ mode: "gouraud", textures: false, grid: true, axes: true, edges: true, printCheck: true, paused: true },
    ...{ shadows: false, orbit: { zoom: 1 }, section: undefined, colorBy: undefined, measured: undefined },
  });
  press("x");
  state.step(1);
  await once(state, "tried");
  press("S-p");
  state.step(1);
  await once(state, "tried");
  expect(state.live.view).toMatchObject({ printCheck: false, grid: true });
});

it("has a view that survives being sent to a thread, and that puts another viewer of the scene in step", async () => {
  const scene = cubeScene("walk", "run");
  const [leader, follower] = [await viewerOf([scene]), await viewerOf([scene])];
  leader.press("n m c v S-p left + e space");
  leader.state.live.advance(5);
  const sent = structuredClone(leader.state.live.view);
  expect(sent).toStrictEqual(leader.state.live.view);
  follower.state.live.set(sent);
  for (const { state } of [leader, follower]) state.live.advance(2);
  expect(follower.state.live.shown).toEqual(leader.state.live.shown);
  expect(sent).toMatchObject({ animation: 1, time: 5, mode: "gouraud", section: { axis: "x" }, colorBy: "height" });
});

it("announces each change, and none at rest", async () => {
  const { state, press } = await viewerOf([cubeScene()], { spin: 0 });
  const changed = vi.fn();
  state.on("change", changed);
  state.live.advance(1);
  expect(changed).not.toHaveBeenCalled();
  press("left");
  changed.mockClear();
  state.live.advance(0.01);
  expect(changed).toHaveBeenCalled();
});

it("names the input that a setting does not suit", async () => {
  const { state } = await viewerOf([cubeScene(), cubeScene()], { colorBy: "heat" });
  expect(state.playlist.failure).toBe('input 0: no property "heat" to colour by; choose from: height');
});
