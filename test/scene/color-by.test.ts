import { expect, it } from "vitest";
import { Mesh } from "../../src/mesh/mesh.js";
import { cube } from "../../src/mesh/shapes.js";
import { legendOf } from "../../src/scene/color-by.js";
import { SceneObject } from "../../src/scene/object.js";
import { sceneOf } from "../support/scene.js";

const cloud = (values, name = "intensity") =>
  new SceneObject(
    new Mesh({
      primitive: "points",
      positions: values.flatMap((_, at) => [at, 0, 0]),
      properties: new Map([[name, values]]),
    }),
  );

it("spreads the scale over the heights of all instances, in the world", () => {
  const mesh = cube();
  const scene = sceneOf(new SceneObject(mesh), new SceneObject(mesh, undefined, { position: [9, 0, 2] }));
  expect(legendOf(scene, "height", "z")).toMatchObject({ label: "height", min: -1, max: 3 });
  expect(legendOf(scene, "height", "x")).toMatchObject({ min: -1, max: 10 });
});

it("leaves values that are not numbers out of the range", () => {
  expect(legendOf(sceneOf(cloud([10, 30, 14, Number.NaN, Infinity])), "intensity")).toMatchObject({ min: 10, max: 30 });
});

it("prefers a file's own property called height", () => {
  expect(legendOf(sceneOf(cloud([5, 7], "height")), "height")).toMatchObject({ min: 5, max: 7 });
});

it("gets lighter all the way up the scale", () => {
  const { colorAt } = legendOf(sceneOf(cloud([1, 1])), "intensity");
  const luminance = Array.from({ length: 33 }, (_, step) => colorAt(step / 32)).map(
    ([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue,
  );
  expect(luminance).toEqual(luminance.toSorted((a, b) => a - b));
});

it("lists the properties that there are", () => {
  expect(() => legendOf(sceneOf(cloud([1])), "heat")).toThrow(
    'no property "heat" to colour by; choose from: height, intensity',
  );
});
