import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { linearToByte, srgbToLinear } from "../../src/image/color.js";
import { Camera, createMaterial, cube, Film, Light, Mesh, SceneObject, sphere, torus } from "../../src/index.js";
import { card, differing, draw, drawOnce, pixelCamera, sceneOf } from "./stage.js";

const MODES = ["pbr", "pathtrace"];
const SKY = [0.5, 0.5, 0.5];
const front = new Camera({ position: [0, 0, 3.2] });
const flat = pixelCamera(4, 4);
const SQUARE = [0, -4, 4, 0];

const physical = (terms) => createMaterial({ model: "physical", metallic: 0, roughness: 1, ior: 1.5, ...terms });
const lambert = (color, terms) => physical({ color, specularWeight: 0, ...terms });
const texel = (...rgba) => ({ image: { width: 1, height: 1, data: Uint8Array.from(rgba) } });
const shoot = (scene, camera, side, options) =>
  drawOnce(scene, camera, [side, side], { environment: SKY, tone: "none", ...options });
const lightAt = (picture, x = 2, y = 2) =>
  picture
    .pixelAt(x, y)
    .slice(0, 3)
    .map((byte) => srgbToLinear(byte / 255));

/** The mean light of a path-traced picture, before anything clamps it. */
function meanOf(scene, camera, side, options) {
  const film = new Film(side, side);
  shoot(scene, camera, side, { mode: "pathtrace", film, ...options });
  expect(film.sums.every(Number.isFinite)).toBe(true);
  return film.mean;
}

function expectLight(actual, wanted, tolerance = 0.01) {
  for (const channel of [0, 1, 2]) expect(Math.abs(actual[channel] - wanted[channel])).toBeLessThan(tolerance);
}

/** A panorama from a function of the direction. */
function panorama(colorAt, width = 128) {
  const height = width / 2;
  const rgb = Array.from({ length: width * height }, (_, at) => {
    const [turn, drop] = [((at % width) + 0.5) / width - 0.5, (Math.floor(at / width) + 0.5) / height];
    const [around, level] = [2 * Math.PI * turn, Math.sin(Math.PI * drop)];
    return colorAt([level * Math.cos(around), Math.cos(Math.PI * drop), level * Math.sin(around)]);
  });
  return { width, height, rgb: Float32Array.from(rgb.flat()) };
}

