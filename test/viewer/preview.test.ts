import { once } from "node:events";
import { expect, it } from "vitest";
import { Renderer } from "../../src/render/renderer.js";
import { las } from "../formats/las/samples.js";
import { read } from "../formats/reading.js";
import { open, until } from "./in-process.js";
import { cubeScene } from "./scenes.js";
import { stateOf } from "./views.js";

/** A state whose one input shows a preview, and then waits to be told how its reading ends. */
function previewing() {
  const [partial, reading] = [cubeScene(), {}];
  const openSource = ({ preview }) => {
    reading.mayPreview = preview !== undefined;
    return Promise.resolve().then(() => {
      preview?.(partial);
      return new Promise((resolve, reject) => Object.assign(reading, { resolve, reject }));
    });
  };
  const state = stateOf({ renderer: new Renderer(), sources: [{ name: "a", open: openSource }], settings: {} });
  return { state, partial, reading };
}

it("shows a preview, keeps the view when the rest arrives, and shows none on a reload", async () => {
  const { state, partial, reading } = previewing();
  await until(() => reading.resolve);
  expect(state.live.scene).toBe(partial);
  state.live.set({ grid: true });
  const whole = cubeScene();
  reading.resolve(whole);
  await once(state, "tried");
  expect(state.live.scene).toBe(whole);
  expect(state.live.view.grid).toBe(true);
  state.reload();
  expect(reading.mayPreview).toBe(false);
  state.close();
});

it("fails if the rest of the file does, instead of keeping the preview", async () => {
  const { state, reading } = previewing();
  await until(() => reading.reject);
  reading.reject(new Error("a: cut short"));
  expect((await once(state, "close"))[0].message).toBe("a: cut short");
});

it("lists a survey's classes by name", async () => {
  const { scene } = await read({
    "a.las": las([
      [0, 0, 0, 0, 2],
      [9, 9, 9, 0, 9],
    ]),
  });
  const { seen } = open(
    new Renderer(),
    [{ name: "a.las", open: async () => scene }],
    {},
    { colorBy: "classification" },
  );
  await until(() => seen.text.includes("water"));
  expect(seen.text).toMatch(/██ ground.*\n.*██ water/);
});
