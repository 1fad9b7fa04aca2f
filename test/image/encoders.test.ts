import { expect, it } from "vitest";
import { encodePng } from "../../src/image/png.js";
import { encodePpm } from "../../src/image/ppm.js";
import { itWith } from "../support/programs.js";
import { run } from "../support/run.js";

itWith("convert")("writes a PNG that ImageMagick reads back exactly, from a view into a larger buffer", async () => {
  const data = Uint8Array.from({ length: 12 + 4 * 7 * 5 }, (_, at) => (at * 89 + 1) % 256).subarray(12);
  const { bytes } = await run("convert", ["png:-", "rgba:-"], { input: encodePng({ width: 7, height: 5, data }) });
  expect([...bytes]).toEqual([...data]);
});

it("writes a PPM as a header and then red, green and blue", () => {
  const file = encodePpm({ width: 2, height: 1, data: Uint8Array.of(1, 2, 3, 255, 4, 5, 6, 255) });
  expect(Buffer.from(file).toString("latin1")).toBe("P6\n2 1\n255\n\x01\x02\x03\x04\x05\x06");
});