describe.each(MODES)("%s", (mode) => {
  it.each([
    ["Lambertian", { specularWeight: 0 }, 0],
    ["rough", {}, 3],
    ["brushed", { roughness: 0.3, anisotropy: 0.8, anisotropyTexture: texel(255, 128, 255, 255) }, 3],
    ["coated and velvety", { clearcoat: 1, clearcoatRoughness: 0.5, sheen: [1, 1, 1], sheenRoughness: 0.8 }, 5],
  ])("makes a white %s object vanish in a uniform sky", (_, terms, tolerance) => {
    const scene = sceneOf(new SceneObject(torus(), physical(terms), { rotation: [1, 0, 0] }));
    const picture = shoot(scene, front, 16, { mode, samples: 1024, background: SKY });
    const levels = picture.data.filter((_, at) => at % 4 < 3);
    expect(Math.max(...levels.map((level) => Math.abs(level - linearToByte(0.5))))).toBeLessThanOrEqual(tolerance + 1);
  });

  it("cancels green with a film a quarter of its wavelength thick, and leaves it with one of a half", () => {
    const seen = (quarters) => {
      const film = {
        iridescence: 1,
        iridescenceIor: Math.sqrt(2),
        iridescenceThickness: (quarters * 550) / 4 / Math.sqrt(2),
      };
      const pane = card(SQUARE, 0, physical({ color: [0, 0, 0], roughness: 0, ior: 2, ...film }));
      return lightAt(shoot(sceneOf(pane), flat, 4, { mode, environment: [1, 1, 1] }))[1];
    };
    expect(seen(1)).toBeLessThan(0.003);
    for (const quarters of [0, 2]) expect(Math.abs(seen(quarters) - 1 / 9)).toBeLessThan(0.004);
  });

  it.each([0, 1])("spreads a highlight along the grain, by GGX with two alphas (turned by %d quarters)", (quarters) => {
    const brushing = { anisotropy: 0.5, anisotropyRotation: (quarters * Math.PI) / 2 };
    const metal = physical({ metallic: 1, roughness: 0.5, ...brushing, anisotropyTexture: texel(255, 128, 255, 255) });
    const lamp = new Light({ direction: [-Math.sin(0.8), 0, -Math.cos(0.8)], physical: {} });
    const [light] = lightAt(shoot(sceneOf(card(SQUARE, 0, metal), lamp), flat, 4, { mode, environment: [0, 0, 0] }));
    const [along, across] = [0.4375, 0.25];
    const towardsLamp = quarters ? across : along;
    const density = 1 / (Math.PI * along * across * ((Math.sin(0.4) / towardsLamp) ** 2 + Math.cos(0.4) ** 2) ** 2);
    const root = Math.hypot(towardsLamp * Math.sin(0.8), Math.cos(0.8));
    expect(light).toBeCloseTo((density * Math.cos(0.8)) / (2 * (Math.cos(0.8) + root)), 2);
  });

  it("bends each colour by its own index", () => {
    const seenFor = (index) => {
      const water = card([-9, -9, 9, 9], 0, physical({ roughness: 0, transmission: 1, thickness: 1, dispersion: 10 }));
      water.transform.set({ position: [2.5, -2.5, 0], rotation: [0, Math.PI / 6, 0] });
      const x = 2.5 - 100 * Math.tan(Math.PI / 6 - Math.asin(0.5 / index));
      const stripe = card([x - 1, -9, x + 1, 9], -100, lambert([0, 0, 0], { emissive: [1, 1, 1] }));
      const picture = shoot(sceneOf(water, stripe), flat, 4, { mode, samples: 256, environment: [0, 0, 0] });
      return lightAt(picture).map((light) => Math.round(light * 4) / 4);
    };
    expect([1.375, 1.5, 1.625].flatMap(seenFor)).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1]);
  });

  it("shows metal's own colour, and a non-metal's 4%, in a mirror seen head on", () => {
    const seen = (terms) =>
      lightAt(
        shoot(sceneOf(card(SQUARE, 0, physical({ roughness: 0, ...terms }))), flat, 4, {
          mode,
          environment: [1, 1, 1],
        }),
      );
    expectLight(seen({ metallic: 1, color: [1, 0.77, 0.34] }), [1, 0.77, 0.34]);
    expectLight(seen({ color: [0, 0, 0] }), [0.04, 0.04, 0.04], 0.002);
    expectLight(seen({ color: [0, 0, 0], ior: 2, specularTint: [1, 0.5, 0] }), [1 / 9, 1 / 18, 0], 0.002);
    expectLight(seen({ color: [0, 0, 0], specularWeightTexture: texel(0, 0, 0, 128) }), [0.02, 0.02, 0.02], 0.002);
    expectLight(
      seen({ color: [0, 0, 0], specularWeight: 0, clearcoat: 1, clearcoatTexture: texel(128, 0, 0, 0) }),
      [0.02, 0.02, 0.02],
      0.002,
    );
  });

  it("draws the same surface alike from either of glTF's models", () => {
    const ball = (terms) =>
      shoot(sceneOf(new SceneObject(sphere(), physical(terms))), front, 24, { mode, environment: "studio" });
    const pairs = [
      [
        { metallic: 1, roughness: 0.4, color: [0.9, 0.7, 0.1] },
        { color: [0, 0, 0], specularGlossiness: { specular: [0.9, 0.7, 0.1], glossiness: 0.6 } },
      ],
      [
        { roughness: 0.5, color: [0.5, 0.1, 0.1] },
        { color: [0.5, 0.1, 0.1], specularGlossiness: { specular: [0.04, 0.04, 0.04], glossiness: 0.5 } },
      ],
    ];
    for (const [metallic, glossy] of pairs) expect(differing(ball(metallic), ball(glossy), 1)).toBe(0);
  });

  it("looks a direction up at u = 0.5 + atan2(z, x) / 2 pi, with +y on top", () => {
    const environment = panorama((direction) => direction.map((part) => 0.5 + part / 2));
    const mirror = sceneOf(new SceneObject(sphere(96), physical({ metallic: 1, roughness: 0 })));
    const camera = new Camera({ position: [0, 0, 1], fov: Math.PI / 2, orthographic: true, near: -2 });
    const picture = shoot(mirror, camera, 41, { mode, environment, samples: 4 });
    expectLight(lightAt(picture, 20, 20), [0.5, 0.5, 1], 0.03);
    expectLight(lightAt(picture, 34, 20), [1, 0.5, 0.53], 0.03);
    expectLight(lightAt(picture, 20, 6), [0.5, 1, 0.53], 0.03);
  });

  it("lights a matte surface by the cosine-weighted mean of the sky", () => {
    const environment = panorama(([x, , z]) => [0.5 + z / 2, z > 0 ? 0.8 : 0, x > 0 ? 0.8 : 0]);
    const picture = shoot(sceneOf(card(SQUARE, 0, lambert([1, 1, 1]))), flat, 4, { mode, environment, samples: 1024 });
    expectLight(lightAt(picture), [0.5 + 1 / 3, 0.8, 0.4], 0.015);
  });

  it("follows the inverse square law, a range and a spot's cone, in candela", () => {
    const lit = (physical) => {
      const lamp = new Light({ position: [2.5, -2.5, 10], intensity: 100, physical });
      return shoot(sceneOf(card(SQUARE, 0, lambert([1, 1, 1])), lamp), flat, 4, { mode, environment: [0, 0, 0] });
    };
    expect(lightAt(lit({}))[0]).toBeCloseTo(1 / Math.PI, 2);
    expect(lightAt(lit({ range: 20 }))[0]).toBeCloseTo((1 - 0.5 ** 4) / Math.PI, 2);
    const spot = lit({ cone: { inner: 0.1, outer: 0.2 } });
    expect([lightAt(spot)[0], lightAt(spot, 0, 0)[0]]).toEqual([expect.closeTo(1 / Math.PI, 2), 0]);
  });

  it.each([false, true])("tilts by a normal map whose green is up the picture (own tangents: %s)", (hasTangents) => {
    const lit = (direction, rotation) => {
      const square = card([-2, -2, 2, 2], 0, lambert([1, 1, 1], { normalTexture: texel(128, 218, 218, 255) }));
      const { positions, indices, attributes } = square.mesh;
      const tangents = hasTangents
        ? { values: Float32Array.from([0, 1, 2, 3].flatMap(() => [1, 0, 0, 1])) }
        : undefined;
      square.mesh = new Mesh({ positions, indices, ...attributes, tangents });
      square.transform.set({ position: [2, -2, 0], rotation });
      const sun = new Light({ direction, intensity: Math.PI, physical: {} });
      return lightAt(shoot(sceneOf(square, sun), flat, 4, { mode, environment: [0, 0, 0] }))[0];
    };
    expect([lit([0, -1, -1]), lit([0, 1, -1])]).toEqual([expect.closeTo(1, 1), expect.closeTo(0, 1)]);
    // From behind, a bump is a dent.
    expect(lit([0, 1, -1], [0, Math.PI, 0])).toBeCloseTo(1, 1);
  });

  it("dims the light from all around by an occlusion map, which rays have no need of", () => {
    const square = card(SQUARE, 0, lambert([1, 1, 1], { occlusionTexture: texel(51, 255, 255, 255) }));
    const light = mode === "pbr" ? 0.1 : 0.5;
    expectLight(lightAt(shoot(sceneOf(square), flat, 4, { mode })), [light, light, light], 0.03);
  });

  it("reads a texture by the second set of coordinates", () => {
    const image = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 255) };
    const square = card(SQUARE, 0, lambert([0, 0, 0], { emissive: [1, 1, 1], emissiveTexture: { image, uvSet: 1 } }));
    const { positions, indices, attributes, origin } = square.mesh;
    const secondUvs = { values: new Float32Array(8).fill(0.75) };
    square.mesh = new Mesh({ positions, indices, ...attributes, secondUvs });
    square.transform.set({ position: origin });
    expect(shoot(sceneOf(square), flat, 4, { mode }).pixelAt(0, 0)).toEqual([0, 0, 255, 255]);
  });

  it("absorbs light inside a volume by Beer's law", () => {
    const glass = physical({
      ior: 1,
      roughness: 0,
      transmission: 1,
      thickness: 2,
      attenuationColor: [1, 0.5, 0.25],
      attenuationDistance: 2,
    });
    const block = new SceneObject(cube(), glass, { position: [2, -2, 0], scale: 2 });
    expectLight(lightAt(shoot(sceneOf(block), flat, 4, { mode, environment: [1, 1, 1] })), [1, 0.25, 1 / 16], 0.02);
  });

  it("turns the world upside down in a glass ball", () => {
    const environment = panorama(([, y]) => (y > 0 ? [1, 0, 0] : [0, 0, 1]));
    const ball = new SceneObject(sphere(), physical({ roughness: 0, transmission: 1, thickness: 1 }));
    const picture = shoot(sceneOf(ball), front, 16, { mode, environment });
    expect([lightAt(picture, 8, 4)[2], lightAt(picture, 8, 11)[0]].every((level) => level > 0.85)).toBe(true);
  });

  it("leaves the background to show through what is partly there", () => {
    const veil = card(SQUARE, 0, lambert([1, 1, 1], { opacity: 0.25 }));
    expect(shoot(sceneOf(veil), flat, 4, { mode, samples: 256 }).pixelAt(2, 2)).toEqual([188, 188, 188, 64]);
  });

  it("exposes by stops, and tones by Khronos's neutral curve but leaves the background alone", () => {
    const glow = (emissive, options) =>
      shoot(sceneOf(card([0, -4, 3, 0], 0, lambert([0, 0, 0], { emissive }))), flat, 4, {
        mode,
        samples: 4,
        background: [0.2, 0.2, 0.2],
        ...options,
      });
    expectLight(lightAt(glow([0.1, 0.2, 0.4], { exposure: 1 }), 1), [0.2, 0.4, 0.8]);
    expectLight(lightAt(glow([0.14, 0.34, 0.54], { tone: "neutral" }), 1), [0.1, 0.3, 0.5]);
    const bright = glow([2.04, 2.04, 2.04], { tone: "neutral" });
    expect(lightAt(bright, 1)[0]).toBeCloseTo(1 - 0.24 ** 2 / (2 + 0.24 - 0.76), 2);
    expect(bright.pixelAt(3, 0)[0]).toBe(linearToByte(0.2));
  });
});

