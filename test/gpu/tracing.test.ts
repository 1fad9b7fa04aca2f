// All that needs the shaders for rays and paths is in this one file, so that they are compiled once.
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { GpuDriver } from "../../src/gpu/driver.js";
import { linearToByte, srgbToLinear } from "../../src/image/color.js";
import {
  Camera,
  createMaterial,
  cube,
  Film,
  Framebuffer,
  Light,
  loadScene,
  Mesh,
  openingOrbit,
  orbitCamera,
  SceneObject,
  sphere,
  torus,
} from "../../src/index.js";
import { card, differing, glowing, matte, pixelCamera, sceneOf } from "../render/stage.js";
import { hasShared, sharedPath } from "../support/paths.js";
import { scratchFolder } from "../support/scratch.js";
import { adapterName, drawOn, expectAgreement, itWithGpu, meanDifference, renderer, SMALL } from "./adapter.js";
import { bendingRing, front, lambert, noise, physical, ringOf, room, sticks } from "./scenes.js";

const RAYS = { mode: "raytrace" };
const PATHS = { mode: "pathtrace", samples: 8 };
const [BLACK, GRAY, WHITE] = [0, 0.5, 1].map((level) => [level, level, level]);
const SQUARE = [0, -4, 4, 0];
const near = (levels, digits = 1.7) => levels.map((level) => expect.closeTo(level, digits));
const viewOf = (scene) => orbitCamera(openingOrbit(scene));

// On a busy machine, compiling can take longer than one test may.
beforeAll(async () => {
  for (const options of adapterName ? [RAYS, PATHS] : []) await drawOn("gpu", ringOf(matte()), front, [1, 1], options);
}, 300_000);

