import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { Renderer } from "../../src/render/renderer.js";
import { open, until } from "./in-process.js";
import { cubeScene } from "./scenes.js";

async function openCube(options = {}) {
  const [renderer, warn] = [new Renderer(), vi.fn()];
  const viewer = open(renderer, [{ name: "a", open: async () => cubeScene() }], { warn }, { spin: 0 }, options);
  await until(() => viewer.seen.text.includes("12 triangles"));
  return { ...viewer, renderer, warn };
}

const fail = () => {
  throw new Error("/srv/secret is broken");
};

it("says in one line that a key has failed, and takes the next", async () => {
  const { seen, type, state, warn } = await openCube();
  vi.spyOn(state.live, "fit").mockImplementation(fail);
  type("f");
  await until(() => seen.text.includes("/srv/secret is broken"));
  type("fm");
  await until(() => seen.text.includes("gouraud"));
  expect([seen.closed, new Set(warn.mock.calls.flat())]).toEqual([[], new Set(["/srv/secret is broken"])]);
});

it("goes back to the last view that could be drawn", async () => {
  const { seen, type, state, renderer } = await openCube();
  const draw = renderer.draw.bind(renderer);
  renderer.draw = (...given) => (given[3].mode === "gouraud" ? fail() : draw(...given));
  type("m");
  await until(() => seen.text.includes("is broken") && state.live.view.mode === "phong");
  type("M");
  await until(() => seen.text.includes("splats"));
  expect(seen.closed).toEqual([]);
});

it("comes to rest if no frame can be drawn any more, and draws again once one can", async () => {
  const { seen, type, renderer } = await openCube();
  const draw = vi.spyOn(renderer, "draw").mockImplementation(fail);
  type(" ");
  await until(() => seen.text.includes("is broken"));
  await sleep(300);
  expect(draw.mock.calls.length).toBeLessThan(6);
  draw.mockRestore();
  type("m");
  await until(() => seen.text.includes("gouraud") && !seen.text.includes("is broken"));
  expect(seen.closed).toEqual([]);
});

it("does not show a visitor the text of the error", async () => {
  const log = vi.fn();
  const { seen, type, state } = await openCube({ log });
  vi.spyOn(state.live, "fit").mockImplementation(fail);
  type("f");
  await until(() => seen.text.includes("something failed on the server"));
  expect([seen.screens.join().includes("secret"), log.mock.calls]).toEqual([false, [["/srv/secret is broken"]]]);
});
