import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  Camera,
  cube,
  Framebuffer,
  knot,
  Light,
  Mesh,
  openingOrbit,
  orbitCamera,
  SceneObject,
  sphere,
  vec4,
} from "../../src/index.js";
import { drawReference } from "./reference.js";
import {
  asText,
  card,
  coverage,
  covered,
  differing,
  draw,
  drawOnce,
  glowing,
  matte,
  pixelCamera,
  renderer,
  sceneOf,
  triangles,
} from "./stage.js";

/** Corners in sixteenths of a pixel. */
function coverageOf(corners, width, height) {
  const scene = sceneOf(triangles(corners.map(([x, y]) => [x / 16, -y / 16, 0])));
  return coverage(drawOnce(scene, pixelCamera(width, height), [width, height]));
}

/** The top-left rule, stated another way: a centre counts if a hair to its right, and less below, is inside. */
function exactCoverage(corners, width, height) {
  const side = ([ax, ay], [bx, by], x, y) =>
    Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax) || ay - by || bx - ax);
  const [a, b, c] = corners;
  return new Uint8Array(width * height).map((_, index) => {
    const [x, y] = [16 * (index % width) + 8, 16 * Math.floor(index / width) + 8];
    return Math.abs(side(a, b, x, y) + side(b, c, x, y) + side(c, a, x, y)) === 3 ? 1 : 0;
  });
}

/** Often on a pixel's centre or edge, where the rule matters. */
const coordinate = (low, high) =>
  fc.oneof(
    fc.integer({ min: 16 * low, max: 16 * high }),
    fc.integer({ min: 2 * low, max: 2 * high }).map((half) => 8 * half),
  );
const point = (low, high) => fc.tuple(coordinate(low, high), coordinate(low, high));
const triangle = (corner) => fc.tuple(corner, corner, corner);

describe("coverage", () => {
  it.each([
    ["specks", 3, 5],
    ["small triangles", -2, 14],
    ["large triangles, partly off the picture", -15, 60],
  ])("of %s is exactly the top-left rule's", (_, low, high) => {
    const matches = (corners) => void expect(coverageOf(corners, 45, 37)).toEqual(exactCoverage(corners, 45, 37));
    fc.assert(fc.property(triangle(point(low, high)), matches), { seed: 1, numRuns: 200 });
  });

  it("gives each sample the nearest of a crowd of specks", () => {
    const speck = fc.record({ at: point(1, 7), corners: triangle(point(-1, 1)), z: fc.integer({ min: 0, max: 2 }) });
    const matches = (specks) => {
      const placed = specks.map(({ at, corners, z }) => ({
        z,
        corners: corners.map(([x, y]) => [x + at[0], y + at[1]]),
      }));
      const layer = (z) => placed.filter((one) => one.z === z);
      const objects = [2, 0, 1].map((z) =>
        triangles(
          layer(z).flatMap(({ corners }) => corners.map(([x, y]) => [x / 16, -y / 16, z])),
          glowing([0, 1, 2].map((channel) => Number(channel === z))),
        ),
      );
      const expected = new Uint32Array(9 * 9);
      for (const { corners, z } of [0, 1, 2].flatMap(layer)) {
        exactCoverage(corners, 9, 9).forEach((isCovered, index) => {
          if (isCovered) expected[index] = 0xff000000 | (0xff << (8 * z));
        });
      }
      expect([...drawOnce(sceneOf(...objects), pixelCamera(9, 9), [9, 9]).pixels]).toEqual([...expected]);
    };
    fc.assert(fc.property(fc.array(speck, { minLength: 120, maxLength: 120 }), matches), { seed: 1, numRuns: 20 });
  });

  it("is exact where edge functions pass 32 bits", () => {
    const corners = [
      [8, 8],
      [16 * 4000 + 3, 16 * 700],
      [16 * 900, 16 * 2999 + 5],
    ];
    expect(Buffer.compare(coverageOf(corners, 4000, 3000), exactCoverage(corners, 4000, 3000))).toBe(0);
  });

  it("leaves no gap and no double hit in a fan that is clipped on all sides", () => {
    const rim = [
      [-9000, -7000],
      [500, -9500],
      [9100, -8000],
      [8800, 300],
      [9300, 9700],
      [-100, 9900],
      [-9600, 8300],
    ];
    const tiles = (hub) => {
      const parts = rim.map((corner, index) => coverageOf([hub, corner, rim[(index + 1) % rim.length]], 40, 30));
      expect(new Set(parts.reduce((sum, part) => sum.map((hits, index) => hits + part[index])))).toEqual(new Set([1]));
    };
    fc.assert(fc.property(point(0, 30), tiles), { seed: 2, numRuns: 40 });
  });

  it("has no crack from inside a closed mesh, wherever the camera is", () => {
    const scene = sceneOf(new SceneObject(sphere(), glowing()));
    const place = fc.tuple(...Array(3).fill(fc.integer({ min: -55, max: 55 }).map((value) => value / 100)));
    const isFull = (position, target) =>
      void expect(covered(draw(scene, new Camera({ position, target, fov: 2.4 }), [64, 48]))).toBe(64 * 48);
    fc.assert(fc.property(place, place, isFull), { seed: 3, numRuns: 100 });
  });

  it("gives an edge pixel its share of the samples as alpha", () => {
    const picture = drawOnce(sceneOf(card([0, -2, 1.25, 0], 0, glowing())), pixelCamera(3, 2), [3, 2], { aa: 4 });
    expect([0, 1, 2].map((x) => picture.pixelAt(x, 0))).toEqual([
      [255, 255, 255, 255],
      [255, 255, 255, 64],
      [0, 0, 0, 0],
    ]);
  });

  it.each([2, 4])("averages %i by as many samples in linear light", (aa) => {
    const scene = sceneOf(card([0, -2, 1.5, 0], 0, glowing()));
    expect(drawOnce(scene, pixelCamera(3, 2), [3, 2], { aa, background: [0, 0, 0] }).pixelAt(1, 1)).toEqual([
      188, 188, 188, 255,
    ]);
  });
});