describe.for(["cpu", "gpu"])("known answers on the %s", (device) => {
  const test = device === "gpu" ? itWithGpu : it;
  /** At (2.5, -2.5), seen from straight above. */
  async function lightOf(nodes, options) {
    const picture = await drawOn(device, sceneOf(...nodes), pixelCamera(4, 4), [4, 4], { tone: "none", ...options });
    return picture
      .pixelAt(2, 2)
      .slice(0, 3)
      .map((byte) => srgbToLinear(byte / 255));
  }
  const traced = (nodes, environment, samples = 64) => lightOf(nodes, { ...PATHS, environment, samples });

  test("lights by the cosine, and dims a shadow by the opacity of what casts it", async () => {
    const lit = (...more) =>
      lightOf([card(SQUARE, 0, matte(WHITE, { diffuse: 1 })), new Light({ direction: [-4, 0, -3] }), ...more], RAYS);
    const shade = (opacity) => card([5, -4, 9, 0], 3, matte(WHITE, { opacity }));
    expect(await lit()).toEqual(near([0.6, 0.6, 0.6]));
    expect(await lit(shade(0.75))).toEqual(near([0.15, 0.15, 0.15]));
    expect(await lit(shade(1))).toEqual(BLACK);
  });

  test("blends a mirror image, a surface and what lies behind it", async () => {
    const pane = card(SQUARE, 0, glowing([1, 0, 0], { reflect: 0.25, opacity: 0.4, ior: 1 }));
    const options = { ...RAYS, background: [0, 0, 1] };
    expect(await lightOf([pane, card(SQUARE, -1, glowing([0, 1, 0]))], options)).toEqual(near([0.3, 0.45, 0.25]));
  });

  test("bends rays by Snell's law", async () => {
    const water = card([-9, -9, 9, 9], 0, glowing(WHITE, { opacity: 0, ior: 1.5 }));
    water.transform.set({ position: [2.5, -2.5, 0], rotation: [0, Math.PI / 6, 0] });
    const x = 2.5 - 10 * Math.tan(Math.PI / 6 - Math.asin(0.5 / 1.5));
    const stripe = card([x - 0.05, -4, x + 0.05, 0], -10, glowing([0, 1, 0]));
    expect(await lightOf([water, stripe], { ...RAYS, aa: 1, background: BLACK })).toEqual([0, 1, 0]);
  });

  test("makes a white object vanish in a uniform sky", async () => {
    const scene = sceneOf(new SceneObject(torus(), lambert(WHITE), { rotation: [1, 0, 0] }));
    const options = { ...PATHS, samples: 64, environment: GRAY, background: GRAY, tone: "none" };
    const levels = (await drawOn(device, scene, front, [12, 12], options)).data.filter((_, at) => at % 4 < 3);
    expect(new Set(levels)).toEqual(new Set([linearToByte(0.5)]));
  });

  test("sums every bounce in a closed glowing room: emission / (1 - albedo)", async () => {
    const scene = sceneOf(new SceneObject(cube(), lambert([0.75, 0.75, 0.75], { emissive: [0.1, 0.1, 0.1] })));
    const meanOf = async (bounces) => {
      const film = new Film(8, 8);
      const options = { ...PATHS, samples: 128, environment: BLACK, bounces, film };
      await drawOn(device, scene, new Camera({ position: [0.2, 0.1, 0.5] }), [8, 8], options);
      return film.mean;
    };
    expect([await meanOf(), await meanOf(1)]).toEqual(near([0.4, 0.175], 2));
  });

  test("shows metal's own colour, and a non-metal's 4%, in a mirror seen head on", async () => {
    const seen = (terms) => traced([card(SQUARE, 0, physical({ roughness: 0, ...terms }))], WHITE);
    expect(await seen({ metallic: 1, color: [1, 0.77, 0.34] })).toEqual(near([1, 0.77, 0.34]));
    expect(await seen({ color: BLACK })).toEqual(near([0.04, 0.04, 0.04], 2.4));
  });

  test("follows the inverse square law and a lamp's range", async () => {
    const lamp = new Light({ position: [2.5, -2.5, 10], intensity: 100, physical: { range: 20 } });
    const [red] = await traced([card(SQUARE, 0, lambert(WHITE)), lamp], BLACK);
    expect(red).toBeCloseTo((1 - 0.5 ** 4) / Math.PI, 2);
  });

  test("absorbs light inside a volume by Beer's law", async () => {
    const volume = { transmission: 1, thickness: 2, attenuationColor: [1, 0.5, 0.25], attenuationDistance: 2 };
    const block = new SceneObject(cube(), physical({ ior: 1, roughness: 0, ...volume }), {
      position: [2, -2, 0],
      scale: 2,
    });
    expect(await traced([block], WHITE)).toEqual(near([1, 0.25, 1 / 16], 1.4));
  });

  test("exposes by stops, and tones by Khronos's neutral curve", async () => {
    const glow = (emissive, options) =>
      lightOf([card(SQUARE, 0, lambert(BLACK, { emissive }))], { ...PATHS, ...options });
    expect(await glow([0.1, 0.2, 0.4], { exposure: 1 })).toEqual(near([0.2, 0.4, 0.8]));
    expect(await glow([0.14, 0.34, 0.54], { tone: "neutral" })).toEqual(near([0.1, 0.3, 0.5]));
    expect((await glow([2.04, 2.04, 2.04], { tone: "neutral" }))[0]).toBeCloseTo(1 - 0.24 ** 2 / (2.24 - 0.76), 2);
  });
});

