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

/** Two dark clear pixels and two bright solid ones. A square takes the quick way, and a row the way for any size. */
const PIXELS = Uint8Array.of(0, 0, 20, 0, 0, 0, 20, 0, 254, 100, 20, 254, 254, 100, 20, 254);

it.each([
  ["data", [127, 50, 20, 127]],
  ["color", [187, 71, 20, 127]],
  ["coverage", [254, 100, 20, 127]],
])("averages %s as what it is", (averaging, expected) => {
  for (const width of [2, 4]) {
    expect([...mipmapsOf({ width, height: 4 / width, data: PIXELS }, averaging).at(-1).data]).toEqual(expected);
  }
});

it("counts each alpha as a table says", () => {
  const allSolid = new Uint8Array(256).fill(255);
  expect([...mipmapsOf({ width: 2, height: 2, data: PIXELS }, allSolid)[1].data]).toEqual([187, 71, 20, 255]);
});

it("keeps the mean of data, where rounding halves up would raise it", () => {
  const data = new Uint8Array(4 * 16 * 16).map((_, at) => 127 + ((at >> 2) & 1));
  const half = mipmapsOf({ width: 16, height: 16, data }, "data")[1].data;
  expect(half.reduce((sum, byte) => sum + byte, 0) / half.length).toBe(127.5);
});