describe("clipping and the depth test", () => {
  const far = fc.integer({ min: -600, max: 600 }).map((value) => value / 100 + 0.003);
  const soup = fc.array(triangle(fc.tuple(far, far, far)), { minLength: 1, maxLength: 4 });

  it.each([false, true])("agree with rays for triangles all around the camera (orthographic: %s)", (orthographic) => {
    const camera = new Camera({ position: [0.1, 0.2, 2], fov: 1.5, near: 0.5, orthographic });
    const agrees = (all) => {
      const scene = sceneOf(
        ...all.map((corners, index) => triangles(corners, matte([0, 0, 0], { emissive: [index / 3, 1, 0] }))),
        new Light(),
      );
      scene.background = [0, 0, 1];
      expect(differing(drawOnce(scene, camera, [48, 36]), drawReference(scene, camera, [48, 36]), 1)).toBeLessThan(16);
    };
    fc.assert(fc.property(fc.noBias(soup), agrees), { seed: 4, numRuns: 60 });
  });

  it("cuts at the far plane", () => {
    const scene = sceneOf(card([-1, -1, 0, 1], -1, glowing()), card([0, -1, 1, 1], -3, glowing()));
    const camera = new Camera({ position: [0, 0, 0], target: [0, 0, -1], fov: 0.2, far: 2 });
    expect(asText(drawOnce(scene, camera, [4, 1]))).toEqual(["##.."]);
  });

  it("takes a far plane at infinity", () => {
    expect(covered(drawOnce(sceneOf(new SceneObject(cube())), new Camera({ far: Infinity }), [1, 1]))).toBe(1);
  });

  it("tells apart two far surfaces a thousandth of their distance apart", () => {
    const scene = sceneOf(
      card([-9e3, -9e3, 9e3, 9e3], -1e4, glowing([1, 0, 0])),
      card([-9e3, -9e3, 9e3, 9e3], -1.001e4, glowing([0, 1, 0])),
    );
    const camera = new Camera({ position: [0, 0, 0], target: [0.1, 0.1, -1] });
    expect(new Set(drawOnce(scene, camera, [32, 32]).pixels)).toEqual(new Set([0xff0000ff]));
  });

  it.each(["phong", "raytrace", "wireframe"])("cuts away what is behind the section in %s", (mode) => {
    const scene = sceneOf(card([0.25, -1.75, 7.75, -0.25], 0, glowing()));
    const section = vec4.plane([1, 0, 0], [4.25, 0, 0]);
    expect(asText(drawOnce(scene, pixelCamera(8, 2), [8, 2], { mode, section }))).toEqual(["....####", "....####"]);
  });
});

