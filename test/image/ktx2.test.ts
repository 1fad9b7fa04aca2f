import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { decodeImage } from "../../src/image/decode.js";
import { forMutations } from "../formats/damaging.js";
import { pack } from "../formats/samples.js";
import { hasShared, sharedPath } from "../support/paths.js";

/** One block of UASTC in its mode for a single colour: a code of five bits, and then the four channels. */
function ktx2([red, green, blue, alpha], { format = 0, side = 4 } = {}) {
  const block = Buffer.alloc(16);
  block.writeBigUInt64LE(0x17n | (BigInt(Buffer.of(red, green, blue, alpha).readUInt32LE()) << 5n));
  const descriptor = [
    44,
    0,
    2 | (40 << 16),
    166 | (1 << 8) | (2 << 16),
    0x303,
    16,
    0,
    (127 << 16) | (3 << 24),
    0,
    0,
    -1,
  ];
  return Buffer.concat([
    Buffer.from("ab4b5458203230bb0d0a1a0a", "hex"),
    pack("int", [format, 1, side, side, 0, 0, 1, 1, 0]),
    pack("int", [104, 44, 0, 0, 0, 0, 0, 0]),
    pack("int", [160, 0, 16, 0, 16, 0]),
    pack("int", [...descriptor, 0, 0, 0]),
    block,
  ]);
}

it("decodes UASTC with its alpha", async () => {
  const { width, height, data } = await decodeImage(ktx2([10, 200, 30, 99]));
  expect([width, height, ...data.subarray(60)]).toEqual([4, 4, 10, 200, 30, 99]);
});

it.for([
  [{ format: 145 }, "rastty does not read KTX2 pictures with a format other than ETC1S or UASTC"],
  [{ side: 20_000 }, "20000x20000 pixels is over the limit"],
])("refuses %j", async ([settings, message]) => {
  await expect(decodeImage(ktx2([0, 0, 0, 0], settings))).rejects.toThrow(message);
});

it("refuses a damaged picture in one line, or gives all of its pixels", async () => {
  const original = ktx2([1, 2, 3, 4]);
  for (let length = 0; length < original.length; length += 23) {
    await expect(decodeImage(original.subarray(0, length), "a")).rejects.toThrow(/^a: .+$/);
  }
  await forMutations(original, 25, async (bytes) => {
    const result = await decodeImage(bytes, "a").catch((error) => error);
    if (result instanceof Error) expect(result.message).toMatch(/^a: .+$/);
    else expect(result.data).toHaveLength(4 * result.width * result.height);
  });
});

it.skipIf(!hasShared)("decodes ETC1S", async () => {
  const { width, height, data } = await decodeImage(readFileSync(sharedPath("formats/ktx2/color_grid_basis.ktx2")));
  expect([width, height]).toEqual([1024, 1024]);
  expect(new Set(new Uint32Array(data.buffer)).size).toBeGreaterThan(1000);
});
