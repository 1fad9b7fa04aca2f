import { describe, expect, it } from "vitest";
import {
  createMaterial,
  cube,
  cylinder,
  Framebuffer,
  knot,
  Mesh,
  openingOrbit,
  orbitCamera,
  SceneObject,
  sphere,
  vec3,
} from "../../src/index.js";
import { card, differing, draw, glowing, matte, pixelCamera, renderer, sceneOf, triangles } from "./stage.js";

const box = (position, scale, material = matte([0.5, 0.5, 0.5])) =>
  new SceneObject(cube(), material, { position, scale: scale.map((side) => side / 2) });
const plate = (material = undefined) => box([40, -30, -1], [70, 50, 2], material);
const boss = (material = undefined) => box([40, -30, 7], [20, 20, 14], material);
const SIZE = [80, 60];
const fromAbove = (scene, options, scale = 1) => draw(scene, pixelCamera(...SIZE), [80 * scale, 60 * scale], options);
const level = (picture, x, y) => picture.pixelAt(x, y)[1];
const around = (scene, changes = {}) => orbitCamera(openingOrbit(scene, changes));

describe("ambient occlusion", () => {
  it("is not worked out for a lone convex solid, but is for a dented one", () => {
    const { positions, indices, attributes } = cube();
    const dented = positions.map((value, at) =>
      vec3.at(positions, Math.floor(at / 3)).every((part) => part > 0) ? -0.2 : value,
    );
    const paysForIt = (...meshes) => {
      const scene = sceneOf(...meshes.map((mesh) => new SceneObject(mesh)));
      return renderer.plan(scene, { ao: true }).effects !== renderer.plan(scene, {}).effects;
    };
    expect(paysForIt(cube())).toBe(false);
    expect(paysForIt(cube(), cube())).toBe(true);
    expect(paysForIt(new Mesh({ ...attributes, positions: dented, indices }))).toBe(true);
  });

  it.each(["phong", "gouraud", "flat", "raytrace", "pbr"])("shows a boss from straight above in %s", (mode) => {
    const scene = sceneOf(plate(), boss());
    const [plain, occluded] = [false, true].map((ao) => fromAbove(scene, { mode, ao }));
    expect(level(plain, 29, 30)).toBe(level(plain, 40, 30));
    expect(level(occluded, 29, 30)).toBeLessThan(0.85 * level(plain, 29, 30));
    for (const x of [6, 15, 30, 40]) expect(level(occluded, x, 30)).toBe(level(plain, x, 30));
  });

  it.each(["unlit", "normals", "depth", "hidden-line", "pathtrace"])("leaves %s alone", (mode) => {
    const scene = sceneOf(plate(), boss());
    const [plain, occluded] = [false, true].map((ao) => fromAbove(scene, { mode, ao, samples: 1 }));
    expect(differing(plain, occluded)).toBe(0);
  });

  it("darkens nothing on or around a convex body, from any side", () => {
    for (const mesh of [cube(), sphere(), cylinder()]) {
      const scene = sceneOf(new SceneObject(mesh));
      for (const [yaw, pitch, orthographic] of [
        [0.5, 0.3, false],
        [0.03, 1.5, false],
        [2, -0.8, true],
      ]) {
        const camera = around(scene, { yaw, pitch, orthographic });
        const [plain, occluded] = [false, true].map((ao) =>
          draw(scene, camera, SIZE, { ao, aa: 2, background: [1, 1, 1] }),
        );
        expect(differing(plain, occluded, 1)).toBe(0);
      }
    }
  });

  it("is as dark at the same place in a picture of any size", () => {
    const scene = sceneOf(plate(), boss());
    const levels = [1, 3, 9].map((scale) =>
      level(fromAbove(scene, { ao: true }, scale), Math.floor(27.5 * scale), 30 * scale),
    );
    expect(Math.max(...levels)).toBeLessThan(level(fromAbove(scene, {}), 27, 30) - 10);
    expect(Math.max(...levels) - Math.min(...levels)).toBeLessThanOrEqual(10);
  });

  it("is not cast by glass or by the holes of a cut-out, and shows through both", () => {
    const image = { width: 1, height: 1, data: Uint8Array.of(0, 0, 0, 0) };
    const bare = fromAbove(sceneOf(plate(), boss()), { ao: true });
    for (const material of [
      matte([1, 1, 1], { texture: image, alpha: "mask" }),
      glowing([0, 0, 0], { opacity: 0.004 }),
    ]) {
      const covered = fromAbove(sceneOf(plate(), boss(), card([15, -45, 35, -15], 20, material)), { ao: true });
      expect(differing(bare, covered, 1)).toBe(0);
    }
  });

  it("makes no halo round glass that refracts", () => {
    const glass = createMaterial({ model: "physical", metallic: 0, roughness: 0, transmission: 1, thickness: 1 });
    const [plain, occluded] = [false, true].map((ao) => fromAbove(sceneOf(plate(), boss(glass)), { mode: "pbr", ao }));
    for (const x of [24, 27, 29, 50, 53]) expect(level(occluded, x, 30)).toBe(level(plain, x, 30));
  });

  it("fades out over a plain floor without steps", () => {
    const picture = fromAbove(sceneOf(plate(), boss()), { ao: true }, 5);
    const levels = Array.from({ length: 40 }, (_, step) => level(picture, 102 + step, 150));
    const bends = levels.slice(2).map((next, at) => Math.abs(next - 2 * levels[at + 1] + levels[at]));
    expect(levels[0] - levels[39]).toBeGreaterThan(20);
    expect(Math.max(...bends)).toBeLessThanOrEqual(2);
  });

  it("dims neither a mirror image nor a glow", () => {
    for (const material of [matte([1, 1, 1], { reflect: 1 }), matte([0, 0, 0], { emissive: [0.5, 0.5, 0.5] })]) {
      const scene = sceneOf(card([5, -55, 75, -5], 0, material), boss());
      const [plain, occluded] = [false, true].map((ao) => fromAbove(scene, { ao, background: [0.5, 0.5, 0.5] }));
      expect(level(plain, 29, 30)).toBeGreaterThan(100);
      expect(differing(plain, occluded)).toBe(0);
    }
  });
});

