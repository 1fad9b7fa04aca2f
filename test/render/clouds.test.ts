import { expect, it } from "vitest";
import { SURVEY_CLASSES } from "../../src/formats/cloud/classes.js";
import { linearToByte } from "../../src/image/color.js";
import { Camera, Framebuffer, SceneObject } from "../../src/index.js";
import { CloudBuilder } from "../../src/mesh/cloud-builder.js";
import { packBatch } from "../../src/mesh/cloud-pack.js";
import { CloudFilm } from "../../src/render/films/cloud-film.js";
import { drawInSteps } from "../../src/render/refinement.js";
import { legendOf, NO_VALUE } from "../../src/scene/color-by.js";
import { seededRandom } from "../support/random.js";
import { card, covered, differing, draw, glowing, pixelCamera, renderer, sceneOf } from "./stage.js";

/** A batch of `count` points. `pointAt` gives each one's x, y and z, and perhaps its colour and its class. */
function batchOf(count, pointAt) {
  const [positions, colors, classes] = [new Float64Array(3 * count), new Uint8Array(3 * count), new Uint8Array(count)];
  for (let index = 0; index < count; index++) {
    const [x, y, z, color = [0, 0, 0], kind = 0] = pointAt(index);
    positions.set([x, y, z], 3 * index);
    colors.set(color, 3 * index);
    classes[index] = kind;
  }
  return packBatch({ count, positions, colors, properties: new Map([["classification", classes]]) });
}

function cloudOf(...batches) {
  const builder = new CloudBuilder(SURVEY_CLASSES);
  for (const batch of batches) builder.add(batch);
  return new SceneObject(builder.build());
}

/** It fills a picture of 64 by 64: red ground on the left, and on the right a green roof that is 8 nearer. */
const stepAt = (index) => {
  const [x, y] = [(index % 128) / 2 + 0.25, -Math.floor(index / 128) / 2 - 0.25];
  return x < 32 ? [x, y, 0, [200, 0, 0], 2] : [x, y, 8, [0, 200, 0], 6];
};
const STEP = sceneOf(cloudOf(batchOf(128 * 128, stepAt)));
const flat = (options, scene = STEP) => draw(scene, pixelCamera(64, 64), [64, 64], { mode: "unlit", ...options });
const bytesOf = (color) => [...color.map(linearToByte), 255];

it("draws points where they are, in their own colours or by a value", () => {
  expect([flat().pixelAt(29, 9), flat().pixelAt(34, 9)]).toEqual([
    [200, 0, 0, 255],
    [0, 200, 0, 255],
  ]);
  const [{ classes }, { colorAt }] = [legendOf(STEP, "classification"), legendOf(STEP, "height", "z")];
  const ends = (picture) => [picture.pixelAt(9, 9), picture.pixelAt(50, 9)];
  expect(ends(flat({ colorBy: "classification" }))).toEqual(classes.map(({ color }) => bytesOf(color)));
  expect(ends(flat({ colorBy: "height", up: "z" }))).toEqual([colorAt(0), colorAt(1)].map(bytesOf));
});

it("takes a tint in place of its own colours and of a scale", () => {
  const parts = new Map([[0, { tint: [0, 0, 1] }]]);
  for (const colorBy of [undefined, "height"]) expect(flat({ parts, colorBy }).pixelAt(9, 9)).toEqual([0, 0, 255, 255]);
});

it("gives all its points to a program, and has no `positions` that could be taken for them", () => {
  const { mesh: cloud } = cloudOf(batchOf(50_000, (index) => [index, index % 7, 0, [index % 256, 0, 0]]));
  const seen = new Set();
  for (const { count, positions, colors } of cloud.points()) {
    for (let point = 0; point < count; point++) {
      const index = Math.round(positions[3 * point]);
      if (colors[3 * point] === index % 256 && Math.round(positions[3 * point + 1]) === index % 7) seen.add(index);
    }
  }
  expect([seen.size, cloud.count, cloud.positions]).toEqual([50_000, 50_000, undefined]);
});

