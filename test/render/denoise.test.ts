import { describe, expect, it } from "vitest";
import { srgbToLinear } from "../../src/image/color.js";
import { Camera, createMaterial, Film, Framebuffer, Light, plane, SceneObject, sphere } from "../../src/index.js";
import { drawInSteps } from "../../src/render/refinement.js";
import { card, differing, draw, pixelCamera, renderer, sceneOf } from "./stage.js";

const physical = (terms) => createMaterial({ model: "physical", metallic: 0, roughness: 1, ior: 1.5, ...terms });
const lambert = (color, terms) => physical({ color, specularWeight: 0, ...terms });
const GLASS = physical({ roughness: 0, transmission: 1, thickness: 1 });
const MIRROR = physical({ roughness: 0, metallic: 1 });
const PATHS = { mode: "pathtrace", tone: "none", environment: "daylight", background: [0, 0, 0] };
const above = new Camera({ position: [3, 4, -2], target: [0, -0.5, 0] });

const ballOnFloor = (material, floor = lambert([0.5, 0.5, 0.5])) =>
  sceneOf(new SceneObject(plane(), floor, { scale: 4, position: [0, -1.2, 0] }), new SceneObject(sphere(32), material));
const errorOf = (picture, truth) =>
  picture.data.reduce((sum, byte, at) => sum + Math.abs(byte - truth.data[at]), 0) / (3 * picture.pixels.length);

function specksIn({ data, width }) {
  const around = [-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1];
  return data.filter((byte, at) => at % 4 === 1 && around.every((step) => byte > data[at + 4 * step] + 20)).length;
}

describe("the denoiser", () => {
  it("takes a few paths most of the way to the picture of many, and fades out as they grow", () => {
    const scene = ballOnFloor(lambert([0.8, 0.2, 0.2]));
    const shoot = (samples, denoise) => draw(scene, above, [40, 30], { ...PATHS, samples, denoise });
    const truth = shoot(512, false);
    expect(errorOf(shoot(8), truth)).toBeLessThan(0.6 * errorOf(shoot(8, false), truth));
    const tiny = (denoise) => draw(scene, above, [6, 4], { ...PATHS, samples: 4096, denoise });
    expect(differing(tiny(true), tiny(false), 3)).toBe(0);
  });

  it.each([false, true])("keeps a texture as fine as the pixels (in a mirror: %s)", (isMirrored) => {
    const data = Uint8Array.from({ length: 4 * 16 * 16 }, (_, at) => (at % 4 === 3 || at & 8 ? 255 : 200));
    const striped = lambert([1, 1, 1], { texture: { image: { width: 16, height: 16, data }, nearest: true } });
    const wall = new SceneObject(plane(), striped, { scale: 8, rotation: [Math.PI / 2, 0, 0], position: [8, -8, 0] });
    const scene = sceneOf(wall);
    if (isMirrored) {
      wall.transform.set({ position: [8, -8, 400], rotation: [-Math.PI / 2, 0, 0] });
      scene.add(card([0, -16, 16, 0], 0, MIRROR));
    }
    const options = { ...PATHS, environment: "overcast" };
    const contrast = (picture) =>
      picture.data.reduce((sum, byte, at) => sum + (at % 4 === 1 ? (at & 8 ? byte : -byte) : 0), 0);
    const [truth, denoised] = [{ samples: 256, denoise: false }, { samples: 8 }].map((more) =>
      contrast(draw(scene, pixelCamera(16, 16), [16, 16], { ...options, ...more })),
    );
    expect(Math.abs(truth)).toBeGreaterThan(2000);
    expect(Math.abs(denoised / truth - 1)).toBeLessThan(0.1);
  });

  it("leaves the edges of a spot and of its shadows as they are, where nothing else lights them", () => {
    const physical = { cone: { inner: 0.5, outer: 0.55 } };
    const scene = sceneOf(card([0, -24, 24, 0], 0, lambert([1, 1, 1])), card([9, -14, 13, -9], 5, lambert([0, 0, 0])));
    scene.add(new Light({ position: [13, -12, 18], intensity: 800, physical }));
    const [plain, denoised] = [false, true].map((denoise) =>
      draw(scene, pixelCamera(24, 24), [24, 24], { ...PATHS, environment: [0, 0, 0], samples: 16, denoise }),
    );
    expect([plain.pixelAt(0, 0)[0], plain.pixelAt(8, 11)[0], plain.pixelAt(17, 12)[0] > 200]).toEqual([0, 0, true]);
    expect(differing(denoised, plain, 1)).toBe(0);
  });

  it("gives one picture for any threads, by rows, and in steps", async () => {
    const [scene, size, options] = [ballOnFloor(GLASS), [21, 90], { ...PATHS, samples: 8, aa: 1 }];
    const whole = draw(scene, above, size, options);
    expect(differing(draw(scene, above, size, { ...options, threads: 3 }), whole)).toBe(0);
    const [banded, stepped] = [new Framebuffer(...size), new Framebuffer(...size)];
    for (const top of [0, 45]) renderer.render(scene, above, banded, { ...options, rows: [top, top + 45] });
    expect(differing(banded, whole, 1)).toBe(0);
    await drawInSteps(renderer, [scene, above, stepped], options, { stepMs: 0.01, progress() {} });
    expect(differing(stepped, whole, 1)).toBe(0);
  });

  it("flickers less than plain paths do, on a still floor beside a ball that moves", () => {
    const flickerOf = (denoise) => {
      const [before, after] = [0, 0.1].map((z) => {
        const scene = ballOnFloor(lambert([0.8, 0.2, 0.2]));
        scene.objects[1].transform.set({ position: [0, 0, z] });
        return draw(scene, above, [40, 30], { ...PATHS, samples: 8, denoise }).data.slice(4 * 40 * 24);
      });
      return before.reduce((sum, byte, at) => sum + (byte - after[at]) ** 2, 0);
    };
    expect(flickerOf(true)).toBeLessThan(flickerOf(false) / 2);
  });

  it("shows a film without adding to it", () => {
    const [scene, film] = [ballOnFloor(GLASS), new Film(16, 12)];
    const traced = draw(scene, above, [16, 12], { ...PATHS, samples: 8, film });
    expect(differing(draw(scene, above, [16, 12], { ...PATHS, samples: 0, film }), traced)).toBe(0);
    expect(film.leastSamples).toBe(8);
  });
});