describe("the outline", () => {
  const inked = (scene, options = {}) => fromAbove(scene, { outline: true, aa: 2, ...options });

  it("is one pixel wide round the model, light on a dark backdrop and dark on a light one", () => {
    const scene = sceneOf(plate());
    const surface = level(fromAbove(scene, {}), 40, 30);
    const row = (backdrop) => [4, 5, 6].map((x) => level(inked(scene, { backdrop }), x, 30));
    expect(row([0, 0, 0])).toEqual([0, 236, surface]);
    expect(row([1, 1, 1])).toEqual([0, 24, surface]);
  });

  it("marks a step and a fold, but not a slope or a curve", () => {
    const isInked = (scene, x, y) => level(inked(scene), x, y) < 0.8 * level(fromAbove(scene, { aa: 2 }), x, y);
    const roof = triangles(
      [
        [10, -5, 0],
        [40, -55, 20],
        [40, -5, 20],
        [70, -5, 0],
        [40, -5, 20],
        [40, -55, 20],
      ],
      matte(),
    );
    const ball = new SceneObject(sphere(), matte(), { position: [40, -30, 0], scale: 25 });
    const inkedColumns = (scene, y) => Array.from({ length: 30 }, (_, x) => x + 25).filter((x) => isInked(scene, x, y));
    expect(inkedColumns(sceneOf(plate(), boss()), 30)).toEqual([29, 30, 49, 50]);
    expect(inkedColumns(sceneOf(roof), 12)).toEqual([39, 40]);
    expect(inkedColumns(sceneOf(ball), 30)).toEqual([]);
  });

  it("is the same over a path-traced picture", () => {
    const [traced, plain] = [{ mode: "pathtrace", samples: 16 }, {}].map((options) => inked(sceneOf(plate()), options));
    expect([level(traced, 5, 30), level(traced, 74, 30)]).toEqual([level(plain, 5, 30), level(plain, 74, 30)]);
  });

  it("follows a cut-out's shape, and not its card", () => {
    const image = { width: 2, height: 1, data: Uint8Array.of(255, 255, 255, 255, 0, 0, 0, 0) };
    const material = matte([1, 1, 1], { texture: { image, nearest: true }, alpha: "mask" });
    const picture = inked(sceneOf(card([10, -50, 70, -10], 0, material)));
    expect([level(picture, 39, 30), picture.pixelAt(69, 30)[3]]).toEqual([24, 0]);
  });
});

it.each([
  ["phong", 90, 50],
  ["raytrace", 90, 50],
  ["phong", 500, 300],
])("draws occlusion and outlines alike in strips and on threads: %s at %i by %i", (mode, width, height) => {
  const scene = sceneOf(new SceneObject(knot()));
  const options = { mode, ao: true, outline: true, aa: 2, shadows: false };
  const whole = draw(scene, around(scene), [width, height], options);
  const strips = new Framebuffer(width, height);
  for (let row = 0; row < height; row += 17)
    renderer.render(scene, around(scene), strips, { ...options, rows: [row, row + 17] });
  expect(differing(whole, draw(scene, around(scene), [width, height], { ...options, ao: false }), 8)).toBeGreaterThan(
    50,
  );
  expect(differing(whole, strips, mode === "raytrace" ? 0 : 2)).toBe(0);
  expect(differing(whole, draw(scene, around(scene), [width, height], { ...options, threads: 3 }))).toBe(0);
});

describe("edges within a flat face", () => {
  /** A square of four triangles about its middle, which is `peak` high, as a soup. */
  function square(peak) {
    const corners = [
      [10.5, -10.5, 0],
      [10.5, -50.5, 0],
      [50.5, -50.5, 0],
      [50.5, -10.5, 0],
    ];
    const positions = corners.flatMap((corner, at) => [corner, corners[(at + 1) % 4], [30.5, -30.5, peak]]).flat();
    return sceneOf(new SceneObject(new Mesh({ positions }), matte()));
  }
  const shows = (scene, mode) =>
    [
      [10, 30],
      [20, 20],
      [30, 30],
    ].map(([x, y]) => fromAbove(scene, { mode }).pixelAt(x, y)[3] > 0);

  it("are left out of hidden-line with their vertices, but stay in wireframe and where the face bends", () => {
    const flat = square(0);
    expect(shows(flat, "hidden-line")).toEqual([true, false, false]);
    expect(shows(flat, "wireframe")).toEqual([true, true, true]);
    expect(shows(square(0.2), "hidden-line")).toEqual([true, true, true]);
  });

  it("are not drawn over shading", () => {
    const picture = fromAbove(square(0), { edges: true });
    expect(level(picture, 20, 20)).toBe(level(picture, 20, 30));
    expect(level(picture, 10, 30)).toBeLessThan(level(picture, 20, 30) / 2);
  });
});
