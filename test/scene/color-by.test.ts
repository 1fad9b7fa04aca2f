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

const legendFor = (values, name = "intensity", range = undefined) =>
  legendOf(sceneOf(cloud(values, name)), name, "y", range);
const ramp = (count, low, high) => Array.from({ length: count }, (_, at) => low + ((high - low) * at) / (count - 1));

it("takes the scale from the bulk of the values, and cuts none where there are no outliers", () => {
  expect(legendFor([...ramp(2000, 1, 2), 1e4, 2e4, -1e9])).toMatchObject({ min: 1, max: 2, whole: [-1e9, 2e4] });
  expect(legendFor(ramp(50_000, 1, 2))).toMatchObject({ min: 1, max: 2 });
  expect(legendFor([...Array(9000).fill(0), ...ramp(99, 0.5, 1), 1e6])).toMatchObject({ min: 0, max: 1 });
});

it("centres values of both signs on zero, which keeps its colour in any range", () => {
  const centred = legendFor(ramp(100, -1, 4));
  expect(centred).toMatchObject({ min: -4, max: 4 });
  expect(legendFor(ramp(100, -1, 4), "t", [-1, 3]).colorAt(0.25)).toEqual(centred.colorAt(0.5));
  expect(legendFor(ramp(100, -1e-9, 4)).min).toBe(-1e-9);
});

it("tells labels from amounts", () => {
  const valuesOf = (...given) => legendFor(...given).classes?.map(({ value }) => value);
  const cycle = (kinds) => Array.from({ length: 400 }, (_, at) => at % kinds);
  expect(valuesOf(cycle(3))).toEqual([0, 1, 2]);
  expect(valuesOf(cycle(50))).toBeUndefined();
  expect(valuesOf([0.5, 1], "label")).toBeUndefined();
  expect(valuesOf(cycle(3), "label", [0, 2])).toBeUndefined();
  const { classes } = legendFor(cycle(50), "partId");
  expect(new Set(classes.map(({ color }) => color.join())).size).toBe(50);
  expect(legendFor([7, 30], "label").classes[0]).toEqual(classes[7]);
});
