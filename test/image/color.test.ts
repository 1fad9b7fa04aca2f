import { expect, it } from "vitest";
import * as color from "../../src/image/color.js";
import { expectClose } from "../support/geometry.js";

it("encodes half the light as sRGB 188, and clamps what is out of range", () => {
  expect([-1, 0, 0.001, 0.18, 0.5, 1, 7].map(color.linearToByte)).toEqual([0, 0, 3, 118, 188, 255, 255]);
});

it("takes every byte to linear light and back unchanged", () => {
  expect(Array.from(color.BYTE_TO_LINEAR, color.linearToByte)).toEqual([...Array(256).keys()]);
});

it("reads long and short hexadecimal colours in either case", () => {
  const read = (text) => color.toHex(color.parseColor(text));
  expect(["#101018", "#FFa500", "#f80"].map(read)).toEqual([0x101018, 0xffa500, 0xff8800]);
});

it.each(["", "red", "101018", "#12", "#1234", "#12345g", "#1234567", "#123456\n"])("finds no colour in %j", (text) => {
  expect(color.parseColor(text)).toBeUndefined();
});

it("blends and scales, clamped", () => {
  expectClose(color.blendColors([1, 0, 0.5], [0, 1, 0.5], 0.25), [0.25, 0.75, 0.5]);
  expectClose(color.blendColors([1, 0, 0.5], [0, 1, 0.5], 2), [1, 0, 0.5]);
  expectClose(color.scaleColor([0.2, 0.4, 0.8], 2), [0.4, 0.8, 1]);
});
