import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pictureSize, pixelsPerCell } from "../../src/terminal/glyph-sets.js";
import { RAMP } from "../../src/terminal/glyphs/ascii.js";
import { OCTANTS } from "../../src/terminal/glyphs/blocks.js";
import { PALETTE_RGB } from "../../src/terminal/palette.js";
import { printPicture } from "../../src/terminal/print.js";
import { ballOnStripes, channels, Emulator, paint } from "./emulator.js";

/** The pixels that a terminal shows for a printed picture. */
async function decode(picture, options, { width, height } = pixelsPerCell(options.glyphs)) {
  const cell = pixelsPerCell(options.glyphs);
  const emulator = new Emulator(Math.max(2, picture.width / cell.width), picture.height / cell.height);
  await emulator.write(printPicture(picture, options).slice(0, -1).replaceAll("\n", "\r\n"));
  return emulator.pixels(width, height);
}

describe("block glyphs", () => {
  it.for(["half", "quadrant", "sextant", "octant"])("%s shows every pattern of two colours exactly", async (glyphs) => {
    const { width, height } = pixelsPerCell(glyphs);
    const masks = 2 ** (width * height);
    for (const pair of [
      [0x102030, 0xf0e0d0],
      [undefined, 0xf0e0d0],
    ]) {
      const colorAt = (x, y) => pair[(Math.floor(x / width) >> (y * width + (x % width))) & 1];
      const expected = Array.from({ length: masks * width * height }, (_, at) =>
        colorAt(at % (masks * width), Math.floor(at / (masks * width))),
      );
      expect(await decode(paint(masks * width, height, colorAt), { glyphs })).toEqual(expected);
    }
  });

  it("gives octants the code points of their names in Unicode 16", () => {
    const named = { 3: 0x1cd00, 146: 0x1cd20, 17: 0x1cd36, 1234567: 0x1cd70, 678: 0x1cdcb, 2345678: 0x1cde5 };
    const maskOf = (parts) => [...parts].reduce((mask, part) => mask | (1 << (part - 1)), 0);
    expect(Object.keys(named).map((parts) => OCTANTS[maskOf(parts)])).toEqual(Object.values(named));
  });

  it("quadrants and sextants come closer to a picture than half-blocks", async () => {
    // Six by six divides evenly among the pixels of each glyph set.
    const [columns, rows, fine] = [24, 12, 6];
    const truth = (x, y) => channels(ballOnStripes((x + 0.5) / (columns * fine), (y + 0.5) / (rows * fine)));
    const errorOf = async (glyphs) => {
      const { width, height } = pixelsPerCell(glyphs);
      const [across, down] = [fine / width, fine / height];
      const picture = paint(columns * width, rows * height, (x, y) => {
        const samples = Array.from({ length: across * down }, (_, n) =>
          truth(x * across + (n % across), y * down + Math.floor(n / across)),
        );
        return [0, 1, 2].reduce(
          (color, n) => (color << 8) | Math.round(samples.reduce((sum, sample) => sum + sample[n], 0) / samples.length),
          0,
        );
      });
      const shown = await decode(picture, { glyphs }, { width: fine, height: fine });
      const squares = shown.flatMap((color, at) =>
        channels(color).map(
          (value, n) => (value - truth(at % (columns * fine), Math.floor(at / (columns * fine)))[n]) ** 2,
        ),
      );
      return squares.reduce((sum, square) => sum + square);
    };
    const [half, quadrant, sextant] = [await errorOf("half"), await errorOf("quadrant"), await errorOf("sextant")];
    expect(quadrant).toBeLessThan(0.9 * half);
    expect(sextant).toBeLessThan(quadrant);
  });

  it("splits a cell of many colours where the error is least", async () => {
    const shades = [0x000000, 0x0a0a0a, 0xc8c8c8, 0x141414];
    const shown = await decode(
      paint(4, 2, (x, y) => shades[2 * y + (x % 2)]),
      { glyphs: "quadrant" },
    );
    expect([shown[0], shown[1], shown[4], shown[5]]).toEqual([0x0a0a0a, 0x0a0a0a, 0xc8c8c8, 0x0a0a0a]);
  });

  it("blends edges into a known background, and cuts them hard otherwise", async () => {
    const picture = paint(2, 2, (x, y) => [0xff0000, [0, 51, 204, 255][2 * y + x]]);
    expect(await decode(picture, { glyphs: "half", background: 0x0000ff })).toEqual([
      undefined,
      0x3300cc,
      0xcc0033,
      0xff0000,
    ]);
    expect(await decode(picture, { glyphs: "half" })).toEqual([undefined, undefined, 0xff0000, 0xff0000]);
  });
});

