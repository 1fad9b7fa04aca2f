import { describe, expect, it } from "vitest";
import { fromHex } from "../../../src/image/color.js";
import { Camera, Framebuffer } from "../../../src/index.js";
import { randomSplats, splat, splatObject, unit } from "../../support/splats.js";
import { card, covered, differing, draw, drawOnce, glowing, pixelCamera, renderer, sceneOf } from "../stage.js";
import { referencePicture } from "./reference.js";

const BLACK = [0, 0, 0];
const SIZE = { width: 70, height: 54 };
const angled = (more = {}) => new Camera({ position: [2.4, 1.9, 3.8], target: [0, 0, 0], fov: 0.7, ...more });
const drawAll = (objects, camera, options = {}, { width, height } = SIZE) =>
  drawOnce(sceneOf(...objects), camera, [width, height], { background: BLACK, ...options });

describe("against the paper's formulas", () => {
  it.for([0, 1, 2, 3])("is within 3 of 255 with harmonics of degree %i", (degree) => {
    const splats = randomSplats(150, { degree, seed: degree + 1 });
    const object = splatObject(splats);
    for (const camera of [angled(), angled({ position: [-3, -3, -2] })]) {
      const picture = drawAll([object], camera, { aa: 2 });
      expect(covered(drawAll([object], camera, { background: "transparent" }))).toBeGreaterThan(1500);
      expect(differing(picture, referencePicture([[splats, object]], camera, SIZE), 3)).toBe(0);
    }
  });

  it.for([
    { name: "an orthographic view", camera: angled({ orthographic: true }) },
    { name: "tall pixels", pixelAspect: 0.5 },
    { name: "a coloured background", background: 0x3366cc },
    { name: "a picture wider than a region", size: { width: 300, height: 20 }, pixelAspect: 0.07 },
  ])("holds for $name", ({ camera = angled(), pixelAspect = 1, background = 0, size = SIZE }) => {
    const splats = randomSplats(150, { degree: 2 });
    const object = splatObject(splats);
    const levels = [16, 8, 0].map((shift) => ((background >> shift) & 255) / 255);
    const expected = referencePicture([[splats, object]], camera, { ...size, pixelAspect }, { background: levels });
    const picture = drawAll([object], camera, { pixelAspect, background: fromHex(background) }, size);
    expect(differing(picture, expected, 3)).toBe(0);
  });

  it("holds for models that are turned, stretched, mirrored and run through each other", () => {
    const [one, other] = [randomSplats(140, { degree: 3 }), randomSplats(60, { degree: 1, seed: 2 })];
    const placings = [
      [one, splatObject(one, { rotation: [0.4, 2, 0], scale: [1, 0.5, 0.8] })],
      [other, splatObject(other, { position: [0.3, 0, 0], scale: [-0.8, 0.8, 0.8] })],
    ];
    const picture = drawAll(
      placings.map(([, object]) => object),
      angled(),
    );
    expect(differing(picture, referencePicture(placings, angled(), SIZE), 3)).toBe(0);
  });

  it("holds where there are many slabs, and most splats are hidden", () => {
    const splats = randomSplats(7000, { sizes: [0.05, 0.12] });
    const [object, size] = [splatObject(splats), { width: 24, height: 20 }];
    const picture = drawAll([object], angled(), {}, size);
    expect(differing(picture, referencePicture([[splats, object]], angled(), size, { cutsTails: true }), 3)).toBe(0);
  });
});

/** A ball with a red and a blue side, of splats that are far smaller than a terminal's pixels. */
const ball = splatObject(
  randomSplats(60_000, { degree: 1, sizes: [0.004, 0.012] }).map((one) => {
    const center = unit(one.center);
    return { ...one, center, color: [0.5 + 0.4 * center[0], 0.6, 0.5 - 0.4 * center[0]] };
  }),
);

