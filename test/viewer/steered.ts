import { once } from "node:events";
import { onTestFinished } from "vitest";
import { Renderer } from "../../src/render/renderer.js";
import { Controller } from "../../src/viewer/commands/controller.js";
import { CONTROLS } from "../../src/viewer/controls.js";
import { stateOf } from "./views.js";

/** A viewer of one scene with no terminal, and a way to press keys that are named with spaces between. */
export async function steered(scene, settings = {}, viewport = { width: 96, height: 72, columns: 96, rows: 36 }) {
  const renderer = new Renderer();
  const state = stateOf({ renderer, sources: [{ name: "input", open: async () => scene }], settings });
  const controller = new Controller(state, { viewport }, CONTROLS);
  onTestFinished(() => renderer.dispose());
  await once(state, "tried");
  state.live.showIn(viewport);
  const press = (keys: string) => {
    for (const key of keys.split(" ")) controller.press(key, Number.NaN);
  };
  return { state, live: state.live, press, controller, renderer };
}
