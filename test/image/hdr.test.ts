import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { decodeHdr } from "../../src/image/hdr.js";
import { itWith } from "../support/programs.js";

const hdr = (size, bytes, lines = "FORMAT=32-bit_rle_rgbe\n") =>
  Buffer.concat([Buffer.from(`#?RADIANCE\n${lines}\n${size}\n`), Buffer.from(bytes.flat(2))]);
/** With this exponent, each byte is its own value. */
const pixel = (red) => [red, 0, 0, 136];
const reds = ({ rgb }) => [...rgb.filter((_, at) => at % 3 === 0)];

it("scales each pixel by its exponent, and takes 0 for black", () => {
  const { width, height, rgb } = decodeHdr(hdr("-Y 1 +X 3", [128, 64, 0, 129, 128, 0, 32, 139, 9, 9, 9, 0]));
  expect([width, height, ...rgb]).toEqual([3, 1, 1, 0.5, 0, 1024, 0, 256, 0, 0, 0]);
});

it.each([
  ["-Y 2 +X 3", [1, 2, 3, 4, 5, 6]],
  ["-Y 2 -X 3", [3, 2, 1, 6, 5, 4]],
  ["+Y 2 +X 3", [4, 5, 6, 1, 2, 3]],
  ["+Y 2 -X 3", [6, 5, 4, 3, 2, 1]],
  ["+X 3 -Y 2", [1, 4, 2, 5, 3, 6]],
  ["+X 3 +Y 2", [4, 1, 5, 2, 6, 3]],
  ["-X 3 -Y 2", [3, 6, 2, 5, 1, 4]],
  ["-X 3 +Y 2", [6, 3, 5, 2, 4, 1]],
])("stands %s upright", (size, stored) => {
  const image = decodeHdr(hdr(size, stored.map(pixel)));
  expect([image.width, ...reds(image)]).toEqual([3, 1, 2, 3, 4, 5, 6]);
});

const NEW_RUNS = [2, 2, 0, 8, [3, 7, 8, 9, 128 + 5, 4], [128 + 8, 0], [128 + 8, 0], [128 + 8, 136]];

it("unpacks new runs, and lets each scanline choose its coding", () => {
  const image = decodeHdr(hdr("-Y 2 +X 8", [NEW_RUNS, [pixel(5), [1, 1, 1, 7]]]));
  expect(reds(image)).toEqual([7, 8, 9, 4, 4, 4, 4, 4, ...Array(8).fill(5)]);
});

it("unpacks an old run whose count takes two bytes", () => {
  const image = decodeHdr(hdr("-Y 1 +X 260", [pixel(5), [1, 1, 1, 2], [1, 1, 1, 1], pixel(6)]));
  expect(reds(image)).toEqual([...Array(259).fill(5), 6]);
});

it.each([
  ["EXPOSURE=2\nEXPOSURE=   4.0e0\n", 1],
  ["EXPOSURE=0\n", 8],
  ["# Windows\r\nEXPOSURE=0.5\r\n\r", 16],
])("undoes the exposure in %j", (lines, expected) => {
  expect(reds(decodeHdr(hdr("-Y 1 +X 1", pixel(8), lines)))).toEqual([expected]);
});

it("shrinks a large picture by area, so that a small sun keeps its power", () => {
  const rows = [0, 1, 2].map((y) => Array.from({ length: 3072 }, (_, x) => pixel(x === 1 && y === 1 ? 90 : 0)));
  const image = decodeHdr(hdr("-Y 3 +X 3072", rows));
  expect([image.width, image.height]).toEqual([2048, 2]);
  expect(reds(image).flatMap((red, at) => (red > 0 ? [[at, red]] : []))).toEqual(
    [0, 1, 2048, 2049].map((at) => [at, 10]),
  );
});

itWith("convert")("reads what ImageMagick writes", () => {
  const written = execFileSync("convert", "-size 20x2 xc:red -size 20x1 xc:blue -append hdr:-".split(" "));
  const { width, height, rgb } = decodeHdr(written);
  expect([width, height, ...rgb.subarray(0, 3), ...rgb.subarray(-3)]).toEqual([20, 3, 1, 0, 0, 0, 0, 1]);
});

it.each([
  ["not a Radiance .hdr picture", Buffer.from("P6 1 1 255 abc")],
  ["the Radiance picture is not in RGB; save it as RGBE", hdr("-Y 1 +X 1", pixel(1), "FORMAT=32-bit_rle_xyze\n")],
  ["the Radiance picture has no pixels", hdr("-Y 0 +X 1", [])],
  ["100000x50000 pixels is over the limit of 32768x16384", hdr("-Y 50000 +X 100000", [])],
  ["damaged Radiance picture: its header does not give its size", hdr("-Y 1 +Y 1", pixel(1))],
  ["damaged Radiance picture: it is cut short", hdr("-Y 8192 +X 16384", pixel(1))],
  ["damaged Radiance picture: a scanline has the wrong length", hdr("-Y 1 +X 9", NEW_RUNS)],
  ["damaged Radiance picture: a run is longer than its scanline", hdr("-Y 1 +X 8", [2, 2, 0, 8, 128 + 9, 0])],
])("says: %s", (message, bytes) => {
  expect(() => decodeHdr(bytes, "sky.hdr")).toThrow(new Error(`sky.hdr: ${message}`));
});

it("gives finite light or one line, whatever byte changes", () => {
  const original = hdr(
    "-Y 2 +X 8",
    [
      NEW_RUNS,
      [
        [255, 255, 255, 255],
        [1, 1, 1, 7],
      ],
    ],
    "EXPOSURE=1e-300\nEXPOSURE=1e-300\n",
  );
  const property = fc.property(fc.nat(original.length - 1), fc.nat(255), (at, byte) => {
    let image: ReturnType<typeof decodeHdr>;
    try {
      image = decodeHdr(original.with(at, byte), "a");
    } catch (error) {
      expect(error.message).toMatch(/^a: [ -~]+$/);
      return;
    }
    expect(image.rgb.every((value) => value >= 0 && value < 1e13)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