describe("agrees with the kernel", () => {
  itWithGpu.for(["glass", "textures", "mirror", "lights"])("on the %s demo", async (name) => {
    const scene = await loadScene(name);
    await expectAgreement(scene, viewOf(scene), { ...RAYS, time: 1 });
    await expectAgreement(scene, viewOf(scene), { ...PATHS, samples: 4, time: 1 }, { within: 3 });
  });

  itWithGpu("on a path-traced room", () =>
    expectAgreement(room(), front, { ...PATHS, environment: BLACK }, { within: 3 }),
  );

  itWithGpu.skipIf(!hasShared).for([
    ["reference/room.glb", { ...PATHS, environment: BLACK }],
    ["models/gltf/Fox/Fox.gltf", { ...PATHS, time: 0.7 }],
  ])("on %s", async ([path, options]) => {
    const scene = await loadScene(sharedPath(path));
    await expectAgreement(scene, viewOf(scene), options, { within: 3 });
  });

  itWithGpu("on a skinned model, from pose to pose", async () => {
    const scene = await bendingRing();
    const above = new Camera({ position: [0.5, 2, 2.5], target: [0, 0, 0] });
    const pictures = [];
    for (const time of [0, 1, 0.5])
      pictures.push(await expectAgreement(scene, above, { ...RAYS, time, shadows: true }));
    expect(meanDifference(pictures[0], pictures[1])).toBeGreaterThan(20);
    await expectAgreement(scene, above, { ...PATHS, time: 0.8, shadows: true }, { within: 3 });
  });

  const bumps = noise(1, { strength: 0.7 }, [64, 64, 200, 0]);
  itWithGpu.for([
    ["metal maps", { metallic: 1, metallicTexture: noise(2), roughnessTexture: noise(3), normalTexture: bumps }],
    ["specular maps", { roughness: 0.3, ior: 2.5, specularTintTexture: noise(4), specularWeightTexture: noise(5) }],
    ["glossiness", { specularGlossiness: { specular: GRAY, glossiness: 0.9 }, specularGlossinessTexture: noise(6) }],
    [
      "a clear coat",
      {
        color: [0.1, 0, 0],
        clearcoat: 1,
        clearcoatRoughness: 0.5,
        clearcoatTexture: noise(2),
        clearcoatRoughnessTexture: noise(3),
        clearcoatNormalTexture: bumps,
      },
    ],
    [
      "sheen",
      { color: BLACK, sheen: WHITE, sheenRoughness: 1, sheenTexture: noise(4), sheenRoughnessTexture: noise(5) },
    ],
    ["thin glass", { roughness: 0.2, transmission: 1, transmissionTexture: noise(6) }],
    [
      "a thin film",
      {
        metallic: 0.5,
        color: GRAY,
        roughness: 0.3,
        iridescence: 1,
        iridescenceTexture: noise(2),
        iridescenceThicknessTexture: noise(3),
      },
    ],
    [
      "brushed metal",
      { metallic: 1, roughness: 0.2, anisotropy: 1, anisotropyRotation: 1, anisotropyTexture: noise(4) },
    ],
    ["dispersion", { roughness: 0, transmission: 1, thickness: 1, dispersion: 10 }],
    ["a glowing texture", { color: BLACK, emissive: [3, 3, 3], emissiveTexture: noise(7) }],
    ["a veil", { alpha: "blend", doubleSided: false, texture: noise(8) }],
  ])("on paths through %s", ([, terms]) =>
    expectAgreement(ringOf(physical(terms)), front, { ...PATHS, samples: 4 }, { size: [32, 24], within: 2 }),
  );

  itWithGpu.for([
    ["a cut-out", { alpha: "mask", alphaCutoff: 0.5, texture: noise(1, { nearest: true }) }],
    ["a mirrored texture", { texture: noise(2, { wrap: ["mirror", "clamp"], transform: [9, 1, -2, 0, 2, -0.5] }) }],
    ["a glow", { emissive: WHITE, emissiveTexture: noise(3) }],
    [
      "an orthographic view",
      {},
      {},
      new Camera({ position: [1, 1, 3], target: [0, 0, 0], orthographic: true, near: -9 }),
    ],
    ["a near plane that bares the inside", { doubleSided: false }, {}, new Camera({ position: [0, 0, 3], near: 2.5 })],
    ["tall pixels over a backdrop", { reflect: 0.5 }, { pixelAspect: 0.5, backdrop: [0, 0, 1], aa: 3 }],
    ["ambient occlusion", {}, { ao: true }],
    ["some rows only", {}, { ao: true, outline: true, rows: [13, 27] }],
    [
      "outlines, edges and guides",
      {},
      {
        outline: true,
        edges: true,
        guides: [
          {
            points: [
              [-2, 0, 0],
              [2, 0, 0],
            ],
            color: WHITE,
          },
        ],
      },
    ],
  ])("on rays with %s", ([, terms, options, camera = front]) =>
    expectAgreement(
      ringOf(createMaterial(terms)),
      camera,
      { ...RAYS, ...options },
      { within: options?.edges ? 2 : 0.5 },
    ),
  );

  itWithGpu("on a mesh of several chunks and oriented nodes", () =>
    expectAgreement(
      sceneOf(sticks(40_000), new Light()),
      front,
      { ...RAYS, shadows: false },
      { size: [24, 16], within: 3 },
    ),
  );

  itWithGpu("on a point cloud among surfaces", async () => {
    const rows = Array.from({ length: 400 }, (_, at) => [1, 2, 3].map((axis) => Math.sin(axis * at * at)).join(" "));
    const scene = await loadScene(`${scratchFolder({ "cloud.xyz": rows.join("\n") })}/cloud.xyz`);
    scene.add(new SceneObject(torus(), matte([1, 0, 0])));
    expect(renderer.plan(scene, RAYS).kinds.points.count).toBe(400);
    await expectAgreement(scene, front, RAYS);
  });

  itWithGpu("on lines and points among the surfaces", async () => {
    const positions = Array.from({ length: 180 }, (_, at) => Math.sin(at * at));
    const strokes = () =>
      ["lines", "points"].map((primitive) => new SceneObject(new Mesh({ primitive, positions }), glowing([1, 0, 1])));
    await expectAgreement(ringOf(matte(), ...strokes()), front, RAYS);
    await expectAgreement(ringOf(matte(), ...strokes()), front, PATHS, { within: 3 });
  });
});