it("darkens what lies just behind an edge, and nothing else", () => {
  const picture = flat({ mode: "points" });
  const reds = Array.from({ length: 31 }, (_, x) => picture.pixelAt(x, 30)[0]);
  expect(Math.max(...reds.slice(2, 27)) - Math.min(...reds.slice(2, 27))).toBeLessThan(3);
  expect(Math.min(...[30, 31].map((x) => picture.pixelAt(x, 30)[0] || 255))).toBeLessThan(0.9 * reds[10]);
});

it("is cut by a section, hidden by a nearer surface, and left out as a hidden part", () => {
  expect(covered(flat({ section: [0, 0, -1, 4] })) / 64 ** 2).toBeCloseTo(0.5, 1);
  expect(covered(flat({ parts: new Map([[0, { hidden: true }]]) }))).toBe(0);
  const picture = flat(
    {},
    sceneOf(new SceneObject(STEP.objects[0].mesh), card([0, -64, 64, 0], 4, glowing([0, 0, 1]))),
  );
  expect([picture.pixelAt(9, 9), picture.pixelAt(50, 9)]).toEqual([
    [0, 0, 255, 255],
    [0, 200, 0, 255],
  ]);
});

it("picks what a pixel shows, or snaps to a point", () => {
  const pick = (position, snap) =>
    renderer.pick(STEP, pixelCamera(64, 64), { width: 64, height: 64 }, position, {}, snap);
  expect(pick([50.5, 9.5]).point[2]).toBeCloseTo(8, 0);
  const { point, snapped } = pick([9.5, 9.5], 2);
  expect(snapped).toBe(true);
  expect(point.map((value) => Math.abs(Math.abs(value % 0.5) - 0.25) < 1e-3)).toEqual([true, true, false]);
  expect(Math.hypot(point[0] - 9.5, point[1] + 9.5, point[2])).toBeLessThan(0.4);
});

it.for([50, 10, 2, 0.5])("closes a surface at survey coordinates, seen from %f away", (distance) => {
  const random = seededRandom(1);
  const middle = [636_000, 4_850_000, 400];
  const at = (index) => [(index % 200) + 0.5 * random() - 100, Math.floor(index / 200) + 0.5 * random() - 100, 0];
  const scene = sceneOf(cloudOf(batchOf(40_000, (index) => at(index).map((value, axis) => middle[axis] + value / 4))));
  const camera = new Camera({ position: [middle[0], middle[1], middle[2] + distance], target: middle, near: 0.01 });
  expect(covered(draw(scene, camera, [60, 60])) / 60 ** 2).toBeGreaterThan(0.995);
});

it("makes points smaller where batches cover the same ground, but not where they lie side by side", () => {
  const random = seededRandom(2);
  const factorsOf = (shift) => {
    const batches = Array.from({ length: 24 }, (_, batch) =>
      batchOf(8000, () => [shift * batch + random(), random(), 0]),
    );
    return [...cloudOf(...batches).mesh.spacingFactors];
  };
  for (const factor of factorsOf(0)) expect(factor).toBeCloseTo(0.25, 1);
  expect(Math.min(...factorsOf(1))).toBe(1);
});

it("shows even a lone point", () => {
  const scene = sceneOf(cloudOf(batchOf(1, () => [0, 0, 0])));
  expect(
    covered(draw(scene, new Camera({ position: [0, 0, 3], target: [0, 0, 0] }), [200, 200])),
  ).toBeGreaterThanOrEqual(4);
});

