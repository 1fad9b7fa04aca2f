import { execFileSync } from "node:child_process";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { decodeImage } from "../../src/image/decode.js";
import { measure as measureWebp } from "../../src/image/decoders/webp.js";
import { encodePng } from "../../src/image/png.js";
import { itWith } from "../support/programs.js";

/** 3 by 2, so that rows need padding, and no flip or turn leaves it the same. */
const COLORS = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [0, 0, 0],
  [255, 255, 0],
  [255, 255, 255],
];
const PICTURE = { width: 3, height: 2, data: Uint8Array.from(COLORS.flatMap((color) => [...color, 255])) };

const convert = (options, picture = PICTURE) =>
  execFileSync("convert", ["png:-", ...options.split(" ")], { input: encodePng(picture) });
const plain = ({ width, height, data }) => ({ width, height, data: Uint8Array.from(data) });

/** Run-length packets, from the bottom row up. */
const TGA = Buffer.from([
  0,
  0,
  10,
  0,
  0,
  0,
  0,
  0,
  0,
  0,
  0,
  0,
  3,
  0,
  2,
  0,
  24,
  0,
  ...[3, 4, 5, 0, 1, 2].flatMap((at) => [128, ...COLORS[at].toReversed()]),
]);
const PPM = Buffer.concat([Buffer.from("P6\n# made by me\n3 2\n255\n"), Buffer.from(COLORS.flat())]);

itWith("convert").for([
  "png8:-",
  "png48:-",
  "-interlace PNG png32:-",
  "-alpha off bmp3:-",
  "-type TrueColorAlpha bmp:-",
  "-type Palette -compress RLE bmp3:-",
  "-alpha off -define bmp:subtype=RGB565 bmp:-",
  "-define webp:lossless=true webp:-",
  "ppm:-",
  "-depth 16 ppm:-",
  "-compress none ppm:-",
  "-orient TopLeft -type TrueColor tga:-",
  "-orient TopLeft -type TrueColorAlpha -compress RLE tga:-",
  "-orient TopLeft -type Palette tga:-",
])("decodes what ImageMagick writes for %s", async (options) => {
  const { width, height, data } = await decodeImage(convert(options));
  expect([width, height]).toEqual([3, 2]);
  // Five bits a channel reach only 248.
  expect(Array.from(data, (value) => (value >= 248 && options.includes("565") ? 255 : value))).toEqual([
    ...PICTURE.data,
  ]);
});

itWith("convert").for(["-interlace none", "-interlace JPEG"])("decodes a JPEG with %s", async (option) => {
  const { width, height, data } = await decodeImage(convert(`-quality 100 -sampling-factor 1x1 ${option} jpg:-`));
  expect([width, height]).toEqual([3, 2]);
  expect(Math.max(...data.map((value, at) => Math.abs(value - PICTURE.data[at])))).toBeLessThan(6);
});

itWith("convert").for([255, 51])("decodes and measures a lossy WebP of alpha %i", async (alpha) => {
  const data = Uint8Array.from({ length: 24 }, (_, at) => [200, 100, 50, alpha][at % 4]);
  const webp = convert("-quality 95 webp:-", { ...PICTURE, data });
  const decoded = await decodeImage(webp);
  expect([decoded.width, decoded.height, ...measureWebp(webp)]).toEqual([3, 2, 3, 2]);
  expect(Math.max(...decoded.data.map((value, at) => Math.abs(value - data[at])))).toBeLessThan(6);
  await expect(decodeImage(webp.subarray(0, 40), "a")).rejects.toThrow("a: damaged WebP picture: it cannot be decoded");
});

itWith("convert").for(["pgm:-", "jpg:-", "png:-", "tga:-"])("decodes grey from %s", async (target) => {
  const grey = { width: 1, height: 1, data: Uint8Array.of(51, 51, 51, 255) };
  expect(plain(await decodeImage(convert(`-type Grayscale ${target}`, grey)))).toEqual(grey);
});

itWith("convert")("decodes a good JPEG after a damaged one", async () => {
  const jpeg = convert("jpg:-");
  await expect(decodeImage(jpeg.subarray(0, 200), "a.jpg")).rejects.toThrow(/^a.jpg: damaged JPEG picture: .+$/);
  expect((await decodeImage(jpeg)).width).toBe(3);
});

it("decodes pictures that lie within a larger buffer and are padded", async () => {
  for (const bytes of [TGA, PPM, encodePng(PICTURE)]) {
    expect(plain(await decodeImage(Buffer.concat([Buffer.alloc(5), bytes, Buffer.alloc(3)]).subarray(5)))).toEqual(
      PICTURE,
    );
  }
});

it("refuses a picture by its header, before decoding it", async () => {
  const wide = Buffer.from(encodePng(PICTURE));
  wide.writeUInt32BE(16_385, 16);
  await expect(decodeImage(wide, "a.png")).rejects.toThrow("a.png: 16385x2 pixels is over the limit of 16384 a side");
  await expect(decodeImage(Buffer.from("P6 16384 16384 255 abc"))).rejects.toThrow(
    "damaged PPM picture: it is cut short",
  );
  await expect(decodeImage(Buffer.from(TGA).fill(0x3f, 12, 16))).rejects.toThrow(
    "damaged TGA picture: it is cut short",
  );
  await expect(decodeImage(Buffer.from("DDS |"))).rejects.toThrow("not a picture in a format that rastty reads");
});

it("refuses a PNG whose data is too little or too much for its size", async () => {
  const forge = (side, interlace, data) => {
    const header = Buffer.from(encodePng(PICTURE).subarray(0, 33));
    for (const at of [16, 20]) header.writeUInt32BE(side, at);
    header[28] = interlace;
    const packed = deflateSync(data);
    const length = Buffer.alloc(4);
    length.writeUInt32BE(packed.length);
    return Buffer.concat([
      header,
      length,
      Buffer.from("IDAT"),
      packed,
      Buffer.alloc(8),
      Buffer.from("IEND"),
      Buffer.alloc(4),
    ]);
  };
  await expect(decodeImage(forge(16_384, 0, Buffer.alloc(100)))).rejects.toThrow("it is cut short");
  await expect(decodeImage(forge(4, 1, Buffer.alloc(2 ** 20)))).rejects.toThrow("more data than its size needs");
});

it.for([
  ["TGA", TGA],
  ["PPM", PPM],
])("gives a whole picture or one line for a damaged %s", async ([, original]) => {
  const property = fc.asyncProperty(fc.nat(original.length - 1), fc.nat(255), fc.nat(20), async (at, byte, cut) => {
    const result = await decodeImage(original.with(at, byte).subarray(0, original.length - cut), "a").catch(
      (error) => error,
    );
    if (result instanceof Error) expect(result.message).toMatch(/^a: .+$/);
    else expect(result.data.length).toBe(4 * result.width * result.height);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