itWithGpu.for([{ section: [0, 0, -1, 0] }, { printCheck: true }, { colorBy: "height" }, { mode: "phong" }])(
  "leaves a frame with %o to the kernel",
  async (more) => {
    const [scene, picture] = [ringOf(matte()), new Framebuffer(...SMALL)];
    await renderer.draw(scene, front, picture, { ...RAYS, ...more, device: "gpu" });
    expect(renderer.lastDevice).toBe("cpu");
    expect(picture.data).toEqual((await drawOn("cpu", scene, front, SMALL, { ...RAYS, ...more })).data);
  },
);

itWithGpu("leaves paths to the kernel when lines may show in a mirror", async () => {
  const line = new SceneObject(new Mesh({ primitive: "lines", positions: [0, 0, 1, 1, 1, 1] }), glowing());
  const scene = sceneOf(card([-3, -3, 3, 3], 0, physical({ metallic: 1, roughness: 0 })), line);
  await renderer.draw(scene, front, new Framebuffer(...SMALL), { ...PATHS, denoise: false, device: "gpu" });
  expect(renderer.lastDevice).toBe("cpu");
});

itWithGpu("adds to a film by rows and in several goes, in turn with the kernel", async () => {
  const [scene, film, size] = [ringOf(physical({ roughness: 0.3 })), new Film(20, 14), [20, 14]];
  for (const rows of [
    [0, 5],
    [5, 14],
  ])
    await drawOn("gpu", scene, front, size, { ...PATHS, samples: 4, film, rows });
  await drawOn("cpu", scene, front, size, { ...PATHS, samples: 4, film });
  const last = await drawOn("gpu", scene, front, size, { ...PATHS, film });
  expect(film.leastSamples).toBe(16);
  expect(meanDifference(last, await drawOn("gpu", scene, front, size, { ...PATHS, samples: 16 }))).toBeLessThan(1);
});

