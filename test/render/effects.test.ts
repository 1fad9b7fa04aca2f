import { describe, expect, it } from "vitest";
import { linearToByte } from "../../src/image/color.js";
import {
  Camera,
  cube,
  Light,
  loadScene,
  openingOrbit,
  orbitCamera,
  plane,
  SceneObject,
  sphere,
  torus,
} from "../../src/index.js";
import { drawReference } from "./reference.js";
import { card, covered, differing, draw, drawOnce, glowing, matte, pixelCamera, sceneOf } from "./stage.js";

const SIZE = [96, 64];
const BOTH = ["phong", "raytrace"];
const floor = (material, more) => new SceneObject(plane(), material, { scale: [6, 1, 6], ...more });
const perfect = matte([0, 0, 0], { reflect: 1 });
const onBlue = (...nodes) => Object.assign(sceneOf(...nodes), { background: [0, 0, 0.3], ambient: 0.1 });

describe.each(BOTH)("mirrors in %s", (mode) => {
  it.each([false, true])("show an object where its mirror image would be (orthographic: %s)", (orthographic) => {
    const camera = new Camera({ position: [1, 2.5, 6], orthographic });
    const ring = (side) =>
      new SceneObject(torus(), matte([1, 0.5, 0]), {
        position: [0, 1.1 * side, 0],
        rotation: [side, 0, 0],
        scale: [1, side, 1],
      });
    const light = () => new Light({ direction: [-1, 0, -1] });
    const mirrored = drawOnce(onBlue(ring(1), floor(perfect), light()), camera, SIZE, { mode });
    const doubled = drawOnce(onBlue(ring(1), ring(-1), light()), camera, SIZE, { mode });
    expect(differing(doubled, drawOnce(onBlue(ring(1), light()), camera, SIZE, { mode }), 1)).toBeGreaterThan(300);
    expect(differing(mirrored, doubled, 1)).toBeLessThan(12);
  });

  it("show nothing of what is behind them", () => {
    const hidden = new SceneObject(cube(), glowing([1, 0, 0]), { position: [0, -1.01, 0] });
    const picture = drawOnce(onBlue(hidden, floor(perfect)), new Camera({ position: [0, 3, 5] }), SIZE, { mode });
    expect(new Set(picture.pixels).size).toBe(1);
  });

  it.each([2, 5])("show each other, %i of them, as the reference does", (count) => {
    const walls = Array.from({ length: count }, (_, index) => {
      const angle = (2 * Math.PI * index) / count;
      const place = {
        position: [3 * Math.sin(angle), 0, 3 * Math.cos(angle)],
        rotation: [Math.PI / 2, angle, 0],
        scale: [2, 1, 2],
      };
      return new SceneObject(plane(), matte([0.2, index / count, 0.2], { reflect: 0.8 }), place);
    });
    const scene = onBlue(
      ...walls,
      new SceneObject(cube(), matte([1, 0.2, 0.2]), { scale: [0.4, 0.4, 0.4] }),
      new Light({ position: [1, 2, 1] }),
    );
    const camera = new Camera({ position: [0.9, 0.3, 2], fov: 1.1 });
    const options = { mode, shadows: true };
    expect(
      differing(drawOnce(scene, camera, SIZE, options), drawReference(scene, camera, SIZE, options), 2),
    ).toBeLessThan(60);
  });

  it("that are curved reflect as the reference does", () => {
    const scene = onBlue(
      new SceneObject(sphere(12), matte([1, 1, 1], { reflect: 0.7 })),
      floor(matte([0, 1, 0]), { position: [0, -1.2, 0] }),
      new Light({ position: [2, 4, 3] }),
    );
    const camera = new Camera({ position: [0.2, 1, 4] });
    expect(
      differing(drawOnce(scene, camera, [60, 40], { mode }), drawReference(scene, camera, [60, 40]), 3),
    ).toBeLessThan(24);
  });
});

describe.each(BOTH)("shadows in %s", (mode) => {
  const ground = () => card([0, -4, 20, 0], 0, matte());
  const reds = (scene) =>
    Array.from(
      drawOnce(Object.assign(scene, { ambient: 0.2 }), pixelCamera(20, 4), [20, 4], {
        mode,
        shadows: true,
      }).pixels.subarray(20, 40),
      (pixel) => pixel & 255,
    );
  const dark = (scene) => reds(scene).flatMap((red, x) => (red === linearToByte(0.2) ? [x] : []));

  it("end where geometry says, and leave only ambient light", () => {
    expect(dark(sceneOf(ground(), card([0, -9, 3, 9], 5, matte()), new Light({ direction: [1, 0, -1] })))).toEqual([
      5, 6, 7,
    ]);
    expect(dark(sceneOf(ground(), card([4, -9, 6, 9], 5, matte()), new Light({ position: [0, -2, 10] })))).toEqual([
      8, 9, 10, 11,
    ]);
  });

  it("are not cast by what lies beyond a point light", () => {
    expect(dark(sceneOf(ground(), card([0, -9, 3, 9], 9, matte()), new Light({ position: [5, -2, 4] })))).toEqual([
      0, 1, 2,
    ]);
  });

  it("are lighter behind a see-through surface", () => {
    const scene = sceneOf(
      ground(),
      card([0, -9, 3, 9], 5, matte([1, 1, 1], { opacity: 0.75 })),
      new Light({ direction: [1, 0, -1] }),
    );
    expect(reds(scene)[6]).toBe(linearToByte(0.2 + 0.25 * Math.SQRT1_2));
  });

  it("leave no acne on a lone ball or a tilted floor", () => {
    for (const object of [
      new SceneObject(sphere(), matte()),
      floor(matte(), { rotation: [0.3, 0.5, 0.1], scale: [90, 1, 90] }),
    ]) {
      const scene = sceneOf(object, new Light({ direction: [-1, -0.6, -0.2] }));
      const camera = new Camera({ position: [0, 2, 3] });
      expect(
        differing(draw(scene, camera, SIZE, { mode, shadows: true }), draw(scene, camera, SIZE, { mode }), 2),
      ).toBeLessThan(4);
    }
  });

  it("leave no gap where a cube stands on the floor", () => {
    const scene = sceneOf(
      floor(matte()),
      new SceneObject(cube(), matte(), { position: [0, 1, 0] }),
      new Light({ direction: [1, -1, 0] }),
    );
    const close = new Camera({ position: [1.1, 0.1, 0], target: [1, 0, 0], fov: 0.3 });
    expect(new Set(drawOnce(scene, close, SIZE, { mode, shadows: true }).pixels)).toEqual(new Set([0xff000000]));
  });

  it("keep in a light that is inside an object", () => {
    const scene = sceneOf(floor(matte(), { position: [0, -2, 0] }), new SceneObject(cube(), matte()), new Light());
    expect(
      new Set(
        drawOnce(scene, new Camera({ position: [2, 6, 3] }), [30, 30], { mode, shadows: true }).pixels.map(
          (pixel) => pixel & 0xffffff,
        ),
      ),
    ).toEqual(new Set([0]));
  });
});

