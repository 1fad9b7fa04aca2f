import { expect, it } from "vitest";
import { cube } from "../../src/mesh/shapes.js";
import { Renderer } from "../../src/render/renderer.js";
import { SceneObject } from "../../src/scene/object.js";
import { Scene } from "../../src/scene/scene.js";
import { open, until } from "./in-process.js";
import { cubeScene } from "./scenes.js";

function longerScene() {
  const scene = Object.assign(new Scene(), { up: "z" });
  const moved = new SceneObject(cube());
  moved.transform.translation = [6, 0, 0];
  scene.add(new SceneObject(cube()));
  scene.add(moved);
  return scene;
}

it("keeps the camera, section and switches across Tab after K, even past a broken input, until K again", async () => {
  const sources = [
    { name: "old", open: async () => cubeScene() },
    { name: "broken", open: () => Promise.reject(new Error("no good")) },
    { name: "new", open: async () => longerScene() },
  ];
  const { seen, type, state } = open(new Renderer(), sources, {}, { spin: 0 });
  const press = async (keys, shown) => {
    type(keys);
    await until(() => shown.test(seen.text));
    return state.live?.view;
  };
  await press("", /triangles/);
  const { orbit, section } = await press("5c]EK", /view kept/);
  await press("\t", /no good/);
  expect(await press("\t", /new .*24 tri.*view kept/)).toMatchObject({ orbit, section, edges: true });
  expect((await press("\t", /old .*12 tri/)).orbit).toEqual(orbit);
  const own = await press("K\x1b[Z", /new .*24 tri/);
  expect([own.orbit.up, own.section, seen.text.includes("view kept")]).toEqual(["z", undefined, false]);
});