describe("culling", () => {
  const viewOf = (scene, yaw, more) => orbitCamera(openingOrbit(scene, { yaw, ...more }));

  it.each([
    [1, 1, 1],
    [-1, 1, 1],
    [2, -0.5, -1],
  ])("changes nothing for a solid scaled by %d, %d, %d", (...scale) => {
    const scene = sceneOf(new SceneObject(knot(), matte(), { scale }));
    for (const orthographic of [false, true]) {
      const camera = viewOf(scene, 1, { orthographic });
      const both = draw(scene, camera, [120, 90], { cull: "none" });
      // On the outline, snapping can turn a sliver over.
      expect(differing(draw(scene, camera, [120, 90], { cull: "back" }), both)).toBeLessThan(5);
      expect(differing(draw(scene, camera, [120, 90]), both)).toBeLessThan(5);
    }
  });

  it.each(["phong", "raytrace"])("shows a back face in %s unless the file or the user asks otherwise", (mode) => {
    const behind = new Camera({ position: [0, 0, -5] });
    const shows = (material, cull) =>
      covered(drawOnce(sceneOf(card([-1, -1, 1, 1], 0, material)), behind, [8, 8], { cull, mode })) > 0;
    const oneSided = glowing([1, 1, 1], { doubleSided: false });
    expect([shows(glowing()), shows(glowing(), "back"), shows(oneSided), shows(oneSided, "none")]).toEqual([
      true,
      false,
      false,
      true,
    ]);
  });

  it("paints the same pixels whether or not glass out of sight calls for a film", () => {
    const [ball, glass] = [
      new SceneObject(sphere(), matte()),
      card([0, 0, 0.1, 0.1], 0, glowing([1, 1, 1], { opacity: 0.5 })),
    ];
    const camera = new Camera({ position: [0, 0, 4], target: [0, 0, 0] });
    const [direct, summed] = [[ball], [new SceneObject(sphere(), matte()), glass]].map((objects) =>
      drawOnce(sceneOf(...objects, new Light({ direction: [1, -1, -1] })), camera, [75, 43], {
        background: [0.2, 0.1, 0],
      }),
    );
    expect(new Set(direct.pixels).size).toBeGreaterThan(50);
    expect(differing(direct, summed)).toBe(0);
  });

  it("draws the same whatever the last frame showed", () => {
    const mesh = knot(900);
    const build = () => sceneOf(new SceneObject(mesh), new SceneObject(mesh, matte(), { position: [0.2, 0, -1] }));
    const used = build();
    for (const yaw of [0, 0.05, 3, 1.5, 1.5]) {
      const camera = viewOf(used, yaw);
      expect(
        differing(
          draw(used, camera, [160, 120], { cull: "none" }),
          drawOnce(build(), camera, [160, 120], { cull: "none" }),
        ),
      ).toBe(0);
    }
  });

  it("keeps the scene's list of visible objects", () => {
    const [ahead, behind] = [new SceneObject(cube()), new SceneObject(cube(), undefined, { position: [0, 0, 20] })];
    const scene = sceneOf(ahead, behind);
    renderer.render(scene, new Camera(), new Framebuffer(8, 8));
    expect(renderer.lastDrawn(scene).map(({ object }) => object)).toEqual([ahead]);
  });
});

describe("awkward input", () => {
  const fitted = (scene, size = [60, 40], options = {}) =>
    drawOnce(scene, orbitCamera(openingOrbit(scene)), size, options);

  it.each([
    [1e-6, 0],
    [1e9, 0],
    [0.1, 5e6],
  ])("draws a model of size %d at %d as it draws any", (size, offset) => {
    const { positions, indices } = knot();
    const sized = (factor, shift) => {
      const scene = sceneOf(
        new SceneObject(new Mesh({ positions: Array.from(positions, (value) => value * factor + shift), indices })),
      );
      scene.staged = false;
      return fitted(scene, [60, 40], { shadows: true });
    };
    expect(differing(sized(size, offset), sized(1, 0), 2)).toBeLessThan(8);
  });

  it("draws into one pixel", () => expect(covered(fitted(sceneOf(new SceneObject(cube())), [1, 1]))).toBe(1));

  it.each(["phong", "raytrace"])("draws nothing in %s for no objects, no area or no size", (mode) => {
    const line = triangles([
      [0, 0, 0],
      [1, 1, 1],
      [2, 2, 2],
      [1, 1, 1],
      [1, 1, 1],
      [1, 1, 1],
    ]);
    const shrunk = new SceneObject(cube(), undefined, { scale: [0, 0, 0] });
    for (const scene of [sceneOf(), sceneOf(line), sceneOf(shrunk)])
      expect(covered(fitted(scene, [20, 20], { mode, shadows: true }))).toBe(0);
  });

  it.each(["phong", "raytrace"])("lights a cube flattened by a zero scale as a square in %s", (mode) => {
    const scene = sceneOf(
      new SceneObject(cube(), matte(), { scale: [1, 1, 0] }),
      new Light({ direction: [0, -(3 ** 0.5), -1] }),
    );
    expect(drawOnce(scene, new Camera({ position: [1, 1, 5] }), [9, 9], { mode, shadows: true }).pixelAt(4, 4)).toEqual(
      [188, 188, 188, 255],
    );
  });

  it("refuses a picture past the limit", () => {
    expect(() => draw(sceneOf(), new Camera(), [8193, 1])).toThrow("at most 8192 pixels");
  });
});

it("draws a frame in strips as it draws it whole, touching no other row", () => {
  const scene = sceneOf(new SceneObject(knot()));
  const camera = orbitCamera(openingOrbit(scene));
  const options = { aa: 2, edges: true, shadows: true };
  const strips = new Framebuffer(70, 50);
  strips.pixels.fill(1);
  renderer.render(scene, camera, strips, { ...options, rows: [13, 31] });
  expect(strips.pixels.filter((pixel) => pixel === 1)).toHaveLength(70 * 32);
  for (const rows of [
    [0, 13],
    [31, 50],
  ])
    renderer.render(scene, camera, strips, { ...options, rows });
  expect(differing(strips, draw(scene, camera, [70, 50], options), 1)).toBeLessThan(3);
});