it("gives a lone model a floor with its shadows, which never hides it", () => {
  const scene = Object.assign(sceneOf(new SceneObject(cube())), { staged: false });
  const area = (pitch, shadows, more) =>
    covered(draw(scene, orbitCamera(openingOrbit(scene, { pitch })), SIZE, { shadows, ...more }));
  expect(area(0.5, true)).toBeGreaterThan(1.3 * area(0.5, false));
  for (const more of [{}, { mode: "raytrace", printCheck: true }, { cull: "none" }]) {
    expect(area(-0.5, true, more)).toBe(area(-0.5, false, more));
  }
});

describe("transparency", () => {
  const pane = (z, color, opacity) => card([-2, -2, 2, 2], z, glowing(color, { opacity }));

  it.each(BOTH)("blends in depth order in %s, whatever the order of the objects", (mode) => {
    const panes = () => [pane(1, [1, 0, 0], 0.5), pane(0, [0, 1, 0], 0.5), pane(-1, [0, 0, 1], 1)];
    for (const objects of [panes(), panes().reverse()]) {
      const picture = drawOnce(sceneOf(...objects), new Camera({ fov: 0.3 }), [9, 9], { mode });
      expect(new Set(picture.pixels)).toEqual(new Set([0xff8989bc]));
    }
  });

  it.each(BOTH)("shows the floor that glass stands on in %s, with no speckle", (mode) => {
    const glass = new SceneObject(cube(), glowing([1, 0, 0], { opacity: 0.5 }), { position: [0, 1, 0] });
    const scene = onBlue(floor(glowing([0, 1, 0])), glass);
    const picture = drawOnce(scene, new Camera({ position: [0.5, 6, 1], fov: 0.12 }), SIZE, { mode });
    expect(new Set(picture.pixels)).toEqual(new Set([0xff0089e1]));
  });

  it("bends light out of single-sided glass as it does out of any", () => {
    const seen = (doubleSided) => {
      const ball = new SceneObject(sphere(), glowing([1, 1, 1], { opacity: 0, ior: 1.5, doubleSided }));
      return drawOnce(onBlue(ball, card([0, -1, 1, 1], -4, glowing())), new Camera(), SIZE, { mode: "raytrace" });
    };
    expect(differing(seen(false), seen(true))).toBe(0);
  });

  it("stays see-through with no background, unless there is a backdrop", () => {
    const seen = (options) => drawOnce(sceneOf(pane(0, [1, 0, 0], 0.25)), new Camera(), [3, 3], options).pixelAt(1, 1);
    expect(seen({})).toEqual([255, 0, 0, 64]);
    expect(seen({ backdrop: [0, 1, 0] })).toEqual([137, 225, 0, 255]);
  });

  it("shifts what is behind a slab by Snell's law when ray tracing", () => {
    const slab = new SceneObject(cube(), glowing([1, 1, 1], { opacity: 0, ior: 1.5 }), {
      position: [20, -2, 0],
      scale: [15, 15, 5],
      rotation: [0, Math.PI / 4, 0],
    });
    const scene = sceneOf(slab, card([20, -4, 40, 0], -40, glowing()));
    const edge = (mode) =>
      draw(scene, pixelCamera(40, 4), [40, 4], { mode }).pixels.findIndex((pixel, x) => x > 17 && pixel !== 0);
    const bent = Math.asin(Math.SQRT1_2 / 1.5);
    expect(edge("phong")).toBe(20);
    expect(edge("raytrace")).toBe(Math.round(20 + (10 * Math.sin(Math.PI / 4 - bent)) / Math.cos(bent)));
  });
});

it.each(["mirror", "mirror-ball", "lights", "textures"])("phong and raytrace agree on the %s demo", async (name) => {
  const scene = await loadScene(name);
  scene.pose(1);
  const [raster, rays] = BOTH.map((mode) =>
    draw(scene, orbitCamera(openingOrbit(scene)), [400, 200], { mode, shadows: true }),
  );
  expect(differing(raster, rays, 3)).toBeLessThan(0.02 * 400 * 200);
});