describe("at a terminal's size", () => {
  it("matches a large picture shrunk", () => {
    const [width, height, factor] = [48, 36, 12];
    const small = drawAll([ball], angled(), { aa: 2 }, { width, height });
    const large = drawAll([ball], angled(), {}, { width: width * factor, height: height * factor });
    const shrunk = new Float64Array(small.data.length);
    large.data.forEach((level, at) => {
      const [x, y] = [(at >> 2) % large.width, (at >> 2) / large.width].map((place) => Math.floor(place / factor));
      shrunk[4 * (y * width + x) + (at % 4)] += level / factor ** 2;
    });
    const light = (data) => data.reduce((sum, level, at) => sum + (at % 4 < 3 ? level : 0), 0);
    const error = shrunk.reduce((sum, level, at) => sum + Math.abs(level - small.data[at]), 0);
    expect(light(small.data) / light(shrunk)).toBeGreaterThan(0.97);
    expect(light(small.data) / light(shrunk)).toBeLessThan(1.08);
    expect(error / (3 * width * height)).toBeLessThan(3);
  });

  it("looks much the same from a coarser level of detail, which only `auto` uses", () => {
    const [full, auto] = ["full", "auto"].map((detail) =>
      drawAll([ball], angled(), { detail }, { width: 24, height: 20 }),
    );
    const error = full.data.reduce((sum, level, at) => sum + Math.abs(level - auto.data[at]), 0) / (3 * 24 * 20);
    expect(error).toBeGreaterThan(0);
    expect(error).toBeLessThan(1.5);
  });

  it("gives a tiny splat the light of its area, wherever in a pixel it is", () => {
    for (const offset of [0, 0.2, 0.5]) {
      const tiny = splat({ center: [4 + offset, -4 - offset, 0], scale: [0.25, 0.25, 0.25] });
      const { data } = drawAll([splatObject([tiny])], pixelCamera(8, 8), {}, { width: 8, height: 8 });
      const light = data.reduce((sum, level, at) => sum + (at % 4 === 0 ? level / 255 : 0), 0);
      expect(light / (2 * Math.PI * 0.25 ** 2)).toBeCloseTo(1, 1);
    }
  });
});

describe("a splat much thinner than a pixel", () => {
  const needle = splat({ center: [300.5, -300.5, 0], scale: [60, 0.1, 0.1] });
  /** The red of the middle column of a view that is 600 units wide. */
  function across(side, isAntialiased, aa) {
    const object = splatObject([needle], { isAntialiased });
    const picture = drawAll([object], pixelCamera(600, 600), { aa }, { width: side, height: side });
    return Array.from({ length: side }, (_, row) => picture.pixelAt(side / 2, row)[0]);
  }

  it.for([1, 2])("peaks in a large picture as it did in training, with aa %i", (aa) => {
    expect(Math.max(...across(600, false, aa))).toBeGreaterThan(250);
    expect(Math.max(...across(600, true, aa))).toBeLessThan(65);
  });

  it.for([1, 2])("gives a small picture the light of the large one, with aa %i", (aa) => {
    const light = (side) => across(side, false, aa).reduce((sum, level) => sum + level) / side;
    for (const side of [60, 200, 400]) expect(light(side) / light(600)).toBeCloseTo(1, 1);
  });
});

it("draws the same picture on any number of threads, and row by row", () => {
  const flat = randomSplats(9000, { sizes: [0.01, 0.08] }).map((one) => ({ ...one, center: one.center.with(2, 0) }));
  const scene = sceneOf(ball, splatObject(flat, { scale: [2, 2, 2] }), card([0, 0, 2, 2], 0.5, glowing([0, 1, 0])));
  const alone = sceneOf(splatObject(flat, { scale: [0.2, 0.1, 0.1] }));
  for (const [shown, camera, options] of [
    [scene, angled(), { aa: 2 }],
    [scene, angled({ position: [0, 0, 4] }), { aa: 1 }],
    [scene, angled({ position: [0, 0, 20] }), { aa: 3, detail: "auto" }],
    [alone, angled(), { aa: 2 }],
  ]) {
    const whole = draw(shown, camera, [280, 150], options);
    for (const threads of [2, 5])
      expect(differing(draw(shown, camera, [280, 150], { ...options, threads }), whole)).toBe(0);
    const parts = new Framebuffer(280, 150);
    for (let row = 0; row < 150; row += 37) {
      renderer.render(shown, camera, parts, { ...options, shadows: false, rows: [row, row + 37] });
    }
    expect(differing(parts, whole)).toBe(0);
  }
});

