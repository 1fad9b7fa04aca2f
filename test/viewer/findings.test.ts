import { expect, it } from "vitest";
import { Renderer } from "../../src/render/renderer.js";
import { readFromMemory } from "../support/memory-files.js";
import { sceneOf } from "../support/scene.js";
import { box, shifted, soup, tube } from "../support/solids.js";
import { open, until } from "./in-process.js";
import { steered } from "./steered.js";

const rig = () =>
  sceneOf(
    soup(box([0, 0, 0], [10, 10, 10])),
    soup(box([8, 0, 0], [18, 10, 10])),
    soup(shifted(tube(5, 2.6, 4, 12), [60, 0, 0])),
  );

it("goes to a finding by its number, before the list has been opened", async () => {
  const { controller, live } = await steered(rig(), { up: "z" });
  await controller.run("finding 5");
  expect(live.view.finding).toMatchObject({ index: 4, text: ["hole Ø5.2 through", "at 60, 0, 2 along z"] });
  expect(live.wantedShot.view.orbit.target).toEqual([60, 0, 2].map((value) => expect.closeTo(value)));
  await expect(controller.run("finding 7")).rejects.toThrow("the list ends at 6");
  await controller.run("no-finding");
  expect(live.view.finding).toBeUndefined();
});

it("marks a part where a joint has put it", async () => {
  const { scene } = await readFromMemory({
    "a.urdf": `<robot name="r"><link name="base"/>
    <link name="arm"><visual><origin xyz="2 0 0"/><geometry><box size="2 0.4 0.4"/></geometry></visual></link>
    <joint name="turn" type="continuous"><parent link="base"/><child link="arm"/><axis xyz="0 0 1"/></joint></robot>`,
  });
  const { controller, live } = await steered(scene, { joint: "turn=90" });
  await controller.run("finding 1");
  expect(live.wantedShot.view.orbit.target).toEqual([0, 2, 0].map((value) => expect.closeTo(value)));
});

it("marks a part where an animation has put it", async () => {
  const scene = rig();
  const apply = (seconds, pose) => pose.transformOf(scene.objects[2]).set({ position: [0, 10 * seconds, 0] });
  scene.animations.push({ name: "slide", duration: 4, apply });
  const { controller, live } = await steered(scene, { up: "z", time: 3 });
  await controller.run("finding 5");
  expect(live.wantedShot.view.orbit.target).toEqual([60, 30, 2].map((value) => expect.closeTo(value)));
});

it("lists the findings, and goes to the one that is chosen", async () => {
  const scene = rig();
  const { seen, type, state } = open(new Renderer(), [{ name: "rig", open: async () => scene }], {}, { up: "z" });
  await until(() => seen.text.includes("rig") && state.live);
  type("#");
  await until(() => seen.text.includes("hole Ø5.2 through"));
  type("\x1b[B");
  await until(() => seen.text.includes("at 9, 5, 5"));
  expect(state.live.view.finding.text[0]).toBe("part 1 and part 2 overlap by 200");
  type("\x1b[B".repeat(4));
  await until(() => seen.text.includes("at 60, 0, 2 along z"));
  expect(state.live.view.orbit.target).toEqual([60, 0, 2].map((value) => expect.closeTo(value)));
  expect(state.live.view.orbit.zoom).toBeGreaterThan(2);
});
