import { expect, it } from "vitest";
import { sample, sampleRotation } from "../../../src/scene/animation/keyframes.js";
import { rounded } from "../../support/memory-files.js";

it.each([
  ["linear", [10, 10, 15, 20, 5, 0, 0]],
  ["step", [10, 10, 10, 20, 20, 0, 0]],
])("samples %s keys, and holds still beyond them", (interpolation, expected) => {
  const keyframes = { times: [1, 2, 6], values: [10, 20, 0], interpolation };
  expect([0, 1, 1.5, 2, 5, 6, 9].flatMap((seconds) => sample(keyframes, seconds))).toEqual(expected);
});

it("follows a cubic exactly, given its values and slopes at two times", () => {
  const keyframes = { times: [1, 3], values: [99, 1, 3, 27, 27, 99], interpolation: "cubic" };
  for (const seconds of [1.25, 2, 2.9]) expect(sample(keyframes, seconds)[0]).toBeCloseTo(seconds ** 3, 10);
});

it("turns at a steady rate, the short way round", () => {
  const aboutZ = (degrees) => [0, 0, Math.sin((degrees * Math.PI) / 360), Math.cos((degrees * Math.PI) / 360)];
  const keyframes = { times: [0, 1], values: [...aboutZ(0), ...aboutZ(200)], interpolation: "linear" };
  expect(rounded(sampleRotation(keyframes, 0.25))).toEqual(rounded(aboutZ(-40)));
});
