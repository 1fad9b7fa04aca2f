import { once } from "node:events";
import { onTestFinished } from "vitest";
import { Renderer } from "../../src/render/renderer.js";
import { Controller } from "../../src/viewer/commands/controller.js";
import { BINDINGS } from "../../src/viewer/input/bindings.js";
import { ViewerState } from "../../src/viewer/state/state.js";

/** A viewer of one scene with no terminal, and a way to press keys that are named with spaces between. */
export async function steered(scene, settings = {}) {
  const renderer = new Renderer();
  const state = new ViewerState({ renderer, sources: [{ name: "input", open: async () => scene }], settings });
  const controller = new Controller(state, Object.values(BINDINGS).flat());
  onTestFinished(() => renderer.dispose());
  await once(state, "tried");
  state.live.showIn({ width: 96, height: 72 });
  const press = (keys: string) => {
    for (const key of keys.split(" ")) controller.onKey(key, Number.NaN);
  };
  return { state, live: state.live, press, controller, renderer };
}