it("gives one picture for any threads, by rows, and by way of a film; and one much like it when thinned", async () => {
  const random = seededRandom(3);
  const hills = () => {
    const [x, y] = [random(), random()];
    return [x, y, 0.1 * Math.sin(9 * x) * Math.sin(7 * y), [255 * x, 255 * y, 99]];
  };
  const { mesh } = cloudOf(batchOf(100_000, hills));
  const scene = sceneOf(
    ...Array.from({ length: 12 }, (_, at) => new SceneObject(mesh, undefined, { position: [at % 4, at >> 2, 0] })),
  );
  const camera = new Camera({ position: [2, -1, 2], target: [2, 1, 0] });
  const [size, options] = [[90, 60], { mode: "points", aa: 2, threads: 1 }];
  const whole = draw(scene, camera, size, options);
  expect(covered(whole)).toBeGreaterThan(2000);
  expect(differing(whole, draw(scene, camera, size, { ...options, threads: 3 }))).toBe(0);

  const pieced = new Framebuffer(...size);
  for (let row = 0; row < 60; row += 13) renderer.render(scene, camera, pieced, { ...options, rows: [row, row + 13] });
  expect(differing(whole, pieced)).toBe(0);

  const [cloudFilm, thinned] = [new CloudFilm(), { ...options, detail: "auto" }];
  let steps = 0;
  for (; !cloudFilm.isComplete; steps++) renderer.gatherPoints(scene, camera, whole, cloudFilm, thinned);
  expect(steps).toBe(2);
  expect(differing(whole, draw(scene, camera, size, { ...thinned, cloudFilm }))).toBe(0);
  await drawInSteps(renderer, [scene, camera, pieced], thinned, { stepMs: 1, progress() {} });
  expect(differing(whole, pieced)).toBe(0);

  const sketch = draw(scene, camera, size, thinned);
  expect(differing(whole, sketch)).toBeGreaterThan(0);
  expect(differing(whole, sketch, 40)).toBeLessThan(0.05 * covered(whole));
});

const GRID = sceneOf(cloudOf(batchOf(16, (index) => [8 + 16 * (index % 4), -8 - 16 * (index >> 2), 0])));

it("draws a sparse cloud as small points, and any cloud at the size that is given", () => {
  expect(covered(flat({}, GRID))).toBeLessThanOrEqual(16 * 4);
  expect(covered(flat({ pointSize: 1, aa: 1 }, GRID))).toBe(16);
  // A disc 8 wide, about a pixel's corner, holds the middles of 52.
  expect(covered(flat({ pointSize: 8, aa: 1 }, GRID))).toBe(16 * 52);
});

it("gives labels that are not bytes their colours, and takes the ends of a scale", () => {
  const positions = Float64Array.of(8, -8, 0, 24, -8, 0, 40, -8, 0);
  const properties = new Map([["label", Float32Array.of(-1, 7000, 7001)]]);
  const scene = sceneOf(cloudOf(packBatch({ count: 3, positions, properties })));
  const colors = (options) =>
    [8, 24, 40].map((x) => flat({ colorBy: "label", pointSize: 6, ...options }, scene).pixelAt(x, 8));
  expect(colors()).toEqual(legendOf(scene, "label").classes.map(({ color }) => bytesOf(color)));
  const { colorAt } = legendOf(scene, "label", "y", [7000, 7001]);
  expect(colors({ colorRange: [7000, 7001] })).toEqual([0, 0, 1].map(colorAt).map(bytesOf));
});

it.each([
  ["heat", 0.5],
  ["label", 1000],
])("draws a point whose %s is NaN grey", (colorBy, value) => {
  const count = 128 * 128;
  const positions = Float64Array.from(Array.from({ length: count }, (_, index) => stepAt(index).slice(0, 3)).flat());
  const values = Float32Array.from({ length: count }, (_, index) => (index % 128 < 64 ? Number.NaN : value));
  const scene = sceneOf(cloudOf(packBatch({ count, positions, properties: new Map([[colorBy, values]]) })));
  const picture = flat({ colorBy }, scene);
  expect(picture.pixelAt(9, 9)).toEqual(bytesOf(NO_VALUE));
  expect(picture.pixelAt(50, 9)).not.toEqual(bytesOf(NO_VALUE));
});
