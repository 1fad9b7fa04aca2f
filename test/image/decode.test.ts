import { execFileSync } from "node:child_process";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { decodeImage } from "../../src/image/decode.js";
import { readSize as readWebpSize } from "../../src/image/decoders/webp.js";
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
  expect([decoded.width, decoded.height, ...readWebpSize(webp)]).toEqual([3, 2, 3, 2]);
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

/** Noise and flat areas, large enough for several strips and tiles and for LZW to fill its table. */
const BUSY = {
  width: 67,
  height: 45,
  data: new Uint8Array(4 * 67 * 45).map((_, at) =>
    at < 900 ? 255 : (Math.imul(at * at, 2654435761) >>> 24) | (at % 4 === 3 ? 128 : 0),
  ),
};
const SMOOTH = { ...BUSY, data: BUSY.data.map((_, at) => [3 * ((at >> 2) % 67), at / 67, 90, 255][at % 4]) };

/** How far our pixels are from those that ImageMagick reads back from a file of its own making. */
async function errorAgainstImageMagick(options, picture) {
  const file = convert(options, picture);
  const theirs = execFileSync("convert", "- -colorspace sRGB -depth 8 rgba:-".split(" "), { input: file });
  const { data } = await decodeImage(file);
  expect(data.length).toBe(theirs.length);
  return data.reduce((most, value, at) => Math.max(most, Math.abs(value - theirs[at])), 0);
}

const pngOf = (type, bits) => `-define png:color-type=${type} -define png:bit-depth=${bits} png:-`;

itWith("convert").for([
  ...[1, 2, 4, 8, 16].map((bits) => `-alpha off -colorspace Gray -depth ${bits} ${pngOf(0, bits)}`),
  `-colorspace Gray -interlace PNG ${pngOf(4, 16)}`,
  `-alpha off -colors 13 -interlace PNG ${pngOf(3, 4)}`,
  "-colors 40 png:-",
  ...[0, 1, 2, 3, 4, 5].map((filter) => `-quality 9${filter} png32:-`),
  "-interlace PNG png64:-",
  ...["None", "LZW", "Zip", "RLE"].map(
    (compression) => `-compress ${compression} -define tiff:rows-per-strip=28 tiff:-`,
  ),
  "-alpha off -compress LZW -depth 16 -define tiff:endian=msb tiff:-",
  "-alpha off -compress Zip -depth 16 tiff:-",
  "-compress LZW -define tiff:tile-geometry=16x32 tiff:-",
  "-compress LZW -interlace Plane -define tiff:rows-per-strip=7 tiff:-",
  "-define tiff:alpha=associated tiff:-",
  "-colorspace Gray -compress LZW tiff:-",
  "-alpha off -colorspace Gray -depth 16 tiff:-",
  "-alpha off -monochrome -depth 1 -define quantum:polarity=min-is-white -compress RLE tiff:-",
  "-alpha off -colors 200 -type Palette -compress LZW tiff:-",
  "-alpha off -colors 9 -type Palette -depth 4 tiff:-",
  "-alpha off -colorspace CMYK -compress LZW tiff:-",
])("agrees with ImageMagick on %s", async (options) => {
  expect(await errorAgainstImageMagick(options, BUSY)).toBeLessThanOrEqual(1);
});

itWith("convert").for([
  "-colorspace CMYK jpg:-",
  "-colorspace CMYK -interlace JPEG jpg:-",
  "-compress JPEG -define tiff:rows-per-strip=16 tiff:-",
  "-compress JPEG -colorspace Gray tiff:-",
])("nearly agrees with ImageMagick on %s", async (options) => {
  expect(await errorAgainstImageMagick(`-alpha off -quality 98 ${options}`, SMOOTH)).toBeLessThan(6);
});

itWith("convert").for([2, 0])("keeps the colour of a PNG's clear pixels, in colour type %i", async (type) => {
  const picture = { width: 2, height: 1, data: Uint8Array.of(255, 255, 255, 0, 9, 9, 9, 255) };
  const png = convert(pngOf(type, 8), picture);
  expect(png.includes("tRNS")).toBe(true);
  expect(plain(await decodeImage(png))).toEqual(picture);
});

itWith("convert")("names the feature of a TIFF that it does not read", async () => {
  const floats = convert("-depth 32 -define quantum:format=floating-point -compress Zip tiff:-");
  await expect(decodeImage(floats, "a")).rejects.toThrow(
    "a: rastty does not read TIFF pictures with signed or floating-point",
  );
});

itWith("convert").for(["LZW", "RLE", "Zip", "JPEG"])(
  "gives a picture or one line for a damaged %s TIFF",
  async (kind) => {
    const original = convert(`-alpha off -resize 12x9 -compress ${kind} tiff:-`, BUSY);
    const property = fc.asyncProperty(fc.nat(original.length - 1), fc.nat(255), async (at, byte) => {
      const result = await decodeImage(original.with(at, byte), "a").catch((error) => error);
      if (result instanceof Error) expect(result.message).toMatch(/^a: .+$/);
      else expect(result.data.length).toBe(4 * result.width * result.height);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  },
);

itWith("convert").for(["jpg", "webp"])(
  "does not call a %s picture damaged when its codec's heap cannot grow",
  async (kind) => {
    const picture = convert(`-scale 2400x2400! -define webp:method=0 ${kind}:-`);
    const grow = vi.spyOn(WebAssembly.Memory.prototype, "grow").mockImplementation(() => {
      throw new RangeError("WebAssembly.Memory.grow(): Unable to grow instance memory");
    });
    // A fault makes the next picture start a decoder of its own, with this in force.
    await decodeImage(convert(`${kind}:-`).subarray(0, kind === "jpg" ? 200 : 40)).catch(() => {});
    const error = await decodeImage(picture, "a").catch((error) => error);
    grow.mockRestore();
    expect(error.message).toMatch(/^a: out of memory: no room to decode the \w+ picture/);
  },
);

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

it("refuses a PNG with too little data for its size, and unpacks no more than it needs", async () => {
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
  await expect(decodeImage(forge(4, 0, Buffer.alloc(67)))).rejects.toThrow("it is cut short");
  expect((await decodeImage(forge(4, 1, Buffer.alloc(2 ** 20)))).data).toEqual(new Uint8Array(64));
});

it.for([
  ["TGA", TGA],
  ["PPM", PPM],
  ["PNG", Buffer.from(encodePng(PICTURE))],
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
