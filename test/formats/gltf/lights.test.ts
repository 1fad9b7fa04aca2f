import { expect, it } from "vitest";
import { rounded } from "../../support/memory-files.js";
import { GltfBuilder } from "./builder.js";

/** Each light is at (1, 2, 3), turned to shine straight down. */
function readLights(lights) {
  const model = new GltfBuilder();
  Object.assign(model.json, {
    extensionsUsed: ["KHR_lights_punctual"],
    extensions: { KHR_lights_punctual: { lights } },
  });
  for (const light of lights.keys()) {
    const node = { translation: [1, 2, 3], rotation: [-1, 0, 0, 1], extensions: { KHR_lights_punctual: { light } } };
    model.json.scenes[0].nodes.push(model.json.nodes.push(node) - 1);
  }
  return model.read();
}

it("places each kind of punctual light by its node", async () => {
  const { scene, warnings } = await readLights([
    { type: "directional", intensity: 3 },
    { type: "point", color: [1, 0, 0], range: 5 },
    { type: "spot", spot: { innerConeAngle: 0.5 } },
  ]);
  expect(warnings).toEqual([]);
  expect(scene.lights).toMatchObject([
    { intensity: 3, color: [1, 1, 1], physical: {} },
    { intensity: 1, color: [1, 0, 0], physical: { range: 5, cone: undefined } },
    { physical: { range: undefined, cone: { inner: 0.5, outer: Math.PI / 4 } } },
  ]);
  expect(scene.lights.map(({ source }) => rounded(source).join())).toEqual(["0,1,0,0", "1,2,3,1", "1,2,3,1"]);
});

it("keeps the sun and the brightest of too many lights", async () => {
  const lamps = Array.from({ length: 40 }, (_, at) => ({ type: "point", intensity: 100 + at }));
  const { scene, warnings } = await readLights([...lamps, { type: "directional" }]);
  expect(scene.lights.map(({ intensity }) => intensity)).toEqual([
    1,
    ...Array.from({ length: 31 }, (_, at) => 139 - at),
  ]);
  expect(warnings).toEqual([
    "a.gltf: the file has more than the limit of 32 lights; such lights are left out (9 in all)",
  ]);
});
