import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, it, vi } from "vitest";
import { decodePanorama } from "../../src/image/panorama.js";
import { forMutations } from "../formats/damaging.js";
import { pack, png } from "../formats/samples.js";
import { hasShared, sharedPath } from "../support/paths.js";

const attribute = (name, type, value) => [Buffer.from(`${name}\0${type}\0`), pack("int", [value.length]), value];

/** The bytes at even places and then the others, each as its difference from the last, deflated. */
function zipped(raw) {
  const split = Buffer.from([0, 1].flatMap((half) => [...raw].filter((_, at) => at % 2 === half)));
  return deflateSync(split.map((byte, at) => (at ? byte - split[at - 1] + 128 : byte)));
}

/** Each row is one colour, and 16 pixels long. */
function exr(rows, { isZipped = false, window = [0, 0, 15, rows.length - 1] } = {}) {
  const channels = ["B", "G", "R"].flatMap((name) => [Buffer.from(`${name}\0`), pack("int", [2, 0, 1, 1])]);
  const chunks = rows.flatMap((color, y) => {
    const raw = pack(
      "float",
      color.toReversed().flatMap((value) => Array(16).fill(value)),
    );
    const data = isZipped ? zipped(raw) : raw;
    return [pack("int", [y, data.length]), data];
  });
  return Buffer.concat([
    pack("int", [20000630, 2]),
    ...attribute("channels", "chlist", Buffer.concat([...channels, Buffer.of(0)])),
    ...attribute("compression", "compression", Buffer.of(isZipped ? 2 : 0)),
    ...attribute("dataWindow", "box2i", pack("int", window)),
    ...attribute("worldToCamera", "m44f", Buffer.alloc(64, 1)),
    Buffer.alloc(1 + 8 * rows.length),
    ...chunks,
  ]);
}

const ROWS = [
  [5000, 2, 0.25],
  [-1, Number.NaN, Infinity],
];

it.for([false, true])("reads OpenEXR from the top down, as finite light, in silence (zipped: %s)", async (isZipped) => {
  const warn = vi.spyOn(console, "warn");
  const { width, height, rgb } = await decodePanorama(exr(ROWS, { isZipped }));
  expect([width, height]).toEqual([16, 2]);
  expect([...rgb.subarray(45, 51)]).toEqual([5000, 2, 0.25, 0, 0, Math.fround(1e12)]);
  expect(warn).not.toHaveBeenCalled();
});

it("takes an ordinary picture as sRGB, and shrinks it as light", async () => {
  const stripes = Array.from({ length: 4096 }, (_, at) => (at % 2 ? [255, 128, 0, 255] : [0, 128, 0, 255]));
  const { width, rgb } = await decodePanorama(png(...stripes));
  expect(width).toBe(2048);
  expect([...rgb.subarray(0, 3)]).toEqual([0.5, expect.closeTo(0.2159, 4), 0]);
});

it.for([
  [Buffer.from("hello"), /^sky: not a picture .*Radiance, OpenEXR, PNG/],
  [exr(ROWS, { window: [0, 0, 90_000, 1] }), /^sky: 90001x2 pixels is over the limit/],
  [exr(ROWS, { window: [0, 0, -1, 1] }), /^sky: the OpenEXR picture has no pixels/],
])("names the cause of a refusal (%#)", async ([bytes, message]) => {
  await expect(decodePanorama(bytes, "sky")).rejects.toThrow(message);
});

it.for([false, true])("refuses a damaged OpenEXR in one line, or gives sound light (zipped: %s)", async (isZipped) => {
  const original = exr(ROWS, { isZipped });
  for (let length = 0; length < original.length - 4; length++) {
    await expect(decodePanorama(original.subarray(0, length), "sky"), `${length}`).rejects.toThrow(/^sky: .+$/);
  }
  await forMutations(original, 200, async (bytes) => {
    const result = await decodePanorama(bytes, "sky").catch((error) => error);
    if (result instanceof Error) expect(result.message).toMatch(/^sky: .+$/);
    else expect(result.rgb.every((light) => light >= 0 && light < Infinity)).toBe(true);
  });
});

it.skipIf(!hasShared)("reads a panorama that OpenEXR's own library wrote", async () => {
  const { width, height, rgb } = await decodePanorama(readFileSync(sharedPath("formats/exr/WavyLinesLatLong.exr")));
  expect(width).toBe(2 * height);
  expect(new Set(rgb).size).toBeGreaterThan(100);
});
