import { expect, it } from "vitest";
import { mipmapsOf } from "../../src/image/mipmaps.js";

const last = (...pixels) => [
  ...mipmapsOf({ width: pixels.length, height: 1, data: Uint8Array.from(pixels.flat()) }).at(-1).data,
];

it("halves down to one pixel", () => {
  const levels = mipmapsOf({ width: 10, height: 3, data: new Uint8Array(120) });
  expect(levels.map(({ width, height }) => `${width}x${height}`)).toEqual(["10x3", "5x1", "2x1", "1x1"]);
});

it("keeps every flat colour", () => {
  for (let level = 0; level < 256; level++)
    expect(last([level, 0, 0, level], [level, 0, 0, level])).toEqual([level, 0, 0, level]);
});

it("averages in linear light, over all pixels of an odd width", () => {
  expect(last([0, 0, 0, 255], [0, 0, 255, 255], [255, 0, 255, 255])).toEqual([156, 0, 213, 255]);
});

it("lets no colour bleed from clear pixels", () =>
  expect(last([255, 0, 0, 255], [0, 255, 0, 0])).toEqual([255, 0, 0, 127]));
