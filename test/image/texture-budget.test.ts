import fc from "fast-check";
import { expect, it } from "vitest";
import { openImage } from "../../src/image/decode.js";
import { mipmapsOf } from "../../src/image/mipmaps.js";
import { TextureBudget } from "../../src/image/texture-budget.js";

const noise = (width, height) => ({
  width,
  height,
  data: new Uint8Array(4 * width * height).map((_, at) => (at * at * 31 + width) % 251),
});
const opened = ([width, height]) => ({ width, height, decode: async () => noise(width, height) });

function decodeAll(sizes, mostPixels, averaging = "color") {
  const budget = new TextureBudget(mostPixels);
  return Promise.all(sizes.map((size) => budget.decode(opened(size), averaging)));
}
const squares = (...sides) => sides.map((side) => [side, side]);

it("takes nothing from pictures that just fit", async () => {
  expect(await decodeAll(squares(8, 4), 80)).toEqual([noise(8, 8), noise(4, 4)]);
});

it.each(["color", "data", "coverage"])("drops the finest levels of the largest %s pictures only", async (averaging) => {
  const half = mipmapsOf(noise(16, 16), averaging)[1];
  expect(await decodeAll(squares(16, 8, 16, 2), 300, averaging)).toEqual([half, noise(8, 8), half, noise(2, 2)]);
});

it("keeps to the budget, with the same pixels in any order", async () => {
  const side = fc.integer({ min: 1, max: 24 });
  const sizes = fc.array(fc.tuple(side, side), { maxLength: 8 });
  const property = fc.asyncProperty(sizes, fc.integer({ min: 8, max: 600 }), async (sizes, mostPixels) => {
    const bitmaps = await decodeAll(sizes, mostPixels);
    expect(bitmaps.reduce((sum, { data }) => sum + data.length / 4, 0)).toBeLessThanOrEqual(mostPixels);
    expect((await decodeAll(sizes.toReversed(), mostPixels)).toReversed()).toEqual(bitmaps);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

it("decodes one picture at a time, and goes on after one that fails", async () => {
  const [budget, events] = [new TextureBudget(), []];
  const slow = (name, finish) => ({
    width: 1,
    height: 1,
    async decode() {
      events.push(`${name} starts`);
      await new Promise(setImmediate);
      events.push(`${name} ends`);
      return finish();
    },
  });
  const images = [slow("a", () => Promise.reject(new Error("broken"))), slow("b", () => noise(1, 1))];
  const results = await Promise.allSettled(images.map((image) => budget.decode(image, "color")));
  expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  expect(events).toEqual(["a starts", "a ends", "b starts", "b ends"]);
});

it("decodes and shrinks large pictures on a thread, and reports their faults", async () => {
  const pgm = Buffer.concat([Buffer.from("P5 2100 2100 255 "), Buffer.alloc(2100 ** 2, 77)]);
  const budget = new TextureBudget(5_000_000);
  const decode = async (bytes) => budget.decode(await openImage(bytes, "a.pgm"), "color");
  const first = await decode(pgm);
  expect(first.width).toBe(2100);
  const second = await decode(pgm);
  for (const { width, data } of [first, second]) expect([width, ...data.subarray(-4)]).toEqual([1050, 77, 77, 77, 255]);
  await expect(decode(pgm.subarray(0, 99))).rejects.toThrow("a.pgm: damaged PPM picture: it is cut short");
});