describe("the path tracer", () => {
  const fraction = fc.oneof(fc.constantFrom(0, 1), fc.double({ min: 0, max: 1, noNaN: true }));
  const gray = fraction.map((level) => [level, level, level]);
  const anyWhiteMaterial = fc.record({
    metallic: fraction,
    roughness: fraction,
    specularWeight: fraction,
    clearcoat: fraction,
    clearcoatRoughness: fraction,
    sheen: gray,
    sheenRoughness: fraction,
    transmission: fraction,
    thickness: fraction,
    ior: fc.constantFrom(1, 1.5, 2.4),
    iridescence: fraction,
    dispersion: fraction,
    anisotropy: fraction,
    anisotropyTexture: fc.constantFrom(texel(255, 128, 255, 255), texel(128, 255, 255, 255)),
  });

  it("finds no material that returns more light than it gets, at any angle", () => {
    const returnsNoMore = (terms, tilt) => {
      const square = card([-50, -50, 50, 50], 0, physical(terms));
      square.transform.set({ rotation: [tilt, 0, 0] });
      const camera = new Camera({ position: [0, 0, 100], fov: 0.001 });
      expect(meanOf(sceneOf(square), camera, 4, { samples: 1024, environment: [1, 1, 1] })).toBeLessThan(1.015);
    };
    fc.assert(fc.property(anyWhiteMaterial, fc.constantFrom(0, 0.8, 1.3, 1.52), returnsNoMore), {
      seed: 1,
      numRuns: 150,
    });
  });

  it("sums every bounce in a closed glowing room: emission / (1 - albedo)", () => {
    const room = sceneOf(new SceneObject(cube(), lambert([0.75, 0.75, 0.75], { emissive: [0.1, 0.1, 0.1] })));
    const inside = new Camera({ position: [0.2, 0.1, 0.5] });
    expect(meanOf(room, inside, 16, { samples: 256, environment: [0, 0, 0] })).toBeCloseTo(0.4, 2);
    expect(meanOf(room, inside, 16, { samples: 256, environment: [0, 0, 0], bounces: 1 })).toBeCloseTo(0.175, 2);
  });

  it("converges on one picture whether or not it aims at the lights", () => {
    const glossy = physical({ color: [0.8, 0.6, 0.4], roughness: 0.35, clearcoat: 0.5, clearcoatRoughness: 0.2 });
    const under = (lamp) =>
      sceneOf(new SceneObject(torus(), glossy, { rotation: [1, 0, 0] }), card([-2, -2, 2, 2], 3.5, lamp));
    const options = { samples: 1024, environment: [0, 0, 0] };
    // What is unlit shows its colour to a path that meets it, but is never aimed at.
    const aimed = meanOf(under(lambert([0, 0, 0], { emissive: [1, 1, 1] })), front, 16, options);
    expect(aimed / meanOf(under(physical({ unlit: true })), front, 16, options)).toBeCloseTo(1, 1.7);
    // Nor is a sky that is given as one colour.
    const [sampled, plain] = [panorama(() => SKY), SKY].map((environment) =>
      meanOf(under(glossy), front, 16, { samples: 256, environment }),
    );
    expect(sampled / plain).toBeCloseTo(1, 2);
  });

  const still = () => sceneOf(new SceneObject(torus(), physical({ roughness: 0.3 }), { rotation: [1, 0, 0] }));
  const options = { mode: "pathtrace", aa: 2, environment: "studio" };

  it("draws the same with any number of threads, and by rows or in several goes", () => {
    const scene = still();
    const whole = draw(scene, front, [70, 40], { ...options, samples: 16 });
    expect(draw(scene, front, [70, 40], { ...options, samples: 16, threads: 3 }).data).toEqual(whole.data);
    const film = new Film(70, 40);
    for (const rows of [
      [0, 13],
      [13, 40],
    ])
      draw(scene, front, [70, 40], { ...options, samples: 12, film, rows });
    expect(differing(draw(scene, front, [70, 40], { ...options, samples: 4, film }), whole, 1)).toBe(0);
  });

  it("settles once more paths make no visible change, and not before", () => {
    const [scene, film] = [still(), new Film(16, 16)];
    let picture = draw(scene, front, [16, 16], { ...options, samples: 16, film });
    expect(film.isSettled).toBe(false);
    while (!film.isSettled) picture = draw(scene, front, [16, 16], { ...options, samples: 16, film, background: SKY });
    expect(
      differing(picture, draw(scene, front, [16, 16], { ...options, samples: 4096, film, background: SKY }), 4),
    ).toBe(0);
  });

  it("keeps a sky that is not a number off the film", () => {
    const environment = panorama(([x, y]) => (y > 0.5 ? [Number.NaN, 1, 1] : x > 0.5 ? [1, Infinity, 1] : SKY));
    expect(meanOf(still(), front, 16, { samples: 16, environment })).toBeGreaterThan(0);
  });

  it("lights the quick picture by glowing surfaces too", () => {
    const scene = sceneOf(
      card(SQUARE, 0, lambert([1, 1, 1])),
      card([5, -3, 7, -1], 4, lambert([0, 0, 0], { emissive: [16, 16, 16] })),
    );
    const [quick, traced] = [0, 256].map(
      (samples) => lightAt(draw(scene, flat, [4, 4], { mode: "pathtrace", samples, environment: [0, 0, 0] }))[0],
    );
    expect(quick / traced).toBeGreaterThan(0.5);
    expect(quick / traced).toBeLessThan(2);
  });
});