it("stops following paths in a pixel once its noise cannot be seen", () => {
  const scene = sceneOf(card([-1, -3, 3, 1], 0, lambert([0.8, 0.8, 0.8])));
  const hasStopped = (more) => {
    const film = new Film(2, 2);
    const [before, after] = [1024, 50].map((samples) => {
      draw(scene, pixelCamera(2, 2), [2, 2], { ...PATHS, environment: "studio", aa: 2, samples, film, ...more });
      return film.sums[0] / film.leastSamples;
    });
    return Math.abs(after / before - 1) < 1e-5;
  };
  expect([{ exposure: -3 }, { exposure: 4 }, { exposure: -3, denoise: false }].map(hasStopped)).toEqual([
    true,
    false,
    false,
  ]);
});

describe("blurred paths", () => {
  it.each([
    ["glass", GLASS],
    ["a mirror", MIRROR],
  ])("leave no fireflies from the sun in %s", (_, material) => {
    const shoot = (denoise) => draw(ballOnFloor(material), above, [96, 72], { ...PATHS, samples: 32, denoise });
    expect(specksIn(shoot(false))).toBeGreaterThan(10);
    expect(specksIn(shoot(true))).toBeLessThan(3);
  });

  it.each([
    ["glass", GLASS],
    ["a thin wall", physical({ roughness: 0.2, transmission: 1 })],
    ["a coated mirror", physical({ roughness: 0, metallic: 1, clearcoat: 1 })],
  ])("lose no light in %s", (_, material) => {
    const [plain, blurred] = [false, true].map((denoise) => {
      const film = new Film(16, 12);
      const options = { ...PATHS, environment: "studio", samples: 256, denoise, film };
      draw(ballOnFloor(material, lambert([1, 1, 1])), above, [16, 12], options);
      return film.mean;
    });
    expect(Math.abs(blurred / plain - 1)).toBeLessThan(0.01);
  });

  it("bring a lamp's light through a pane, which no plain path can find", () => {
    const pane = new SceneObject(plane(), physical({ roughness: 0, transmission: 1 }), {
      scale: 9,
      position: [0, 2, 0],
    });
    const under = (...more) => {
      const scene = sceneOf(new SceneObject(plane(), lambert([0.5, 0.5, 0.5])), ...more);
      scene.add(new Light({ direction: [0, -1, 0] }));
      const camera = new Camera({ position: [0, 1, 0.1], fov: 0.1 });
      const picture = draw(scene, camera, [4, 4], { ...PATHS, environment: [0, 0, 0], samples: 1024 });
      return srgbToLinear(picture.pixelAt(2, 2)[1] / 255);
    };
    expect(under(pane) / under()).toBeGreaterThan(0.85);
    expect(under(pane) / under()).toBeLessThan(1.05);
  });
});
