import { expect, it } from "vitest";
import { Renderer } from "../../../src/render/renderer.js";
import { plain } from "../../../src/viewer/text/spans.js";
import { open, until } from "../in-process.js";
import { cubeScene } from "../scenes.js";

it("gives an open panel the keys that it wants before the viewer, except Ctrl+C", async () => {
  let search = "";
  const panel = {
    place: "middle",
    content: () => ({ lines: [[plain(`find ${search}.`)]], width: 20, maxHeight: 1 }),
    onKey(name, typed) {
      if (name !== "S-g") search += typed;
      return name !== "S-g";
    },
  };
  const find = { name: "find", help: "", keys: ["i"], run: (context) => context.panel.toggle("find", () => panel) };
  const controls = { commands: [find] };
  const { seen, type, state } = open(new Renderer(), [{ name: "a", open: async () => cubeScene() }], { controls });
  await until(() => seen.text.includes("help"));
  type("imGq");
  await until(() => seen.text.includes("find mq."));
  expect([state.live.view.mode, state.live.view.grid, seen.closed]).toEqual(["phong", true, []]);
  type("\x03");
  await until(() => seen.closed.length > 0);
});

it.each([
  [{}, true],
  [{ drawing: true }, false],
])("slides the model aside for a panel, unless it is in panes: %j", async (settings, slides) => {
  const { seen, type, state } = open(
    new Renderer(),
    [{ name: "a", open: async () => cubeScene() }],
    {},
    { spin: 0, ...settings },
  );
  await until(() => seen.text.includes("help"));
  type("i");
  await until(() => seen.text.includes("vertices") && !state.live.moving);
  expect(state.live.shown.orbit.target !== state.live.view.orbit.target).toBe(slides);
});