describe("among other things", () => {
  const wide = (z, color, opacity) => splat({ center: [8, -8, z], scale: [200, 200, 0.01], color, opacity });
  const [camera, size] = [pixelCamera(16, 16), { width: 16, height: 16 }];
  const layers = () => splatObject([wide(-2, [0, 0, 1], 1), wide(2, [1, 0, 0], 0.4)]);
  const look = (objects, options = {}) => drawAll(objects, camera, options, size);
  const expectPixel = (picture, [x, y], levels) =>
    expect(Math.max(...picture.pixelAt(x, y).map((level, at) => Math.abs(level - levels[at])))).toBeLessThanOrEqual(2);
  const BOTH = [102, 0, 151, 255];

  it("is hidden by a mesh in front of it, veils one behind it, and divides a pixel on its edge", () => {
    const picture = look([layers(), card([0, -16, 8.5, 0], 0, glowing([0, 1, 0]))], {
      aa: 2,
      background: "transparent",
    });
    expectPixel(picture, [4, 8], [102, 153, 0, 255]);
    expectPixel(picture, [12, 8], [102, 0, 152, 254]);
    expectPixel(picture, [8, 8], [102, 77, 76, 254]);
  });

  it("does the same on the finer grid that tiny splats call for", () => {
    const specks = splatObject([splat({ center: [1, -1, 0], scale: [0.01, 0.01, 0.01] })]);
    const picture = look([layers(), specks, card([0, -16, 8.5, 0], 0, glowing([0, 1, 0]))], {
      aa: 2,
      background: "transparent",
    });
    expectPixel(picture, [4, 8], [102, 153, 0, 255]);
    expectPixel(picture, [8, 8], [102, 77, 76, 254]);
  });

  it("is dimmed by glass as light is, and only where it lies behind that", () => {
    const glass = card([0, -16, 16, 0], 5, glowing(BLACK, { opacity: 0.5 }));
    // Half the light of BOTH.
    expectPixel(look([layers(), glass]), [8, 8], [73, 0, 109, 255]);
    const between = card([0, -16, 16, 0], 0, glowing(BLACK, { opacity: 0.5 }));
    expectPixel(look([layers(), between]), [8, 8], [102, 0, 0.6 * 187, 255]);
  });

  it("leaves its own colour and alpha where there is no background", () => {
    const picture = look([splatObject([wide(0, [1, 0.5, 0], 0.4)])], { background: "transparent" });
    expectPixel(picture, [8, 8], [255, 128, 0, 102]);
  });

  it("is cut by a section, and hidden or moved as a part", () => {
    expectPixel(look([layers()]), [8, 8], BOTH);
    expectPixel(look([layers()], { section: [0, 0, -1, 0] }), [8, 8], [0, 0, 252, 255]);
    expectPixel(look([layers()], { parts: new Map([[0, { hidden: true }]]) }), [8, 8], [0, 0, 0, 255]);
    const dot = splatObject([splat({ center: [4.5, -4.5, 0], scale: [2, 2, 2] })]);
    expect(look([dot], { parts: new Map([[0, { offset: [8, 0, 0] }]]) }).pixelAt(12, 4)[0]).toBeGreaterThan(230);
  });

  it("veils a guide behind it, but not one on top", () => {
    const guide = (y, onTop) => ({
      points: [
        [0, y, 0],
        [16, y, 0],
      ],
      color: [0, 1, 0],
      onTop,
    });
    const picture = look([layers()], { guides: [guide(-4.5, false), guide(-10.5, true)] });
    expectPixel(picture, [8, 4], [102, 153, 0, 255]);
    expectPixel(picture, [8, 10], [0, 255, 0, 255]);
    expectPixel(picture, [8, 7], BOTH);
  });

  it("is picked where half the light has been stopped", () => {
    const pick = (...objects) => renderer.pick(sceneOf(...objects), camera, size, [3.5, 9.5]);
    expect(pick(layers()).point).toEqual([3.5, -9.5, -2].map((value) => expect.closeTo(value, 3)));
    expect(pick(layers()).part.index).toBe(0);
    expect(pick(layers(), card([0, -16, 16, 0], 0, glowing())).point[2]).toBeCloseTo(0, 3);
    expect(pick(splatObject([wide(0, BLACK, 0.2)]))).toBeUndefined();
  });

  it("shows the visible centres as points in other modes, and leaves no trace of the last frame", () => {
    const dots = [0.9, 0.002].map((opacity, at) =>
      splat({ center: [4.5 + 6 * at, -4.5, 0], scale: [2, 2, 2], opacity }),
    );
    const scene = sceneOf(splatObject(dots));
    const count = (mode) => covered(draw(scene, camera, [16, 16], { mode }));
    const blended = count("splats");
    expect(blended).toBeGreaterThan(50);
    expect(["points", "phong", "wireframe", "splats"].map(count)).toEqual([1, 1, 1, blended]);
  });
});

it("gives back its memory", () => {
  drawAll([ball], angled());
  const before = renderer.memoryInUse;
  drawAll([ball], angled(), { threads: 1 });
  expect(renderer.memoryInUse).toBe(before);
});

it("survives splats that are huge, flat, or around and behind the camera", () => {
  const odd = [1e17, 1e4, 0, 1e-30].flatMap((size) =>
    [
      [0, 0, 0],
      [2.4, 1.9, 3.8],
      [9, 9, 9],
    ].map((center) => splat({ center, scale: [size, size, 0], opacity: 0.01 })),
  );
  const picture = drawAll([splatObject([...odd, splat({ color: [1, 0, 0], scale: [0.5, 0.5, 0.5] })])], angled());
  const [red, green] = picture.pixelAt(35, 27);
  expect(red).toBeGreaterThan(240);
  expect(green).toBeLessThan(15);
});
