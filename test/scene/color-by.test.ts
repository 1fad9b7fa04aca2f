import { expect, it } from "vitest";
import { linearToByte } from "../../src/image/color.js";
import { CLAY } from "../../src/mesh/material.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { cube } from "../../src/mesh/shapes.js";
import { colorBy } from "../../src/scene/color-by.js";
import { SceneObject } from "../../src/scene/object.js";
import { sceneOf } from "../support/scene.js";

const cloud = (intensity) =>
  new SceneObject(
    new Mesh({
      primitive: "points",
      positions: intensity.flatMap((_, at) => [at, 0, 0]),
      properties: new Map([["intensity", intensity]]),
    }),
  );
const bytesOf = (color) => [...color.map(linearToByte), 255];

it("spreads the scale over the heights of all instances, in the world", () => {
  const mesh = cube();
  const source = sceneOf(new SceneObject(mesh), new SceneObject(mesh, undefined, { position: [9, 0, 2] }));
  const { scene, legend } = colorBy(source, "height", "z");
  expect(legend).toMatchObject({ label: "height", min: -1, max: 3 });
  const texelsOf = ({ mesh }) => [...new Set(mesh.attributes.uvs.values.filter((_, at) => at % 2 === 0))].sort();
  expect(scene.objects.map(texelsOf)).toEqual([
    [0.5 / 256, 0.5],
    [0.5, 255.5 / 256],
  ]);
  expect(scene.bounds()).toEqual(source.bounds());
  expect(source.objects.map((object) => [object.mesh, object.materials])).toEqual(Array(2).fill([mesh, [CLAY]]));
});

it("gives points the legend's colours, and leaves values that are not numbers out of the range", () => {
  const { scene, legend } = colorBy(sceneOf(cloud([10, 30, 14, Number.NaN])), "intensity");
  expect([legend.min, legend.max]).toEqual([10, 30]);
  const expected = [0, 1, 0.2, 0].flatMap((fraction) => bytesOf(legend.colorAt(fraction)));
  expect([...scene.objects[0].mesh.attributes.colors.values]).toEqual(expected);
});

it("gets lighter all the way up the scale", () => {
  const { colorAt } = colorBy(sceneOf(cloud([1, 1])), "intensity").legend;
  const luminance = Array.from({ length: 33 }, (_, step) => colorAt(step / 32)).map(
    ([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue,
  );
  expect(luminance).toEqual(luminance.toSorted((a, b) => a - b));
});

it("follows the original as it moves and bends", () => {
  const object = cloud([1, 2]);
  const source = sceneOf(object);
  const apply = (seconds) => {
    object.transform.set({ position: [0, seconds, 0] });
    object.mesh = object.mesh.deformed([0, 0, 0, 1, 0, seconds]);
  };
  source.animations.push({ name: "rise", duration: 10, apply });
  const { scene } = colorBy(source, "intensity");
  scene.pose(4);
  expect(scene.bounds()).toEqual({ min: [0, 4, 0], max: [1, 4, 4] });
  expect(scene.objects[0].mesh.attributes.colors).toBeDefined();
});

it("lists the properties that there are", () => {
  expect(() => colorBy(sceneOf(cloud([1])), "heat")).toThrow(
    'no property "heat" to colour by; choose from: height, intensity',
  );
});
