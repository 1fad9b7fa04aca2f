import { expect, it } from "vitest";
import { linearToByte } from "../../src/image/color.js";
import { Mesh, SceneObject } from "../../src/index.js";
import { legendOf, NO_VALUE } from "../../src/scene/color-by.js";
import { draw, pixelCamera, sceneOf } from "./stage.js";

/** It fills a picture of 64 by 64, with 0 along its left side and 8 along its right. */
const values = [0, 0, 8, 8];
const scene = sceneOf(
  new SceneObject(
    new Mesh({
      positions: [0, 0, 0, 0, -64, 0, 64, -64, 0, 64, 0, 0],
      indices: [0, 1, 2, 0, 2, 3],
      properties: { label: values, heat: values },
    }),
  ),
);
const rowOf = (options) => {
  const picture = draw(scene, pixelCamera(64, 64), [64, 64], { mode: "unlit", aa: 1, ...options });
  return Array.from({ length: 64 }, (_, x) => picture.pixelAt(x, 20).slice(0, 3));
};

it("puts no third colour between two labels", () => {
  const expected = legendOf(scene, "label").classes.map(({ color }) => color.map(linearToByte).join());
  expect([...new Set(rowOf({ colorBy: "label" }).map(String))]).toEqual(expected);
});

it("keeps a linear field linear up to where the scale is cut, as the range changes to and fro", () => {
  const { colorAt } = legendOf(scene, "heat");
  for (const [low, high] of [
    [2, 4],
    [0, 16],
    [2, 4],
  ]) {
    for (const [x, color] of rowOf({ colorBy: "heat", colorRange: [low, high] }).entries()) {
      const expected = colorAt(((x + 0.5) / 8 - low) / (high - low)).map(linearToByte);
      expect(Math.max(...color.map((level, at) => Math.abs(level - expected[at])))).toBeLessThanOrEqual(2);
    }
  }
});

it.each([
  ["heat", [1.5, 2.5]],
  ["label", [1000, 2000]],
])("draws NaN in %s grey, and leaves it out of the scale", (colorBy, whole) => {
  const positions = [0, 1, 2].flatMap((at) => [20 * at, 0, 0, 20 * at, -64, 0, 20 * at + 20, 0, 0]);
  const properties = { [colorBy]: [whole[0], Number.NaN, whole[1]].flatMap((value) => [value, value, value]) };
  const gappy = sceneOf(new SceneObject(new Mesh({ positions, properties })));
  const picture = draw(gappy, pixelCamera(64, 64), [64, 64], { mode: "unlit", colorBy });
  const isGrey = (x) => picture.pixelAt(x, 9).slice(0, 3).join() === NO_VALUE.map(linearToByte).join();
  expect([5, 25, 45].map(isGrey)).toEqual([false, true, false]);
  expect(legendOf(gappy, colorBy).whole).toEqual(whole);
});