describe("braille", () => {
  it("puts a dot on each covered pixel", async () => {
    const property = fc.asyncProperty(fc.array(fc.boolean(), { minLength: 32, maxLength: 32 }), async (dots) => {
      const expected = dots.map((dot) => (dot ? 0x40c080 : undefined));
      const picture = paint(8, 12, (x, y) => expected[(y - 4) * 8 + x]);
      expect((await decode(picture, { glyphs: "braille" })).slice(32, 64)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("takes a plain background for paper, not for dots", async () => {
    const colorAt = (x, y) => (x === y + 1 ? 0xffffff : 0x101018);
    const expected = Array.from({ length: 32 }, (_, at) => colorAt(at % 8, Math.floor(at / 8)));
    expect(await decode(paint(8, 4, colorAt), { glyphs: "braille" })).toEqual(expected);
  });

  it("keeps a dim line whole without colour", () => {
    const picture = paint(6, 4, (_, y) => (y === 1 ? 0x202020 : undefined));
    expect(printPicture(picture, { glyphs: "braille", depth: "none" })).toBe("⠒⠒⠒\n");
  });
});

describe("ascii", () => {
  const print = (colorAt, options = {}) =>
    printPicture(paint(24, 24, colorAt), { depth: "none", ...options }).split("\n");

  it.for([
    ["|", (x, _) => x === 10],
    ["_", (_, y) => y === 11],
    ["-", (_, y) => y === 9],
    ["\\", (x, y) => x === y >> 1],
    ["/", (x, y) => x === 15 - (y >> 1)],
  ])("follows a line with %s", ([stroke, isOn]) => {
    const middle = print((x, y) => (isOn(x, y) ? 0xffffff : undefined))[2];
    expect(new Set(middle.trim())).toEqual(new Set(stroke));
  });

  it("draws the crease between two colours that are equally bright", () => {
    const faces = paint(12, 12, (x, y) => (y % 11 === 0 ? undefined : x < 5 ? 0xd04040 : 0x3060d0));
    expect(printPicture(faces, { depth: "none" }).split("\n")[1]).toMatch(/^[^|]{2}\|[^|]{3}$/);
  });

  it("outlines a solid shape with strokes", () => {
    const lines = print((x, y) => (Math.abs(x - 11.5) + Math.abs(y - 11.5) < 12 ? 0xffffff : undefined));
    expect(lines[1].trim()).toMatch(/^\W?\/.*@.*\\\W?$/);
    expect(lines[4].trim()).toMatch(/^\W?\\.*@.*\/\W?$/);
  });

  it("decodes back to a gradient's brightness, which is reversed on a light terminal", () => {
    const gray = (x) => 40 + 8 * x;
    const inkOf = (options) =>
      Array.from(
        print((x, y) => 0x010101 * (gray(x) + (y >> 4)), options)[1],
        (character) => ((RAMP.indexOf(character) + 0.5) * 256) / RAMP.length,
      );
    const [dark, light] = [inkOf({}), inkOf({ background: 0xffffff })];
    for (let column = 0; column < 12; column++) {
      expect(Math.abs(dark[column] - gray(2 * column + 0.5))).toBeLessThan(15);
      expect(Math.abs(255 - light[column] - gray(2 * column + 0.5))).toBeLessThan(15);
    }
  });
});

describe("fewer colours", () => {
  const rgbOf = (color) => channels(PALETTE_RGB[Number(color.split(" ")[1])]);

  const patchOf = async (color, depth) => {
    const patch = paint(4, 4, () => color);
    return (await decode(patch, { glyphs: "half", depth })).map(rgbOf);
  };

  it("dithers between two colours of a hue in proportion", async () => {
    // A quarter, a half and three quarters of the way from 0xaf875f to 0xd7af87.
    const lighter = async (color) => (await patchOf(color, "256")).filter(([red]) => red === 0xd7).length;
    const counts = [await lighter(0xb99169), await lighter(0xc39b73), await lighter(0xcda57d)];
    for (const [n, count] of counts.entries()) expect(Math.abs(count - 4 * (n + 1))).toBeLessThanOrEqual(2);
  });

  it("dithers to 256 so that a patch keeps its lightness", async () => {
    const luma = ([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    for (const color of [0x73a0c0, 0xc89a50, 0x4b4b4b, 0xe67373]) {
      const mean = (await patchOf(color, "256")).reduce((sum, rgb) => sum + luma(rgb), 0) / 16;
      expect(Math.abs(mean - luma(channels(color)))).toBeLessThan(9);
    }
  });

  it.for(["256", "16"])("puts no pink or yellow specks in tan with %s colours", async (depth) => {
    for (const tan of [0xbe9066, 0xc89868, 0xb08860]) {
      // In any tan or grey, green lies midway between red and blue.
      for (const [red, green, blue] of await patchOf(tan, depth)) expect(green).toBe((red + blue) / 2);
    }
  });

  it("makes no polka dots of a strong red", async () => {
    const greens = (await patchOf(0xd04840, "256")).map(([, green]) => green);
    expect(new Set(greens)).toEqual(new Set([95]));
  });

  it("keeps dots and letters in sight with 16 colours, however near they are to the paper", () => {
    for (const [color, background] of [
      [0x282018, 0x000000],
      [0xe0e0e0, 0xffffff],
    ]) {
      const text = printPicture(
        paint(6, 12, (x, y) => (x === 2 && y === 5 ? color : undefined)),
        { glyphs: "braille", depth: "16", background },
      );
      expect(text).toContain("\x1b[90m");
    }
  });

  it("draws two colours with the lower half block, which fonts do not cut short", () => {
    expect(printPicture(paint(1, 2, (_, y) => (y ? 0x0000ff : 0xff0000)))).toBe(
      "\x1b[38;2;0;0;255;48;2;255;0;0m▄\x1b[0m\n",
    );
  });

  it("dithers a pixel the same whatever else the picture holds", async () => {
    const style = { glyphs: "half", depth: "256" };
    const alone = await decode(
      paint(8, 8, (_, y) => (y < 4 ? undefined : 0x73a0c0)),
      style,
    );
    const crowded = await decode(
      paint(8, 8, (x, y) => (y < 4 ? 0x112233 * x : 0x73a0c0)),
      style,
    );
    expect(crowded.slice(32)).toEqual(alone.slice(32));
  });

  it("uses only the basic codes for 16 colours, and no escapes for none", () => {
    const picture = paint(16, 16, (x, y) => ballOnStripes(x / 16, y / 16));
    const codes = printPicture(picture, { depth: "16" }).match(/\d+/g);
    expect(codes.filter((code) => !/^(0|(3|4|9|10)[0-7])$/.test(code))).toEqual([]);
    for (const glyphs of ["half", "ascii", "braille", "quadrant"]) {
      expect(printPicture(picture, { glyphs, depth: "none" })).toMatch(
        /^[ -~\u2580-\u28ff\n]*[^\s][ -~\u2580-\u28ff\n]*$/,
      );
    }
  });
});

it("gives each glyph set the pixel shape that keeps a sphere round", () => {
  expect(pictureSize("half", 80, 24)).toEqual({ width: 80, height: 48, pixelAspect: 1 });
  expect(pictureSize("sextant", 80, 24)).toEqual({ width: 160, height: 72, pixelAspect: 0.75 });
  expect(pictureSize("half", 80, 24, { width: 8, height: 20 }).pixelAspect).toBe(0.8);
  expect(pictureSize("sixel", 80, 24, { width: 8, height: 20 })).toEqual({ width: 640, height: 480, pixelAspect: 1 });
});