itWithGpu("sends a scene once, and then only what has changed", async () => {
  const calls = vi.spyOn(GpuDriver.prototype, "call");
  onTestFinished(() => calls.mockRestore());
  const ball = new SceneObject(sphere(400), matte());
  const scene = ringOf(matte(), ball);
  const bytesFor = async (camera) => {
    calls.mockClear();
    await drawOn("gpu", scene, camera, [24, 16], RAYS);
    const patches = calls.mock.calls.flatMap(([call, upload]) => (call === "upload" ? upload.patches : []));
    return patches.reduce((sum, { bytes }) => sum + bytes.length, 0);
  };
  expect(await bytesFor(front)).toBeGreaterThan(2 ** 23);
  expect(await bytesFor(new Camera({ position: [1, 0, 3] }))).toBeLessThan(20_000);
  ball.transform.set({ position: [1, 0.5, 0], scale: 0.5 });
  expect(await bytesFor(front)).toBeLessThan(20_000);
  ball.materials = [matte([1, 0, 0])];
  expect(await bytesFor(front)).toBeLessThan(200_000);
  await expectAgreement(scene, front, RAYS);
});

itWithGpu("draws views that overlap in time, and scenes that take a forgotten one's place", async () => {
  const scenes = [
    [1, 0, 0],
    [0, 0, 1],
  ].map((color) => ringOf(matte(color)));
  const views = [
    [scenes[0], { outline: true }],
    [scenes[1], {}],
    [scenes[0], { textures: false }],
  ];
  const draw = ([scene, options]) => drawOn("gpu", scene, front, SMALL, { ...RAYS, ...options });
  const together = await Promise.all(views.map(draw));
  for (const [index, view] of views.entries()) expect(differing(together[index], await draw(view))).toBe(0);
  renderer.forget(scenes[0]);
  await expectAgreement(ringOf(matte([0, 1, 0])), front, RAYS);
});

itWithGpu("reports progress through a long frame, and gives it up when told to", async () => {
  const [scene, film, fractions] = [room(), new Film(...SMALL), []];
  const drawn = (fraction) => {
    if (fractions.push(fraction) === 3) throw new Error("enough");
  };
  const options = { ...PATHS, samples: 1_000_000, film, device: "gpu" };
  await expect(
    renderer.draw(scene, front, new Framebuffer(...SMALL), options, { progress() {}, drawn }),
  ).rejects.toThrow("enough");
  expect(fractions[0] < fractions[2] && fractions[2] < 0.1).toBe(true);
  expect(film.leastSamples).toBe(0);
  await expectAgreement(ringOf(matte()), front, RAYS);
});

itWithGpu("walks the tree of a mesh that is large enough for slabs", async () => {
  await expectAgreement(sceneOf(new SceneObject(torus(520), matte(), { rotation: [1, 0, 0] })), front, RAYS);
});

itWithGpu("keeps a spot's light from the denoiser, as the kernel does", async () => {
  const spot = new Light({ position: [0, 0, 3], intensity: 20, physical: { cone: { inner: 0.3, outer: 0.35 } } });
  const scene = sceneOf(card([-3, -3, 3, 3], 0, lambert(GRAY)), spot);
  const options = { ...PATHS, samples: 16, environment: [0, 0, 0] };
  const plain = await drawOn("gpu", scene, front, SMALL, { ...options, denoise: false });
  expect(differing(await drawOn("gpu", scene, front, SMALL, options), plain, 1)).toBe(0);
});

itWithGpu("blurs caustics, and guides the denoiser, as the kernel does", async () => {
  const glass = physical({ roughness: 0, transmission: 1, thickness: 1 });
  const scene = sceneOf(
    new SceneObject(torus(), glass, { rotation: [1, 0, 0] }),
    card([-3, -3, 3, 3], -1.2, lambert(GRAY)),
  );
  const options = { ...PATHS, samples: 16, environment: "daylight" };
  const [onCpu, onGpu] = [
    await drawOn("cpu", scene, front, SMALL, options),
    await drawOn("gpu", scene, front, SMALL, options),
  ];
  const plain = await drawOn("gpu", scene, front, SMALL, { ...options, denoise: false });
  expect(meanDifference(onGpu, onCpu)).toBeLessThan(0.2 * meanDifference(plain, onCpu));
});
